/**
 * The solver of `svm` and `svmRegressor`, whose machines f(x) = Σ β[i] K(x[i], x) + b share one dual problem:
 *
 *   maximise  Σ β[i] t[i] - ε Σ |β[i]| - ½ Σ β[i] β[j] K(x[i], x[j])
 *   with      Σ β[i] = 0  and  lower[i] ≤ β[i] ≤ upper[i]
 *
 * To classify, the targets t are ±1, ε is 0, and β = tα with 0 ≤ α ≤ C. To regress, -C ≤ β ≤ C.
 *
 * Sequential minimal optimisation (SMO) raises one β and lowers another by as much, which is the smallest move that
 * keeps their sum. Along that line the objective is a parabola, so the best step is slope / curvature.
 *
 * A step costs two columns of the kernel matrix, and there are a few steps for each support vector: between rows²
 * and rows³ in all. It crawls when columns have very different scales or C is huge.
 *
 * Platt, "Sequential minimal optimization" (1998); Fan, Chen and Lin, "Working set selection using second order
 * information for training support vector machines" (JMLR 2005).
 */
import type { ActiveSet } from "./fast/active-set.js";
import type { Machine } from "./machines.js";

export interface StoppingRule {
  readonly tol: number;
  readonly maxIter: number;
  readonly shrinking: boolean;
}

/** Told of each step. `i` and `j` are positions in the active set. */
export type SmoWatcher = (
  step: Readonly<Record<"number" | "i" | "j" | "slope" | "curvature" | "size", number>>,
) => void;

const STEPS_BETWEEN_SHRINKS = 200;

export function solveDual(active: ActiveSet, stop: StoppingRule, watch?: SmoWatcher): Machine {
  let steps = 0;
  while (steps < stop.maxIter) {
    // The rows that were set aside must agree before a solution counts.
    const solved = active.violation < stop.tol;
    if (solved || active.isDueForReview) active.restore();
    if (active.violation < stop.tol) break;
    if (stop.shrinking && (solved || steps % STEPS_BETWEEN_SHRINKS === 0)) active.shrink();

    const i = active.steepestRise;
    const j = active.bestPartner(i);
    const slope = active.riseSlope(i) - active.fallSlope(j);
    const curvature = active.curvature(i, j);
    const size = Math.min(slope / curvature, active.roomToRise(i), active.roomToFall(j));
    active.transfer(i, j, size);

    steps++;
    watch?.({ number: steps, i, j, slope, curvature, size });
  }
  active.restore();
  return active.machine(active.violation < stop.tol);
}
