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

export function leap(descent: Descent, among: Int32Array): void {
  const { quadratic, weights, ridges } = descent;
  const [start, ridge] = [weights, ridges].map((values) => gather(values, among));
  const diagonal = gather(quadratic.curvatures, among).map((curvature, at) => curvature + ridge[at]);
  const downhill = downhillAmong(descent, among);
  const times = (vector: Float64Array) => {
    const image = quadratic.times(among, vector);
    for (let at = 0; at < image.length; at++) image[at] += (ridge[at] + DAMPING * diagonal[at]) * vector[at];
    return image;
  };
  const direction = conjugateGradients({ times, precondition: dividingBy(diagonal) }, downhill, STOP).weights;
  const limits = stepsToZero(descent, among, direction);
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

export function downhillAmong({ quadratic, weights, ridges, lassos }: Descent, among: Int32Array): Float64Array {
  return gather(weights, among).map(
    (weight, place) =>
      -quadratic.slope(among[place]) - ridges[among[place]] * weight - lassos[among[place]] * Math.sign(weight),
  );
}

/** The step at which each weight reaches 0, where it then stays. */
export function stepsToZero({ weights, lassos }: Descent, among: Int32Array, direction: Float64Array): Float64Array {
  return gather(weights, among).map((weight, place) =>
    lassos[among[place]] > 0 && weight * direction[place] < 0 ? -weight / direction[place] : Infinity,
  );
}
