/**
 * How much of a subset's gain would hold for new rows.
 *
 * A category joins the side that its own rows' targets are nearer to, so with few rows to a category each row chooses
 * its own side, and the best of 2ᵏ subsets gains a lot even on noise. So leave each row out in turn: it goes where the
 * rest of its category would, or with the unseen categories if it was the only one. With a and b the sides' means and
 * μ the node's, the fall in squared error is
 *
 *     Σ w (a − b)·(y − μ) over the rows on side a,
 *
 * and the same sum over the rows that would go there when left out is about 0 for noise. The share that is left is the
 * share of the gain that holds. A class is a 0/1 vector, whose squared error is the Gini impurity.
 */

import type { NodeSums } from "./fast/node-sums.js";
import { GAP } from "./fast/ranked-columns.js";
import type { SplitWorkspace } from "./fast/split-workspace.js";

/** A column with up to this many categories has too few subsets to fit much noise. */
const FEW_CATEGORIES = 10;
/** A smaller table is a worked example, whose tree must be the one that is found by hand. */
const MIN_ROWS = 50;

/** On noise, the share for k categories strays from 0 by about 1 / √k. It counts beyond this many times that. */
const CHANCE_DEVIATIONS = 2;
/** This much always counts, or a node with few categories left could never be split. */
const CLEAR_SHARE = 0.5;
/** A margin below this share of |a − b|² is only rounding: the rest of the category is undecided, or there is none. */
const ROUNDING = 1e-9;

export function hasManyCategories(categories: number, rows: number): boolean {
  return categories > FEW_CATEGORIES && rows >= MIN_ROWS;
}

/**
 * Returns what gives that share, from 0 to 1, for the subset that has just been found. `listed` are the levels on
 * side a, `others` those on side b, and `codes` has the category of each of the node's rows.
 */
export function heldOutShare(node: NodeSums, { levelSums, levelStarts, leftSums }: SplitWorkspace, isBoosted: boolean) {
  const { isRegression } = node;
  const [a, b, apart] = [0, 0, 0].map(() => new Float64Array(leftSums.length));
  /** By level: Σ w (a − b)·(y − (a + b) / 2), which is positive if its rows are nearer to a. */
  const margins = new Float64Array(levelStarts.length);
  // A level's sums of w and of w y. For a class, they are the same.
  const weightAt = (level: number, slot: number) => levelSums[levelStarts[level] + slot];
  const targetAt = (level: number, slot: number) => weightAt(level, isRegression ? 1 : slot);

  /** Fills in the mean of these levels' rows, and returns their weight. */
  function average(levels: readonly number[], width: number, mean: Float64Array): number {
    let weight = 0;
    for (let slot = 0; slot < width; slot++) {
      mean[slot] = 0;
      for (const level of levels) {
        mean[slot] += targetAt(level, slot);
        weight += weightAt(level, slot);
      }
    }
    for (let slot = 0; slot < width; slot++) mean[slot] /= weight;
    return weight;
  }

  return (listed: readonly number[], others: readonly number[], codes: Int32Array): number => {
    const width = isRegression ? 1 : node.width;
    const weightOfA = average(listed, width, a);
    const shareOfB = average(others, width, b) / node.weight;
    let squaredDistance = 0;
    let middle = 0;
    for (let slot = 0; slot < width; slot++) {
      apart[slot] = a[slot] - b[slot];
      squaredDistance += apart[slot] * apart[slot];
      middle += (apart[slot] * (a[slot] + b[slot])) / 2;
    }
    for (const level of listed.concat(others)) {
      margins[level] = 0;
      for (let slot = 0; slot < width; slot++) {
        margins[level] += apart[slot] * targetAt(level, slot) - middle * weightAt(level, slot);
      }
    }

    const meanMargin = squaredDistance * (0.5 - shareOfB);
    let heldOutGain = 0;
    for (let at = 0; at < node.rows; at++) {
      const weight = node.weightOf(at);
      const margin = (isRegression ? apart[0] * node.deviationOf(at) : apart[node.slotOf(at)]) - middle;
      const wouldBeListed = margins[codes[at] - GAP] > weight * (margin + ROUNDING * squaredDistance);
      heldOutGain += +wouldBeListed * weight * (margin - meanMargin);
    }
    const share = Math.min(heldOutGain / (squaredDistance * weightOfA * shareOfB), 1);
    // Boosting trusts a tree as far as it fits the training rows, so the part that does not hold also does harm.
    if (isBoosted) return share > 0.5 ? 2 * share - 1 : 0;
    const chance = Math.min(CHANCE_DEVIATIONS / Math.sqrt(listed.length + others.length), CLEAR_SHARE);
    return share > chance ? share : 0;
  };
}
