// Gradient histograms. A pair is a gradient and a hessian, both whole numbers, and the hessian's low bits count rows.
// See gradient-boosting/fast/pairs.ts for that, and fast/histograms.ts for the rest.

const PAIR = 16;
/** A band's cells in one row. */
const BAND_BYTES = 8;
/** A column's room in a tally: a little over 256 pairs, so that the columns' first bins use different cache sets. */
const TALLY = 4096 + 320;
/** Adding this rounds a double to a whole number. */
const ROUNDER: f64 = 6755399441055744;
/** Adding this to a smaller whole number puts it in the low bits. */
const LOW_BITS: f64 = 4503599627370496;

let countMask: i32 = 0;
let leastRows: i32 = 0;
let leastHessian: f64 = 0;
let l2: f64 = 0;

export function useRules(mask: i32, rows: i32, hessian: f64, penalty: f64): void {
  countMask = mask;
  leastRows = rows;
  leastHessian = hessian;
  l2 = penalty;
}

/** Writes the sums of the magnitudes to `sums`. */
export function measure(pairs: usize, count: i32, sums: usize): void {
  let total = f64x2.splat(0);
  for (let at = pairs, end = pairs + count * PAIR; at < end; at += PAIR) {
    total = f64x2.add(total, f64x2.abs(v128.load(at)));
  }
  v128.store(sums, total);
}

/** Scales and rounds each pair in place. A hessian is at least 1, and is shifted up to make room for a count of 1. */
export function round(pairs: usize, count: i32, gradientScale: f64, hessianScale: f64, shift: f64): void {
  const scale = f64x2(gradientScale, hessianScale);
  const least = f64x2(-Infinity, 1);
  const shifts = f64x2(1, shift);
  const one = f64x2(0, 1);
  const rounder = f64x2.splat(ROUNDER);
  for (let at = pairs, end = pairs + count * PAIR; at < end; at += PAIR) {
    const whole = f64x2.sub(f64x2.add(f64x2.mul(v128.load(at), scale), rounder), rounder);
    v128.store(at, f64x2.add(f64x2.mul(f64x2.pmax(whole, least), shifts), one));
  }
}

/** Copies a column's bins to its place in a band. */
export function interleave(bins: usize, count: i32, to: usize): void {
  for (let row = 0; row < count; row++) store<u8>(to + row * BAND_BYTES, load<u8>(bins + row));
}

/** Adds each listed row's pair to its bin in each of a band's `width` columns. */
export function tally(rows: usize, count: i32, pairs: usize, band: usize, width: i32, sums: usize): void {
  for (let at = rows, end = rows + count * 4; at < end; at += 4) {
    const row = load<usize>(at);
    const pair = v128.load(pairs + row * PAIR);
    const cells = band + row * BAND_BYTES;
    let to = sums + <usize>load<u8>(cells, 0) * PAIR;
    v128.store(to, f64x2.add(v128.load(to), pair));
    if (width < 2) continue;
    to = sums + <usize>load<u8>(cells, 1) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, TALLY), pair), TALLY);
    if (width < 3) continue;
    to = sums + <usize>load<u8>(cells, 2) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 2 * TALLY), pair), 2 * TALLY);
    if (width < 4) continue;
    to = sums + <usize>load<u8>(cells, 3) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 3 * TALLY), pair), 3 * TALLY);
    if (width < 5) continue;
    to = sums + <usize>load<u8>(cells, 4) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 4 * TALLY), pair), 4 * TALLY);
    if (width < 6) continue;
    to = sums + <usize>load<u8>(cells, 5) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 5 * TALLY), pair), 5 * TALLY);
    if (width < 7) continue;
    to = sums + <usize>load<u8>(cells, 6) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 6 * TALLY), pair), 6 * TALLY);
    if (width < 8) continue;
    to = sums + <usize>load<u8>(cells, 7) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 7 * TALLY), pair), 7 * TALLY);
  }
}

/**
 * Empties a column's tally into `histogram` as running totals. Unless `parent` is 0, they are taken from it, which
 * leaves the sibling's.
 */
