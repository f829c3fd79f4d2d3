/** The last step of a model, as the commands look at it whatever its algorithm. */
import type { Fitted } from "../data/learner.js";
import type { Matrix } from "../data/matrix.js";
import { PipelineModel } from "../workflow/preprocessing/pipeline.js";

/** The figures that sum a model up, by their names on the models that have them. */
export const FIGURE_WORDS = {
  nNodes: "nodes",
  nLeaves: "leaves",
  depth: "depth",
  ccpAlpha: "pruned with alpha",
  nEstimators: "trees",
  oobScore: "out-of-bag score",
  nClusters: "clusters",
  eps: "eps",
  inertia: "inertia",
  nComponents: "components",
  alpha: "alpha",
  nIter: "rounds",
};

/** Each model has only some of these. */
export interface FinalModel extends Fitted, Partial<Record<keyof typeof FIGURE_WORDS, number>> {
  readonly kind?: string;
  readonly converged?: boolean;
  readonly labels?: Int32Array;
  readonly sizes?: ArrayLike<number>;
  readonly support?: ArrayLike<number>;
  readonly estimatorWeights?: ArrayLike<number>;
  readonly featureImportances?: Float64Array;
  readonly centers?: Matrix;
  readonly means?: Matrix;
  readonly components?: Matrix;
  readonly coef?: Matrix;
}

export function finalOf(model: Fitted): FinalModel {
  return model instanceof PipelineModel ? finalOf(model.final) : model;
}

/** The kind of each step of its preprocessing, and then its own. */
export function kindsOf(model: Fitted): (string | undefined)[] {
  const steps = model instanceof PipelineModel ? model.steps : [];
  return [...steps, model].map((step) => finalOf(step).kind);
}
