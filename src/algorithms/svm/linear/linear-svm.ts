/**
 * The linear SVM for many rows or columns: a hyperplane for each class against the rest, which minimises
 *
 *   ½ |w|² + Σ C max(0, 1 - y (w·x + b))²
 *
 * with b penalised as one more weight. It holds w itself and no kernel matrix, so its cost grows with the size of
 * the data and not its square. It cannot bend: classes that no hyperplane parts need `svm`.
 * newton.ts solves it for few columns, and dual-descent.ts for many.
 *
 * Fan, Chang, Hsieh, Wang and Lin, "LIBLINEAR: a library for large linear classification" (JMLR 2008).
 */
import { dot } from "../../../compute/linalg/rows.js";
import type { Features } from "../../../data/frame.js";
import type { Label, Labels } from "../../../data/labels.js";
import { type FitOptions, learner } from "../../../data/learner.js";
import { matrix } from "../../../data/matrix.js";
import { parseOptions } from "../../../data/options.js";
import { type LabelledPoints, labelledPoints } from "../classes.js";
import { momentsOf } from "../moments.js";
import { type LinearSvmOptions, type LinearSvmSettings, linearSvmOptions } from "../options.js";
import { distantOrigin, shifted } from "../origin.js";
import { calibrationFolds, type Sigmoid } from "../probability.js";
import { LINEAR_SVM, LinearSvmModel, planeClasses } from "./model.js";
import type { LinearSolution } from "./problem.js";
import { trainLinear } from "./training.js";
import { followRounds } from "./working.js";

export function linearSvm(options?: LinearSvmOptions) {
  const settings = parseOptions("linearSvm", linearSvmOptions(), options);
  return learner({
    kind: LINEAR_SVM.kind,
    traits: LINEAR_SVM.traits,
    task: "classification",
    options: settings,
    fit: <L extends Label>(X: Features, y: Labels<L>, fitOptions?: FitOptions): LinearSvmModel<L> =>
      fitLinear(labelledPoints(X, y, fitOptions, settings, LINEAR_SVM), settings, fitOptions),
  });
}

/**
 * A column whose mean is this many deviations from 0, such as a year, needs an intercept that the penalty forbids.
 * It is measured from its mean instead.
 */
const DISTANT = 20;

function fitLinear<L extends Label>(data: LabelledPoints<L>, settings: LinearSvmSettings, fitOptions: FitOptions = {}) {
  const { points, classes, codes, groups, costs, sampleWeights } = data;
  const { loss, fitIntercept, interceptScaling, tol, maxIter, seed, probability } = settings;
  const origin = fitIntercept ? distantOrigin(momentsOf(points, sampleWeights), DISTANT) : undefined;
  const constant = fitIntercept ? interceptScaling : 0;
  const present = [...groups.keys()].filter((code) => groups[code].length > 0);
  const positives = present.length > 1 ? planeClasses(classes.length).filter((code) => present.includes(code)) : [];
  const modelOf = modelBuilder(data, positives, constant, origin);
  const training = {
    points: shifted(points, origin),
    constant,
    costs,
    restCosts: settings.classWeight && classes.length > 2 ? withoutClassWeights(data, settings.C) : undefined,
    squared: loss === "squared_hinge",
    codes,
    positives,
    calibration: probability ? { folds: calibrationFolds(data, seed), weights: sampleWeights } : undefined,
    stop: { tol, maxIter },
    seed,
    follow: fitOptions.onStep && followRounds(fitOptions.onStep, classes, positives, modelOf),
  };
  const { solutions, sigmoids } = trainLinear(training, fitOptions.onProgress);
  return modelOf(solutions, sigmoids);
}

/** As in LIBLINEAR, a class's weight counts only in its own contest against the rest. */
function withoutClassWeights({ costs, sampleWeights }: LabelledPoints, C: number): Float64Array {
  return costs.map((cost, row) => (cost > 0 ? C * (sampleWeights?.[row] ?? 1) : 0));
}

/** An intercept of ±Infinity stands for a class that had no rival, or no weight. */
function modelBuilder<L extends Label>(
  { schema, points, classes, groups }: LabelledPoints<L>,
  positives: readonly number[],
  constant: number,
  origin: Float64Array | undefined,
) {
  const planes = planeClasses(classes.length);
  const { cols } = points;
  return (solutions: readonly LinearSolution[], fittedSigmoids?: readonly Sigmoid[]) => {
    const coef = matrix(planes.length, cols);
    const intercept = Float64Array.from(planes, (code) =>
      groups[code].length === 0 ? -Infinity : positives.length === 0 ? Infinity : 0,
    );
    const sigmoids = fittedSigmoids && planes.map((): Sigmoid => ({ slope: 1, offset: 0 }));
    for (const [index, { weights }] of solutions.entries()) {
      const plane = planes.indexOf(positives[index]);
      coef.data.set(weights.subarray(0, cols), plane * cols);
      intercept[plane] = constant * weights[cols] - (origin ? dot(origin, weights) : 0);
      if (sigmoids) sigmoids[plane] = fittedSigmoids[index];
    }
    const nIter = solutions.reduce((most, solution) => Math.max(most, solution.nIter), 0);
    const converged = solutions.every((solution) => solution.converged);
    return new LinearSvmModel({ schema, classes, coef, intercept, sigmoids, nIter, converged });
  };
}
