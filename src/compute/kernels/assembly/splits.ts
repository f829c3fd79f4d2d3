// What trees/splitter.ts asks of a node: sum it up, try a column, and part its rows. trees/split-workspace.ts lays out
// the memory, and shared/cut-search.ts finds the thresholds.
import { assignSlots, CASE_BYTES, meanTarget, moveCases, sumCases } from "./shared/cases";
import { searchColumn, setLists } from "./shared/cut-search";
import { clear, greatest, leastUnsigned, replace } from "./shared/ranks";
import {
  accept,
  addRow,
  cases,
  costsOf,
  criterion,
  forgetBest,
  found,
  mean,
  rowCount,
  SQUARED_ERROR,
  setBestCost,
  setCases,
  setCriterion,
  setSums,
  width,
} from "./shared/split-node";

const GAP = -1;

let allCases: usize = 0;
let allRows: usize = 0;
/** The node's part of `allRows`. */
let rows: usize = 0;

export function useCriterion(kind: i32, totalsAt: usize, logsAt: usize, foundAt: usize): void {
  setCriterion(kind, totalsAt, logsAt, foundAt);
}

export function useRows(casesAt: usize, rowsAt: usize): void {
  allCases = casesAt;
  allRows = rowsAt;
}

export function useLists(
  count: i32,
  everyAt: usize,
  openedAt: usize,
  linksAt: usize,
  spareAt: usize,
  keysAt: usize,
  recordsAt: usize,
): void {
  setLists(everyAt, openedAt, linksAt, spareAt, keysAt, recordsAt);
  for (let position = 0; position < count; position++) store<i32>(everyAt + position * 4, position);
}

/** Takes these cases as the node, and writes its `sumCount` sums. Returns its mean target, for regression. */
export function sumUp(start: i32, count: i32, sums: usize, sumCount: i32): f64 {
  const hasMoments = criterion === SQUARED_ERROR;
  const first = allCases + start * CASE_BYTES;
  const end = first + count * CASE_BYTES;
  rows = allRows + start * 4;
  setCases(first, count, hasMoments ? meanTarget(first, end) : 0);
  inline.always(clear(sums, sums + sumCount * 8));
  sumCases(hasMoments, first, end, mean, sums);
  return mean;
}

/** Returns the node's cost, once its totals and its classes' slots have been written. `spare` is for `sumCount` sums. */
export function enter(sumCount: i32, tiedWithin: f64, slotOfClass: usize, spare: usize): f64 {
  setSums(sumCount, tiedWithin);
  if (criterion !== SQUARED_ERROR) assignSlots(cases, cases + rowCount * CASE_BYTES, slotOfClass);
  inline.always(clear(spare, spare + sumCount * 8));
  return f64x2.extract_lane(costsOf(spare), 1);
}

export function begin(minLeafRows: i32, minLeafWeight: f64): void {
  forgetBest(minLeafRows, minLeafWeight);
}

/** Sets the cost that later splits have to beat. */
export function reprice(cost: f64): void {
  setBestCost(cost);
}

/** Copies each of the node's rows' entries of `column` to `ranks`. */
export function gather(column: usize, ranks: usize): void {
  const from = rows;
  for (let at: usize = 0, end = <usize>rowCount * 4; at < end; at += 4) {
    store<i32>(ranks + at, load<i32>(column + load<usize>(from + at) * 4));
  }
}

/**
 * Sums the rows by level, which is a category's code less GAP, and returns how many levels are present. It lists those,
 * and for each writes its rows to `counts`, which must hold zeros, and where its sums start to `starts`.
 */
export function tally(codes: usize, levels: usize, counts: usize, starts: usize, sums: usize): i32 {
  let present: usize = 0;
  for (let position: usize = 0; position < <usize>rowCount; position++) {
    const level = load<i32>(codes + position * 4) - GAP;
    const count = load<i32>(counts + level * 4);
    if (count === 0) {
      inline.always(clear(sums + present * width * 8, sums + (present + 1) * width * 8));
      store<usize>(starts + level * 4, present * width);
      store<i32>(levels + present++ * 4, level);
    }
    store<i32>(counts + level * 4, count + 1);
    inline.always(addRow(position, sums + load<usize>(starts + level * 4) * 8));
  }
  return <i32>present;
}

/** Whether the split with these sums on its left is the new best. */
export function offerSums(sums: usize, leftRows: i32): bool {
  const costs = costsOf(sums);
  return accept(f64x2.extract_lane(costs, 0) + f64x2.extract_lane(costs, 1), sums, leftRows, false);
}

/**
 * Whether a cut of these ranks is the new best. Gaps are ranked above everything, which includes having them on the
 * right alone, and then below everything. The three entries after the ranks are overwritten.
 */
export function offerCuts(ranks: usize): bool {
  const end = ranks + rowCount * 4;
  for (let at = end; at < end + 12; at += 4) store<i32>(at, load<i32>(ranks));
  let lows = v128.load(ranks);
  let highs = lows;
  let gaps = lows;
  for (let at = ranks; at < end; at += 16) {
    lows = i32x4.min_u(lows, v128.load(at));
    highs = i32x4.max_s(highs, v128.load(at));
    gaps = v128.or(gaps, v128.load(at));
  }
  const low = inline.always(leastUnsigned(lows));
  const high = inline.always(greatest(highs));
  if (i32x4.bitmask(gaps) === 0) return low < high && searchColumn(ranks, low, high, GAP);
  if (high === GAP) return false;
  replace(ranks, end, GAP, high + 1);
  const wonOnRight = searchColumn(ranks, low, high + 1, 1);
  if (wonOnRight && load<f64>(found, 24) > high) store<f64>(found, Infinity, 24);
  replace(ranks, end, high + 1, low - 1);
  return searchColumn(ranks, low - 1, high, 0) || wonOnRight;
}

/** Replaces each rank by its branch: 0 up to the cut, and 1 above it. */
export function assignBranches(ranks: usize, cut: i32, gapBranch: i32): void {
  const end = ranks + rowCount * 4;
  if (gapBranch === 1) replace(ranks, end, GAP, i32.MAX_VALUE);
  for (let at = ranks; at < end; at += 16) {
    v128.store(at, i32x4.neg(i32x4.gt_s(v128.load(at), i32x4.splat(cut))));
  }
}

/** Replaces each category's code by its branch: 0 if its level is marked with 1, or else 1. */
export function assignSides(codes: usize, marks: usize): void {
  for (let at = codes, end = codes + rowCount * 4; at < end; at += 4) {
    store<i32>(at, 1 - load<i32>(marks + (load<i32>(at) - GAP) * 4));
  }
}

/** Puts the node's cases and rows of branch 0 before those of branch 1, keeping their order, and counts the former. */
export function partition(branches: usize, spareCases: usize, spareRows: usize): i32 {
  return moveCases(cases, rows, rowCount, branches, spareCases, spareRows);
}
