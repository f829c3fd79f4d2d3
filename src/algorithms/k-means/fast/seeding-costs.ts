/** The costs that k-means++ draws from. They only steer a random choice, so low precision is enough. */

import { tilesOf } from "../../../compute/centres/centre-search.js";
import { exactDistances, type SquaredDistance } from "../../../compute/centres/exact-distances.js";
import { addressOf } from "../../../compute/kernels/copy.js";
import { type RoundOptions, rowTask, type Team } from "../../../compute/threads/team.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import type { Random } from "../../../data/random.js";
import { argMax, sum } from "../../../data/vector.js";
import { oncePerPass, type TrainingSet } from "./training-set.js";

interface Trials {
  readonly set: TrainingSet;
  /** The rows' weights as shares of the largest. */
  readonly weights?: Float32Array;
  readonly candidates: Float64Array;
  /** For each candidate, what every row would cost with it, and the sum of that over each chunk. */
  readonly costs: Float32Array;
  readonly totals: Float64Array;
  /** The number of candidates, and whose costs are the present ones. */
  readonly status: Int32Array;
}

const COUNT = 0;
const ADOPTED = 1;
/** The cost of a row before there is any centre: huge, yet a tile's sum stays finite. */
const UNSERVED = 2 ** 100;
/** A score less than this many times its possible error is worked out again in float64. */
const TRUSTED = 50;

export class SeedingCosts {
  readonly #trials: Trials;
  readonly #run: (options: RoundOptions) => void;
  #pass = 0;

  constructor(team: Team, set: TrainingSet, trials: number) {
    const heaviest = set.weights?.[argMax(set.weights)] ?? 1;
    this.#trials = {
      set,
      weights: set.weights && new Float32Array(set.weights.map((weight) => weight / heaviest)),
      candidates: team.allocate(Float64Array, trials * set.X.cols),
      costs: team.reserve(Float32Array, trials * set.X.rows),
      totals: team.allocate(Float64Array, trials * set.chunks),
      status: team.allocate(Int32Array, 2),
    };
    this.#run = team.byRows(seedingTask, this.#trials, set.chunking);
  }

  /** Forgets every centre, so that a draw goes by weight alone. */
  reset(): void {
    const { set, weights, costs, totals, status } = this.#trials;
    status[ADOPTED] = 0;
    costs.fill(UNSERVED, 0, set.X.rows);
    for (let row = 0; weights && row < weights.length; row++) costs[row] *= weights[row];
    const { rows, chunkRows } = set.chunking;
    for (let chunk = 0, start = 0; start < rows; chunk++, start += chunkRows) {
      const end = Math.min(start + chunkRows, rows);
      totals[chunk] = UNSERVED * (weights ? sum(weights.subarray(start, end)) : end - start);
    }
  }

  /** A row, with probability proportional to its cost. Once every row is a centre's copy, any row that has weight. */
  draw(random: Random): number {
    const { set, weights, costs, status } = this.#trials;
    const totals = this.#totalsOf(status[ADOPTED]);
    const total = sum(totals);
    if (total === 0) return weights ? argMax(weights) : 0;
    const [chunk, rest] = locate(totals, random.uniform() * total);
    const { rows, chunkRows } = set.chunking;
    const start = chunk * chunkRows;
    const present = costs.subarray(status[ADOPTED] * rows, (status[ADOPTED] + 1) * rows);
    return start + locate(present.subarray(start, start + chunkRows), rest)[0];
  }

  /** Makes a centre of the candidate that leaves the least cost, and returns its position. */
  adoptBest(candidates: Matrix): number {
    const { status } = this.#trials;
    this.#trials.candidates.set(candidates.data);
    status[COUNT] = candidates.rows;
    this.#run({ phase: ++this.#pass });
    status[ADOPTED] = argMax(Array.from({ length: candidates.rows }, (_, trial) => -sum(this.#totalsOf(trial))));
    return status[ADOPTED];
  }

  #totalsOf(trial: number): Float64Array {
    const { set, totals } = this.#trials;
    return totals.subarray(trial * set.chunks, (trial + 1) * set.chunks);
  }
}

/** The first positive share at which the running sum passes `target`, and how far into that share it lies. */
function locate(shares: Float32Array | Float64Array, target: number): [at: number, rest: number] {
  let rest = target;
  let last = 0;
  for (let at = 0; at < shares.length; at++) {
    if (rest < shares[at]) return [at, rest];
    if (shares[at] > 0) last = at;
    rest -= shares[at];
  }
  return [last, Infinity];
}

export const seedingTask = /* @__PURE__ */ rowTask(
  "k-means/seed",
  ({ set, weights, candidates, costs, totals, status }: Trials) => {
    const { X, narrowed, scale, chunks } = set;
    const tiles = tilesOf(set);
    const aim = oncePerPass(() => {
      const centres = matrix(status[COUNT], X.cols, candidates.subarray(0, status[COUNT] * X.cols));
      tiles.aimAt(centres);
      tiles.space.weights.fill(1);
      return exactDistances(X, centres);
    });

    const tryCandidate = (exact: SquaredDistance, trial: number, start: number, rows: number) => {
      const { width, error, space } = tiles;
      const { kernel, scores, rowNorms, list: small, lowered } = space;
      const first = addressOf(scores, tiles.scoreAt(0, trial));
      const found = kernel.listSmall(first, rows, width, rowNorms.byteOffset, 2 * TRUSTED * error, small.byteOffset);
      for (let at = 0; at < found; at++) {
        scores[tiles.scoreAt(small[at], trial)] = exact(start + small[at], trial) * scale * scale;
      }
      const total = kernel.lowerCosts(
        first,
        rows,
        width,
        space.weights.byteOffset,
        space.costs.byteOffset,
        lowered.byteOffset,
      );
      costs.set(lowered.subarray(0, rows), trial * X.rows + start);
      return total;
    };

    return (start, end, chunk, pass) => {
      const exact = aim(pass);
      const count = status[COUNT];
      const present = status[ADOPTED] * X.rows;
      const sums = new Float64Array(count);
      for (let from = start; from < end; from += tiles.capacity) {
        const to = Math.min(from + tiles.capacity, end);
        tiles.load(narrowed, from, to);
        tiles.score(to - from);
        tiles.space.costs.fill(0, to - from).set(costs.subarray(present + from, present + to));
        if (weights) tiles.space.weights.set(weights.subarray(from, to));
        for (let trial = 0; trial < count; trial++) sums[trial] += tryCandidate(exact, trial, from, to - from);
      }
      for (let trial = 0; trial < count; trial++) totals[trial * chunks + chunk] = sums[trial];
    };
  },
);
