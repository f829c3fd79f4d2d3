/** Platt's (1999) map from scores to probabilities. It must be fitted to scores that rows got while held out. */
import { matrix } from "../data/matrix.js";
import { sum } from "../data/vector.js";
import { columnQuantiles } from "./quantiles.js";

/** P(positive) = 1 / (1 + exp(-(slope × score + offset))). */
export interface Sigmoid {
  readonly slope: number;
  readonly offset: number;
}

/** Keeps a log loss finite, and the coupling's equations solvable. */
const LEAST_PROBABILITY = 1e-7;

export function probabilityOf({ slope, offset }: Sigmoid, score: number): number {
  const probability = 1 / (1 + Math.exp(-(slope === 0 ? 0 : slope * score) - offset));
  return Math.min(Math.max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
}

const MAX_ROUNDS = 100;
const LEAST_GAIN = 1e-10;
const LEAST_STEP = 1e-10;
/** Keeps Newton's equations solvable when all scores are equal. */
const RIDGE = 1e-12;

/** Maximum likelihood by Newton's method. `signs` are ±1, and only the ratios of `weights` matter. */
export function fitSigmoid(given: Float64Array, signs: Float64Array, weights?: Float64Array): Sigmoid {
  const scores = withinFences(given, signs, weights);
  const total = weights ? sum(weights) : 0;
  const counts = scores.map((_, row) => (weights ? (weights[row] / total) * scores.length : 1));
  const positives = sum(counts.map((count, row) => (signs[row] > 0 ? count : 0)));
  const negatives = sum(counts) - positives;
  // Targets a little short of 0 and 1 stop separable scores from giving certainty.
  const targets = signs.map((sign) => (sign > 0 ? (positives + 1) / (positives + 2) : 1 / (negatives + 2)));
  const prior = { slope: 0, offset: Math.log((positives + 1) / (negatives + 1)) };
  let best = likelihoodAt(prior, scores, targets, counts);
  for (let round = 0, step = 1; round < MAX_ROUNDS && step > LEAST_STEP && best.gain > LEAST_GAIN; round++) {
    const slope = best.sigmoid.slope + step * best.move.slope;
    const offset = best.sigmoid.offset + step * best.move.offset;
    const trial = likelihoodAt({ slope, offset }, scores, targets, counts);
    if (trial.loss < best.loss) [best, step] = [trial, 1];
    else step /= 2;
  }
  // With very few rows, held-out scores can run backwards. They then say nothing, rather than the opposite.
  return best.sigmoid.slope > 0 ? best.sigmoid : prior;
}

/** The usual scores are those between these quantiles in either class, and the fences are so many times their range away. */
const USUAL = [0.1, 0.9];
const FENCE = 5;

/** Soft targets charge for a score in proportion to its size, even on the right side, so one wild score would flatten the curve. */
function withinFences(scores: Float64Array, signs: Float64Array, weights?: Float64Array): Float64Array {
  const usual = [-1, 1].flatMap((sign) => {
    const own = scores.filter((_, row) => signs[row] === sign && weights?.[row] !== 0);
    return own.length > 0 ? columnQuantiles(matrix(own.length, 1, own), USUAL)[0] : [];
  });
  const [low, high] = [Math.min(...usual), Math.max(...usual)];
  const reach = FENCE * (high - low);
  return reach > 0 ? scores.map((score) => Math.min(Math.max(score, low - reach), high + reach)) : scores;
}

/** The cross-entropy, Newton's move from here, and what that move promises. */
function likelihoodAt(sigmoid: Sigmoid, scores: Float64Array, targets: Float64Array, counts: Float64Array) {
  let [loss, bySlope, byOffset, slopeSlope, slopeOffset, offsetOffset] = [0, 0, 0, RIDGE, 0, RIDGE];
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row];
    const logit = sigmoid.slope * score + sigmoid.offset;
    const small = Math.exp(-Math.abs(logit));
    const probability = (logit > 0 ? 1 : small) / (1 + small);
    const error = counts[row] * (targets[row] - probability);
    const spread = counts[row] * probability * (1 - probability);
    loss += counts[row] * (Math.max(logit, 0) + Math.log1p(small) - targets[row] * logit);
    bySlope += error * score;
    byOffset += error;
    slopeSlope += spread * score * score;
    slopeOffset += spread * score;
    offsetOffset += spread;
  }
  const determinant = slopeSlope * offsetOffset - slopeOffset * slopeOffset;
  const slope = (offsetOffset * bySlope - slopeOffset * byOffset) / determinant;
  const offset = (slopeSlope * byOffset - slopeOffset * bySlope) / determinant;
  return { sigmoid, loss, move: { slope, offset }, gain: slope * bySlope + offset * byOffset };
}

export function normalised(shares: Float64Array): Float64Array {
  const total = sum(shares);
  return shares.map((share) => share / total);
}
