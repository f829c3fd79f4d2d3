/** The training rows as every linear solver sees them: measured from an origin, and ending in a constant. */
import { cellCount, type Points } from "../../../compute/geometry/points.js";
import { rowAlgebraKernel } from "../../../compute/kernels/generated/row-algebra.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { roundUpToFour } from "../../../compute/linalg/multiply.js";
import { moveOrigin } from "../../../compute/linalg/origin.js";
import { rowRange } from "../../../compute/linalg/rows.js";
import { scatter } from "../../../compute/linalg/scatter.js";
import { lowerProducts, weightedSums } from "../../../compute/linalg/sparse-scatter.js";
import { type Meanwhile, threadedScatter } from "../../../compute/linalg/threaded.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { sum } from "../../../data/vector.js";
import { type ResidentRows, residentRows } from "./resident-rows.js";

/** A number for each of `count` rows from `start`, plane after plane. */
export interface Tile {
  readonly values: Float64Array;
  readonly start: number;
  readonly count: number;
}

/** A tile of dense rows stays in the nearest caches between its two uses. */
const TILE_CELLS = 16_384;
const MIN_TILE_ROWS = 16;
/** Factoring this many columns takes microseconds. */
const FEW_COLUMNS = 32;
const PASSES_PER_FACTORING = 10;

export class LinearRows {
  readonly points: Points;
  /** Yet to be taken from the points, which are then dense. Sparse ones are moved at once. */
  readonly origin?: Float64Array;
  /** 0 for no intercept. */
  readonly constant: number;
  readonly count: number;
  readonly cols: number;
  #resident?: ResidentRows;

  constructor(points: Points, constant: number, origin?: Float64Array) {
    this.points = isSparse(points) ? moveOrigin(points, origin) : points;
    this.origin = isSparse(points) ? undefined : origin;
    this.constant = constant;
    this.count = points.rows;
    this.cols = points.cols;
  }

  /** Whether factoring a columns × columns matrix costs no more than a few passes over the data. */
  get isNarrow(): boolean {
    return this.cols <= FEW_COLUMNS || this.cols ** 3 / 6 <= PASSES_PER_FACTORING * cellCount(this.points);
  }

  /** For single rows. It is a copy, made on first use. */
  get resident(): ResidentRows {
    this.#resident ??= residentRows(this.points, this.constant, this.origin);
    return this.#resident;
  }

  /** Scores the rows under each plane, lets `visit` turn the scores into factors, and returns each Σ factor × row. */
  pass(weights: Float64Array, visit: (tile: Tile) => void): Float64Array {
    return isSparse(this.points) ? this.#passResident(weights, visit) : this.#passTiles(this.points, weights, visit);
  }

