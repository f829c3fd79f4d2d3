/** The formulas of local-outlier-factor.ts, which serve the training rows and new ones alike. */
import type { Nearest } from "../../compute/neighbours/nearest.js";
import type { SearchState } from "../../compute/neighbours/search-model.js";

/** The arrays are by training row. */
export interface DensityState extends SearchState {
  readonly nNeighbors: number;
  readonly kDistances: Float64Array;
  readonly densities: Float64Array;
  /** The factors, negated. */
  readonly scores: Float64Array;
  readonly offset: number;
}

export function kDistancesOf({ k, distances }: Nearest): Float64Array {
  return new Float64Array(distances.length / k).map((_, row) => distances[row * k + k - 1]);
}

/** The reachability distance to the neighbour in place `at` of the lists. */
export function reachAt({ rows, distances }: Nearest, kDistances: Float64Array, at: number): number {
  return Math.max(kDistances[rows[at]], distances[at]);
}

/** Each row's local reachability density. */
export function densitiesOf(neighbours: Nearest, kDistances: Float64Array): Float64Array {
  const { k, rows } = neighbours;
  const densities = new Float64Array(rows.length / k);
  for (let row = 0; row < densities.length; row++) {
    let reach = 0;
    for (let at = row * k; at < (row + 1) * k; at++) reach += reachAt(neighbours, kDistances, at);
    densities[row] = finite(k / finite(reach));
  }
  return densities;
}

/** Each row's factor, negated, from its `own` density and those of the training rows. */
export function scoresOf({ k, rows }: Nearest, own: Float64Array, densities: Float64Array): Float64Array {
  const scores = new Float64Array(own.length);
  for (let row = 0; row < own.length; row++) {
    let total = 0;
    for (let at = row * k; at < (row + 1) * k; at++) total += densities[rows[at]] / own[row];
    scores[row] = -finite(total / k);
  }
  return scores;
}

/** Distances at the ends of the floats' range would otherwise lead to Infinity / Infinity. */
function finite(value: number): number {
  return Math.min(value, Number.MAX_VALUE);
}
