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
  GAP_BRANCH,
  hasLimits,
  RANK_ABOVE,
  RANK_BELOW,
  tolerance,
} from "./best-split";
import { addCase, CASE_BYTES, cases, isRegression, rowCount, totals, width } from "./cases";
import { clear } from "./ranks";

export const NARROW_RANKS = 256;
/** In a smaller node it does not pay to ask whether most rows have the lowest rank. */
const MIN_ROWS_TO_SKIP = 24;

// A tally has its rank's count and sums. A cut has those of all the rows up to its rank, and its cost.
const COUNT = 0;
const RANK = 4;
const COST = 8;
const SUMS = 16;

/** These two are all zeros between searches. `marks` has a byte for each tally. */
let tallies: usize = 0;
let marks: usize = 0;
/** For each 32 tallies of which some have rows: a bit for each, and the number of the first. */
let masks: usize = 0;
let cuts: usize = 0;
let listed: usize = 0;

export function useTallies(talliesAt: usize, marksAt: usize, masksAt: usize, cutsAt: usize, listAt: usize): void {
  tallies = talliesAt;
  marks = marksAt;
  masks = masksAt;
  cuts = cutsAt;
  listed = listAt;
}

/** Whether a cut of these ranks, which lie from `low` to `high`, is the new best. In a tie, the lowest cut wins. */
export function searchNarrow(ranks: usize, low: i32, high: i32, gapBranch: i32): bool {
  const bytes = ((width + 1) >> 1) * 16 + SUMS;
  // With a constant in each call, the compiler makes two tight loops.
  if (isRegression) inline.always(deal(true, ranks, low, bytes));
  else inline.always(deal(false, ranks, low, bytes));
  const last = cuts + inline.always(takeMarks(high - low)) * bytes;
  const least = inline.always(scoreCuts(last, bytes));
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
  const first = tallies - low * bytes;
  const firstMark = marks - low;
  const rows = cases;
  const end = <usize>rowCount * 4;
  if (rowCount < MIN_ROWS_TO_SKIP || !inline.always(startsCrowded(ranks, low))) {
    for (let at: usize = 0; at < end; at += 4) {
      inline.always(tally(hasMoments, rows + at * (CASE_BYTES / 4), load<usize>(ranks + at), first, firstMark, bytes));
    }
    return;
  }
  const list = listed;
  let listEnd = list;
  for (let at: usize = 0; at < end; at += 4) {
    store<usize>(listEnd, at);
    listEnd += <usize>(load<i32>(ranks + at) !== low) * 4;
  }
  for (let entry = list; entry < listEnd; entry += 4) {
    const row = rows + load<usize>(entry) * (CASE_BYTES / 4);
    inline.always(tally(hasMoments, row, load<usize>(ranks + load<usize>(entry)), first, firstMark, bytes));
    inline.always(addCase(hasMoments, row, tallies + SUMS));
  }
  for (let slot: usize = 0; slot < width; slot++) {
    store<f64>(tallies + slot * 8, load<f64>(totals + slot * 16, 8) - load<f64>(tallies + slot * 8, SUMS), SUMS);
  }
  store<i32>(tallies, rowCount - <i32>((listEnd - list) >> 2), COUNT);
  store<i8>(marks, -1);
}

/** Whether three quarters of the first sixteen ranks are the lowest. */
function startsCrowded(ranks: usize, low: i32): bool {
  const lows = i32x4.splat(low);
  const first = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(ranks), lows), i32x4.eq(v128.load(ranks, 16), lows));
  const second = i16x8.narrow_i32x4_s(i32x4.eq(v128.load(ranks, 32), lows), i32x4.eq(v128.load(ranks, 48), lows));
  return popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(first, second))) >= 12;
}

function tally(hasMoments: bool, row: usize, rank: usize, first: usize, firstMark: usize, bytes: usize): void {
  const own = first + rank * bytes;
  inline.always(addCase(hasMoments, row, own + SUMS));
  store<i32>(own, load<i32>(own, COUNT) + 1, COUNT);
  store<i8>(firstMark + rank, -1);
}

/** Turns the marks into masks, and counts them. */
function takeMarks(span: i32): usize {
  const first = marks;
  let count = 0;
  for (let rank = 0, mask = masks; rank <= span; rank += 32) {
    const bits = i8x16.bitmask(v128.load(first + rank)) | (i8x16.bitmask(v128.load(first + rank, 16)) << 16);
    v128.store(first + rank, i32x4.splat(0));
    v128.store(first + rank, i32x4.splat(0), 16);
    store<i32>(mask, bits);
    store<i32>(mask, rank, 4);
    mask += <usize>(bits !== 0) * 8;
    count += popcnt(bits);
  }
  return count;
}

/** Empties the tallies into cuts, which follow one that has no rows. Returns the least cost of all but the last. */
function scoreCuts(last: usize, bytes: usize): f64 {
  const first = tallies;
  const zeros = f64x2.splat(0);
  let mask = masks;
  let bits = load<i32>(mask);
  let leftRows = 0;
  let pair = zeros;
  let costs = f64x2.splat(Infinity);
  let least = costs;
  inline.always(clear(cuts, cuts + bytes));
  for (let cut = cuts + bytes; cut <= last; cut += bytes) {
    const rank = load<i32>(mask, 4) + ctz(bits);
    const rest = bits & (bits - 1);
    bits = rest | (load<i32>(mask, 8) & -(<i32>(rest === 0)));
    mask += <usize>(rest === 0) * 8;
    const own = first + rank * bytes;
    leftRows += load<i32>(own, COUNT);
    pair = f64x2.add(pair, v128.load(own, SUMS));
    store<i32>(own, 0, COUNT);
    v128.store(own, zeros, SUMS);
    store<i32>(cut, leftRows, COUNT);
    store<i32>(cut, rank, RANK);
    v128.store(cut, pair, SUMS);
    for (let at: usize = SUMS + 16; at < bytes; at += 16) {
      v128.store(cut + at, f64x2.add(v128.load(cut + at - bytes), v128.load(own + at)));
      v128.store(own + at, zeros);
    }
    least = f64x2.pmin(least, costs);
    const sides = inline.always(costsOf(cut + SUMS));
    costs = f64x2.add(sides, f64x2.shuffle(sides, sides, 1, 0));
    v128.store64_lane(cut, costs, 0, COST);
  }
  return f64x2.extract_lane(least, 0);
}

/** What the rows between two cuts add to the best cost: the most that could be saved, if they could be parted. */
function addedBetween(cut: usize, next: usize): f64 {
  if (load<i32>(next, COUNT) - load<i32>(cut, COUNT) < 2) return 0;
  return load<f64>(BEST_COST) - f64x2.extract_lane(costsOf(cut + SUMS), 0) - f64x2.extract_lane(costsOf(next + SUMS), 1);
}
