// Gradient histograms. A pair is a gradient and a hessian, both whole numbers, and the hessian's low bits count rows.
// See gradient-boosting/fast/pairs.ts for that, and fast/tree-work.ts for the rest.

const PAIR = 16;
/** A column's room in a tally: a little over 256 pairs, so that the columns' first bins use different cache sets. */
const TALLY = 4096 + 320;
/** Adding this rounds a double to a whole number. */
const ROUNDER: f64 = 6755399441055744;
/** Adding this to a smaller whole number puts it in the low bits. */
const LOW_BITS: f64 = 4503599627370496;

/** Rows are asked for this many at a time, before any is added. */
const FETCHED_ROWS = 64;
// A column's entry in a band's table, as words: see fast/space.ts.
const ENTRY = 16;
const COLUMN = 0;
const OFFSET = 4;
const SIZE = 8;
const IS_RANKED = 12;

let countMask: i32 = 0;
let leastRows: i32 = 0;
let leastHessian: f64 = 0;
let l2: f64 = 0;
let gainUnit: f64 = 0;
/** What `findRange` found: the addresses of the first and last cuts. */
let firstCut: usize = 0;
let lastCut: usize = 0;

export function useRules(mask: i32, rows: i32, hessian: f64, penalty: f64, unit: f64): void {
  gainUnit = unit;
  countMask = mask;
  leastRows = rows;
  leastHessian = hessian;
  l2 = penalty;
}

/** Multiplies each pair by its row's weight, and adds their magnitudes to `sums`. */
export function weigh(pairs: usize, count: i32, weights: usize, sums: usize): void {
  let total = v128.load(sums);
  for (let at = pairs, end = pairs + count * PAIR; at < end; at += PAIR, weights += 8) {
    const pair = f64x2.mul(v128.load(at), v128.load64_splat(weights));
    v128.store(at, pair);
    total = f64x2.add(total, f64x2.abs(pair));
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
export function interleave(bins: usize, count: i32, to: usize, width: i32): void {
  for (let row = 0; row < count; row++) store<u8>(to + row * width, load<u8>(bins + row));
}

/**
 * Adds each listed row's pair to its bin in each of a band's columns. Rows that lie far apart each miss the cache, and
 * WebAssembly has no prefetch, so a short loop first reads a little of each, and their waits overlap. What it read is
 * returned only so that the compiler keeps it.
 */
export function tally(rows: usize, count: i32, pairs: usize, band: usize, width: i32, sums: usize, areFar: bool): i32 {
  let fetched = 0;
  for (let from = rows, end = rows + count * 4; from < end; ) {
    const until = areFar ? min(from + FETCHED_ROWS * 4, end) : end;
    for (let at = from; areFar && at < until; at += 4) {
      const row = load<usize>(at);
      const cells = band + row * width;
      fetched ^= load<i32>(pairs + row * PAIR) ^ load<u8>(cells) ^ load<u8>(cells + width - 1);
    }
    addRows(from, until, pairs, band, width, sums);
    from = until;
  }
  return fetched;
}

/** Written out, since only a constant offset comes free. */
function addRows(rows: usize, end: usize, pairs: usize, band: usize, width: i32, sums: usize): void {
  for (let at = rows; at < end; at += 4) {
    const row = load<usize>(at);
    const pair = v128.load(pairs + row * PAIR);
    const cells = band + row * width;
    let to = sums + <usize>load<u8>(cells, 0) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 0 * TALLY), pair), 0 * TALLY);
    if (width === 1) continue;
    to = sums + <usize>load<u8>(cells, 1) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 1 * TALLY), pair), 1 * TALLY);
    if (width === 2) continue;
    to = sums + <usize>load<u8>(cells, 2) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 2 * TALLY), pair), 2 * TALLY);
    if (width === 3) continue;
    to = sums + <usize>load<u8>(cells, 3) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 3 * TALLY), pair), 3 * TALLY);
    if (width === 4) continue;
    to = sums + <usize>load<u8>(cells, 4) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 4 * TALLY), pair), 4 * TALLY);
    if (width === 5) continue;
    to = sums + <usize>load<u8>(cells, 5) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 5 * TALLY), pair), 5 * TALLY);
    if (width === 6) continue;
    to = sums + <usize>load<u8>(cells, 6) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 6 * TALLY), pair), 6 * TALLY);
    if (width === 7) continue;
    to = sums + <usize>load<u8>(cells, 7) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 7 * TALLY), pair), 7 * TALLY);
    if (width === 8) continue;
    to = sums + <usize>load<u8>(cells, 8) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 8 * TALLY), pair), 8 * TALLY);
    if (width === 9) continue;
    to = sums + <usize>load<u8>(cells, 9) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 9 * TALLY), pair), 9 * TALLY);
    if (width === 10) continue;
    to = sums + <usize>load<u8>(cells, 10) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 10 * TALLY), pair), 10 * TALLY);
    if (width === 11) continue;
    to = sums + <usize>load<u8>(cells, 11) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 11 * TALLY), pair), 11 * TALLY);
    if (width === 12) continue;
    to = sums + <usize>load<u8>(cells, 12) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 12 * TALLY), pair), 12 * TALLY);
    if (width === 13) continue;
    to = sums + <usize>load<u8>(cells, 13) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 13 * TALLY), pair), 13 * TALLY);
    if (width === 14) continue;
    to = sums + <usize>load<u8>(cells, 14) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 14 * TALLY), pair), 14 * TALLY);
    if (width === 15) continue;
    to = sums + <usize>load<u8>(cells, 15) * PAIR;
    v128.store(to, f64x2.add(v128.load(to, 15 * TALLY), pair), 15 * TALLY);
  }
}

