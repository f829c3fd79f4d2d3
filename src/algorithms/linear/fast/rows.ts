/** The training rows as every linear solver sees them: measured from an origin, and ending in a constant. */
import { cellCount, type Points } from "../../../compute/geometry/points.js";
import { type HeldRows, holdRows } from "../../../compute/linalg/held-rows.js";
import { moveOrigin } from "../../../compute/linalg/origin.js";
import { scatter } from "../../../compute/linalg/scatter.js";
import { lowerProducts, weightedSums } from "../../../compute/linalg/sparse-scatter.js";
import { COST } from "../../../compute/threads/costs.js";
import { Team } from "../../../compute/threads/team.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { sum } from "../../../data/vector.js";
import { addRows, passOver, singleRows, type Tile } from "./passes.js";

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
  /** By the number of planes. */
  readonly #held: HeldRows[] = [];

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

  /** For a solver that visits one row at a time. Its `weights` start at 0, and last until the next pass. */
  singly() {
    const chunk = this.#heldFor(1).whole();
    const weights = chunk.vectors.fill(0);
    return { weights, ...singleRows(chunk, this.constant, weights) };
  }

  /**
   * Scores the rows under each plane, lets `visit` turn the scores into factors, and returns each Σ factor × row.
   * Rows that have a 0 in `among` need no score.
   */
  pass(weights: Float64Array, visit: (tile: Tile) => void, among?: Float64Array): Float64Array {
    const planes = weights.length / (this.cols + 1);
    return this.#heldFor(planes).onCaller(passOver(planes, this.constant, visit, among))(weights, weights.length);
  }

  /** Σ factor × x. */
  sum(factors: Float64Array): Float64Array {
    return this.#heldFor(1).onCaller((chunk) => addRows(chunk, this.constant, factors))([], this.cols + 1);
  }

  /** The diagonal of `products`. It squares a copy of the rows. */
  squares(weights: Float64Array): Float64Array {
    const { points, cols } = this;
    return this.#hold(1).onCaller((chunk) => {
      const { kernel, cells, start, rows } = chunk;
      const [first, end] = isSparse(points) ? [points.indptr[start], points.indptr[start + rows]] : [0, rows * cols];
      kernel.square(cells + 8 * first, end - first);
      addRows(chunk, this.constant ** 2, weights);
    })([], cols + 1);
  }

  /** Σ weight × x xᵀ, and in the same pass the `sum` for some factors. A row of weight 0 costs almost nothing. */
  products(weights?: Float64Array, factors?: Float64Array): Matrix & { mixed?: Float64Array } {
    const { points, cols, constant, origin: centre } = this;
    const { products, sums, mixed } = isSparse(points)
      ? { products: lowerProducts(points, weights), sums: weightedSums(points, weights), mixed: undefined }
      : scatter(points, { centre, weights, factors });
    const size = cols + 1;
    const data = new Float64Array(size * size);
    for (let i = 0; i < cols; i++) {
      for (let j = 0; j <= i; j++) data[i * size + j] = data[j * size + i] = products.data[i * cols + j];
      data[cols * size + i] = data[i * size + cols] = constant * sums[i];
    }
    data[cols * size + cols] = constant * constant * (weights ? sum(weights) : this.count);
    if (mixed) mixed[cols] *= constant;
    return { ...matrix(size, size, data), mixed };
  }

  #heldFor(planes: number): HeldRows {
    this.#held[planes] ??= this.#hold(planes);
    return this.#held[planes];
  }

  #hold(planes: number, team = new Team()): HeldRows {
    const { points, origin } = this;
    const [size, ms] = [planes * (this.cols + 1), planes * cellCount(points) * COST.planeCell];
    return holdRows(team, points, { vectors: size, totals: size, perRow: planes, ms, origin }, "many");
  }
}