  /** Σ factor × x, over all the rows or a range of dense ones. */
  sum(factors: Float64Array, first = 0, end = this.count): Float64Array {
    const { points, constant, cols } = this;
    if (!isSparse(points)) {
      return this.#passTiles(rowRange(points, first, end), new Float64Array(cols + 1), ({ values, start, count }) =>
        values.set(factors.subarray(first + start, first + start + count)),
      );
    }
    const totals = new Float64Array(cols + 1).fill(constant * sum(factors));
    totals.set(weightedSums(points, factors));
    return totals;
  }

  /** Σ weight × x xᵀ. A row of weight 0 costs almost nothing. `meanwhile` hears of every row, in ranges for `sum`. */
  products(weights?: Float64Array, meanwhile?: Meanwhile): Matrix {
    const { points, cols, constant, origin: centre = new Float64Array(cols) } = this;
    if (isSparse(points) || weights) meanwhile?.(0, this.count);
    const { products, sums } = isSparse(points)
      ? { products: lowerProducts(points, weights), sums: weightedSums(points, weights) }
      : weights
        ? scatter(points, { weights, centre })
        : threadedScatter(points, centre, meanwhile);
    const size = cols + 1;
    const data = new Float64Array(size * size);
    for (let i = 0; i < cols; i++) {
      for (let j = 0; j <= i; j++) data[i * size + j] = data[j * size + i] = products.data[i * cols + j];
      data[cols * size + i] = data[i * size + cols] = constant * sums[i];
    }
    data[cols * size + cols] = constant * constant * (weights ? sum(weights) : this.count);
    return matrix(size, size, data);
  }

  /** The diagonal of `products`. */
  squares(weights: Float64Array): Float64Array {
    const { points, count, cols } = this;
    const squares = new Float64Array(cols + 1);
    if (isSparse(points)) {
      const { indptr, indices, values } = points;
      for (let row = 0; row < count; row++) {
        const weight = weights[row];
        for (let at = indptr[row], end = indptr[row + 1]; weight !== 0 && at < end; at++)
          squares[indices[at]] += weight * values[at] * values[at];
      }
    } else {
      const weigh = ({ values, start, count }: Tile) => values.set(weights.subarray(start, start + count));
      squares.set(this.#passTiles(points, squares, weigh, { squared: true }));
    }
    squares[cols] = this.constant ** 2 * sum(weights);
    return squares;
  }

  #passTiles(
    { rows, data }: Matrix,
    weights: Float64Array,
    visit: (tile: Tile) => void,
    { squared = false } = {},
  ): Float64Array {
    const { cols, constant } = this;
    const [size, planes] = [cols + 1, weights.length / (cols + 1)];
    const height = roundUpToFour(Math.max(MIN_TILE_ROWS, Math.floor(TILE_CELLS / Math.max(cols, planes))));
    const { kernel, cells, origin, vectors, totals, values } = scratch(rowAlgebraKernel, {
      cells: [Float64Array, height * cols],
      origin: [Float64Array, cols],
      vectors: [Float64Array, weights.length],
      totals: [Float64Array, weights.length],
      values: [Float64Array, height * planes],
    });
    const [cellsAt, vectorsAt, totalsAt, valuesAt] = [cells, vectors, totals, values].map((array) => array.byteOffset);
    if (this.origin) origin.set(this.origin);
    vectors.set(weights);
    totals.fill(0);
    const isZero = weights.every((weight) => weight === 0);
    for (let start = 0; start < rows; start += height) {
      const count = Math.min(height, rows - start);
      cells.set(data.subarray(start * cols, (start + count) * cols));
      if (this.origin) kernel.moveTile(cellsAt, count, cols, origin.byteOffset);
      if (squared) kernel.square(cellsAt, count * cols);
      if (isZero) values.fill(0);
      for (let plane = 0; plane < planes && !isZero; plane++) {
        const offset = constant * weights[plane * size + cols];
        kernel.tileDots(cellsAt, count, cols, vectorsAt + 8 * plane * size, offset, valuesAt + 8 * plane * count);
      }
      visit({ values, start, count });
      for (let plane = 0; plane < planes; plane++) {
        const total = kernel.tileAdd(cellsAt, count, cols, valuesAt + 8 * plane * count, totalsAt + 8 * plane * size);
        totals[plane * size + cols] += constant * total;
      }
    }
    return totals.slice();
  }

  #passResident(weights: Float64Array, visit: (tile: Tile) => void): Float64Array {
    const { count, resident } = this;
    const [vector] = resident.vectors;
    const [size, address, planes] = [vector.length, vector.byteOffset, weights.length / vector.length];
    const [values, totals] = [new Float64Array(planes * count), new Float64Array(weights.length)];
    for (let plane = 0; plane < planes; plane++) {
      vector.set(weights.subarray(plane * size, (plane + 1) * size));
      for (let row = 0; row < count; row++) values[plane * count + row] = resident.dot(row, address);
    }
    visit({ values, start: 0, count });
    for (let plane = 0; plane < planes; plane++) {
      vector.fill(0);
      for (let row = 0, at = plane * count; row < count; row++, at++) {
        if (values[at] !== 0) resident.add(row, values[at], address);
      }
      totals.set(vector, plane * size);
    }
    return totals;
  }
}
