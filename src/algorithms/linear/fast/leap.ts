/**
 * Single weights crawl where columns are alike. But while no weight changes sign the lasso's penalty is linear, so
 * conjugate gradients can move all those in use at once. The objective never rises.
 */
import { dot } from "../../../compute/linalg/rows.js";
import { gather } from "../../../data/vector.js";
import { conjugateGradients, dividingBy } from "../conjugate-gradients.js";
import type { Descent } from "../problem.js";

/** The signs may yet change, so an exact answer would be wasted. */
const STOP = { tol: 0.03, maxIter: 40 };
/** Shorter and shorter steps are tried, each this share of the last. */
const SHRINK = 0.25;
const MAX_TRIALS = 4;
/** Among dependent columns there may be no minimum until a weight reaches 0. This much curvature keeps it finite. */
const DAMPING = 1e-10;

export function leap({ quadratic, weights, ridges, lassos }: Descent, among: Int32Array): void {
  const [start, ridge, lasso] = [weights, ridges, lassos].map((values) => gather(values, among));
  const diagonal = gather(quadratic.curvatures, among).map((curvature, at) => curvature + ridge[at]);
  const downhill = start.map(
    (weight, at) => -quadratic.slope(among[at]) - ridge[at] * weight - lasso[at] * Math.sign(weight),
  );
  const times = (vector: Float64Array) => {
    const image = quadratic.times(among, vector);
    for (let at = 0; at < image.length; at++) image[at] += (ridge[at] + DAMPING * diagonal[at]) * vector[at];
    return image;
  };
  const direction = conjugateGradients({ times, precondition: dividingBy(diagonal) }, downhill, STOP).weights;
  // The step at which each weight reaches 0, where it then stays.
  const limits = start.map((weight, at) =>
    lasso[at] > 0 && weight * direction[at] < 0 ? -weight / direction[at] : Infinity,
  );
  const safe = limits.reduce((least, limit) => Math.min(least, limit), 1);
  const movesAt = (step: number) => direction.map((move, at) => (step < limits[at] ? step * move : -start[at]));
  const gainOf = (moves: Float64Array) => dot(moves, downhill) - dot(moves, times(moves)) / 2;
  let best = movesAt(safe);
  let bestGain = safe < 1 ? gainOf(best) : 0;
  for (let step = 1, trial = 0; step > safe && trial < MAX_TRIALS; step *= SHRINK, trial++) {
    const moves = movesAt(step);
    const gain = gainOf(moves);
    if (gain > bestGain) [best, bestGain] = [moves, gain];
  }
  for (let at = 0; at < among.length; at++) {
    quadratic.move(among[at], best[at]);
    weights[among[at]] += best[at];
  }
}
