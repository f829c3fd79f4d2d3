/**
 * Support vector regression: the flattest function that passes within ε of the targets, where a row may lie outside
 * that tube at a price of C for each unit. Rows strictly inside it have β = 0. The solver is the classifier's.
 *
 * Smola and Schölkopf, "A tutorial on support vector regression" (2004).
 */
import { columnMoments } from "../../compute/moments.js";
import { defineLearner } from "../../data/define-learner.js";
import { matrix } from "../../data/matrix.js";
import { indices } from "../../data/vector.js";
import { rowCosts } from "./classes.js";
import { fitMachines, KERNEL_LEARNER } from "./fit.js";
import { SvmRegressorModel } from "./model.js";
import { type SvmRegressorOptions, svmRegressorOptions, traitsFor } from "./options.js";
import { solveDual } from "./svm.js";

/** No solver can resolve less than about this share of the targets' spread. */
const FINEST_TOLERANCE = 1e-13;

/** Predicts a number by the flattest function that passes within `epsilon` of the targets. */
export const svmRegressor = defineLearner({
  ...KERNEL_LEARNER,
  kind: "svmRegressor",
  task: "regression",
  summary: "Finds the flattest curve that passes near the targets, adjusting the multipliers of two rows at a time.",
  options: svmRegressorOptions,
  traits: ({ kernel }) => traitsFor(kernel),
  forAnyScale: ({ scaleTarget = true }: SvmRegressorOptions) => ({ scaleTarget }),
  fit(training, settings) {
    const { X, targets, weights } = training;
    const { means, variances } = columnMoments(matrix(X.rows, 1, targets), weights);
    const spread = Math.sqrt(variances[0]) || 1;

    // Dividing the targets by their spread is the same problem as multiplying C, ε and the tolerance by it.
    const unit = settings.scaleTarget ? spread : 1;
    const epsilon = settings.epsilon * unit;
    const tol = Math.max(settings.tol * Math.min(unit, spread), FINEST_TOLERANCE * spread);
    const costs = rowCosts(settings.C * unit, X.rows, weights);

    const scaled = { ...settings, tol };
    return fitMachines(solveDual, training, scaled, {
      costs,
      groups: [indices(X.rows).filter((row) => costs[row] > 0)],
      sides: [[0]],
      regression: { targets: targets.map((target) => target - means[0]), epsilon },
      titleOf: () => "Regression",
      modelOf(set) {
        const machines = set.machines.map((machine) => ({ ...machine, intercept: machine.intercept + means[0] }));
        return new SvmRegressorModel({ schema: X.schema, epsilon, ...set, machines });
      },
    });
  },
});

export type SvmRegressorLearner = ReturnType<typeof svmRegressor>;
