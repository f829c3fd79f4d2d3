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
export function addMoments(earlier: Moments, X: Matrix, rowWeights?: Float64Array, groups?: Int32Array): Moments {
  const copy = ({ rows, cols, data }: Matrix) => matrix(rows, cols, data.slice());
  const moments = { weights: copy(earlier.weights), means: copy(earlier.means), squares: copy(earlier.squares) };
  const block = new Block(moments);
  const blockRows = BLOCK_ROWS * moments.means.rows;
  for (let start = 0; start < X.rows; start += blockRows) {
    block.add(X, start, Math.min(start + blockRows, X.rows), rowWeights, groups);
    block.flush();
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

/** The kernel's totals for one block. Deviations are from the mean so far, or at first from a value of the column. */
class Block {
  readonly #moments: Moments;
  readonly #tileRows: number;
  readonly #space;
  /** The columns that have no origin yet, by group. */
  readonly #unplaced: number[][];

  constructor(moments: Moments) {
    const { rows: groups, cols } = moments.means;
    this.#moments = moments;
    this.#tileRows = Math.min(BLOCK_ROWS, Math.ceil(TILE_CELLS / cols));
    this.#space = scratch(momentsKernel, {
      tile: [Float64Array, this.#tileRows * cols],
      weights: [Float64Array, this.#tileRows],
      groups: [Int32Array, this.#tileRows],
      totals: [Float64Array, groups * Math.ceil(cols / 2) * 8],
    });
    this.#space.weights.fill(1);
    this.#space.groups.fill(0);
    this.#reset();
    const columns = Array.from(indices(cols));
    this.#unplaced = Array.from(indices(groups), (group) =>
      columns.filter((at) => moments.weights.data[group * cols + at] === 0),
    );
  }

  add(X: Matrix, first: number, last: number, rowWeights?: Float64Array, rowGroups?: Int32Array): void {
    const { kernel, tile, weights, groups, totals } = this.#space;
    for (let start = first; start < last; start += this.#tileRows) {
      const end = Math.min(start + this.#tileRows, last);
      tile.set(X.data.subarray(start * X.cols, end * X.cols));
      if (rowWeights) weights.set(rowWeights.subarray(start, end));
      if (rowGroups) groups.set(rowGroups.subarray(start, end));
      for (let row = 0; row < end - start; row++) {
        if (this.#unplaced[groups[row]].length > 0 && weights[row] > 0)
          this.#placeOrigins(groups[row], rowOf(X, start + row));
      }
      kernel.addDeviations(
        tile.byteOffset,
        end - start,
        X.cols,
        weights.byteOffset,
        groups.byteOffset,
        totals.byteOffset,
      );
    }
  }

  flush(): void {
    const { totals } = this.#space;
    for (let cell = 0; cell < this.#moments.means.data.length; cell++) {
      const at = this.#originOf(cell);
      const [origin, weight, sum, square] = [totals[at], totals[at + 2], totals[at + 4], totals[at + 6]];
      merge(this.#moments, cell, weight, origin + sum / weight, Math.max(0, square - (sum / weight) * sum));
    }
    this.#reset();
  }

  #reset(): void {
    const { totals } = this.#space;
    const means = this.#moments.means.data;
    totals.fill(0);
    for (let cell = 0; cell < means.length; cell++) totals[this.#originOf(cell)] = means[cell];
  }

  #placeOrigins(group: number, row: Float64Array): void {
    for (const column of this.#unplaced[group])
      this.#space.totals[this.#originOf(group * row.length + column)] = row[column] || 0;
    this.#unplaced[group] = this.#unplaced[group].filter((column) => Number.isNaN(row[column]));
  }

  #originOf(cell: number): number {
    const { cols } = this.#moments.means;
    const column = cell % cols;
    return (Math.floor(cell / cols) * Math.ceil(cols / 2) + (column >> 1)) * 8 + (column & 1);
  }
}
