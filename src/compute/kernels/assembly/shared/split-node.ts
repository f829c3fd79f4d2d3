// The node whose split is being sought, and the best split of it so far.
import { addCase, CASE_BYTES, placeOf } from "./cases";
import { entropy, gini, leastGiniAdded, leastSquaresAdded, misclassification, sidesOf, squaredError } from "./impurity";

const GINI = 0;
const ENTROPY = 1;
export const SQUARED_ERROR = 3;

export let criterion = 0;
let totals: usize = 0;
let logs: usize = 0;
/** The best split: its cost, its left weight, the ranks on either side of it, its gap branch. */
export let found: usize = 0;

export let cases: usize = 0;
export let rowCount = 0;
export let mean: f64 = 0;
export let width: usize = 0;
export let tolerance: f64 = 0;
let minRows = 0;
let minWeight: f64 = 0;
export let bestCost: f64 = 0;

export function setCriterion(kind: i32, totalsAt: usize, logsAt: usize, foundAt: usize): void {
  criterion = kind;
  totals = totalsAt;
  logs = logsAt;
  found = foundAt;
}

export function setCases(casesAt: usize, count: i32, meanTarget: f64): void {
  cases = casesAt;
  rowCount = count;
  mean = meanTarget;
}

export function setSums(sumCount: i32, tiedWithin: f64): void {
  width = sumCount;
  tolerance = tiedWithin;
}

export function forgetBest(minLeafRows: i32, minLeafWeight: f64): void {
  minRows = minLeafRows;
  minWeight = minLeafWeight;
  setBestCost(Infinity);
}

export function setBestCost(cost: f64): void {
  bestCost = cost;
  store<f64>(found, cost);
}

/** A split must be allowed, and beat the best by more than rounding. */
export function accept(cost: f64, sums: usize, leftRows: i32, winsTies: bool): bool {
  if (!(cost < bestCost + (winsTies ? tolerance : -tolerance))) return false;
  if (leftRows < minRows || rowCount - leftRows < minRows) return false;
  let weight = inline.always(sidesOf(sums, totals, 0));
  for (let slot: usize = 1; criterion !== SQUARED_ERROR && slot < width; slot++) {
    weight = f64x2.add(weight, inline.always(sidesOf(sums, totals, slot)));
  }
  if (v128.any_true(f64x2.lt(weight, f64x2.splat(minWeight)))) return false;
  bestCost = cost;
  store<f64>(found, cost);
  store<f64>(found, f64x2.extract_lane(weight, 0), 8);
  return true;
}

export function costsOf(sums: usize): v128 {
  if (criterion === GINI) return inline.always(gini(sums, totals, width));
  if (criterion === SQUARED_ERROR) return inline.always(squaredError(sums, totals));
  return criterion === ENTROPY ? entropy(sums, totals, width, logs) : misclassification(sums, totals, width);
}

export function leastAdded(before: usize, through: usize): f64 {
  if (criterion === GINI) return inline.always(leastGiniAdded(before, through, totals, width));
  return criterion === SQUARED_ERROR ? leastSquaresAdded(before, through, totals) : 0;
}

export function addRow(position: usize, sums: usize): void {
  const hasMoments = criterion === SQUARED_ERROR;
  const row = cases + position * CASE_BYTES;
  inline.always(addCase(hasMoments, row, mean, inline.always(placeOf(hasMoments, row, sums))));
}
