/**
 * Single columns of the rows, in kernel memory, for coordinate descent. Dense ones are laid out when first asked for,
 * since few ever are.
 */
import { addressOf } from "../../../compute/kernels/copy.js";
import { rowAlgebraKernel } from "../../../compute/kernels/generated/row-algebra.js";
import { resident } from "../../../compute/kernels/workspace.js";
import { transposeSparse } from "../../../compute/linalg/transpose-sparse.js";
import { isSparse } from "../../../data/sparse.js";
import type { LinearRows } from "./rows.js";

/** Beyond this, dense columns take turns in their places. */
const MAX_DENSE_CELLS = 2 ** 26;

/** They can meet only the vectors that `newVector` gives, of which there are `vectorCount`. */
export function columnsOf({ points, origin, count, cols, constant }: LinearRows, vectorCount: number) {
  const [stored, slots] = isSparse(points)
    ? [points.values.length, 1]
    : [0, Math.min(cols + 1, Math.ceil(MAX_DENSE_CELLS / count))];
  const { kernel, vectors, dense, ...sparse } = resident(rowAlgebraKernel, {
    vectors: [Float64Array, vectorCount * (count + 1)],
    dense: [Float64Array, slots * count],
    indptr: [Int32Array, cols + 1],
    indices: [Int32Array, stored],
    values: [Float64Array, stored],
  });
  const flipped = isSparse(points) ? transposeSparse(points, { rows: cols, cols: count, ...sparse }) : undefined;
  const [starts, rows, cells] = [sparse.indptr, sparse.indices, sparse.values].map(({ byteOffset }) => byteOffset);
  const owners = new Int32Array(slots).fill(-1);
  let made = 0;

  /** Where a dense column starts. */
  function placeOf(column: number): number {
    const first = (column % slots) * count;
    if (owners[column % slots] === column) return first;
    owners[column % slots] = column;
    dense.fill(column < cols ? -(origin?.[column] ?? 0) : constant, first, first + count);
    if (column < cols && "data" in points)
      for (let row = 0; row < count; row++) dense[first + row] += points.data[row * cols + column];
    return first;
  }

  return {
    newVector: () => vectors.subarray(made * (count + 1), ++made * (count + 1) - 1),
    dot: (column: number, vector: Float64Array) =>
      flipped && column < cols
        ? kernel.sparseDot(starts, rows, cells, column, vector.byteOffset)
        : kernel.denseDot(addressOf(dense, placeOf(column)), count, vector.byteOffset),
    /** vector += by × column × scales. */
    add(column: number, by: number, { byteOffset: scales }: Float64Array, { byteOffset: vector }: Float64Array): void {
      if (flipped && column < cols) kernel.sparseAdd(starts, rows, cells, column, by, scales, vector);
      else kernel.denseAddScaled(addressOf(dense, placeOf(column)), count, by, scales, vector);
    },
    /** Σ column × scales × vector. */
    dotScaled(column: number, scales: Float64Array, vector: Float64Array): number {
      const isStored = flipped && column < cols;
      const [values, first, end] = isStored
        ? [sparse.values, sparse.indptr[column], sparse.indptr[column + 1]]
        : [dense, placeOf(column), placeOf(column) + count];
      let total = 0;
      for (let at = first; at < end; at++) {
        const row = isStored ? sparse.indices[at] : at - first;
        total += values[at] * scales[row] * vector[row];
      }
      return total;
    },
  };
}
