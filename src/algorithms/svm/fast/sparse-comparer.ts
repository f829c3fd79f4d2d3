import { SQUARED, sparseKey } from "../../../compute/geometry/norms.js";
import { type Points, squaredRowNorm } from "../../../compute/geometry/points.js";
import { rowAlgebraKernel } from "../../../compute/kernels/generated/row-algebra.js";
import { similarityKernel } from "../../../compute/kernels/generated/similarity.js";
import { transposeSparse } from "../../../compute/linalg/transpose-sparse.js";
import { type SparseMatrix, takeSparseRows } from "../../../data/sparse.js";
import { KERNELS } from "../kernels.js";
import { applyFormula, type NamedKernel, type Room } from "./formulas.js";

/** Up to this gamma × (|x|² + |z|²), expanding |x - z|² into norms and a product keeps ten digits of the kernel. */
const SAFE_EXPANSION = 1e6;

/** Lists the selected rows by column, so that a query meets only the cells that share a column with it. */
export function sparseComparer(named: NamedKernel, points: SparseMatrix, { capacity, allocate }: Room) {
  const byDistance = KERNELS[named.type].of === "distance";
  const space = allocate(similarityKernel, { out: [Float64Array, capacity] });
  const [norms, safeNorms] = [new Float64Array(capacity), SAFE_EXPANSION / named.gamma];
  // Lists are numbered from 1 as their columns turn up, so selecting costs nothing for the unused vocabulary.
  const listOf = new Int32Array(points.cols);
  const columns: number[] = [];
  const { kernel, products, starts, positions, cells } = allocate(rowAlgebraKernel, {
    products: [Float64Array, capacity],
    starts: [Int32Array, Math.min(points.cols, points.values.length) + 2],
    positions: [Int32Array, points.values.length],
    cells: [Float64Array, points.values.length],
  });
  const [startsAt, positionsAt, cellsAt, to] = [starts, positions, cells, products].map((array) => array.byteOffset);
  const select = (members: Int32Array) => {
    for (const column of columns.splice(0)) listOf[column] = 0;
    const taken = takeSparseRows(points, members);
    const { indices } = taken;
    for (let at = 0; at < indices.length; at++) indices[at] = listOf[indices[at]] ||= columns.push(indices[at]);
    const lists = transposeSparse({ ...taken, cols: columns.length + 1 });
    starts.set(lists.indptr);
    positions.set(lists.indices);
    cells.set(lists.values);
    for (let at = 0; at < members.length; at++) norms[at] = squaredRowNorm(points, members[at]);
  };
  const fill = (given: Points, row: number, selected: Int32Array) => {
    const [source, { out }] = [given as SparseMatrix, space];
    const { indptr, indices, values } = source;
    const sums = products.subarray(0, selected.length).fill(0);
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      kernel.sparseAdd(startsAt, positionsAt, cellsAt, listOf[indices[at]], values[at], -1, to);
    }
    if (byDistance) {
      const own = squaredRowNorm(source, row);
      for (let at = 0; at < selected.length; at++) {
        const both = own + norms[at];
        out[at] = both < safeNorms ? both - 2 * sums[at] : sparseKey(SQUARED, source, row, points, selected[at]);
      }
    } else out.set(sums);
    applyFormula(named, space, 0, selected.length);
  };
  return { space, select, fill };
}
