/**
 * An SVM's scores are distances, not probabilities. Platt (1999) maps them through a sigmoid, fitted to scores that
 * rows got while held out, since training scores pile up on the margin.
 */

import { cholesky, choleskySolve } from "../../compute/linalg/cholesky.js";
import { OptionError } from "../../data/errors.js";
import type { Rows } from "../../data/input.js";
import { matrix } from "../../data/matrix.js";
import { say, setting } from "../../data/message.js";
import { Random } from "../../data/random.js";
import { sum } from "../../data/vector.js";
import { findCopies } from "../../evaluation/copies.js";

export const FOLDS = 5;

/** P(positive) = 1 / (1 + exp(-(slope × score + offset))). */
export interface Sigmoid {
  readonly slope: number;
  readonly offset: number;
}

export interface Calibration {
  /** Each row's fold. */
  readonly folds: Int32Array;
  readonly weights?: Float64Array;
}

/** Deals each class's rows evenly. Copies share a fold, since a row whose copy was trained on is not held out. */
export function calibrationFolds(X: Rows, groups: readonly Int32Array[], seed: number): Int32Array {
  const random = Random.seeded(seed, "svm calibration");
  const originals = findCopies(X)?.groups;
  const folds = new Int32Array(X.rows).fill(-1);
  let dealt = 0;
  for (const group of groups) {
    for (const row of random.shuffle(group.slice())) {
      const original = originals?.[row] ?? row;
      if (folds[original] < 0) folds[original] = dealt++ % FOLDS;
      folds[row] = folds[original];
    }
  }
  return folds;
}

/** Keeps a log loss finite, and the coupling's equations solvable. */
const LEAST_PROBABILITY = 1e-7;

export function probabilityOf({ slope, offset }: Sigmoid, score: number): number {
  const probability = 1 / (1 + Math.exp(-(slope === 0 ? 0 : slope * score) - offset));
  return Math.min(Math.max(probability, LEAST_PROBABILITY), 1 - LEAST_PROBABILITY);
}

export function requireSigmoids(kind: string, sigmoids: readonly Sigmoid[] | undefined): readonly Sigmoid[] {
  if (sigmoids) return sigmoids;
  const remedy = say`Fit it with ${setting("probability", true, kind)}.`;
  throw new OptionError(say`This model gives no probabilities. ${remedy}`, "probability");
}

const MAX_ROUNDS = 100;
const LEAST_GAIN = 1e-10;
const LEAST_STEP = 1e-10;
/** Keeps Newton's equations solvable when all scores are equal. */
const RIDGE = 1e-12;

/** Maximum likelihood by Newton's method. `signs` are ±1, and only the ratios of `weights` matter. */
export function fitSigmoid(scores: Float64Array, signs: Float64Array, weights?: Float64Array): Sigmoid {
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

/**
 * One distribution p from each pair's r[j][i] = P(j | i or j): it minimises Σ (r[j][i] p[i] - r[i][j] p[j])² = pᵀQp
 * with Σ p = 1 (Wu, Lin and Weng, JMLR 2004). That p is proportional to the solution of (Q + 11ᵀ) p = 1.
 */
export function couplePairs(pairwise: Float64Array, classes: number): Float64Array {
  const system = new Float64Array(classes * classes).fill(1);
  for (let i = 0, pair = 0; i < classes; i++) {
    for (let j = i + 1; j < classes; j++) {
      const second = pairwise[pair++];
      const first = 1 - second;
      system[i * classes + i] += second * second;
      system[j * classes + j] += first * first;
      system[j * classes + i] -= first * second;
    }
  }
  const ones = new Float64Array(classes).fill(1);
  const factor = cholesky(matrix(classes, classes, system));
  if (!factor) throw new Error("Pairwise probabilities between 0 and 1 always give a positive definite system.");
  return normalised(choleskySolve(factor, ones).map((share) => Math.max(share, 0)));
}

export function normalised(shares: Float64Array): Float64Array {
  const total = sum(shares);
  return shares.map((share) => share / total);
}
