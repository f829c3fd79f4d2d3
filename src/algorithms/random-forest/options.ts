import { classWeightOption } from "../../data/class-weights.js";
import { OptionError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { choice, either, flag, type Given, integer, option, type Parsed, real } from "../../data/options.js";
import { classCriterion, countOrShare, growthOptions, regressionCriterion } from "../cart/options.js";
import { MAX_BINS } from "../trees/fast/bins.js";
import type { Impurity } from "../trees/growth.js";

/** Far beyond any gain, and short of filling the heap, which ends the process without an error. */
const MAX_TREES = 1_000_000;

const commonOptions = (defaultMaxFeatures: "all" | "sqrt", defaultMaxBins: "exact" | number) => ({
  nEstimators: option("The number of trees.", integer({ min: 1, max: MAX_TREES }), 100),
  ...growthOptions(defaultMaxFeatures),
  ccpAlpha: option("The price of a leaf, by which each tree is pruned.", real({ min: 0 }), 0),
  bootstrap: option("Gives each tree its own sample of the rows, drawn with replacement.", flag(), true),
  maxSamples: option("The draws in a sample; below 1, a share of the rows.", countOrShare(1)),
  maxBins: option(
    'The most ranges that a column is cut into, to find its split sooner; or "exact".',
    either(choice(["exact"]), integer({ min: 2, max: MAX_BINS })),
    defaultMaxBins,
  ),
  oobScore: option("Scores the forest on each row by the trees that never saw it.", flag(), false),
});

export const forestOptions = () => ({
  ...commonOptions("sqrt", MAX_BINS),
  criterion: classCriterion(),
  classWeight: option(
    '"balanced", "balanced_subsample" within each sample, or a weight for each class.',
    either(choice(["balanced_subsample"]), classWeightOption().wrapped),
  ),
});

/** Trees of numbers are mostly tiny nodes, where bins save little time and lose a little accuracy. */
export const forestRegressorOptions = () => ({ ...commonOptions("all", "exact"), criterion: regressionCriterion() });

export type ForestSettings = Omit<Parsed<ReturnType<typeof forestOptions>>, "criterion"> & {
  readonly criterion: string | Impurity;
};
export type RandomForestOptions = Given<ReturnType<typeof forestOptions>>;
export type RandomForestRegressorOptions = Given<ReturnType<typeof forestRegressorOptions>>;

export function checkSampling<S extends ForestSettings>(owner: string, settings: S): S {
  const { bootstrap, oobScore, maxSamples } = settings;
  if (maxSamples === 1) {
    const remedy = say`For every row, leave ${setting("maxSamples")} out; for a share, give a number below 1.`;
    throw new OptionError(
      say`${owner}: a maxSamples of 1 is a count, and gives each tree one row. ${remedy}`,
      "maxSamples",
    );
  }
  if (bootstrap || (!oobScore && maxSamples === undefined)) return settings;
  const name = oobScore ? "oobScore" : "maxSamples";
  throw new OptionError(`${owner}: ${name} needs bootstrap: true, since otherwise each tree takes every row.`, name);
}
