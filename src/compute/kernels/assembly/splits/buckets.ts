// Deals rows into buckets by rank, and scores the cut after each. Only the buckets that have rows are summed, scored
// and cleared, so a node of five rows pays for five.
import { bucketCounts, bucketSums, totals } from "./arrays";
import { costsOf, criterion, GINI } from "./best-split";
import { addCaseAt, CASE_BYTES, isRegression, slotOf, sumBytes, width } from "./cases";
import { errorOfMoments, giniOfSquares } from "./impurity";

/** A bit for each fits in one word. */
export const BUCKETS = 64;

// A cut's record: the count and sums of all the rows to its left, the bucket that it follows, and both sides' costs.
export const COUNT = 0;
export const BUCKET = 4;
export const COSTS = 16;
export const SUMS: usize = 32;

// The commonest sums are scored in registers.
const ANY_SUMS = 0;
const MOMENTS = 1;
const GINI_OF_TWO = 2;
const GINI_OF_THREE = 3;
const GINI_OF_MANY = 4;

/** The least cost among the cuts that were last scored. */
export let leastCost: f64 = 0;

/** Writes the cuts after the one at `before`, which stands for all that is left of these rows. Returns the last. */
export function scoreBuckets(before: usize, ranks: usize, rows: usize, count: i32, low: i32, shift: i32): usize {
  dealRows(ranks, rows, count, low, shift);
  // With a constant in each call, the compiler makes a tight loop of each.
  if (isRegression) return inline.always(score(MOMENTS, before, 32));
  if (criterion !== GINI) return inline.always(score(ANY_SUMS, before, sumBytes));
  if (width === 2) return inline.always(score(GINI_OF_TWO, before, 16));
  if (width === 3) return inline.always(score(GINI_OF_THREE, before, 32));
  return inline.always(score(GINI_OF_MANY, before, sumBytes));
}

/** Adds each row to its bucket. The buckets are all zeros between searches. */
export function dealRows(ranks: usize, rows: usize, count: i32, low: i32, shift: i32): void {
  if (isRegression) inline.always(deal(true, ranks, rows, count, low, shift));
  else inline.always(deal(false, ranks, rows, count, low, shift));
}

function deal(hasMoments: bool, ranks: usize, row: usize, count: i32, low: i32, shift: i32): void {
  const counts = bucketCounts;
  const sums = bucketSums;
  const bytes: usize = hasMoments ? 32 : sumBytes;
  const end = ranks + count * 4;
  // A load may have to wait until the addresses of all earlier stores are known, so four are found at once.
  for (; ranks + 16 <= end; ranks += 16, row += 4 * CASE_BYTES) {
    const a = (load<usize>(ranks) - low) >> shift;
    const b = (load<usize>(ranks, 4) - low) >> shift;
    const c = (load<usize>(ranks, 8) - low) >> shift;
    const d = (load<usize>(ranks, 12) - low) >> shift;
    const placeA = sums + a * bytes + inline.always(slotOf(hasMoments, row));
    const placeB = sums + b * bytes + inline.always(slotOf(hasMoments, row + CASE_BYTES));
    const placeC = sums + c * bytes + inline.always(slotOf(hasMoments, row + 2 * CASE_BYTES));
    const placeD = sums + d * bytes + inline.always(slotOf(hasMoments, row + 3 * CASE_BYTES));
    inline.always(add(hasMoments, row, placeA, counts + a * 4));
    inline.always(add(hasMoments, row + CASE_BYTES, placeB, counts + b * 4));
    inline.always(add(hasMoments, row + 2 * CASE_BYTES, placeC, counts + c * 4));
    inline.always(add(hasMoments, row + 3 * CASE_BYTES, placeD, counts + d * 4));
  }
  for (; ranks < end; ranks += 4, row += CASE_BYTES) {
    const bucket = (load<usize>(ranks) - low) >> shift;
    const place = sums + bucket * bytes + inline.always(slotOf(hasMoments, row));
    inline.always(add(hasMoments, row, place, counts + bucket * 4));
  }
}

function add(hasMoments: bool, row: usize, place: usize, counter: usize): void {
  inline.always(addCaseAt(hasMoments, row, place));
  store<i32>(counter, load<i32>(counter) + 1);
}

/** Empties the buckets into the cuts. */
function score(kind: i32, cut: usize, bytes: usize): usize {
  const counts = bucketCounts;
  const sums = bucketSums;
  const all = totals;
  let leftRows = load<i32>(cut, COUNT);
  let pair = v128.load(cut, SUMS);
  let third = v128.load(cut, SUMS + 16);
  let least = f64x2.splat(Infinity);
  const low = inline.always(emptyBits(counts)) | (inline.always(emptyBits(counts + 64)) << 16);
  const high = inline.always(emptyBits(counts + 128)) | (inline.always(emptyBits(counts + 192)) << 16);
  for (let bits = ~(low | (high << 32)); bits !== 0; bits &= bits - 1) {
    const bucket = <usize>ctz(bits);
    const own = sums + bucket * bytes;
    cut += SUMS + bytes;
    leftRows += load<i32>(counts + bucket * 4);
    store<i32>(counts + bucket * 4, 0);
    store<i32>(cut, leftRows, COUNT);
    store<usize>(cut, bucket, BUCKET);
    let costs: v128;
    if (kind === GINI_OF_MANY || kind === ANY_SUMS) costs = inline.always(costsOfMany(kind, own, cut + SUMS, bytes));
    else {
      pair = inline.always(moveSums(own, pair, cut + SUMS));
      if (kind !== GINI_OF_TWO) third = inline.always(moveSums(own + 16, third, cut + SUMS + 16));
      costs = inline.always(costsOfFew(kind, pair, third, all));
    }
    v128.store(cut, costs, COSTS);
    least = f64x2.pmin(least, f64x2.add(costs, f64x2.shuffle(costs, costs, 1, 0)));
  }
  leastCost = f64x2.extract_lane(least, 0);
  return cut;
}

/** A bit for each of sixteen counts that is 0. Narrowing saturates, so no other becomes 0. */
export function emptyBits(counts: usize): u64 {
  const first = i16x8.narrow_i32x4_s(v128.load(counts), v128.load(counts, 16));
  const second = i16x8.narrow_i32x4_s(v128.load(counts, 32), v128.load(counts, 48));
  return <u32>i8x16.bitmask(i8x16.eq(i8x16.narrow_i16x8_s(first, second), i32x4.splat(0)));
}

/** Takes two of a bucket's sums, and gives the cut these and those before. */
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

/** Moves a bucket's sums to its cut's, and scores those. */
function costsOfMany(kind: i32, own: usize, sums: usize, bytes: usize): v128 {
  const all = totals;
  let weight = f64x2.splat(0);
  let squares = weight;
  for (let at: usize = 0; at < bytes; at += 16) {
    const pair = inline.always(moveSums(own + at, v128.load(sums + at - SUMS - bytes), sums + at));
    if (kind === ANY_SUMS) continue;
    const a = f64x2.abs(f64x2.sub(v128.load(all + 2 * at), f64x2.shuffle(pair, pair, 0, 0)));
    const b = f64x2.abs(f64x2.sub(v128.load(all + 2 * at, 16), f64x2.shuffle(pair, pair, 1, 1)));
    weight = f64x2.add(weight, f64x2.add(a, b));
    squares = f64x2.add(squares, f64x2.add(f64x2.mul(a, a), f64x2.mul(b, b)));
  }
  return kind === ANY_SUMS ? inline.always(costsOf(sums)) : inline.always(giniOfSquares(weight, squares));
}
