/**
 * Minimises a quadratic plus Σ lasso × |w|, one weight at a time. Alone, a weight's best value is the quadratic's,
 * moved towards 0 by lasso / curvature and stopped there: that is why so many weights are exactly 0.
 *
 * Friedman, Hastie and Tibshirani, "Regularization paths for generalized linear models via coordinate descent" (2010).
 */
import { exactLeap } from "./fast/exact-leap.js";
import { leap } from "./fast/leap.js";
import { workingSet } from "./fast/working-set.js";
import { type Descent, type LinearSolution, overflowError, positivePart } from "./problem.js";

/** A round sweeps the weights that are in use up to this many more times. */
const SHORT_SWEEPS = 8;
/** They end sooner once a sweep's progress is this share of the round's first. */
const SETTLED = 0.03;
/** A descent that takes more is crawling. */
const EASY_ROUNDS = 30;

/** `isDone` hears each round's progress, which is about twice the fall in the objective that it began with. */
export function coordinateDescent(
  descent: Descent,
  maxIter: number,
  isDone: (progress: number, round: number) => boolean,
): LinearSolution {
  const { quadratic, weights, lassos, isHard } = descent;
  for (let round = 1; ; round++) {
    let { active, forgone } = workingSet(descent);
    const progress = sweep(descent, active);
    if (!Number.isFinite(progress + forgone)) throw overflowError();
    const converged = isDone(progress + forgone, round);
    if (converged || round === maxIter) return { weights, nIter: round, converged };
    let isSettled = false;
    for (let short = 0; short < SHORT_SWEEPS && !isSettled; short++) {
      isSettled = sweep(descent, active) <= SETTLED * (progress + forgone);
      active = active.filter((at) => weights[at] !== 0 || lassos[at] === 0);
    }
    if (quadratic.hessian && (isHard || round > EASY_ROUNDS)) exactLeap(descent, quadratic.hessian, active);
    else if (!isSettled) leap(descent, active);
  }
}

/** The working set and the leaps assume this threshold. To try another, visit every weight and leave the leaps out. */
function sweep({ quadratic, weights, ridges, lassos }: Descent, among: Int32Array): number {
  let progress = 0;
  for (let next = 0; next < among.length; next++) {
    const at = among[next];
    const curvature = quadratic.curvatures[at] + ridges[at];
    const pull = quadratic.curvatures[at] * weights[at] - quadratic.slope(at);
    const best = curvature > 0 ? (Math.sign(pull) * positivePart(Math.abs(pull) - lassos[at])) / curvature : 0;
    const change = best - weights[at];
    if (change === 0) continue;
    quadratic.move(at, change);
    weights[at] += change;
    progress += curvature * change * change;
  }
  return progress;
}
