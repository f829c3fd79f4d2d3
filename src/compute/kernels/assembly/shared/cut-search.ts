// The best threshold on a numeric column, exactly, without sorting the node's rows.
//
// The rows are dealt into buckets by rank, and the cuts between buckets are scored from the buckets' sums. A row never
// lowers the cost of the side that it joins, so no cut inside a bucket can cost less than
//
//     cost(rows before the bucket) + cost(rows after it) + the least that its own rows must add.
//
// Only a bucket whose bound could still match the best split, on any column, is opened and searched in the same way.
// Few are, so a column costs little more than one pass. At worst this is a radix sort.
import { accept, BEST_COST, costsOf, GAP_BRANCH, leastAdded, RANK_ABOVE, RANK_BELOW, tolerance } from "./best-split";
import { addCase, addRow, CASE_BYTES, cases, isRegression, rowCount, width } from "./cases";
import { NARROW_RANKS, searchNarrow } from "./narrow-search";
import { clear, leastUnsigned } from "./ranks";

// These three were chosen on the cart and random-forest benchmarks.
const MAX_BUCKETS = 256;
const ROWS_PER_BUCKET = 4;
/** This many rows are simply sorted. A rank leaves these bits free, since 2²⁶ rows would not fit in the memory. */
const FEW_BITS = 5;
const FEW = 1 << FEW_BITS;

// A bucket's record. Its count and sums are its own at first, and then include everything to its left.
const COUNT = 0;
const HEAD = 4;
const BOUND = 8;
const SUMS = 16;

const NO_CUT = i32.MIN_VALUE;

let everyPosition: usize = 0;
let opened: usize = 0;
let links: usize = 0;
let spare: usize = 0;
let fewKeys: usize = 0;
let records: usize = 0;
let recordBytes: usize = 0;
let bestCut = 0;

/** `lists` has room for three lists of `count` positions. */
export function useLists(lists: usize, count: i32, spareAt: usize, fewKeysAt: usize, recordsAt: usize): void {
  everyPosition = lists;
  opened = everyPosition + count * 4;
  links = opened + count * 4;
  spare = spareAt;
  fewKeys = fewKeysAt;
  records = recordsAt;
  for (let position = 0; position < count; position++) store<i32>(everyPosition + position * 4, position);
}

/** Whether a cut of these ranks, which lie from `low` to `high`, is the new best. */
export function searchColumn(ranks: usize, low: i32, high: i32, gapBranch: i32): bool {
  if (high - low < NARROW_RANKS) return searchNarrow(ranks, low, high, gapBranch);
  bestCut = NO_CUT;
  recordBytes = ((width + 1) >> 1) * 16 + SUMS;
  inline.always(clear(records, records + recordBytes));
  search(records, ranks, everyPosition, rowCount, low, high);
  if (bestCut === NO_CUT) return false;
  // Unsigned differences put the ranks on the wrong side of the cut out of reach.
  const cut = i32x4.splat(bestCut);
  let downs = i32x4.splat(-1);
  let ups = downs;
  for (let at = ranks; at < ranks + rowCount * 4; at += 16) {
    downs = i32x4.min_u(downs, i32x4.sub(cut, v128.load(at)));
    ups = i32x4.min_u(ups, v128.not(i32x4.sub(cut, v128.load(at))));
  }
  store<f64>(RANK_BELOW, bestCut - inline.always(leastUnsigned(downs)));
  store<f64>(RANK_ABOVE, bestCut + 1 + inline.always(leastUnsigned(ups)));
  store<f64>(GAP_BRANCH, gapBranch);
  return true;
}

/** The record at `before` stands for all that is left of these rows, and the buckets follow it. */
function search(before: usize, ranks: usize, positions: usize, count: i32, low: i32, high: i32): void {
  const isDense = high - low < count;
  if (count <= FEW && !isDense) {
    scanFew(before, ranks, positions, count, low);
    return;
  }
  const shift = 32 - clz((high - low) / min(isDense ? count : count / ROWS_PER_BUCKET, MAX_BUCKETS));
  const bytes = recordBytes;
  const first = before + bytes;
  const end = first + <usize>(((high - low) >> shift) + 1) * bytes;
  inline.always(clear(first, end));
  // With a constant in each call, the compiler makes two tight loops.
  if (isRegression) inline.always(deal(true, first, ranks, positions, count, low, shift));
  else inline.always(deal(false, first, ranks, positions, count, low, shift));
  scoreEdges(before, end, low, shift);
  for (let bucket = first, isLinked = false; shift > 0 && bucket < end; bucket += bytes) {
    const room = load<f64>(BEST_COST) + tolerance - load<f64>(bucket, BOUND);
    if (!(room >= 0 && inline.always(leastAdded(bucket - bytes + SUMS, bucket + SUMS)) <= room)) continue;
    if (!isLinked) link(first, ranks, positions, count, low, shift);
    isLinked = true;
    open(bucket, ranks, end);
  }
}

/** Adds each row to its bucket. */
function deal(hasMoments: bool, first: usize, ranks: usize, positions: usize, count: i32, low: i32, shift: i32): void {
  const bytes = recordBytes;
  const rows = cases;
  for (let at = positions, end = positions + count * 4; at < end; at += 4) {
    const row = rows + load<usize>(at) * CASE_BYTES;
    const bucket = first + inline.always(bucketOf(ranks, load<usize>(at), low, shift)) * bytes;
    inline.always(addCase(hasMoments, row, bucket + SUMS));
    store<i32>(bucket, load<i32>(bucket, COUNT) + 1, COUNT);
  }
}

