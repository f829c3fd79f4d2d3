/** The costs that k-means++ draws from. They only steer a random choice, so low precision is enough. */

import { exactDistances } from "../../../compute/centres/exact-distances.js";
import { scoreAt, type Tiles } from "../../../compute/centres/tiles.js";
import { roundUpToFour } from "../../../compute/linalg/multiply.js";
import type { Team } from "../../../compute/threads/team.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import type { Random } from "../../../data/random.js";
import { argMax, sum } from "../../../data/vector.js";
import { passesOf, passTask, type TrainingSet } from "./training-set.js";

interface Trials {
  readonly set: TrainingSet;
  /** The rows' weights as shares of the largest. */
  readonly weights?: Float32Array;
  readonly candidates: Float64Array;
  /** For each candidate, what every row would cost with it. */
  readonly costs: Float32Array;
  /** The number of candidates, and whose costs are the present ones. */
  readonly status: Int32Array;
}

const COUNT = 0;
const ADOPTED = 1;
/** The cost of a row before there is any centre: huge, yet a tile's sum stays finite. */
const UNSERVED = 2 ** 100;
/** A score less than this many times its possible error is worked out again in float64. */
const TRUSTED = 50;

export function seedingCosts(team: Team, set: TrainingSet, tiles: Tiles, trials: number) {
  const { rows, chunkRows } = set.chunking;
  const heaviest = set.weights?.[argMax(set.weights)] ?? 1;
  const weights = set.weights && new Float32Array(set.weights.map((weight) => weight / heaviest));
  const candidates = team.allocate(Float64Array, trials * set.X.cols);
  const costs = team.reserve(Float32Array, trials * rows);
  const status = team.allocate(Int32Array, 2);
  const tryCandidates = passesOf(team, seedingTask, { set, weights, candidates, costs, status });
  /** The present costs, added up chunk by chunk. */
  const totals = new Float64Array(set.chunks);
  const inChunk = (values: Float32Array, chunk: number) => values.subarray(chunk * chunkRows, (chunk + 1) * chunkRows);

  return {
    /** Forgets every centre, so that a draw goes by weight alone. */
    reset(): void {
      status[ADOPTED] = 0;
      costs.fill(UNSERVED, 0, rows);
      for (let row = 0; weights && row < rows; row++) costs[row] *= weights[row];
      for (let chunk = 0; chunk < set.chunks; chunk++) {
        totals[chunk] =
          UNSERVED * (weights ? sum(inChunk(weights, chunk)) : Math.min(chunkRows, rows - chunk * chunkRows));
      }
    },

    /** A row, with probability proportional to its cost. Once every row is a centre's copy, any row that has weight. */
    draw(random: Random): number {
      const total = sum(totals);
      if (total === 0) return weights ? argMax(weights) : 0;
      const [chunk, rest] = locate(totals, random.uniform() * total);
      const present = costs.subarray(status[ADOPTED] * rows, (status[ADOPTED] + 1) * rows);
      return chunk * chunkRows + locate(inChunk(present, chunk), rest)[0];
    },

    /** Makes a centre of the candidate that leaves the least cost, and returns its position. */
    adoptBest(drawn: Matrix): number {
      candidates.set(drawn.data);
      tiles.placeCentres(drawn);
      status[COUNT] = drawn.rows;
      const byChunk = tryCandidates();
      const byTrial = byChunk[0].map((_, trial) => byChunk.reduce((total, sums) => total + sums[trial], 0));
      status[ADOPTED] = argMax(byTrial.map((total) => -total));
      totals.set(byChunk.map((sums) => sums[status[ADOPTED]]));
      return status[ADOPTED];
    },
  };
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

/** Each chunk returns what its rows would cost with each candidate. */
export const seedingTask = /* @__PURE__ */ passTask("k-means/seed", (trials: Trials, tiles) => {
  const { set, weights, candidates, costs, status } = trials;
  const { X, scale } = set;
  const [count, present] = [status[COUNT], status[ADOPTED] * X.rows];
  const centres = matrix(count, X.cols, candidates.subarray(0, count * X.cols));
  const [width, exact] = [roundUpToFour(count), exactDistances(X, centres, tiles.space.squares)];
  const { capacity, space, form } = tiles;
  const { kernel, scores, places: small, lowered } = space;
  const smallShare = Math.max(2 * TRUSTED * form.error, (4 * TRUSTED * form.rounding) ** 2);
  space.weights.fill(1);
  return (start, end) => {
    const sums = new Array<number>(count).fill(0);
    for (let from = start; from < end; from += capacity) {
      const rows = Math.min(capacity, end - from);
      kernel.listRange(from, rows);
      tiles.scoreListed(rows, width);
      space.costs.fill(0, rows).set(costs.subarray(present + from, present + from + rows));
      if (weights) space.weights.set(weights.subarray(from, from + rows));
      for (let trial = 0; trial < count; trial++) {
        const found = kernel.listSmall(trial, rows, width, smallShare);
        for (let at = 0; at < found; at++)
          scores[scoreAt(small[at], trial, width)] = exact(from + small[at], trial) * scale * scale;
        sums[trial] += kernel.lowerCosts(trial, rows, width);
        costs.set(lowered.subarray(0, rows), trial * X.rows + from);
      }
    }
    return sums;
  };
});
