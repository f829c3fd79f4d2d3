// What a split of the node costs, and the best split so far.
import { logs, totals } from "./arrays";
import { isRegression, rowCount, width } from "./cases";
import { entropy, gini, leastGiniAdded, leastSquaresAdded, misclassification, sidesOf, squaredError } from "./impurity";

// These match KERNEL_IMPURITIES in trees/growth.ts.
export const GINI = 0;
const ENTROPY = 1;
const MISCLASSIFICATION = 2;
const SQUARED_ERROR = 3;

// The addresses of the node's figures and its best split's: `found` in trees/fast/split-workspace.ts starts the memory.
export const BEST_COST: usize = 0;
export const LEFT_WEIGHT: usize = 8;
export const CUT: usize = 16;
export const GAP_BRANCH: usize = 24;
export const RANK_BELOW: usize = 32;
export const RANK_ABOVE: usize = 40;
export const COLUMN: usize = 48;
export const SAW_GAPS: usize = 56;
export const OPTIMISM: usize = 64;
export const NODE_WEIGHT: usize = 72;
export const NODE_COST: usize = 80;
export const TOLERANCE: usize = 88;

// What came of trying a column, as in the same file.
export const LOST = 0;
export const WON = 1;
export const CONSTANT = 2;

export let criterion = 0;
export let maxBins = 0;
export let isBoosted = false;
let minRows = 0;
let minWeight: f64 = 0;
/** Whether a split can be too uneven to be allowed. */
export let hasLimits = false;
export let tolerance: f64 = 0;

export function useCriterion(kind: i32, bins: i32, boosted: bool): void {
  criterion = kind;
  maxBins = bins;
  isBoosted = boosted;
}

export function useLimits(minLeafRows: i32, minLeafWeight: f64): void {
  minRows = minLeafRows;
  minWeight = minLeafWeight;
  hasLimits = minLeafRows > 1 || minLeafWeight > 0;
}

/** Forgets the best. */
export function begin(): void {
  tolerance = load<f64>(TOLERANCE);
  store<f64>(BEST_COST, Infinity);
}

/** Whether the split with these sums on its left is the new best. It must be allowed, and win by more than rounding. */
export function accept(cost: f64, sums: usize, leftRows: i32, winsTies: bool): bool {
  if (!(cost < load<f64>(BEST_COST) + (winsTies ? tolerance : -tolerance))) return false;
  if (leftRows < minRows || rowCount - leftRows < minRows) return false;
  let weight = inline.always(sidesOf(sums, totals, 0));
  for (let slot: usize = 1; !isRegression && slot < width; slot++) {
    weight = f64x2.add(weight, inline.always(sidesOf(sums, totals, slot)));
  }
  if (v128.any_true(f64x2.lt(weight, f64x2.splat(minWeight)))) return false;
  store<f64>(BEST_COST, cost);
  store<f64>(LEFT_WEIGHT, f64x2.extract_lane(weight, 0));
  return true;
}

/** Of both sides of the split that has these sums on its left. */
export function costOf(sums: usize): f64 {
  const costs = costsOf(sums);
  return f64x2.extract_lane(costs, 0) + f64x2.extract_lane(costs, 1);
}

export function costsOf(sums: usize): v128 {
  if (criterion === GINI) return inline.always(gini(sums, totals, width));
  if (criterion === SQUARED_ERROR) return inline.always(squaredError(sums, totals));
  if (criterion === ENTROPY) return entropy(sums, totals, width, logs);
  if (criterion !== MISCLASSIFICATION) unreachable();
  return misclassification(sums, totals, width);
}

export function leastAdded(before: usize, through: usize): f64 {
  if (criterion === GINI) return inline.always(leastGiniAdded(before, through, totals, width));
  return criterion === SQUARED_ERROR ? leastSquaresAdded(before, through, totals) : 0;
}
