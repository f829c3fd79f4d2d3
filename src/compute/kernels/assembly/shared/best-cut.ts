// The best cut in a column's running totals of gradients and hessians. gradient-boosting/split.ts is its plain twin.

export const PAIR = 16;
/** Adding this to a smaller whole number puts it in the low bits. */
const LOW_BITS: f64 = 4503599627370496;
/** As in split.ts. */
const CATEGORY_ROWS = 10;

/** See `setUnits` in gradient-boosting/fast/pairs.ts. */
export let figures: usize;

let countMask: i32 = 0;
let leastRows: i32 = 0;
let leastHessian: f64 = 0;
let l2: f64 = 0;
let gainUnit: f64 = 0;
/** What `findRange` found: the addresses of the first and last cuts. */
let firstCut: usize = 0;
let lastCut: usize = 0;

/** Another thread may have begun another tree. */
export function readRules(): void {
  const gradient = load<f64>(figures);
  const hessian = load<f64>(figures, 8);
  gainUnit = (gradient * (gradient / hessian)) / 2;
  countMask = <i32>load<f64>(figures, 16) - 1;
  leastRows = <i32>load<f64>(figures, 24);
  leastHessian = load<f64>(figures, 32) / hessian;
  l2 = load<f64>(figures, 40) / hessian;
}

/** The best gain of a cut in a column's running totals, which has `size` bins and then the gaps'. At most 0 if none. */
export function bestGain(histogram: usize, size: i32): f64 {
  const all = v128.load(histogram + size * PAIR);
  const gaps = f64x2.sub(all, v128.load(histogram + (size - 1) * PAIR));
  let best = bestFall(histogram, size, all, f64x2.splat(0), 0);
  if (f64x2.extract_lane(gaps, 1) > 0) best = max(best, bestFall(histogram, size, all, gaps, 0));
  const gradient = f64x2.extract_lane(all, 0);
  return (best - (gradient * gradient) / (f64x2.extract_lane(all, 1) + l2)) * gainUnit;
}

/**
 * The same for categories. Those with enough rows are sorted, in the room given, and then cut as numbers are. The others
 * stand in for the gaps, which are tried on either side.
 */
export function bestSubsetGain(histogram: usize, size: i32, sorted: usize, keys: usize): f64 {
  const all = v128.load(histogram + size * PAIR);
  const least = min(CATEGORY_ROWS, leastRows);
  const allRows = rowsIn(f64x2.extract_lane(all, 1));
  const smoothing = (least * (f64x2.extract_lane(all, 1) - allRows)) / allRows;
  let end: usize = 0;
  let before = f64x2.splat(0);
  for (let bin = histogram; bin <= histogram + size * PAIR; bin += PAIR) {
    const pair = f64x2.sub(v128.load(bin), before);
    const rows = rowsIn(f64x2.extract_lane(pair, 1));
    before = v128.load(bin);
    if (rows < least) continue;
    const key = f64x2.extract_lane(pair, 0) / (f64x2.extract_lane(pair, 1) - rows + smoothing);
    let at = end;
    for (; at > 0 && load<f64>(keys + at - PAIR) > key; at -= PAIR) {
      store<f64>(keys + at, load<f64>(keys + at - PAIR));
      v128.store(sorted + at, v128.load(sorted + at - PAIR));
    }
    store<f64>(keys + at, key);
    v128.store(sorted + at, pair);
    end += PAIR;
  }
  for (let at = sorted + PAIR; at < sorted + end; at += PAIR)
    v128.store(at, f64x2.add(v128.load(at), v128.load(at - PAIR)));
  v128.store(sorted + end, all);
  return end === 0 ? 0 : bestGain(sorted, <i32>end / PAIR);
}

