/** The M-step: each component becomes the weighted mean and covariance of the rows, weighted by its responsibility. */
import { addMultiple } from "../../compute/linalg/rows.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { mean, sum } from "../../data/vector.js";
import type { Statistics } from "./fast/expectation.js";
import { widenAlongFlags } from "./flags.js";
import type { Floored } from "./floors.js";
import { type CovarianceType, isDiagonal, type Mixture } from "./mixture.js";

/** Added to each count, so that a component that no row belongs to keeps its mean and a positive weight. */
const LEAST_COUNT = 10 * Number.EPSILON;

export function maximise(
  { origins, components }: Statistics,
  { settings: { covarianceType }, floors, flagVariances }: Floored,
): Mixture {
  const counts = Float64Array.from(components, ({ count }) => count + LEAST_COUNT);
  const total = sum(counts);
  const weights = counts.map((count) => count / total);
  const means = matrix(origins.rows, origins.cols, origins.data.slice());
  const covariances = components.map(({ sums, squares }, at) => {
    const shift = sums.map((value) => value / counts[at]);
    addMultiple(rowOf(means, at), 1, shift);
    // The squares were taken about the old mean, which lies `shift` away from the new one.
    const spread = squares.map((square) => square / counts[at]);
    const { length } = shift;
    for (const [column, by] of shift.entries()) {
      if (isDiagonal(covarianceType)) spread[column] = Math.max(0, spread[column] - by ** 2) + floors[column];
      else {
        addMultiple(spread.subarray(column * length, (column + 1) * length), -by, shift);
        spread[column * (length + 1)] += floors[column];
      }
    }
    return spread;
  });
  const spreads = constrain(covarianceType, covariances, weights);
  widenAlongFlags(covarianceType, spreads, flagVariances);
  return { covarianceType, weights, means, spreads };
}

/** From each component's own matrix, or diagonal: a tied one is their weighted mean, a spherical one the mean variance. */
export function constrain(type: CovarianceType, own: readonly Float64Array[], weights: Float64Array): Matrix {
  if (type === "spherical") return matrix(own.length, 1, Float64Array.from(own, mean));
  const spreads = matrix(type === "tied" ? 1 : own.length, own[0].length);
  for (const [at, spread] of own.entries()) {
    if (type === "tied") addMultiple(spreads.data, weights[at], spread);
    else rowOf(spreads, at).set(spread);
  }
  return spreads;
}
