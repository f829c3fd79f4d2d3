/** The last step of a model, as the commands look at it whatever its algorithm. */
import type { Fitted } from "../data/learner.js";
import type { Matrix } from "../data/matrix.js";
import { DecisionModel } from "../workflow/decisions/model.js";
import { PipelineModel } from "../workflow/preprocessing/pipeline.js";

/** The figures that sum a model up, by their names on the models that have them. */
export const FIGURE_WORDS = {
  nNodes: "nodes",
  nLeaves: "leaves",
  depth: "depth",
  ccpAlpha: "pruned with alpha",
  nEstimators: "trees",
  nNeighbors: "neighbours",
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

/** The model and each that it wraps, from the outside in. */
export function layersOf(model: Fitted): FinalModel[] {
  const inner = model instanceof PipelineModel ? model.final : model instanceof DecisionModel && model.inner;
  return [model, ...(inner ? layersOf(inner) : [])];
}

export function finalOf(model: Fitted): FinalModel {
  return layersOf(model).at(-1) as FinalModel;
}

/** The kind of each step of its preprocessing, then its own, then those of its decisions. */
export function kindsOf(model: Fitted): (string | undefined)[] {
  if (model instanceof DecisionModel) return [...kindsOf(model.inner), model.kind];
  if (!(model instanceof PipelineModel)) return [finalOf(model).kind];
  return [...model.steps.map((step) => finalOf(step).kind), ...kindsOf(model.final)];
}
