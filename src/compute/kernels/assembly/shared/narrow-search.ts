// The best threshold among ranks that span at most 256 values: a column's bins, or a column that has few values.
//
// Each row is added to its rank's tally, and a bit mask says which tallies have rows. Only those are summed, scored and
// cleared, so a node of five rows pays for five, and nothing is sorted.
import {
  ADDED_ABOVE,
  ADDED_BELOW,
  accept,
  BEST_COST,
  costsOf,
  criterion,
  GAP_BRANCH,
  GINI,
  hasLimits,
  OCCUPIED,
  RANK_ABOVE,
  RANK_BELOW,
  tolerance,
} from "./best-split";
import { addCase, addCaseAt, CASE_BYTES, cases, isRegression, rowCount, slotOf, totals, width } from "./cases";
import { errorOfMoments, giniOfSquares } from "./impurity";
import { clear } from "./ranks";

export const NARROW_RANKS = 256;
/** In a smaller node it does not pay to ask whether most rows have one rank. */
const MIN_ROWS_TO_SKIP = 24;
/** It is taken that they do if so many of the first sixteen have it. */
const CROWDED = 11;

// A tally has its rank's count and sums. A cut has those of all the rows up to its rank, and its cost.
const COUNT = 0;
const RANK = 4;
const COST = 8;
const SUMS = 16;

// The commonest sums are scored in registers.
const ANY_SUMS = 0;
const MOMENTS = 1;
const GINI_OF_TWO = 2;
const GINI_OF_THREE = 3;

/** These two are all zeros between searches. `marks` has a byte for each tally. */
let tallies: usize = 0;
let marks: usize = 0;
let cuts: usize = 0;
export let listed: usize = 0;

export function useTallies(talliesAt: usize, marksAt: usize, cutsAt: usize, listAt: usize): void {
  tallies = talliesAt;
  marks = marksAt;
  cuts = cutsAt;
  listed = listAt;
}

/** Whether a cut of these ranks, which lie from `low` to `high`, is the new best. In a tie, the lowest cut wins. */
export function searchNarrow(ranks: usize, low: i32, high: i32, gapBranch: i32): bool {
  const bytes = ((width + 1) >> 1) * 16 + SUMS;
  // With a constant in each call, the compiler makes two tight loops.
  if (isRegression) inline.always(deal(true, ranks, low, bytes));
  else inline.always(deal(false, ranks, low, bytes));
  const last = inline.always(listCuts(high - low, bytes));
  let least: f64;
  if (isRegression) least = inline.always(scoreCuts(MOMENTS, last, SUMS + 32));
  else if (criterion !== GINI || width > 3) least = inline.always(scoreCuts(ANY_SUMS, last, bytes));
  else if (width === 2) least = inline.always(scoreCuts(GINI_OF_TWO, last, SUMS + 16));
  else least = inline.always(scoreCuts(GINI_OF_THREE, last, SUMS + 32));
  if (!(least < load<f64>(BEST_COST) - tolerance)) return false;

  let best: usize = 0;
  const bar = hasLimits ? Infinity : least + tolerance;
  // Gaps on the left have the lowest rank, and were tried alone when they were on the right.
  for (let cut = cuts + (gapBranch === 0 ? 2 : 1) * bytes; cut < last; cut += bytes) {
    const cost = load<f64>(cut, COST);
    if (cost <= bar && inline.always(accept(cost, cut + SUMS, load<i32>(cut, COUNT), false))) best = cut;
  }
  if (best === 0) return false;
  store<f64>(RANK_BELOW, low + load<i32>(best, RANK));
  store<f64>(RANK_ABOVE, low + load<i32>(best + bytes, RANK));
  store<f64>(GAP_BRANCH, gapBranch);
  store<f64>(ADDED_BELOW, addedBetween(best - bytes, best));
  store<f64>(ADDED_ABOVE, addedBetween(best, best + bytes));
  return true;
}

