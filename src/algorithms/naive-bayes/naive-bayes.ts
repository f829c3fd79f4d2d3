/**
 * Naive Bayes: pretend that the columns are independent within each class. Bayes' rule then gives
 *
 *   P(class | x) ∝ P(class) · Π P(xⱼ | class)
 *
 * and fitting is only tallying, one pass over the rows, which can go on batch after batch. The product is a sum of
 * logarithms here, since a thousand small factors underflow. A missing or unseen value drops out of it.
 *
 * It fails when columns repeat each other: their evidence counts twice, and the probabilities crowd 0 and 1.
 * Domingos and Pazzani, "On the optimality of the simple Bayesian classifier under zero-one loss" (1997).
 */
import { type Door, defineLearner, type Training } from "../../data/define-learner.js";
import type { Features } from "../../data/frame.js";
import { predictionRows, trainingLabels, trainingWeights } from "../../data/input.js";
import { type EncodedLabels, encodeLabels, type Label, type Labels } from "../../data/labels.js";
import type { FitOptions } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import { schemaWith } from "../../data/narrowing.js";
import { growSchema, retype } from "../../data/reshape.js";
import { Trace } from "../../data/trace.js";
import { argMax } from "../../data/vector.js";
import { addBernoulli } from "./bernoulli.js";
import { addCounts } from "./counts.js";
import { addGaussian } from "./gaussian.js";
import { TallyClassifier } from "./model.js";
import { bernoulliOptions, consumerFor, countOptions, DEFAULTS, gaussianOptions, type Variant } from "./options.js";
import { noTallies, type Tallies, widenTallies } from "./tallies.js";
import { tallySteps } from "./working.js";

/** Adds a batch to the tallies: how much of each class there is, and what each class has in each column. */
function tally<L extends Label>(earlier: Tallies<L>, training: Training & EncodedLabels<L>): NaiveBayes<L> {
  const { X, weights, trace } = training;
  const { classes, codes, earlierCodes } = joinClasses(earlier.classes, training);
  const classWeights = new Float64Array(classes.length);
  for (const [before, now] of earlierCodes.entries()) classWeights[now] = earlier.classWeights[before];
  for (let row = 0; row < codes.length; row++) classWeights[codes[row]] += weights ? weights[row] : 1;

  const batch = { X, codes, weights, classCount: classes.length, earlierCodes };
  const tallies = earlier.tallies.map((counted) => {
    if (counted.type === "gaussian") return addGaussian(counted, batch);
    if (counted.type === "bernoulli") return addBernoulli(counted, batch, earlier.settings.binarize);
    return addCounts(counted, batch);
  });
  const model = new NaiveBayes({ ...earlier, classes, classWeights, tallies });
  trace.step(() => tallySteps(model));
  return model;
}

/** The classes' priors, and each column's likelihood within each class. */
export class NaiveBayes<L extends Label = Label> extends TallyClassifier<L> {
  readonly kind = "naiveBayes";

  /** Bayes' rule: adds ln P(class) to each row's Σ ln P(xⱼ | class). */
  protected logJoint(scores: Matrix): Matrix {
    const logPrior = this.classPrior.map(Math.log);
    const { cols, data } = scores;
    for (let start = 0; start < data.length; start += cols) {
      for (let at = 0; at < cols; at++) data[start + at] += logPrior[at];
      // Without smoothing a row can be impossible in every class; then only the prior is left.
      if (!(data[start + argMax(data, start, start + cols)] > -Infinity)) data.set(logPrior, start);
    }
    return scores;
  }

  /** The model that has also seen this batch, which may bring new classes, categories and words. */
  partialFit(features: Features, y: Labels<L>, options?: FitOptions): NaiveBayes<L> {
    const schema = growSchema(schemaWith(this.state.schema, features), features);
    const consumer = consumerFor(this.state.settings);
    const X = predictionRows(features, schema, consumer);
    const batch = { X, ...trainingLabels(y, X.rows), weights: trainingWeights(options, X.rows, consumer) };
    return tally(widenTallies(this.state, schema), { ...batch, trace: new Trace(options) });
  }
}

const ALPHAS = { alpha: [0.01, 0.1, 0.3, 1, 3] };
/** The Gaussian tally meets every number anyway, and a second pass would double the time. */
const TALLY_CHECKS_CELLS = { checksCellsItself: true };

/** Gives each column the model that suits it: normal for numbers, counts for categories, word counts for text. */
export const naiveBayes = defineLearner({
  ...variant("naiveBayes", TALLY_CHECKS_CELLS),
  name: "naive-bayes",
  summary: "Multiplies each class's prior by the evidence of each column, as if the columns were independent.",
  options: () => ({ ...countOptions(), ...gaussianOptions() }),
  grid: ALPHAS,
  comparedUpTo: Infinity,
  standIn: ({ areCounts }) => (areCounts ? "multinomial-nb" : undefined),
});

/** Naive Bayes for measurements, each with a normal distribution in each class. */
export const gaussianNB = defineLearner({
  ...variant("gaussianNB", TALLY_CHECKS_CELLS),
  name: "gaussian-nb",
  summary: "Naive Bayes in which each column is normal within each class.",
  options: gaussianOptions,
  grid: { varSmoothing: [1e-9, 1e-6, 1e-3, 0.1] },
});

/** Naive Bayes for counts, such as a vectoriser's. */
export const multinomialNB = defineLearner({
  ...variant("multinomialNB"),
  name: "multinomial-nb",
  summary: "Naive Bayes in which a row counts the items drawn from its class's bag.",
  options: countOptions,
  grid: ALPHAS,
});

/** Naive Bayes for features that are present (above `binarize`) or absent. */
export const bernoulliNB = defineLearner({
  ...variant("bernoulliNB"),
  name: "bernoulli-nb",
  summary: "Naive Bayes in which each column is present or absent, and both are evidence.",
  options: bernoulliOptions,
  grid: ALPHAS,
});

/** Naive Bayes for categories. Numbers are read as category codes. */
export const categoricalNB = defineLearner({
  ...variant("categoricalNB", { read: (X) => retype(X, "category", ({ type }) => type === "number") }),
  name: "categorical-nb",
  summary: "Naive Bayes in which each column is a category.",
  options: countOptions,
  grid: ALPHAS,
});

/** What the five definitions share. */
function variant(kind: Variant, door?: Door) {
  const settingsOf = (options?: object) => ({ ...DEFAULTS, ...options, variant: kind });
  return {
    kind,
    task: "classification",
    traits: () => consumerFor(settingsOf()).traits,
    door: (options: object) => ({ ...consumerFor(settingsOf(options)), ...door }),
    fit: (training: Training<"classification">, options: object) =>
      tally(noTallies(settingsOf(options), training.X.schema), training),
    partialFit: true,
  } as const;
}

/** The earlier classes and this batch's in one sorted list, with the rows' and the earlier classes' places in it. */
function joinClasses<L extends Label>(earlier: readonly L[], batch: EncodedLabels<L>) {
  const { classes, codes: places } = encodeLabels([...earlier, ...batch.classes]);
  const codes = earlier.length > 0 ? batch.codes.map((code) => places[earlier.length + code]) : batch.codes;
  return { classes, codes, earlierCodes: places.subarray(0, earlier.length) };
}