/**
 * Empties a band's tally into a node's histogram as running totals. Unless `sibling` is 0, they are taken from it, which
 * turns the parent's into the sibling's. Each one's gains are written by column, unless their address is 0.
 */
export function survey(
  table: usize,
  width: i32,
  sums: usize,
  own: usize,
  gains: usize,
  sibling: usize,
  siblingGains: usize,
): void {
  for (let entry = table, end = table + width * ENTRY; entry < end; entry += ENTRY, sums += TALLY) {
    const offset = load<usize>(entry, OFFSET) * PAIR;
    const size = load<i32>(entry, SIZE);
    if (sibling) accumulateAndSubtract(sums, size + 1, own + offset, sibling + offset);
    else accumulate(sums, size + 1, own + offset);
    if (!load<i32>(entry, IS_RANKED)) continue;
    const at = load<usize>(entry, COLUMN) * 8;
    if (gains) store<f64>(gains + at, bestGain(own + offset, size));
    if (siblingGains) store<f64>(siblingGains + at, bestGain(sibling + offset, size));
  }
}

function accumulate(sums: usize, bins: i32, histogram: usize): void {
  let total = f64x2.splat(0);
  for (let at: usize = 0, end: usize = bins * PAIR; at < end; at += PAIR) {
    total = f64x2.add(total, v128.load(sums + at));
    v128.store(sums + at, f64x2.splat(0));
    v128.store(histogram + at, total);
  }
}

function accumulateAndSubtract(sums: usize, bins: i32, histogram: usize, parent: usize): void {
  let total = f64x2.splat(0);
  for (const end = sums + bins * PAIR; sums < end; sums += PAIR, histogram += PAIR, parent += PAIR) {
    total = f64x2.add(total, v128.load(sums));
    v128.store(sums, f64x2.splat(0));
    v128.store(histogram, total);
    v128.store(parent, f64x2.sub(v128.load(parent), total));
  }
}

/** The best gain of a cut in a column's running totals, which has `size` bins and then the gaps'. At most 0 if none. */
function bestGain(histogram: usize, size: i32): f64 {
  const all = v128.load(histogram + size * PAIR);
  const gaps = f64x2.sub(all, v128.load(histogram + (size - 1) * PAIR));
  let best = bestFall(histogram, size, all, f64x2.splat(0), 0);
  if (f64x2.extract_lane(gaps, 1) > 0) best = max(best, bestFall(histogram, size, all, gaps, 0));
  const gradient = f64x2.extract_lane(all, 0);
  return (best - (gradient * gradient) / (f64x2.extract_lane(all, 1) + l2)) * gainUnit;
}

/** Where that gain is: twice the last bin on the left, plus 1 if the gaps go left too. The first of equal cuts wins. */
export function bestPlace(histogram: usize, size: i32): i32 {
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
  return <i32>((<i32>reinterpret<i64>(hessian + LOW_BITS) & countMask) >= leastRows) & <i32>(hessian >= leastHessian);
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
