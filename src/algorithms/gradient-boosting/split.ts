/** The best split of one column, from its histogram: the sums of a node's gradients, hessians and rows in each bin. */
import { BIN_SLOTS } from "../trees/fast/bins.js";
import { bestValue, gain, type Terms } from "./gain.js";

export interface Sums {
  readonly G: number;
  readonly H: number;
  readonly rows: number;
}

export interface Histogram {
  /** The number of bins. The gaps' sums come after theirs. */
  readonly size: number;
  readonly isCategory: boolean;
  readonly gradients: Float64Array;
  readonly hessians: Float64Array;
  readonly counts: Float64Array;
  readonly all: Sums;
}

export interface LeafRules {
  readonly leastRows: number;
  readonly leastHessian: number;
}

/** The first `length` bins of `order` take branch 0, and the others branch 1. */
export interface Cut {
  readonly gain: number;
  /** Valid until the next search. */
  readonly order: Uint8Array;
  readonly length: number;
  readonly left: Sums;
  readonly right: Sums;
  readonly sawGaps: boolean;
}

/** A category needs this many of a node's rows to be placed by its own sums, and is ranked as if it had as many more of gradient 0. */
const CATEGORY_ROWS = 10;

export const RISING = /* @__PURE__ */ Uint8Array.from({ length: BIN_SLOTS }, (_, bin) => bin);
// Room for the other orders, since a search runs for every column of every node.
const ordered = /* @__PURE__ */ new Uint8Array(BIN_SLOTS);
const reversed = /* @__PURE__ */ new Uint8Array(BIN_SLOTS);
const keys = /* @__PURE__ */ new Float64Array(BIN_SLOTS);

/**
 * `direction` is 1 if the values must rise with the column, and -1 if they must fall. The first of equal cuts wins.
 *
 * Numbers are cut in their own order, with the gaps on each side in turn. The best subset of categories is a cut in the
 * order of their G / H (Fisher, 1958), and gaps count as one of them. Those with few rows would only fit noise, so they
 * stay on the right, and both ends of the order are tried on the left.
 */
export function bestCut(histogram: Histogram, rules: LeafRules, terms: Terms, direction: number): Cut | undefined {
  const { size, isCategory, counts } = histogram;
  if (!isCategory) {
    const best = cutInOrder(histogram, RISING, size, rules, terms, direction, undefined);
    return counts[size] > 0 ? cutInOrder(histogram, gapsFirst(size), size, rules, terms, direction, best) : best;
  }
  const count = orderCategories(histogram, Math.min(CATEGORY_ROWS, rules.leastRows));
  const best = cutInOrder(histogram, ordered, count, rules, terms, 0, undefined);
  let placed = 0;
  for (let at = 0; at < count; at++) {
    reversed[at] = ordered[count - 1 - at];
    placed += counts[ordered[at]];
  }
  return placed < histogram.all.rows ? cutInOrder(histogram, reversed, count, rules, terms, 0, best) : best;
}

/** Moves up to `most` bins to the left, one by one. Returns `rival` unless some cut beats it. */
function cutInOrder(
  histogram: Histogram,
  order: Uint8Array,
  most: number,
  { leastRows, leastHessian }: LeafRules,
  terms: Terms,
  direction: number,
  rival: Cut | undefined,
): Cut | undefined {
  const { size, isCategory, gradients, hessians, counts, all } = histogram;
  let [G, H, rows] = [0, 0, 0];
  let [bestG, bestH, bestRows, length] = [0, 0, 0, 0];
  let bestGain = rival ? rival.gain : 0;
  for (let at = 0; at < most; at++) {
    const bin = order[at];
    G += gradients[bin];
    H += hessians[bin];
    rows += counts[bin];
    if (rows < leastRows || H < leastHessian) continue;
    if (all.rows - rows < leastRows || all.H - H < leastHessian) break;
    if (at === 0 && bin === size && !isCategory) continue; // No threshold says this, but one says its mirror image.
    const worth = gain(G, H, all.G - G, all.H - H, terms);
    if (!(worth > bestGain)) continue;
    if (direction !== 0 && direction * (bestValue(all.G - G, all.H - H, terms) - bestValue(G, H, terms)) < 0) continue;
    bestGain = worth;
    bestG = G;
    bestH = H;
    bestRows = rows;
    length = at + 1;
  }
  if (length === 0) return rival;
  const left = { G: bestG, H: bestH, rows: bestRows };
  return { gain: bestGain, order, length, left, right: less(all, left), sawGaps: counts[size] > 0 };
}

/** Puts those with at least `least` rows in `ordered`, by an insertion sort, and counts them. */
function orderCategories({ size, gradients, hessians, counts, all }: Histogram, least: number): number {
  const smoothing = (least * all.H) / all.rows;
  let count = 0;
  for (let bin = 0; bin <= size; bin++) {
    if (counts[bin] < least) continue;
    const key = gradients[bin] / (hessians[bin] + smoothing);
    let at = count++;
    for (; at > 0 && keys[at - 1] > key; at--) {
      keys[at] = keys[at - 1];
      ordered[at] = ordered[at - 1];
    }
    keys[at] = key;
    ordered[at] = bin;
  }
  return count;
}

export function gapsFirst(size: number): Uint8Array {
  ordered[0] = size;
  for (let bin = 0; bin < size; bin++) ordered[bin + 1] = bin;
  return ordered;
}

export function less(whole: Sums, part: Sums): Sums {
  return { G: whole.G - part.G, H: whole.H - part.H, rows: whole.rows - part.rows };
}

/** The same cut of categories, turned if need be so that gaps go right. Those with no bin, which no subset lists, do too. */
export function withGapsRight(cut: Cut, size: number): Cut {
  const { left, right, sawGaps } = cut;
  const listed = cut.order.subarray(0, cut.length);
  if (sawGaps ? !listed.includes(size) : right.rows >= left.rows) return cut;
  const order = RISING.subarray(0, size).filter((bin) => !listed.includes(bin));
  return { gain: cut.gain, order, length: order.length, left: right, right: left, sawGaps };
}

/** Writes each bin's branch. Gaps that the node never met go with the most rows. */
export function markBranches({ order, length, left, right, sawGaps }: Cut, size: number, branches: Uint8Array): void {
  branches.fill(1);
  if (order === RISING) branches.fill(0, 0, length);
  else for (let at = 0; at < length; at++) branches[order[at]] = 0;
  if (!sawGaps) branches[size] = Number(right.rows >= left.rows);
}