/** Adds each row to its tally. Additions to one tally wait for each other, so a crowded first one is found by subtraction. */
function deal(hasMoments: bool, ranks: usize, low: i32, bytes: usize): void {
  const first = tallies - <usize>low * bytes;
  const firstMark = marks - low;
  const rows = cases;
  const end = <usize>rowCount * 4;
  if (!inline.always(isCrowded(ranks, low))) {
    let at: usize = 0;
    // A load may have to wait until the addresses of all earlier stores are known, so four are found at once.
    for (; at + 16 <= end; at += 16) {
      const row = rows + at * (CASE_BYTES / 4);
      const rank0 = load<usize>(ranks + at);
      const rank1 = load<usize>(ranks + at, 4);
      const rank2 = load<usize>(ranks + at, 8);
      const rank3 = load<usize>(ranks + at, 12);
      const slot0 = inline.always(slotOf(hasMoments, row));
      const slot1 = inline.always(slotOf(hasMoments, row + CASE_BYTES));
      const slot2 = inline.always(slotOf(hasMoments, row + 2 * CASE_BYTES));
      const slot3 = inline.always(slotOf(hasMoments, row + 3 * CASE_BYTES));
      inline.always(tally(hasMoments, row, slot0, rank0, first, firstMark, bytes));
      inline.always(tally(hasMoments, row + CASE_BYTES, slot1, rank1, first, firstMark, bytes));
      inline.always(tally(hasMoments, row + 2 * CASE_BYTES, slot2, rank2, first, firstMark, bytes));
      inline.always(tally(hasMoments, row + 3 * CASE_BYTES, slot3, rank3, first, firstMark, bytes));
    }
    for (; at < end; at += 4) {
      const row = rows + at * (CASE_BYTES / 4);
      const slot = inline.always(slotOf(hasMoments, row));
      inline.always(tally(hasMoments, row, slot, load<usize>(ranks + at), first, firstMark, bytes));
    }
    return;
  }
  const list = listed;
  const listEnd = inline.always(listOthers(ranks, low));
  for (let entry = list; entry < listEnd; entry += 4) {
    const row = rows + load<usize>(entry) * (CASE_BYTES / 4);
    const slot = inline.always(slotOf(hasMoments, row));
    inline.always(tally(hasMoments, row, slot, load<usize>(ranks + load<usize>(entry)), first, firstMark, bytes));
    inline.always(addCase(hasMoments, row, tallies + SUMS));
  }
  for (let slot: usize = 0; slot < width; slot++) {
    store<f64>(tallies + slot * 8, load<f64>(totals + slot * 16, 8) - load<f64>(tallies + slot * 8, SUMS), SUMS);
  }
  store<i32>(tallies, rowCount - <i32>((listEnd - list) >> 2), COUNT);
  store<i8>(marks, -1);
}

export function isCrowded(ranks: usize, rank: i32): bool {
  return rowCount >= MIN_ROWS_TO_SKIP && <i32>popcnt(<i64>inline.always(equalBits(ranks, rank))) >= CROWDED;
}

/** Lists the rows that have another rank, as offsets into `ranks`, and returns where the list ends. */
export function listOthers(ranks: usize, rank: i32): usize {
  const end = <usize>rowCount * 4;
  let listEnd = listed;
  for (let at: usize = 0; at < end; at += 128) {
    let bits = ~(inline.always(equalBits(ranks + at, rank)) | (inline.always(equalBits(ranks + at + 64, rank)) << 16));
    if (end - at < 128) bits &= (1 << (<i32>((end - at) >> 2))) - 1;
    for (; bits !== 0; bits &= bits - 1, listEnd += 4) store<usize>(listEnd, at + ctz(bits) * 4);
  }
  return listEnd;
}

/** A bit for each of sixteen ranks that is this one. */
function equalBits(ranks: usize, low: i32): i32 {
  const lows = i32x4.splat(low);
  const first = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(ranks), lows), i32x4.eq(v128.load(ranks, 16), lows));
  const second = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(ranks, 32), lows), i32x4.eq(v128.load(ranks, 48), lows));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(first, second));
}

function tally(
  hasMoments: bool,
  row: usize,
  slot: usize,
  rank: usize,
  first: usize,
  firstMark: usize,
  bytes: usize,
): void {
  const own = first + rank * bytes;
  inline.always(addCaseAt(hasMoments, row, own + SUMS + slot));
  store<i32>(own, load<i32>(own, COUNT) + 1, COUNT);
  store<i8>(firstMark + rank, -1);
}