export function accumulate(sums: usize, bins: i32, histogram: usize, parent: usize): void {
  const zero = f64x2.splat(0);
  let total = zero;
  for (let at: usize = 0, end: usize = bins * PAIR; at < end; at += PAIR) {
    total = f64x2.add(total, v128.load(sums + at));
    v128.store(sums + at, zero);
    v128.store(histogram + at, total);
    if (parent) v128.store(parent + at, f64x2.sub(v128.load(parent + at), total));
  }
}

/** The best gain of a cut in a column's running totals, which has `size` bins and then the gaps'. At most 0 if none. */
export function bestGain(histogram: usize, size: i32): f64 {
  const all = v128.load(histogram + size * PAIR);
  const gaps = f64x2.sub(all, v128.load(histogram + (size - 1) * PAIR));
  let best = bestCut(histogram, size, all, f64x2.splat(0));
  if (f64x2.extract_lane(gaps, 1) > 0) best = max(best, bestCut(histogram, size, all, gaps));
  const gradient = f64x2.extract_lane(all, 0);
  return best - (gradient * gradient) / (f64x2.extract_lane(all, 1) + l2);
}

function isEnough(hessian: f64): i32 {
  return <i32>((<i32>reinterpret<i64>(hessian + LOW_BITS) & countMask) >= leastRows) & <i32>(hessian >= leastHessian);
}

/** The largest G²/(H + λ) of the two sides together, where `extra` always goes left. */
function bestCut(histogram: usize, size: i32, all: v128, extra: v128): f64 {
  // The cuts that leave enough on both sides are a range, whose ends two binary searches find.
  const leftExtra = f64x2.extract_lane(extra, 1);
  const rightMost = f64x2.extract_lane(all, 1) - leftExtra;
  let first = histogram;
  let last = histogram;
  for (let span = size; span > 1; span -= span >> 1) {
    const step = (span >> 1) * PAIR;
    first += step & (inline.always(isEnough(load<f64>(first + step - 8) + leftExtra)) - 1);
    last += step & -inline.always(isEnough(rightMost - load<f64>(last + step, 8)));
  }
  if (first > last) return 0;
  if (
    !(
      inline.always(isEnough(load<f64>(first, 8) + leftExtra)) & inline.always(isEnough(rightMost - load<f64>(last, 8)))
    )
  )
    return 0;

  const leftG = f64x2.splat(f64x2.extract_lane(extra, 0));
  const leftH = f64x2.splat(leftExtra + l2);
  const rightG = f64x2.splat(f64x2.extract_lane(f64x2.sub(all, extra), 0));
  const rightH = f64x2.splat(rightMost + l2);
  let best = f64x2.splat(0);
  // Two cuts at a time, one from each end.
  for (; first <= last; first += PAIR, last -= PAIR) {
    const a = v128.load(first);
    const b = v128.load(last);
    const g = v128.shuffle<f64>(a, b, 0, 2);
    const h = v128.shuffle<f64>(a, b, 1, 3);
    const gl = f64x2.add(g, leftG);
    const hl = f64x2.add(h, leftH);
    const gr = f64x2.sub(rightG, g);
    const hr = f64x2.sub(rightH, h);
    const above = f64x2.add(f64x2.mul(f64x2.mul(gl, gl), hr), f64x2.mul(f64x2.mul(gr, gr), hl));
    best = f64x2.pmax(best, f64x2.div(above, f64x2.mul(hl, hr)));
  }
  return max(f64x2.extract_lane(best, 0), f64x2.extract_lane(best, 1));
}

/** Copies the rows to `to`: those whose bin takes branch 0 from the front, the rest from the back. Counts the first. */
export function partition(rows: usize, count: i32, bins: usize, branches: usize, to: usize): i32 {
  let front = to;
  let back = to + count * 4 - 4;
  for (let at = rows, end = rows + count * 4; at < end; at += 4) {
    const row = load<usize>(at);
    const step = (<usize>load<u8>(branches + load<u8>(bins + row))) << 2;
    store<usize>(front, row);
    store<usize>(back, row);
    front += 4 - step;
    back -= step;
  }
  return <i32>(front - to) >> 2;
}

export function addToRows(rows: usize, count: i32, scores: usize, step: f64): void {
  for (let at = rows, end = rows + count * 4; at < end; at += 4) {
    const score = scores + load<usize>(at) * 8;
    store<f64>(score, load<f64>(score) + step);
  }
}
