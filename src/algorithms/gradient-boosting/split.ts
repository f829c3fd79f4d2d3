/** The best split of one column, from its histogram: the sums of a node's gradients, hessians and rows in each bin. */
import { BIN_SLOTS } from "../trees/fast/binned-columns.js";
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
  readonly order: ArrayLike<number>;
  readonly length: number;
  readonly left: Sums;
}

/** A category needs this many of a node's rows to be placed by its own sums, and is ranked as if it had as many more of gradient 0. */
const CATEGORY_ROWS = 10;

const RISING = /* @__PURE__ */ Array.from({ length: BIN_SLOTS }, (_, bin) => bin);

/** `direction` is 1 if the values must rise with the column, and -1 if they must fall. The first of equal cuts wins. */
export function bestCut(histogram: Histogram, rules: LeafRules, terms: Terms, direction: number): Cut | undefined {
  const { gradients, hessians, counts, all } = histogram;
  let best: Cut | undefined;
  for (const { order, most } of ordersOf(histogram, rules)) {
    let [G, H, rows, bestG, bestH, bestRows, length] = [0, 0, 0, 0, 0, 0, 0];
    let bestGain = best?.gain ?? 0;
    for (let at = 0; at < most; at++) {
      const bin = order[at];
      G += gradients[bin];
      H += hessians[bin];
      rows += counts[bin];
      if (rows < rules.leastRows || H < rules.leastHessian) continue;
      if (all.rows - rows < rules.leastRows || all.H - H < rules.leastHessian) break;
      const worth = gain(G, H, all.G - G, all.H - H, terms);
      if (!(worth > bestGain)) continue;
      if (direction !== 0 && direction * (bestValue(all.G - G, all.H - H, terms) - bestValue(G, H, terms)) < 0)
        continue;
      bestGain = worth;
      bestG = G;
      bestH = H;
      bestRows = rows;
      length = at + 1;
    }
    if (length > 0) best = { gain: bestGain, order, length, left: { G: bestG, H: bestH, rows: bestRows } };
  }
  return best;
}

/** The orders in which bins may join the left side, and how many may. */
function ordersOf(histogram: Histogram, rules: LeafRules): { order: ArrayLike<number>; most: number }[] {
  const { size, isCategory, counts } = histogram;
  if (isCategory) return categoryOrders(histogram, Math.min(CATEGORY_ROWS, rules.leastRows));
  const gapsRight = { order: RISING, most: size };
  return counts[size] > 0 ? [gapsRight, { order: [size].concat(RISING), most: size }] : [gapsRight];
}

/**
 * The best subset is a cut in the order of the categories' G / H (Fisher, 1958), and gaps count as a category. Those with
 * few rows would only fit noise, so they stay on the right, and both ends of the order are tried on the left.
 */
function categoryOrders({ size, gradients, hessians, counts, all }: Histogram, least: number) {
  const smoothing = (least * all.H) / all.rows;
  const order: number[] = [];
  const keys: number[] = [];
  let placed = 0;
  for (let bin = 0; bin <= size; bin++) {
    if (counts[bin] < least) continue;
    const key = gradients[bin] / (hessians[bin] + smoothing);
    let at = order.length;
    for (; at > 0 && keys[at - 1] > key; at--) {
      keys[at] = keys[at - 1];
      order[at] = order[at - 1];
    }
    keys[at] = key;
    order[at] = bin;
    placed += counts[bin];
  }
  const rising = { order, most: order.length };
  return placed === all.rows ? [rising] : [rising, { order: order.toReversed(), most: order.length }];
}

/** Each bin's branch, and the sums on each side. Gaps that the node never met go with the most rows. */
export function sidesOf({ size, counts, all }: Histogram, { order, length, left }: Cut, branches: Uint8Array): Sums[] {
  const right = { G: all.G - left.G, H: all.H - left.H, rows: all.rows - left.rows };
  // A test must send some known value down branch 0, so if only the gaps go left, the sides change places.
  const isSwapped = length === 1 && order[0] === size;
  branches.fill(Number(!isSwapped));
  for (let at = 0; at < length; at++) branches[order[at]] = Number(isSwapped);
  if (counts[size] === 0) branches[size] = Number(right.rows >= left.rows);
  return isSwapped ? [right, left] : [left, right];
}
