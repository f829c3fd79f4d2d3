import * as v from "valibot";
import { classWeightOption } from "../../data/class-weights.js";
import { OptionError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { choice, either, flag, integer, parseOptions, real } from "../../data/options.js";
import { classCriterionOption, countOrShare, growthEntries, regressionCriterionOption } from "../cart/options.js";

/** Far beyond any gain, and short of filling the heap, which ends the process without an error. */
const MAX_TREES = 1_000_000;

function forestEntries(defaultMaxFeatures: "all" | "sqrt") {
  return {
    nEstimators: v.optional(integer({ min: 1, max: MAX_TREES }), 100),
    ...growthEntries(defaultMaxFeatures),
    ccpAlpha: v.optional(real({ min: 0 }), 0),
    bootstrap: v.optional(flag(), true),
    maxSamples: v.optional(countOrShare(1)),
    oobScore: v.optional(flag(), false),
  };
}

function randomForestSchema() {
  const classWeight = v.optional(either(choice(["balanced_subsample"]), classWeightOption().wrapped));
  return v.strictObject({ ...forestEntries("sqrt"), criterion: classCriterionOption(), classWeight });
}

function randomForestRegressorSchema() {
  return v.strictObject({ ...forestEntries("all"), criterion: regressionCriterionOption() });
}

export type ClassifierSettings = v.InferOutput<ReturnType<typeof randomForestSchema>>;
export type ForestSettings = Omit<ClassifierSettings, "criterion">;
export type RandomForestOptions = v.InferInput<ReturnType<typeof randomForestSchema>>;
export type RandomForestRegressorOptions = v.InferInput<ReturnType<typeof randomForestRegressorSchema>>;

export function classifierSettings(given: unknown) {
  return checked("randomForest", parseOptions("randomForest", randomForestSchema(), given));
}

export function regressorSettings(given: unknown) {
  return checked("randomForestRegressor", parseOptions("randomForestRegressor", randomForestRegressorSchema(), given));
}

function checked<S extends ForestSettings>(owner: string, settings: S): S {
  const { bootstrap, oobScore, maxSamples } = settings;
  if (maxSamples === 1) {
    const remedy = say`For every row, leave ${setting("maxSamples")} out; for a share, give a number below 1.`;
    throw new OptionError(
      say`${owner}: a maxSamples of 1 is a count, and gives each tree one row. ${remedy}`,
      "maxSamples",
    );
  }
  if (bootstrap || (!oobScore && maxSamples === undefined)) return settings;
  const option = oobScore ? "oobScore" : "maxSamples";
  throw new OptionError(
    `${owner}: ${option} needs bootstrap: true, since otherwise each tree takes every row.`,
    option,
  );
}
