import * as v from "valibot";
import type { Features } from "../../data/frame.js";
import { trainingRows } from "../../data/input.js";
import type { Label, Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { flag, type OptionsOf, parseOptions, real } from "../../data/options.js";
import { retype } from "../../data/reshape.js";
import { fitNaiveBayes } from "./naive-bayes.js";
import { consumerFor, type Settings } from "./tallies.js";

const DEFAULTS = { alpha: 1, varSmoothing: 1e-9, binarize: 0, fitPrior: true };

const fitPrior = () => v.optional(flag(), DEFAULTS.fitPrior);
const gaussianOptions = () =>
  v.strictObject({ varSmoothing: v.optional(real({ above: 0 }), DEFAULTS.varSmoothing), fitPrior: fitPrior() });
const countOptions = () =>
  v.strictObject({ alpha: v.optional(real({ min: 0 }), DEFAULTS.alpha), fitPrior: fitPrior() });
const mixedOptions = () => v.strictObject({ ...countOptions().entries, ...gaussianOptions().entries });
const bernoulliOptions = () =>
  v.strictObject({
    alpha: v.optional(real({ above: 0 }), DEFAULTS.alpha),
    binarize: v.optional(real({ min: 0 }), DEFAULTS.binarize),
    fitPrior: fitPrior(),
  });

/** Gives each column the model that suits it: normal for numbers, counts for categories, word counts for text. */
export function naiveBayes(options?: OptionsOf<typeof mixedOptions>) {
  return variant("naiveBayes", parseOptions("naiveBayes", mixedOptions(), options));
}

/** For measurements. */
export function gaussianNB(options?: OptionsOf<typeof gaussianOptions>) {
  return variant("gaussianNB", parseOptions("gaussianNB", gaussianOptions(), options));
}

/** For counts, such as a vectoriser's. */
export function multinomialNB(options?: OptionsOf<typeof countOptions>) {
  return variant("multinomialNB", parseOptions("multinomialNB", countOptions(), options));
}

/** For features that are present (above `binarize`) or absent. */
export function bernoulliNB(options?: OptionsOf<typeof bernoulliOptions>) {
  return variant("bernoulliNB", parseOptions("bernoulliNB", bernoulliOptions(), options));
}

/** For categories. Numbers are read as category codes. */
export function categoricalNB(options?: OptionsOf<typeof countOptions>) {
  return variant("categoricalNB", parseOptions("categoricalNB", countOptions(), options));
}

function variant<Options extends Partial<Settings>>(kind: Settings["variant"], options: Options) {
  const settings: Settings = { ...DEFAULTS, ...options, variant: kind };
  const { traits, narrowing } = consumerFor(settings);
  // The Gaussian tally meets every number anyway, and a second pass would double the time.
  const consumer = { kind, traits, narrowing, checksCellsItself: kind === "gaussianNB" || kind === "naiveBayes" };
  const fit = <L extends Label>(X: Features, y: Labels<L>, fitOptions?: FitOptions) => {
    const features = kind === "categoricalNB" ? retype(X, "category", ({ type }) => type === "number") : X;
    return fitNaiveBayes(settings, trainingRows(features, consumer), y, fitOptions);
  };
  return learner({ kind, task: "classification", options, traits, fit, partialFit: fit });
}
