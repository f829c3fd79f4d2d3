import type { Features } from "../../data/frame.js";
import type { Regressor } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import type { Schema } from "../../data/schema.js";
import { allFinite } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { columnEvidence } from "../linear/explain.js";
import { LinearModel, type LinearState } from "../linear/model.js";
import { type LinearSolution, overflowError } from "../linear/problem.js";
import type { Centred } from "./centred.js";

export const REGRESSOR_KINDS = ["linearRegression", "ridge", "lasso", "elasticNet"] as const;
export type RegressorKind = (typeof REGRESSOR_KINDS)[number];

export interface Price {
  readonly alpha: number;
  readonly l1Ratio: number;
}

/** A coefficient for each column, and an intercept. */
export class LinearRegressorModel extends LinearModel<LinearState & Price> implements Regressor {
  readonly kind: RegressorKind;

  constructor(kind: RegressorKind, state: LinearState & Price) {
    super(state);
    this.kind = kind;
  }

  /** With `l1Ratio`, the penalty that was used, also where it came from `relativeAlpha`. */
  get alpha(): number {
    return this.state.alpha;
  }

  /** The lasso's share of the penalty. */
  get l1Ratio(): number {
    return this.state.l1Ratio;
  }

  predict(X: Features): Float64Array {
    return this.scores(this.queries(X)).data;
  }

  /** The largest terms of each prediction. */
  explain(X: Features): Explanation[] {
    const queries = this.queries(X);
    return Array.from(this.scores(queries).data, (prediction, row) => ({
      prediction,
      steps: [columnEvidence("The prediction, term by term", this.state, 0, queries, row)],
    }));
  }
}

export function regressorOf(
  kind: RegressorKind,
  schema: Schema,
  data: Centred,
  { weights, nIter, converged }: LinearSolution,
  price: Price,
): LinearRegressorModel {
  const coef = matrix(1, schema.width, weights.slice(0, schema.width));
  const intercept = Float64Array.of(data.interceptOf(coef.data));
  if (!allFinite(intercept) || !allFinite(coef.data)) throw overflowError();
  return new LinearRegressorModel(kind, { schema, coef, intercept, means: data.means, nIter, converged, ...price });
}
