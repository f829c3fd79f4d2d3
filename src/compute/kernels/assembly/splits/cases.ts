// The node whose split is being sought. A case is a training row's weight and then its target or, as an integer, its
// class. A node's cases are contiguous, and each is named by its position among them. Any set of them is summed up in
// `width` numbers, which add. The *cost* of a set is its impurity times its weight.
import { allCases, allRows, nodeSums, slotOfClass, totals } from "./arrays";

export const CASE_BYTES = 16;
const TARGET = 8;
/** After a class: where its weight goes in a set of the node's sums, in bytes. */
const SLOT = 12;
/** Their weights fit in two vectors. */
const FEW_CLASSES = 4;

/** A set of sums is W, Σ w y and Σ w y², and not a weight for each class. */
export let isRegression = false;
export let sumCount = 0;

export let cases: usize = 0;
export let rows: usize = 0;
export let rowCount = 0;
/** Of a set of sums. Only the classes present in the node have a slot. */
export let width: usize = 0;
/** The same in whole vectors. */
export let sumBytes: usize = 0;
export let mean: f64 = 0;

export function useClasses(classCount: i32): void {
  isRegression = classCount === 0;
  sumCount = isRegression ? 3 : classCount;
}

export function clear(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) v128.store(at, i32x4.splat(0));
}

/** Makes these cases the node, and writes its sums, with one for every class. */
export function enter(start: i32, count: i32): void {
  const sums = nodeSums;
  const first = allCases + start * CASE_BYTES;
  const end = first + count * CASE_BYTES;
  cases = first;
  rows = allRows + start * 4;
  rowCount = count;
  inline.always(clear(sums, sums + sumCount * 8));
  if (isRegression) {
    mean = meanTarget(first, end);
    inline.always(sumMoments(first, end, sums));
  } else if (sumCount <= FEW_CLASSES) {
    inline.always(sumFewClasses(first, end, sums));
  } else {
    inline.always(sumManyClasses(first, end, sums));
  }
  let slots: usize = 0;
  for (let code = 0; code < sumCount; code++) {
    store<usize>(slotOfClass + code * 4, slots * 8);
    store<f64>(totals + slots * 16, load<f64>(sums + code * 8), 8);
    slots += <usize>isRegression | <usize>(load<f64>(sums + code * 8) > 0);
  }
  store<f64>(totals + slots * 16, 0, 8);
  width = slots;
  sumBytes = ((slots + 1) >> 1) * 16;
  // Two classes always have the same slots.
  if (isRegression || width === 1 || sumCount === 2) return;
  for (let row = first; row < end; row += CASE_BYTES) {
    store<usize>(row, load<usize>(slotOfClass + load<usize>(row, TARGET) * 4), SLOT);
  }
}

// An addition in memory waits far longer for the one before it, so these two keep their sums in registers.

function sumMoments(start: usize, end: usize, sums: usize): void {
  let weight: f64 = 0;
  let sum: f64 = 0;
  let squares: f64 = 0;
  for (let row = start; row < end; row += CASE_BYTES) {
    const deviation = deviationOf(row);
    weight += load<f64>(row);
    sum += load<f64>(row) * deviation;
    squares += load<f64>(row) * deviation * deviation;
  }
  v128.store(sums, f64x2(weight, sum));
  store<f64>(sums, squares, 16);
}

function sumFewClasses(start: usize, end: usize, sums: usize): void {
  let first = f64x2.splat(0);
  let second = first;
  for (let row = start; row < end; row += CASE_BYTES) {
    const weight = v128.load64_splat(row);
    const code = v128.load32_splat(row, TARGET);
    first = f64x2.add(first, v128.and(weight, i32x4.eq(code, i32x4(0, 0, 1, 1))));
    second = f64x2.add(second, v128.and(weight, i32x4.eq(code, i32x4(2, 2, 3, 3))));
  }
  v128.store(sums, first);
  v128.store(sums, second, 16);
}

/** A load may have to wait until the addresses of all earlier stores are known, so each class is read two turns early. */
function sumManyClasses(start: usize, end: usize, sums: usize): void {
  let code = load<usize>(start, TARGET);
  let next = load<usize>(start, CASE_BYTES + TARGET);
  for (let row = start; row < end; row += CASE_BYTES) {
    const place = sums + code * 8;
    code = next;
    next = load<usize>(row, 2 * CASE_BYTES + TARGET);
    store<f64>(place, load<f64>(place) + load<f64>(row));
  }
}

export function deviationOf(row: usize): f64 {
  return load<f64>(row, TARGET) - mean;
}

/** Measured from one of them, equal targets have an exact mean. */
function meanTarget(start: usize, end: usize): f64 {
  const first = load<f64>(start, TARGET);
  let weight: f64 = 0;
  let offset: f64 = 0;
  for (let row = start; row < end; row += CASE_BYTES) {
    weight += load<f64>(row);
    offset += load<f64>(row) * (load<f64>(row, TARGET) - first);
  }
  return first + offset / weight;
}

/** Adds to its class's weight, or to W, Σ w y and Σ w y². There y is measured from the mean, to lose no digits. */
export function addCase(hasMoments: bool, row: usize, sums: usize): void {
  inline.always(addCaseAt(hasMoments, row, sums + inline.always(slotOf(hasMoments, row))));
}

export function slotOf(hasMoments: bool, row: usize): usize {
  return hasMoments ? 0 : load<usize>(row, SLOT);
}

export function addCaseAt(hasMoments: bool, row: usize, place: usize): void {
  const weight = load<f64>(row);
  if (!hasMoments) {
    store<f64>(place, load<f64>(place) + weight);
    return;
  }
  const deviation = deviationOf(row);
  v128.store(place, f64x2.add(v128.load(place), f64x2(weight, weight * deviation)));
  store<f64>(place, load<f64>(place, 16) + weight * deviation * deviation, 16);
}

export function addRow(position: usize, sums: usize): void {
  inline.always(addCase(isRegression, cases + position * CASE_BYTES, sums));
}
