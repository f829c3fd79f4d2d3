import { type Definition, defineLearner } from "../../data/define-learner.js";
import { checkCells } from "../../data/input.js";
import { type Entries, flag, interval, option } from "../../data/options.js";
import { isSparse } from "../../data/sparse.js";
import { allFinite } from "../../data/vector.js";
import { Scaler, scalerConsumer } from "./scaler-model.js";
import { addSummary, type Rule } from "./scaling-rules.js";

/** Gives each numeric column mean 0 and variance 1. */
export const standardScaler = /* @__PURE__ */ defineScaler("standardScaler", {
  name: "standard-scaler",
  summary: "Gives each numeric column mean 0 and variance 1.",
  options: () => ({
    withMean: option("Subtracts each column's mean.", flag(), true),
    withStd: option("Divides by each column's standard deviation.", flag(), true),
  }),
});

/** Maps each numeric column's least and greatest values to the ends of `featureRange`. */
export const minMaxScaler = /* @__PURE__ */ defineScaler("minMaxScaler", {
  name: "min-max-scaler",
  summary: "Stretches each numeric column to fill the same range.",
  options: () => ({ featureRange: option("Where each column's least and greatest values go.", interval(), [0, 1]) }),
});

/** Divides each numeric column by its largest magnitude. Zeros stay zeros, so it takes sparse rows. */
export const maxAbsScaler = /* @__PURE__ */ defineScaler("maxAbsScaler", {
  summary: "Divides each numeric column by its largest magnitude.",
  options: () => ({}),
});

/** Centres each numeric column on its median and divides by its interquartile range, which outliers barely move. */
export const robustScaler = /* @__PURE__ */ defineScaler("robustScaler", {
  summary: "Centres each numeric column on its median, and divides by its interquartile range.",
  options: () => ({
    quantileRange: option("The two percentiles whose distance is the scale.", interval({ min: 0, max: 100 }), [25, 75]),
  }),
});

/** A scaler's kind and options together are its rule. */
function defineScaler<E extends Entries>(
  kind: Rule["kind"],
  own: Pick<Definition<"transform", E>, "name" | "summary" | "options">,
) {
  const consumer = scalerConsumer({ kind });
  return defineLearner({
    ...own,
    kind,
    converts: ["number", "date"],
    task: "transform",
    traits: consumer.traits,
    // An infinite cell shows in a mean or an extreme, which saves a pass, but not in a quantile.
    door: { narrowing: consumer.narrowing, checksCellsItself: kind !== "robustScaler" },
    fit({ X, weights }, options) {
      const rule = { kind, ...options } as Rule;
      const summary = addSummary(rule, X, weights);
      if (!isSparse(X) && !summary.every(allFinite)) checkCells(X, consumer);
      return new Scaler({ schema: X.schema, rule, summary });
    },
    partialFit: true,
  });
}
