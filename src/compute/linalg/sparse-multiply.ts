/** Products of a shifted sparse matrix, S - factors × centreᵀ, with dense vectors. The matrix is never made dense. */
import { type Matrix, matrix } from "../../data/matrix.js";
import type { SparseMatrix } from "../../data/sparse.js";
import { sparseProductsKernel } from "../kernels/generated/sparse-products.js";
import { kept } from "../kernels/kept.js";
import { interleave, roundUpToFour, rowProducts } from "./multiply.js";
import { rowRange } from "./rows.js";

const TILE_ROWS = 512;
const TILE_ENTRIES = 8192;

/**
 * Gives each row's dot products with some directions, after taking from it the centre times its factor (or 1). The
 * directions are packed once, so that a call costs only as much as its rows hold. It can report negative values.
 */
export function sparseProjector(directions: Matrix, centre?: Float64Array) {
  const { rows: count, cols } = directions;
  const shifts = centre ? rowProducts(matrix(1, cols, centre), directions).data : new Float64Array(count);
  const width = roundUpToFour(count);
  const workspace = kept(cols * width, (allocate) => {
    const space = allocate(sparseProductsKernel, {
      starts: [Int32Array, TILE_ROWS + 1],
      indices: [Int32Array, Math.max(TILE_ENTRIES, cols) + 1],
      values: [Float64Array, Math.max(TILE_ENTRIES, cols) + 1],
      images: [Float64Array, TILE_ROWS * width],
      table: [Float64Array, cols * width],
    });
    interleave(directions, width, space.table);
    return space;
  });
  return (source: SparseMatrix, factors?: Float64Array, onNegative?: () => void): Matrix => {
    const { kernel, starts, indices, values, images, table } = workspace();
    const [{ rows, indptr }, result] = [source, matrix(source.rows, count)];
    for (let start = 0, end = 1; start < rows; start = end++) {
      while (end < Math.min(rows, start + TILE_ROWS) && indptr[end + 1] - indptr[start] <= TILE_ENTRIES) end++;
      // As for held rows, copies start at an even entry.
      const even = indptr[start] & ~1;
      for (let row = start; row <= end; row++) starts[row - start] = indptr[row] - even;
      indices.set(source.indices.subarray(even, indptr[end]));
      values.set(source.values.subarray(even, indptr[end]));
      const tile = [starts.byteOffset, end - start, indices.byteOffset, values.byteOffset] as const;
      if (kernel.gather(...tile, table.byteOffset, width, images.byteOffset) < 0) onNegative?.();
      copyShifted(images, factors?.subarray(start), shifts, rowRange(result, start, end));
    }
    return result;
  };
}

function copyShifted(images: Float64Array, factors: Float64Array | undefined, shifts: Float64Array, to: Matrix): void {
  const { rows, cols, data } = to;
  const width = roundUpToFour(cols);
  for (let row = 0; row < rows; row++) {
    const factor = factors ? factors[row] : 1;
    for (let at = 0; at < cols; at++) data[row * cols + at] = images[row * width + at] - factor * shifts[at];
  }
}
