/**
 * AdaBoost (SAMME): fit a weak classifier, raise the weight of the rows that it gets wrong, and fit another. With K
 * classes, a classifier whose weighted error is ε gets the say
 *
 *   α = rate · (ln((1 - ε) / ε) + ln(K - 1))
 *
 * and the rows it missed grow by e^α, which leaves it no better than chance on the new weights. The model is the
 * weighted vote. It fails on wrong labels, whose weight grows until every round is spent on them.
 *
 * Freund and Schapire (1997); Zhu, Zou, Rosset and Hastie, "Multi-class AdaBoost" (2009).
 */

import { DataError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { sum } from "../../data/vector.js";
import type { Member, WeakLearner } from "./members.js";

/** Reweighting leaves the last classifier exactly at chance, which rounding must not make look better. */
const CHANCE_TOLERANCE = 1e-12;

export interface Round {
  readonly member: Member;
  readonly error: number;
  readonly alpha: number;
  /** The rows' shares of the weight that it was fitted on, until the next round starts. */
  readonly weights: Float64Array;
  /** The class that it gives each row. */
  readonly votes: Int32Array;
}

export interface Problem {
  readonly truth: Int32Array;
  readonly classCount: number;
  readonly sampleWeights: Float64Array;
  readonly learningRate: number;
}

/** Goes on until a classifier is perfect or no better than chance, or the caller has enough. */
export function* boost(
  fitWeak: WeakLearner,
  { truth, classCount, sampleWeights, learningRate }: Problem,
): Generator<Round> {
  const weights = normalised(sampleWeights.slice(), sampleWeights);
  for (let isFirst = true; ; isFirst = false) {
    const { member, votes } = fitWeak(weights);
    const error = weightOfMistakes(votes, truth, weights);
    if (error === 0) return yield { member, error, alpha: 1, weights, votes };
    if (error >= 1 - 1 / classCount - CHANCE_TOLERANCE) {
      if (!isFirst) return;
      throw new DataError(
        say`adaBoost cannot start: its estimator is no better than chance. Try ${setting("estimator.maxDepth", 3)}.`,
      );
    }
    const alpha = learningRate * (Math.log((1 - error) / error) + Math.log(classCount - 1));
    yield { member, error, alpha, weights, votes };

    // Shrinking the right rows comes to the same as growing the wrong ones, and cannot overflow.
    scaleRightRows(votes, truth, weights, Math.exp(-alpha));
    normalised(weights, sampleWeights);
  }
}

export function weightOfMistakes(votes: Int32Array, truth: Int32Array, weights: Float64Array): number {
  let total = 0;
  for (let row = 0; row < votes.length; row++) total += weights[row] * +(votes[row] !== truth[row]);
  return total;
}

/** Looking the factor up avoids a jump that the processor could not predict. */
function scaleRightRows(votes: Int32Array, truth: Int32Array, weights: Float64Array, factor: number): void {
  const factors = Float64Array.of(1, factor);
  for (let row = 0; row < weights.length; row++) weights[row] *= factors[+(votes[row] === truth[row])];
}

/** Scales the weights in place to add up to 1. A row that began with weight never loses it all. */
function normalised(weights: Float64Array, initial: Float64Array): Float64Array {
  const total = sum(weights);
  for (let row = 0; row < weights.length; row++) {
    if (initial[row] > 0) weights[row] = Math.max(weights[row] / total, Number.EPSILON);
  }
  return weights;
}
