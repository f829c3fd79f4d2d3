/**
 * Support vector regression: the flattest function that passes within ε of the targets, where a row may lie outside
 * that tube at a price of C for each unit. Rows strictly inside it have β = 0. The solver is the classifier's.
 *
 * Smola and Schölkopf, "A tutorial on support vector regression" (2004).
 */
import { columnMoments } from "../../compute/moments.js";
import { barePoints } from "../../compute/points.js";
import type { Features } from "../../data/frame.js";
import { trainingRows, trainingTargets, trainingWeights } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import { type FitOptions, type Learner, learner, type Regressor } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import { parseOptions } from "../../data/options.js";
import { indices } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { rowCosts } from "./classes.js";
import { fitMachines } from "./fit.js";
import { consumerFor, KernelModel, type KernelModelState, traitsFor } from "./kernel-model.js";
import type { MachineSet } from "./machines.js";
import { type SvmRegressorOptions, type SvmRegressorSettings, svmRegressorOptions } from "./options.js";

export interface SvmRegressorLearner extends Learner<SvmRegressorModel> {
  readonly task: "regression";
  readonly options: SvmRegressorSettings;
  fit(X: Features, y: Labels, options?: FitOptions): SvmRegressorModel;
  /** With `scaleTarget` on, unless it was given. */
  forAnyScale(): SvmRegressorLearner;
}

export function svmRegressor(options?: SvmRegressorOptions): SvmRegressorLearner {
  const settings = parseOptions("svmRegressor", svmRegressorOptions(), options);
  return learner({
    kind: "svmRegressor",
    task: "regression",
    options: settings,
    traits: traitsFor(settings.kernel),
    fit: (X: Features, y: Labels, fitOptions?: FitOptions) => fitRegressor(X, y, settings, fitOptions),
    forAnyScale: () => svmRegressor({ ...settings, scaleTarget: settings.scaleTarget ?? true }),
  });
}

/** No solver can resolve less than about this share of the targets' spread. */
const FINEST_TOLERANCE = 1e-13;

function fitRegressor(X: Features, y: Labels, settings: SvmRegressorSettings, fitOptions?: FitOptions) {
  const consumer = consumerFor("svmRegressor", settings.kernel);
  const source = trainingRows(X, consumer);
  const { schema, rows } = source;
  const targets = trainingTargets(y, rows);
  const sampleWeights = trainingWeights(fitOptions, rows, consumer);
  const { means, variances } = columnMoments(matrix(rows, 1, targets), sampleWeights);
  const spread = Math.sqrt(variances[0]) || 1;

  // Dividing the targets by their spread is the same problem as multiplying C, ε and the tolerance by it.
  const { C, epsilon: givenEpsilon, scaleTarget } = settings;
  const unit = scaleTarget ? spread : 1;
  const epsilon = givenEpsilon * unit;
  const tol = Math.max(settings.tol * Math.min(unit, spread), FINEST_TOLERANCE * spread);
  const costs = rowCosts(C * unit, rows, sampleWeights);

  const modelOf = (set: MachineSet) => {
    const machines = set.machines.map((machine) => ({ ...machine, intercept: machine.intercept + means[0] }));
    return new SvmRegressorModel({ schema, epsilon, ...set, machines });
  };
  const assignment = {
    schema,
    points: barePoints(source),
    groups: [indices(rows).filter((row) => costs[row] > 0)],
    sides: [[0]],
    costs,
    sampleWeights,
    regression: { targets: targets.map((target) => target - means[0]), epsilon },
  };
  return modelOf(fitMachines(assignment, { ...settings, tol }, fitOptions, { titleOf: () => "Regression", modelOf }));
}

export interface SvmRegressorState extends KernelModelState {
  readonly epsilon: number;
}

export class SvmRegressorModel extends KernelModel<SvmRegressorState> implements Regressor {
  readonly kind = "svmRegressor";

  /** The tube's half-width, in the target's units. */
  get epsilon(): number {
    return this.state.epsilon;
  }

  predict(X: Features): Float64Array {
    return this.scores(this.queries(X)).data;
  }

  /** The largest terms of each prediction. */
  explain(X: Features): Explanation[] {
    const queries = this.queries(X);
    const evidence = this.evidenceFor(queries);
    return Array.from(this.scores(queries).data, (prediction, row) => ({
      prediction,
      steps: [evidence(row, 0, "The prediction, term by term")],
    }));
  }
}