function bucketOf(ranks: usize, position: usize, low: i32, shift: i32): usize {
  return <usize>((load<i32>(ranks + position * 4) - low) >> shift);
}

/**
 * Lists each bucket's rows. Most columns open no bucket, and are spared this. A load may have to wait until the
 * addresses of all earlier stores are known, so the buckets are found in a pass of their own.
 */
function link(first: usize, ranks: usize, positions: usize, count: i32, low: i32, shift: i32): void {
  const bytes = recordBytes;
  const next = links;
  const buckets = spare;
  const end = <usize>count * 4;
  for (let at: usize = 0; at < end; at += 4) {
    store<usize>(buckets + at, first + inline.always(bucketOf(ranks, load<usize>(positions + at), low, shift)) * bytes);
  }
  for (let at: usize = 0; at < end; at += 4) {
    const position = load<usize>(positions + at);
    const bucket = load<usize>(buckets + at);
    store<usize>(next + position * 4, load<usize>(bucket, HEAD));
    store<usize>(bucket, position, HEAD);
  }
}

/** Tries the cut after each bucket, and bounds the cuts inside it. */
function scoreEdges(before: usize, end: usize, low: i32, shift: i32): void {
  const bytes = recordBytes;
  let costBefore = f64x2.extract_lane(costsOf(before + SUMS), 0);
  let leftRows = load<i32>(before, COUNT);
  for (let bucket = before + bytes, cut = low - 1; bucket < end; bucket += bytes) {
    const count = load<i32>(bucket, COUNT);
    cut += 1 << shift;
    leftRows += count;
    store<i32>(bucket, leftRows, COUNT);
    for (let at = bucket + SUMS; at < bucket + bytes; at += 16) {
      v128.store(at, f64x2.add(v128.load(at), v128.load(at - bytes)));
    }
    store<f64>(bucket, NaN, BOUND);
    if (count === 0) continue;
    const costs = inline.always(costsOf(bucket + SUMS));
    inline.always(offerCut(costs, bucket + SUMS, leftRows, cut));
    store<f64>(bucket, select<f64>(costBefore + f64x2.extract_lane(costs, 1), NaN, count > 1), BOUND);
    costBefore = f64x2.extract_lane(costs, 0);
  }
}

/** Searches inside a bucket, with records from `free` on. */
function open(bucket: usize, ranks: usize, free: usize): void {
  const previous = bucket - recordBytes;
  const count = load<i32>(bucket, COUNT) - load<i32>(previous, COUNT);
  let low = i32.MAX_VALUE;
  let high = i32.MIN_VALUE;
  for (let at = opened, position = load<usize>(bucket, HEAD); at < opened + count * 4; at += 4) {
    store<usize>(at, position);
    low = min(low, load<i32>(ranks + position * 4));
    high = max(high, load<i32>(ranks + position * 4));
    position = load<usize>(links + position * 4);
  }
  if (low === high) return;
  for (let at: usize = 0; at < recordBytes; at += 16) v128.store(free + at, v128.load(previous + at));
  search(free, ranks, opened, count, low, high);
}

/** Sorts by counting the smaller keys, which needs no jumps, and tries each cut but the one after the last row. */
function scanFew(before: usize, ranks: usize, positions: usize, count: i32, low: i32): void {
  const keys = fewKeys;
  const keysEnd = keys + count * 4;
  const sorted = keys + (FEW + 4) * 4;
  for (let at = 0; at < count; at++) {
    store<i32>(keys + at * 4, ((load<i32>(ranks + load<usize>(positions + at * 4) * 4) - low) << FEW_BITS) | at);
  }
  v128.store(keysEnd, i32x4.splat(i32.MAX_VALUE));
  for (let at = keys; at < keysEnd; at += 16) {
    const four = v128.load(at);
    let places = i32x4.splat(<i32>sorted >> 2);
    for (let other = keys; other < keysEnd; other += 4) {
      places = i32x4.sub(places, i32x4.gt_s(four, v128.load32_splat(other)));
    }
    v128.store32_lane(i32x4.extract_lane(places, 0) << 2, four, 0);
    v128.store32_lane(i32x4.extract_lane(places, 1) << 2, four, 1);
    v128.store32_lane(i32x4.extract_lane(places, 2) << 2, four, 2);
    v128.store32_lane(i32x4.extract_lane(places, 3) << 2, four, 3);
  }
  const sums = before + SUMS;
  for (let at = 0; at < count - 1; at++) {
    const key = load<i32>(sorted + at * 4);
    inline.always(addRow(load<usize>(positions + (key & (FEW - 1)) * 4), sums));
    if (key >> FEW_BITS === load<i32>(sorted + at * 4, 4) >> FEW_BITS) continue;
    const leftRows = load<i32>(before, COUNT) + at + 1;
    inline.always(offerCut(inline.always(costsOf(sums)), sums, leftRows, low + (key >> FEW_BITS)));
  }
}

/** In a tie, the lowest cut of a column wins. */
function offerCut(costs: v128, sums: usize, leftRows: i32, cut: i32): void {
  const cost = f64x2.extract_lane(costs, 0) + f64x2.extract_lane(costs, 1);
  if (cost < load<f64>(BEST_COST) + tolerance && inline.always(accept(cost, sums, leftRows, cut < bestCut)))
    bestCut = cut;
}
