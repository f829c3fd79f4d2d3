/** The two sums that scoring spends its time in, run through SIMD. Tables have a row per class. */

import { cellsOf, type Points } from "../../../compute/geometry/points.js";
import { rowSumsKernel } from "../../../compute/kernels/generated/row-sums.js";
import { kept } from "../../../compute/kernels/kept.js";
import { interleave, rowProducts } from "../../../compute/linalg/multiply.js";
import { sparseProjector } from "../../../compute/linalg/sparse-multiply.js";
import { type Matrix, rowOf } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";

/**
 * Adds items × tableᵀ to the scores, skipping gaps and zeros, since 0 · ln 0 must count as 0. The items are
 * searched for a negative count on the way, which saves a pass.
 */
export function weightedRowSums(table: Matrix) {
  const projectSparse = sparseProjector(table);
  return (items: Points, { cols, data: scores }: Matrix, onNegative?: () => void): void => {
    const sums = (
      isSparse(items) ? projectSparse(items, undefined, onNegative) : rowProducts(items, table, undefined, onNegative)
    ).data;
    for (let at = 0; at < sums.length; at++) {
      // Only a term that should have been skipped gives NaN.
      scores[at] += Number.isNaN(sums[at])
        ? skippingSum(items, Math.floor(at / cols), rowOf(table, at % cols))
        : sums[at];
    }
  };
}

function skippingSum(items: Points, row: number, factors: Float64Array): number {
  const { columns, values } = cellsOf(items, row);
  let total = 0;
  for (let at = 0; at < values.length; at++)
    if (values[at] > 0) total += values[at] * factors[columns ? columns[at] : at];
  return total;
}

const TILE_CELLS = 8192;
const TILE_ROWS = 256;

/** Adds Σ peak - ((x - mean) · sharpness)², over each row's known values, to the scores. */
export function normalRowSums(...tables: [means: Matrix, sharpness: Matrix, peaks: Matrix]) {
  const { rows: classes, cols } = tables[0];
  const lanes = classes + (classes % 2); // The kernel takes the classes in pairs.
  const tileRows = Math.min(TILE_ROWS, Math.ceil(TILE_CELLS / cols));
  const workspace = kept(tables.length * cols * lanes, (allocate) => {
    const space = allocate(rowSumsKernel, {
      tile: [Float64Array, tileRows * cols],
      table: [Float64Array, tables.length * cols * lanes],
      out: [Float64Array, tileRows * lanes],
    });
    for (const [at, part] of tables.entries()) interleave(part, lanes, space.table.subarray(at * cols * lanes));
    return space;
  });
  return (X: Matrix, scores: Matrix): void => {
    const { kernel, tile, table, out } = workspace();
    for (let first = 0; first < X.rows; first += tileRows) {
      const rows = Math.min(tileRows, X.rows - first);
      tile.set(X.data.subarray(first * cols, (first + rows) * cols));
      kernel.normalRows(tile.byteOffset, rows, cols, table.byteOffset, lanes, out.byteOffset);
      for (let row = 0, at = first * classes; row < rows; row++) {
        for (let label = 0; label < classes; label++) scores.data[at++] += out[row * lanes + label];
      }
    }
  };
}
