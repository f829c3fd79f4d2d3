/** The training rows as every linear solver sees them: measured from an origin, and ending in a constant. */
import { cellCount, type Points } from "../../../compute/geometry/points.js";
import { type HeldRows, type HeldTask, holdRows, onePass, type Room } from "../../../compute/linalg/held-rows.js";
import { moveOrigin } from "../../../compute/linalg/origin.js";
import { scatter } from "../../../compute/linalg/scatter.js";
import { lowerProducts, weightedSums } from "../../../compute/linalg/sparse-scatter.js";
import { COST } from "../../../compute/threads/costs.js";
import { Team, withTeam } from "../../../compute/threads/team.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { sum } from "../../../data/vector.js";
import type { Curved } from "../loss.js";
import { bendTask, type Planes, passOver, singleRows, sumsTask, type Visit } from "./passes.js";

/** Factoring this many columns takes microseconds. */
const FEW_COLUMNS = 32;
const PASSES_PER_FACTORING = 10;
/** For judging whether threads will pay. */
const TYPICAL_PASSES = { narrow: 6, wide: 40 };

export class LinearRows {
  readonly points: Points;
  /** Yet to be taken from the points, which are then dense. Sparse ones are moved at once. */
  readonly origin?: Float64Array;
  /** 0 for no intercept. */
  readonly constant: number;
  readonly count: number;
  readonly cols: number;
  readonly planes: number;
  #held: HeldRows;

  constructor(points: Points, constant: number, origin?: Float64Array, planes = 1) {
    this.points = isSparse(points) ? moveOrigin(points, origin) : points;
    this.origin = isSparse(points) ? undefined : origin;
    this.constant = constant;
    this.count = points.rows;
    this.cols = points.cols;
    this.planes = planes;
    this.#held = holdRows(new Team(), this.points, this.#room(planes), "many");
  }

  /** Whether factoring a columns × columns matrix costs no more than a few passes over the data. */
  get isNarrow(): boolean {
    return this.cols <= FEW_COLUMNS || this.cols ** 3 / 6 <= PASSES_PER_FACTORING * cellCount(this.points);
  }

  /** For a solver that visits one row at a time. Its `weights` start at 0, and last until the next pass. */
  singly() {
    const chunk = this.#held.whole();
    const weights = chunk.vectors.fill(0);
    return { weights, ...singleRows(chunk, this.constant, weights) };
  }

  /** Within `body`, the rows stay where all threads can pass over them. What it prepares lasts no longer. */
  together<Result>(body: (team: Team) => Result): Result {
    const [room, alone] = [this.#room(this.planes), this.#held];
    return withTeam(TYPICAL_PASSES[this.isNarrow ? "narrow" : "wide"] * room.ms, (team) => {
      if (team.threads > 1) this.#held = holdRows(team, this.points, room, "many");
      try {
        return body(team);
      } finally {
        this.#held = alone;
      }
    });
  }

  /** Lets `visit` turn the rows' scores into factors. Returns each plane's Σ factor × row, and then the sum of the visits. */
  pass(weights: Float64Array, visit: Visit): Float64Array {
    return this.#held.onCaller(passOver(this, visit))(weights);
  }

  /** Prepares a task that does the same on all threads. */
  passes<Input>(task: HeldTask<Input & Planes>, input: Input): (weights: Float64Array) => Float64Array {
    return this.#held.onThreads(task, { ...input, planes: this.planes, constant: this.constant });
  }

  /** Prepares to multiply by Σ curvature × x xᵀ. Curvatures that change must be the team's. */
  bender({ planes, curvatures, isRelative }: Curved): (vector: Float64Array) => Float64Array {
    const pass = this.passes(bendTask, { planes, curvatures, isRelative });
    return (vector) => pass(vector).subarray(0, -1);
  }

  /** Σ weight × x. */
  sum(weights?: Float64Array): Float64Array {
    return this.#held
      .onThreads(sumsTask, { lists: [weights], constant: this.constant })([])
      .subarray(0, this.cols + 1);
  }

  /** The diagonal of `products`, and then the `sum` for each of some lists. Squaring takes a copy of the rows of its own. */
  squares(weights?: Float64Array, ...others: (Float64Array | undefined)[]): Float64Array[] {
    const [lists, size] = [[...others, weights], this.cols + 1];
    const input = { lists, constant: this.constant, squared: true };
    const totals = onePass(this.points, this.#room(lists.length), sumsTask, input, []);
    const sums = lists.map((_, at) => totals.subarray(at * size, (at + 1) * size));
    return [sums[others.length], ...sums.slice(0, -1)];
  }

  /** Σ weight × x xᵀ, and in the same pass the `sum` for some factors less a level. A row of weight 0 costs almost nothing. */
  products(weights?: Float64Array, factors?: Float64Array, level?: number): Matrix & { mixed?: Float64Array } {
    const { points, cols, constant, origin: centre } = this;
    const { products, sums, mixed } = isSparse(points)
      ? { products: lowerProducts(points, weights), sums: weightedSums(points, weights), mixed: undefined }
      : scatter(points, { centre, weights, factors, level });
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

  #room(planes: number): Room {
    const { points, count, cols } = this;
    const cellsMs = cellCount(points) * (isSparse(points) ? COST.planeEntry : COST.planeCell);
    const [size, ms] = [planes * (cols + 1), planes * (cellsMs + count * COST.planeRow)];
    return { vectors: size, totals: size + 1, perRow: planes, ms, origin: this.origin };
  }
}
