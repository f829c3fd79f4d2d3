/** Scores of predicted numbers. */

import * as v from "valibot";
import { encodeTargets, type Labels } from "../data/labels.js";
import { parseOptions } from "../data/options.js";
import { checkPaired, rowWeights, type ScoreOptions, scoreOptions, UndefinedScoreError } from "./score-input.js";

/** The mean of the squared errors (MSE). */
export function meanSquaredError(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { errors, weights } = residuals("meanSquaredError", yTrue, yPred, options);
  return meanSquare(errors, weights);
}

/** The square root of the mean squared error (RMSE), in the units of the target. */
export function rootMeanSquaredError(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { errors, weights } = residuals("rootMeanSquaredError", yTrue, yPred, options);
  return Math.sqrt(meanSquare(errors, weights));
}

/** The mean size of the errors (MAE), in the units of the target. */
export function meanAbsoluteError(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { errors, weights } = residuals("meanAbsoluteError", yTrue, yPred, options);
  return weightedMean(errors.map(Math.abs), weights);
}

/**
 * The mean of each error's size over its true value's. As a fraction, not a percentage. A true value of 0 makes it
 * huge.
 */
export function meanAbsolutePercentageError(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { truth, errors, weights } = residuals("meanAbsolutePercentageError", yTrue, yPred, options);
  const relative = errors.map((error, row) => Math.abs(error) / Math.max(Math.abs(truth[row]), Number.EPSILON));
  return weightedMean(relative, weights);
}

/** The median size of the errors, which a few wild ones do not move. It takes no weights. */
export function medianAbsoluteError(yTrue: Labels, yPred: Labels, options?: Record<string, never>): number {
  parseOptions("medianAbsoluteError", v.strictObject({}), options);
  const sizes = residuals("medianAbsoluteError", yTrue, yPred).errors.map(Math.abs).sort();
  return (sizes[(sizes.length - 1) >> 1] + sizes[sizes.length >> 1]) / 2;
}

/** The worst error among the rows that have any weight. */
export function maxError(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { errors, weights } = residuals("maxError", yTrue, yPred, options);
  return errors.reduce((worst, error, row) => (weights[row] > 0 ? Math.max(worst, Math.abs(error)) : worst), 0);
}

/** 1 - (squared error) / (variance of the truth): 1 is perfect, and 0 is no better than the mean. */
export function r2Score(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { truth, errors, weights } = residuals("r2Score", yTrue, yPred, options);
  return shareExplained(meanSquare(errors, weights), truth, weights);
}

/** As `r2Score`, but forgiving a constant offset. */
export function explainedVarianceScore(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { truth, errors, weights } = residuals("explainedVarianceScore", yTrue, yPred, options);
  return shareExplained(variance(errors, weights), truth, weights);
}

function residuals(owner: string, yTrue: Labels, yPred: Labels, options?: ScoreOptions) {
  const { sampleWeight } = scoreOptions(owner, {}, options);
  const [truth, errors] = [encodeTargets(yTrue), encodeTargets(yPred)];
  checkPaired(truth.length, errors.length);
  for (let row = 0; row < truth.length; row++) errors[row] -= truth[row];
  return { truth, errors, weights: rowWeights(sampleWeight, truth.length) };
}

/** Where the truth is constant, a perfect prediction scores 1 and any other 0. */
function shareExplained(unexplained: number, truth: Float64Array, weights: Float64Array): number {
  if (truth.length < 2) throw new UndefinedScoreError("One row has no variance to explain. Use an error score.");
  const total = variance(truth, weights);
  return total > 0 ? 1 - unexplained / total : Number(unexplained === 0);
}

/** Summed as offsets from one of the values, so that equal values give exactly that value. */
export function weightedMean(values: Float64Array, weights: Float64Array): number {
  const origin = values[weights.findIndex((weight) => weight > 0)];
  let [total, totalWeight] = [0, 0];
  for (let row = 0; row < values.length; row++) {
    total += weights[row] * (values[row] - origin);
    totalWeight += weights[row];
  }
  return origin + total / totalWeight;
}

function variance(values: Float64Array, weights: Float64Array): number {
  return meanSquare(values, weights, weightedMean(values, weights));
}

function meanSquare(values: Float64Array, weights: Float64Array, centre = 0): number {
  let [total, totalWeight] = [0, 0];
  for (let row = 0; row < values.length; row++) {
    total += weights[row] * (values[row] - centre) ** 2;
    totalWeight += weights[row];
  }
  return total / totalWeight;
}
