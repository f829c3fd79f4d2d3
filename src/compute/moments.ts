/**
 * Column means and variances in one pass. Each block of rows is summed as deviations from the mean so far and then
 * merged (Chan, Golub and LeVeque, 1983), so data far from the origin loses no digits and a constant column has a
 * variance of exactly 0. Gaps are skipped.
 */
import { type Matrix, matrix, rowOf } from "../data/matrix.js";
import { indices } from "../data/vector.js";
import { momentsKernel } from "./kernels/generated/moments.js";
import { scratch } from "./kernels/workspace.js";

/** A row for each group of rows, and a column for each column. */
export interface Moments {
  /** The total weight of the known values. */
  readonly weights: Matrix;
  readonly means: Matrix;
  /** Weighted sums of squared deviations from the means. */
  readonly squares: Matrix;
}

/** Rows in a block, for each group. */
const BLOCK_ROWS = 2048;
/** A tile fits the first-level cache. */
const TILE_CELLS = 2048;

export function noMoments(groups: number, cols: number): Moments {
  return { weights: matrix(groups, cols), means: matrix(groups, cols), squares: matrix(groups, cols) };
}

/** Each column's mean and population variance. */
export function columnMoments(X: Matrix, rowWeights?: Float64Array): { means: Float64Array; variances: Float64Array } {
  const moments = addMoments(noMoments(1, X.cols), X, rowWeights);
  return { means: moments.means.data, variances: variancesOf(moments) };
}

/** Population variances; 0 where nothing is known. */
export function variancesOf({ weights, squares }: Moments): Float64Array {
  return squares.data.map((square, cell) => (square === 0 ? 0 : square / weights.data[cell]));
}

/** The moments of the earlier rows and of X together. An infinite cell leaves a mean or a square that is not finite. */
export function addMoments(earlier: Moments, X: Matrix, rowWeights?: Float64Array, rowGroups?: Int32Array): Moments {
  const copy = ({ rows, cols, data }: Matrix) => matrix(rows, cols, data.slice());
  const moments = { weights: copy(earlier.weights), means: copy(earlier.means), squares: copy(earlier.squares) };
  const { rows: groupCount, cols, data: means } = moments.means;
  const tileRows = Math.min(BLOCK_ROWS, Math.ceil(TILE_CELLS / cols));
  const { kernel, tile, weights, groups, totals } = scratch(momentsKernel, {
    tile: [Float64Array, tileRows * cols],
    weights: [Float64Array, tileRows],
    groups: [Int32Array, tileRows],
    totals: [Float64Array, groupCount * Math.ceil(cols / 2) * 8],
  });
  weights.fill(1);
  groups.fill(0);
  // By group, the columns that have no mean so far. Each takes its deviations from the first value that it shows.
  const unplaced = Array.from(indices(groupCount), (group) =>
    indices(cols).filter((column) => moments.weights.data[group * cols + column] === 0),
  );
  for (let first = 0; first < X.rows; first += BLOCK_ROWS * groupCount) {
    const last = Math.min(first + BLOCK_ROWS * groupCount, X.rows);
    totals.fill(0);
    for (let cell = 0; cell < means.length; cell++) totals[originOf(cell, cols)] = means[cell];
    for (let start = first; start < last; start += tileRows) {
      const end = Math.min(start + tileRows, last);
      tile.set(X.data.subarray(start * cols, end * cols));
      if (rowWeights) weights.set(rowWeights.subarray(start, end));
      if (rowGroups) groups.set(rowGroups.subarray(start, end));
      for (let row = 0; row < end - start; row++) {
        const group = groups[row];
        if (unplaced[group].length === 0 || weights[row] <= 0) continue;
        const values = rowOf(X, start + row);
        for (const column of unplaced[group]) totals[originOf(group * cols + column, cols)] = values[column] || 0;
        unplaced[group] = unplaced[group].filter((column) => Number.isNaN(values[column]));
      }
      kernel.addDeviations(
        tile.byteOffset,
        end - start,
        cols,
        weights.byteOffset,
        groups.byteOffset,
        totals.byteOffset,
      );
    }
    for (let cell = 0; cell < means.length; cell++) {
      const at = originOf(cell, cols);
      const [origin, weight, sum, square] = [totals[at], totals[at + 2], totals[at + 4], totals[at + 6]];
      merge(moments, cell, weight, origin + sum / weight, Math.max(0, square - (sum / weight) * sum));
    }
  }
  return moments;
}

/** The moments of all groups together. */
export function poolMoments({ weights, means, squares }: Moments): Moments {
  const pooled = noMoments(1, means.cols);
  for (let cell = 0; cell < means.data.length; cell++) {
    merge(pooled, cell % means.cols, weights.data[cell], means.data[cell], squares.data[cell]);
  }
  return pooled;
}

function merge({ weights, means, squares }: Moments, cell: number, weight: number, mean: number, square: number): void {
  if (weight <= 0) return;
  const before = weights.data[cell];
  const share = weight / (before + weight);
  const gap = mean - means.data[cell];
  weights.data[cell] += weight;
  means.data[cell] += gap * share;
  squares.data[cell] += before > 0 ? square + gap * gap * before * share : square;
}

/** Where a cell's origin lies among the kernel's totals. Its three sums follow, two places apart. */
function originOf(cell: number, cols: number): number {
  const column = cell % cols;
  return (Math.floor(cell / cols) * Math.ceil(cols / 2) + (column >> 1)) * 8 + (column & 1);
}
