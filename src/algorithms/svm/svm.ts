/**
 * The support vector machine: of all boundaries between two classes, the one with the widest margin, where a row
 * may stray into the margin at a price of C for each unit. Its decision function is
 *
 *   f(x) = Σ β[i] K(x[i], x) + b
 *
 * and the rows with β ≠ 0 are the support vectors. Each pair of classes gets such a machine, and they vote.
 * The kernels K are in kernels.ts. The β solve the dual problem, which `svmRegressor` shares:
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
 * Cortes and Vapnik, "Support-vector networks" (1995); Platt, "Sequential minimal optimization" (1998); Fan, Chen and
 * Lin, "Working set selection using second order information for training support vector machines" (JMLR 2005).
 */
import { defineLearner } from "../../data/define-learner.js";
import { LimitError } from "../../data/errors.js";
import { indices } from "../../data/vector.js";
import { contest } from "../linear/explain.js";
import { classPairs, weighClasses } from "./classes.js";
import type { ActiveSet, SmoWatcher, StoppingRule } from "./fast/active-set.js";
import { fitMachines, KERNEL_LEARNER } from "./fit.js";
import type { Machine } from "./machines.js";
import { SvmModel } from "./model.js";
import { suggestProbability, svmOptions, traitsFor } from "./options.js";

const STEPS_BETWEEN_SHRINKS = 200;

/** SMO: moves the pair of rows that promises most, until no pair can gain more than the tolerance. */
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

/** Half a million machines. More classes than this are almost always a numeric target. */
const MAX_CLASSES = 1000;

/** Classifies by the boundary with the widest margin, which a kernel may bend. */
export const svm = defineLearner({
  ...KERNEL_LEARNER,
  kind: "svm",
  task: "classification",
  summary: "Finds the boundary with the widest margin, adjusting the multipliers of two rows at a time.",
  options: svmOptions,
  traits: ({ kernel }) => traitsFor(kernel),
  suggest: suggestProbability,
  fit(training, settings) {
    const { X, classes } = training;
    if (classes.length > MAX_CLASSES) {
      const remedy = "Use svmRegressor for a numeric target, or linearSvm";
      throw new LimitError(`svm fits each pair of classes, and ${classes.length} classes are too many. ${remedy}.`);
    }
    const weighed = weighClasses(training, settings);
    const fitted = indices(classes.length).filter((code) => weighed.groups[code].length > 0);
    const sides = classPairs(fitted);
    return fitMachines(solveDual, training, settings, {
      ...weighed,
      sides,
      titleOf: (machine) => contest(classes, sides[machine]),
      modelOf: (set) => new SvmModel({ schema: X.schema, classes, fitted, ...set }),
    });
  },
});
