/**
 * How much one labelling of the rows says about another. Entropy is the doubt about a label, H = −Σ p · log₂ p bits,
 * and mutual information is the doubt that the other label removes: I(A; B) = H(A) + H(B) − H(A, B).
 */
import { type EncodedLabels, encodeLabels, type Labels } from "../data/labels.js";
import { sum } from "../data/vector.js";
import { classCounts } from "./positive-class.js";
import { checkPaired } from "./score-input.js";
import { rowsByClass } from "./splits.js";

/** Mutual information over the mean of the two entropies: 1 for the same clusters under any names, 0 for unrelated ones. */
export function normalizedMutualInfoScore(labelsTrue: Labels, labelsPred: Labels): number {
  const sides = encodePair(labelsTrue, labelsPred);
  const [first, second] = sides.map((side) => entropy(classCounts(side)));
  if (first + second === 0) return 1;
  const shared = first + second - entropy(overlaps(...sides).flat());
  return Math.min(1, Math.max(0, (2 * shared) / (first + second)));
}

/** The share of rows that are in their cluster's commonest class. More clusters raise it, up to 1 for a row each. */
export function purityScore(labelsTrue: Labels, labelsPred: Labels): number {
  const byCluster = overlaps(...encodePair(labelsTrue, labelsPred));
  return sum(byCluster.map((counts) => counts.reduce((most, count) => Math.max(most, count)))) / labelsTrue.length;
}

/** In bits. */
export function entropy(counts: ArrayLike<number>): number {
  const total = sum(counts);
  return sum(Array.from(counts, (count) => (count > 0 ? (count / total) * Math.log2(total / count) : 0)));
}

export function timesLog(count: number): number {
  return count > 0 ? count * Math.log(count) : 0;
}

/** For each cluster, the rows that it shares with each class that it meets. A full table could be rows × rows. */
function overlaps(classes: EncodedLabels, clusters: EncodedLabels): number[][] {
  return rowsByClass(clusters.codes, clusters.classes.length).map((rows) => {
    const counts = new Map<number, number>();
    for (const row of rows) counts.set(classes.codes[row], (counts.get(classes.codes[row]) ?? 0) + 1);
    return [...counts.values()];
  });
}

function encodePair(first: Labels, second: Labels): [EncodedLabels, EncodedLabels] {
  const sides: [EncodedLabels, EncodedLabels] = [encodeLabels(first), encodeLabels(second)];
  checkPaired(first.length, second.length);
  return sides;
}
