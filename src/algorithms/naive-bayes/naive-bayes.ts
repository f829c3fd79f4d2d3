/**
 * Naive Bayes: pretend that the columns are independent within each class. Bayes' rule then gives
 *
 *   P(class | x) ∝ P(class) · Π P(xⱼ | class)
 *
 * and fitting is only tallying, one pass over the rows, which can go on batch after batch. The product is a sum of
 * logarithms here, since a thousand small factors underflow. A gap or an unseen value drops out of it.
 *
 * It fails when columns repeat each other: their evidence counts twice, and the probabilities crowd 0 and 1.
 * Domingos and Pazzani, "On the optimality of the simple Bayesian classifier under zero-one loss" (1997).
 */
import { softmaxRows } from "../../compute/softmax.js";
import type { Features } from "../../data/frame.js";
import { predictionRows, type Rows, trainingLabels, trainingWeights } from "../../data/input.js";
import { encodeLabels, type Label, type Labels } from "../../data/labels.js";
import type { FitOptions } from "../../data/learner.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { bestClasses, ProbabilisticClassifier } from "../../data/model.js";
import { schemaWith } from "../../data/narrowing.js";
import { growSchema } from "../../data/reshape.js";
import type { Schema } from "../../data/schema.js";
import { isSparse } from "../../data/sparse.js";
import { argMax, sum } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import type { Batch, LogLikelihood } from "./likelihood.js";
import {
  addToTally,
  consumerFor,
  emptyTallies,
  logLikelihoodOf,
  type Settings,
  type Tally,
  widenTally,
} from "./tallies.js";
import { explainRows, reportTallies } from "./working.js";

export interface NaiveBayesState<L extends Label> {
  readonly schema: Schema;
  readonly settings: Settings;
  readonly classes: readonly L[];
  readonly classWeights: Float64Array;
  /** What was counted for each column, or group of columns. */
  readonly tallies: readonly Tally[];
}

export class NaiveBayes<L extends Label = Label> extends ProbabilisticClassifier<L, NaiveBayesState<L>> {
  readonly kind = "naiveBayes";
  #likelihoods?: LogLikelihood[];
  #wide?: NaiveBayes<L>;

  get classPrior(): Float64Array {
    const { classWeights, settings } = this.state;
    const weights = settings.fitPrior ? classWeights : classWeights.map(Math.sign);
    const total = sum(weights);
    return weights.map((weight) => weight / total);
  }

  predictProba(X: Features): Matrix {
    const [model, rows] = this.#admit(X);
    return softmaxRows(model.#logJoint(rows));
  }

  override predict(X: Features): L[] {
    const [model, rows] = this.#admit(X);
    return bestClasses(this.classes, model.#logJoint(rows));
  }

  /** Each column's evidence for each class. */
  explain(X: Features): Explanation[] {
    const [model, rows] = this.#admit(X);
    return explainRows(model, rows, softmaxRows(model.#logJoint(rows)), (some) => model.#logLikelihoods(some));
  }

  /** The model that has also seen this batch, which may bring new classes, categories and words. */
  partialFit(X: Features, y: Labels<L>, options?: FitOptions): NaiveBayes<L> {
    const schema = growSchema(schemaWith(this.state.schema, X), X);
    return tally(this.#stateFor(schema), predictionRows(X, schema, consumerFor(this.state.settings)), y, options);
  }

  /** ln P(class) + Σ ln P(xⱼ | class). */
  #logJoint(rows: Rows): Matrix {
    const logPrior = this.classPrior.map(Math.log);
    const scores = this.#logLikelihoods(rows);
    const { cols, data } = scores;
    for (let start = 0; start < data.length; start += cols) {
      for (let at = 0; at < cols; at++) data[start + at] += logPrior[at];
      // Without smoothing a row can be impossible in every class; then only the prior is left.
      if (!(data[start + argMax(data, start, start + cols)] > -Infinity)) data.set(logPrior, start);
    }
    return scores;
  }

  #logLikelihoods(rows: Rows): Matrix {
    this.#likelihoods ??= this.state.tallies.map((counted) => logLikelihoodOf(counted, this.state));
    const scores = matrix(rows.rows, this.classes.length);
    for (const addLogLikelihood of this.#likelihoods) addLogLikelihood(rows, scores);
    return scores;
  }

  /** Dense rows may have gaps, which cannot be folded, so a narrowed model lays itself out in full for them. */
  #admit(X: Features): [NaiveBayes<L>, Rows] {
    const { schema, settings } = this.state;
    if (schema.narrowed && !isSparse(X)) {
      this.#wide ??= new NaiveBayes(this.#stateFor(this.schema));
      return this.#wide.#admit(X);
    }
    const consumer = consumerFor(settings);
    return [this, predictionRows(X, schema, { ...consumer, checksCellsItself: consumer.kind === "multinomialNB" })];
  }

  #stateFor(schema: Schema): NaiveBayesState<L> {
    const { state } = this;
    return { ...state, schema, tallies: state.tallies.map((counted) => widenTally(counted, state.schema, schema)) };
  }
}

export function fitNaiveBayes<L extends Label>(
  settings: Settings,
  rows: Rows,
  y: Labels<L>,
  options?: FitOptions,
): NaiveBayes<L> {
  const { schema } = rows;
  const tallies = emptyTallies(settings, schema);
  return tally<L>({ schema, settings, classes: [], classWeights: new Float64Array(), tallies }, rows, y, options);
}

function tally<L extends Label>(
  earlier: NaiveBayesState<L>,
  rows: Rows,
  y: Labels<L>,
  options?: FitOptions,
): NaiveBayes<L> {
  const { classes, codes, earlierCodes } = joinClasses(earlier.classes, y, rows.rows);
  const weights = trainingWeights(options, rows.rows, consumerFor(earlier.settings));
  const classWeights = new Float64Array(classes.length);
  for (const [before, now] of earlierCodes.entries()) classWeights[now] = earlier.classWeights[before];
  for (let row = 0; row < codes.length; row++) classWeights[codes[row]] += weights ? weights[row] : 1;

  const batch: Batch = { rows, codes, weights, classCount: classes.length, earlierCodes };
  const tallies = earlier.tallies.map((counted) => addToTally(counted, batch, earlier.settings));
  const model = new NaiveBayes({ ...earlier, classes, classWeights, tallies });
  if (options?.onStep) reportTallies(model, options.onStep);
  return model;
}

/** The earlier classes and this batch's in one sorted list, with the rows' and the earlier classes' places in it. */
function joinClasses<L extends Label>(earlier: readonly L[], y: Labels<L>, rows: number) {
  const batch = trainingLabels(y, rows);
  const { classes, codes: places } = encodeLabels([...earlier, ...batch.classes]);
  const codes = earlier.length > 0 ? batch.codes.map((code) => places[earlier.length + code]) : batch.codes;
  return { classes, codes, earlierCodes: places.subarray(0, earlier.length) };
}