/** Where the gain of numbers is: twice the last bin on the left, plus 1 if the gaps go left too. The first of equal cuts wins. */
export function placeOfBest(histogram: usize, size: i32): i32 {
  readRules();
  const all = v128.load(histogram + size * PAIR);
  const gaps = f64x2.sub(all, v128.load(histogram + (size - 1) * PAIR));
  const without = bestFall(histogram, size, all, f64x2.splat(0), 0);
  const best = f64x2.extract_lane(gaps, 1) > 0 ? max(without, bestFall(histogram, size, all, gaps, 0)) : without;
  bestFall(histogram, size, all, best > without ? gaps : f64x2.splat(0), best);
  return <i32>(firstCut - histogram) / (PAIR / 2) + <i32>(best > without);
}

/**
 * The largest G²/(H + λ) on the left plus that on the right, where `extra` always goes left. Given that as `sought`, it
 * leaves `firstCut` there instead.
 */
function bestFall(histogram: usize, size: i32, all: v128, extra: v128, sought: f64): f64 {
  if (!inline.always(findRange(histogram, size, all, extra))) return 0;
  const rest = f64x2.sub(all, extra);
  const leftG = f64x2.splat(f64x2.extract_lane(extra, 0));
  const leftH = f64x2.splat(f64x2.extract_lane(extra, 1) + l2);
  const rightG = f64x2.splat(f64x2.extract_lane(rest, 0));
  const rightH = f64x2.splat(f64x2.extract_lane(rest, 1) + l2);
  let first = firstCut;
  let best = f64x2.splat(0);
  if (sought > 0) {
    while (
      first < lastCut &&
      f64x2.extract_lane(inline.always(falls(first, first, leftG, leftH, rightG, rightH)), 0) < sought
    )
      first += PAIR;
    firstCut = first;
    return sought;
  }
  for (let last = lastCut; first <= last; first += PAIR, last -= PAIR) {
    best = f64x2.pmax(best, inline.always(falls(first, last, leftG, leftH, rightG, rightH)));
  }
  return max(f64x2.extract_lane(best, 0), f64x2.extract_lane(best, 1));
}

/** For two cuts at once, with one division. The other arguments are the sides' sums with no bin on the left. */
function falls(one: usize, other: usize, leftG: v128, leftH: v128, rightG: v128, rightH: v128): v128 {
  const a = v128.load(one);
  const b = v128.load(other);
  const g = v128.shuffle<f64>(a, b, 0, 2);
  const h = v128.shuffle<f64>(a, b, 1, 3);
  const gl = f64x2.add(leftG, g);
  const hl = f64x2.add(leftH, h);
  const gr = f64x2.sub(rightG, g);
  const hr = f64x2.sub(rightH, h);
  return f64x2.div(f64x2.add(f64x2.mul(f64x2.mul(gl, gl), hr), f64x2.mul(f64x2.mul(gr, gr), hl)), f64x2.mul(hl, hr));
}

/** The cuts that leave enough on both sides are a range, whose ends two binary searches find. Says if there are any. */
function findRange(histogram: usize, size: i32, all: v128, extra: v128): bool {
  const left = f64x2.extract_lane(extra, 1);
  const right = f64x2.extract_lane(all, 1) - left;
  if (!inline.always(isEnough(right - load<f64>(histogram, 8)))) return false; // As where a column is mostly zeros.
  let first = histogram;
  let last = histogram;
  for (let span = size; span > 1; span -= span >> 1) {
    const step = (span >> 1) * PAIR;
    first += step & (inline.always(isEnough(left + load<f64>(first + step - 8))) - 1);
    last += step & -inline.always(isEnough(right - load<f64>(last + step, 8)));
  }
  firstCut = first;
  lastCut = last;
  const ends =
    inline.always(isEnough(left + load<f64>(first, 8))) & inline.always(isEnough(right - load<f64>(last, 8)));
  return (ends & <i32>(first <= last)) !== 0;
}

function isEnough(hessian: f64): i32 {
  return <i32>(inline.always(rowsIn(hessian)) >= leastRows) & <i32>(hessian >= leastHessian);
}

function rowsIn(hessian: f64): i32 {
  return <i32>reinterpret<i64>(hessian + LOW_BITS) & countMask;
}
