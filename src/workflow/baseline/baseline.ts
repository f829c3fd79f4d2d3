/** Learners that ignore the features. A model that cannot beat one has learnt nothing, whatever its accuracy. */
import * as v from "valibot";
import { defineLearner } from "../../data/define-learner.js";
import type { Label } from "../../data/labels.js";
import type { Labelled } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import { savedFloats, savedNumber } from "../../data/saved-parts.js";
import { argMax, sum } from "../../data/vector.js";
import { weightedMean } from "../../evaluation/regression.js";

const TRAITS = { categories: true, gaps: true, text: true, sparse: true, weights: true };

/** Always predicts the most common class, with the classes' shares as probabilities. */
export const baselineClassifier = /* @__PURE__ */ defineLearner({
  kind: "baselineClassifier",
  name: "baseline",
  task: "classification",
  summary: "Ignores the features, and always predicts the most common class.",
  traits: TRAITS,
  comparedUpTo: Infinity,
  fit({ X, classes, codes, weights }) {
    const totals = new Float64Array(classes.length);
    for (let row = 0; row < X.rows; row++) totals[codes[row]] += weights ? weights[row] : 1;
    const total = sum(totals);
    return { schema: X.schema, classes, shares: totals.map((weight) => weight / total) };
  },
  model: {
    predictProba({ shares }, { rows }) {
      const probabilities = matrix(rows, shares.length);
      for (let at = 0; at < probabilities.data.length; at++) probabilities.data[at] = shares[at % shares.length];
      return probabilities;
    },
    explain({ classes, shares }, { rows }) {
      const table = { columns: ["class", "share"], rows: classes.map((label, code) => [label, shares[code]]) };
      const steps = [{ kind: "baseline", title: "The most common class of the training rows", table }];
      return Array.from({ length: rows }, () => ({ prediction: classes[argMax(shares)], steps }));
    },
    saved: () =>
      v.pipe(
        v.object({ classes: v.array(v.unknown()), shares: savedFloats }),
        v.check(({ classes, shares }) => shares.length === classes.length),
        v.check(({ shares }) => shares.every((share) => share >= 0 && share <= 1)),
      ),
  },
});

/** Always predicts the mean. */
export const baselineRegressor = /* @__PURE__ */ defineLearner({
  kind: "baselineRegressor",
  name: "baseline",
  task: "regression",
  summary: "Ignores the features, and always predicts the mean.",
  traits: TRAITS,
  comparedUpTo: Infinity,
  fit: ({ X, targets, weights }) => ({
    schema: X.schema,
    mean: weightedMean(targets, weights ?? new Float64Array(X.rows).fill(1)),
  }),
  model: {
    predict: ({ mean }, { rows }) => new Float64Array(rows).fill(mean),
    explain({ mean }, { rows }) {
      const steps = [{ kind: "baseline", title: "The mean of the training rows", facts: { mean } }];
      return Array.from({ length: rows }, () => ({ prediction: mean, steps }));
    },
    saved: () => v.object({ mean: savedNumber }),
  },
});

type ModelOf<Make extends () => { fit(...given: never): unknown }> = ReturnType<ReturnType<Make>["fit"]>;

export type BaselineClassifier<L extends Label = Label> = Labelled<ModelOf<typeof baselineClassifier>, L>;
export type BaselineRegressor = ModelOf<typeof baselineRegressor>;
