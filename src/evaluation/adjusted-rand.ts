/**
 * The adjusted Rand index (Hubert and Arabie, 1985): how often two clusterings agree on whether a pair of rows belong
 * together, scaled so that chance gives 0 and the same clusters under any names give 1.
 */
import { encodeLabels, type Labels } from "../data/labels.js";
import { checkPaired } from "./score-input.js";
import { rowsByClass } from "./splits.js";

const pairsAmong = (count: number) => (count * (count - 1)) / 2;

/** How alike two clusterings are, pair of rows by pair of rows: 1 if the same, and about 0 by chance. */
export function adjustedRandScore(labelsTrue: Labels, labelsPred: Labels): number {
  const [first, second] = [encodeLabels(labelsTrue), encodeLabels(labelsPred)];
  checkPaired(first.codes.length, second.codes.length);
  const [overlaps, secondSizes] = [new Int32Array(second.classes.length), new Int32Array(second.classes.length)];
  let [inBoth, inFirst, inSecond] = [0, 0, 0];
  // Each row pairs with those counted before it, so no table of clusters by clusters is needed.
  for (const rows of rowsByClass(first.codes, first.classes.length)) {
    inFirst += pairsAmong(rows.length);
    for (let at = 0; at < rows.length; at++) {
      inBoth += overlaps[second.codes[rows[at]]]++;
      inSecond += secondSizes[second.codes[rows[at]]]++;
    }
    for (let at = 0; at < rows.length; at++) overlaps[second.codes[rows[at]]] = 0;
  }
  if (inBoth === inFirst && inBoth === inSecond) return 1;
  const expected = (inFirst * inSecond) / pairsAmong(first.codes.length);
  return (inBoth - expected) / ((inFirst + inSecond) / 2 - expected);
}
