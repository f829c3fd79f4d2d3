// Gradient histograms. A pair is a gradient and a hessian, both whole numbers, and the hessian's low bits count rows.
// See gradient-boosting/fast/pairs.ts for that, and fast/tree-work.ts for the rest.

import { bestGain, PAIR, placeOfBest, setRules } from "./shared/best-cut";
import { exp } from "./shared/exp";

/** Scores are taken to lie within this, so that their powers, and sums of those, are positive and finite. */
const LARGEST_SCORE: f64 = 690;
/** A column's room in a tally: a little over 256 pairs, so that the columns' first bins use different cache sets. */
const TALLY = 4096 + 320;
/** Adding this rounds a double to a whole number. */
const ROUNDER: f64 = 6755399441055744;
/** Rows are asked for this many at a time, before any is added. */
const FETCHED_ROWS = 64;
// A column's entry in a band's table, as words: see fast/bands.ts.
const ENTRY = 32;
const COLUMN = 0;
const OFFSET = 4;
const SIZE = 8;
const IS_RANKED = 12;
const OWN_TALLY = 16;
// For the first of two columns that share a byte: which byte, and how many bins each has in use. Otherwise 0.
const SHARED_TALLY = 20;
const SPAN = 24;
const NEXT_SPAN = 28;

export function useRules(countMask: i32, leastRows: i32, leastHessian: f64, l2: f64, gainUnit: f64): void {
  setRules(countMask, leastRows, leastHessian, l2, gainUnit);
}

/** Writes e to the power of each score in the first half of its pair. */
export function putPowers(scores: usize, count: i32, pairs: usize): void {
  const most = f64x2.splat(LARGEST_SCORE);
  const least = f64x2.splat(-LARGEST_SCORE);
  for (const end = scores + count * 8; scores < end; scores += 16, pairs += 2 * PAIR) {
    const powers = inline.always(exp(f64x2.pmin(f64x2.pmax(v128.load(scores), least), most)));
    v128.store64_lane(pairs, powers, 0);
    if (scores + 8 < end) v128.store64_lane(pairs + PAIR, powers, 1);
  }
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

/** Puts a column's bins in one byte of a band's rows, after multiplying what is there by `span`. */
export function interleave(bins: usize, count: i32, to: usize, width: i32, span: i32): void {
  for (let row = 0; row < count; row++, to += width) store<u8>(to, <i32>load<u8>(to) * span + load<u8>(bins + row));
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
  for (let entry = table, end = table + width * ENTRY; entry < end; entry += ENTRY) {
    const from = sums + load<usize>(entry, OWN_TALLY) * TALLY;
    const span = load<i32>(entry, SPAN);
    if (span)
      part(sums + load<usize>(entry, SHARED_TALLY) * TALLY, span, load<i32>(entry, NEXT_SPAN), from, from + TALLY);
    const offset = load<usize>(entry, OFFSET) * PAIR;
    const size = load<i32>(entry, SIZE);
    if (sibling) accumulateAndSubtract(from, size + 1, own + offset, sibling + offset);
    else accumulate(from, size + 1, own + offset);
    if (!load<i32>(entry, IS_RANKED)) continue;
    const at = load<usize>(entry, COLUMN) * 8;
    if (gains) store<f64>(gains + at, bestGain(own + offset, size));
    if (siblingGains) store<f64>(siblingGains + at, bestGain(sibling + offset, size));
  }
}

/** Empties a shared byte's tally, which is a table of one column's bins by the other's, into its two margins. */
function part(shared: usize, span: i32, nextSpan: i32, first: usize, next: usize): void {
  for (const end = first + span * PAIR; first < end; first += PAIR) {
    let total = f64x2.splat(0);
    for (let to = next, last = next + nextSpan * PAIR; to < last; to += PAIR, shared += PAIR) {
      const pair = v128.load(shared);
      v128.store(shared, f64x2.splat(0));
      v128.store(to, f64x2.add(v128.load(to), pair));
      total = f64x2.add(total, pair);
    }
    v128.store(first, total);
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

export function bestPlace(histogram: usize, size: i32): i32 {
  return placeOfBest(histogram, size);
}

/** Copies the rows to `to`: those whose bin takes branch 0 from the front, the rest from the back. Counts the first. */
export function partition(rows: usize, count: i32, bins: usize, branches: usize, to: usize): i32 {
  let front = to;
  let back = to + count * 4 - 4;
  let at = rows;
  // Four rows' branches are looked up before any is stored, since a store to an unknown place holds back later loads.
  for (const end = rows + (count & ~3) * 4; at < end; at += 16) {
    const a = load<usize>(at, 0);
    const b = load<usize>(at, 4);
    const c = load<usize>(at, 8);
    const d = load<usize>(at, 12);
    const stepA = inline.always(backStep(a, bins, branches));
    const stepB = stepA + inline.always(backStep(b, bins, branches));
    const stepC = stepB + inline.always(backStep(c, bins, branches));
    const stepD = stepC + inline.always(backStep(d, bins, branches));
    store<usize>(front, a);
    store<usize>(back, a);
    store<usize>(front + 4 - stepA, b);
    store<usize>(back - stepA, b);
    store<usize>(front + 8 - stepB, c);
    store<usize>(back - stepB, c);
    store<usize>(front + 12 - stepC, d);
    store<usize>(back - stepC, d);
    front += 16 - stepD;
    back -= stepD;
  }
  for (const end = rows + count * 4; at < end; at += 4) {
    const row = load<usize>(at);
    const step = inline.always(backStep(row, bins, branches));
    store<usize>(front, row);
    store<usize>(back, row);
    front += 4 - step;
    back -= step;
  }
  return <i32>(front - to) >> 2;
}

function backStep(row: usize, bins: usize, branches: usize): usize {
  return (<usize>load<u8>(branches + load<u8>(bins + row))) << 2;
}

export function addToRows(rows: usize, count: i32, scores: usize, step: f64): void {
  for (let at = rows, end = rows + count * 4; at < end; at += 4) {
    const score = scores + load<usize>(at) * 8;
    store<f64>(score, load<f64>(score) + step);
  }
}
