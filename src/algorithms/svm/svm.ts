/**
 * The support vector machine: of all boundaries between two classes, the one with the widest margin, where a row
 * may stray into the margin at a price of C for each unit. Its decision function is
 *
 *   f(x) = Σ β[i] K(x[i], x) + b
 *
 * and the rows with β ≠ 0 are the support vectors. Each pair of classes gets such a machine, and they vote.
 * Read smo.ts next, for the loop that finds β. The kernels K are in kernels.ts.
 *
 * Cortes and Vapnik, "Support-vector networks" (1995).
 */
import { defineLearner } from "../../data/define-learner.js";
import { LimitError } from "../../data/errors.js";
import { indices } from "../../data/vector.js";
import { contest } from "../linear/explain.js";
import { classPairs, weighClasses } from "./classes.js";
import { fitMachines, KERNEL_LEARNER } from "./fit.js";
import { SvmModel } from "./model.js";
import { suggestProbability, svmOptions, traitsFor } from "./options.js";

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
    return fitMachines(training, settings, {
      ...weighed,
      sides,
      titleOf: (machine) => contest(classes, sides[machine]),
      modelOf: (set) => new SvmModel({ schema: X.schema, classes, fitted, ...set }),
    });
  },
});