/** Starts a cut for each marked rank, after one that has no rows, and returns the last. It clears the marks. */
function listCuts(span: i32, bytes: usize): usize {
  const first = marks;
  let cut = cuts;
  let count: u64 = 0;
  inline.always(clear(cut, cut + bytes));
  for (let rank = 0; rank <= span; rank += 64) {
    let bits: u64 = 0;
    for (let part = 0; part < 64; part += 16) bits |= (<u64>i8x16.bitmask(v128.load(first + rank + part))) << part;
    inline.always(clear(first + rank, first + rank + 64));
    count += popcnt(bits);
    for (; bits !== 0; bits &= bits - 1, cut += bytes) store<i32>(cut + bytes, rank + <i32>ctz(bits), RANK);
  }
  store<f64>(OCCUPIED, <i32>count);
  return cut;
}

/** Empties the tallies into the cuts. Returns the least cost of all but the last. */
function scoreCuts(kind: i32, last: usize, bytes: usize): f64 {
  const first = tallies;
  const all = totals;
  const zeros = f64x2.splat(0);
  let leftRows = 0;
  let pair = zeros;
  let third = zeros;
  let cost = f64x2.splat(Infinity);
  let least = cost;
  let next = first + load<usize>(cuts + bytes, RANK) * bytes;
  for (let cut = cuts + bytes; cut <= last; cut += bytes) {
    const own = next;
    next = first + load<usize>(cut + bytes, RANK) * bytes;
    leftRows += load<i32>(own, COUNT);
    store<i32>(own, 0, COUNT);
    store<i32>(cut, leftRows, COUNT);
    pair = inline.always(moveSums(own + SUMS, pair, cut + SUMS));
    if (kind === MOMENTS || kind === GINI_OF_THREE)
      third = inline.always(moveSums(own + SUMS + 16, third, cut + SUMS + 16));
    for (let at: usize = SUMS + 16; kind === ANY_SUMS && at < bytes; at += 16) {
      inline.always(moveSums(own + at, v128.load(cut + at - bytes), cut + at));
    }
    least = f64x2.pmin(least, cost);
    const sides =
      kind === ANY_SUMS ? inline.always(costsOf(cut + SUMS)) : inline.always(costsOfFew(kind, pair, third, all));
    cost = f64x2.add(sides, f64x2.shuffle(sides, sides, 1, 0));
    v128.store64_lane(cut, cost, 0, COST);
  }
  return f64x2.extract_lane(least, 0);
}

/** Takes two of a tally's sums, and gives the cut these and those before. */
function moveSums(from: usize, before: v128, to: usize): v128 {
  const sums = f64x2.add(before, v128.load(from));
  v128.store(from, f64x2.splat(0));
  v128.store(to, sums);
  return sums;
}

function costsOfFew(kind: i32, pair: v128, third: v128, all: usize): v128 {
  const a = f64x2.abs(f64x2.sub(v128.load(all), f64x2.shuffle(pair, pair, 0, 0)));
  const b = f64x2.abs(f64x2.sub(v128.load(all, 16), f64x2.shuffle(pair, pair, 1, 1)));
  const squares = f64x2.add(f64x2.mul(a, a), f64x2.mul(b, b));
  if (kind === GINI_OF_TWO) return inline.always(giniOfSquares(f64x2.add(a, b), squares));
  const c = f64x2.abs(f64x2.sub(v128.load(all, 32), f64x2.shuffle(third, third, 0, 0)));
  if (kind === MOMENTS) return inline.always(errorOfMoments(a, b, c));
  return inline.always(giniOfSquares(f64x2.add(f64x2.add(a, b), c), f64x2.add(squares, f64x2.mul(c, c))));
}

/** What the rows between two cuts add to the best cost: the most that could be saved, if they could be parted. */
function addedBetween(cut: usize, next: usize): f64 {
  if (load<i32>(next, COUNT) - load<i32>(cut, COUNT) < 2) return 0;
  return (
    load<f64>(BEST_COST) - f64x2.extract_lane(costsOf(cut + SUMS), 0) - f64x2.extract_lane(costsOf(next + SUMS), 1)
  );
}
