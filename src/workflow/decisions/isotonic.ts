/**
 * Isotonic regression: the rising curve that is nearest to the labels. Take the rows in order of score, and whenever a
 * block has no greater share of positives than the one before, pool the two (Ayer and others, 1955). After the sort,
 * that takes linear time.
 */
import type { Sweep } from "../../evaluation/ranking.js";

/** Straight lines through these points, and level beyond them. `scores` rise strictly. */
export interface Isotonic {
  readonly scores: Float64Array;
  readonly probabilities: Float64Array;
}

interface Block {
  readonly low: number;
  readonly high: number;
  readonly positive: number;
  readonly weight: number;
}

/** `rows` is how many rows the sweep's weights stand for. */
export function fitIsotonic({ thresholds, positives, negatives }: Sweep, rows: number): Isotonic {
  const last = thresholds.length - 1;
  const blocks: Block[] = [];
  for (let at = last; at > 0; at--) {
    let low = thresholds[at];
    let positive = positives[at] - positives[at - 1];
    let weight = positive + (negatives[at] - negatives[at - 1]);
    for (let before = blocks.at(-1); before && before.positive / before.weight >= positive / weight; ) {
      low = before.low;
      positive += before.positive;
      weight += before.weight;
      blocks.pop();
      before = blocks.at(-1);
    }
    if (weight > 0) blocks.push({ low, high: thresholds[at], positive, weight });
  }
  // No sample proves certainty, so the curve stops at Platt's targets, as the sigmoid does.
  const perWeight = rows / (positives[last] + negatives[last]);
  const [least, most] = [1 / (negatives[last] * perWeight + 2), 1 - 1 / (positives[last] * perWeight + 2)];
  const points = blocks.flatMap(({ low, high, positive, weight }) =>
    [...new Set([low, high])].map((score) => [score, Math.min(Math.max(positive / weight, least), most)]),
  );
  return {
    scores: Float64Array.from(points, ([score]) => score),
    probabilities: Float64Array.from(points, ([, probability]) => probability),
  };
}

export function isotonicAt({ scores, probabilities }: Isotonic, score: number): number {
  let [low, high] = [0, scores.length - 1];
  if (score <= scores[low]) return probabilities[low];
  if (score >= scores[high]) return probabilities[high];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (scores[middle] <= score) low = middle;
    else high = middle;
  }
  const along = (score - scores[low]) / (scores[high] - scores[low]);
  return probabilities[low] + along * (probabilities[high] - probabilities[low]);
}
