// Fills a band of a node's histogram from its rows, and finds the gains in it.
import { bestGain, bestSubsetGain, PAIR, readRules } from "../shared/best-cut";
import { bandStarts, bands, gains, pairs, table, widths } from "./arrays";
import { cols, rangeOf, shards, sums, trainingRows } from "./shape";

/** A column's room in a tally: a little over 256 pairs, so that the columns' first bins use different cache sets. */
const TALLY = 4096 + 320;
/** The first of the two tallies that are only room for sorting. */
const SORTING = 18;
/** Rows are asked for this many at a time, before any is added. */
const FETCHED_ROWS = 64;
/** Rows are far apart if a node has under this share of a table whose pairs and bins overflow the cache. */
const FAR_SHARE = 4;
const CACHE_BYTES = 1 << 20;
// A column's entry in a band's table, as words: see fast/bands.ts.
const ENTRY = 32;
const COLUMN = 0;
const OFFSET = 4;
const SIZE = 8;
const IS_CATEGORY = 12;
const OWN_TALLY = 16;
// For the first of two columns that share a byte: which byte, and how many bins each has in use. Otherwise 0.
const SHARED_TALLY = 20;
const SPAN = 24;
const NEXT_SPAN = 28;

/** Puts a column's bins in one byte of a band's rows, after multiplying what is there by `span`. */
export function interleave(from: usize, count: i32, to: usize, width: i32, span: i32): void {
  for (let row = 0; row < count; row++, to += width) store<u8>(to, <i32>load<u8>(to) * span + load<u8>(from + row));
}

/**
 * Adds the pair of each of a node's `count` rows to its bin in each of a band's columns. Rows that lie far apart each miss
 * the cache, and WebAssembly has no prefetch, so a short loop first reads a little of each, and their waits overlap. What
 * it read is returned only so that the compiler keeps it.
 */
export function tally(band: usize, node: i32, count: i32): i32 {
  const width = load<i32>(widths + band * 4);
  const first = bands + load<usize>(bandStarts + band * 4) * trainingRows;
  const areFar = trainingRows * (PAIR + width) > CACHE_BYTES && count * FAR_SHARE < trainingRows;
  let fetched = 0;
  for (let range = rangeOf(node, 0); range < rangeOf(node, shards); range += 8) {
    for (let from = load<usize>(range), end = load<usize>(range, 4); from < end; ) {
      const until = areFar ? min(from + FETCHED_ROWS * 4, end) : end;
      for (let at = from; areFar && at < until; at += 4) {
        const row = load<usize>(at);
        const cells = first + row * width;
        fetched ^= load<i32>(pairs + row * PAIR) ^ load<u8>(cells) ^ load<u8>(cells + width - 1);
      }
      addRows(from, until, pairs, first, width, sums);
      from = until;
    }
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
 * turns the parent's into the sibling's. The gains of those that are to be searched are written by column.
 */
export function survey(band: usize, node: i32, own: usize, sibling: usize, searchOwn: bool, searchSibling: bool): void {
  readRules();
  const end = table + load<usize>(bandStarts + band * 4, 4) * ENTRY;
  for (let entry = table + load<usize>(bandStarts + band * 4) * ENTRY; entry < end; entry += ENTRY) {
    const from = sums + load<usize>(entry, OWN_TALLY) * TALLY;
    const span = load<i32>(entry, SPAN);
    if (span)
      part(sums + load<usize>(entry, SHARED_TALLY) * TALLY, span, load<i32>(entry, NEXT_SPAN), from, from + TALLY);
    const offset = load<usize>(entry, OFFSET) * PAIR;
    const size = load<i32>(entry, SIZE);
    accumulate(from, size + 1, own + offset, sibling ? sibling + offset : 0);
    const at = gains + load<usize>(entry, COLUMN) * 8;
    if (searchOwn) store<f64>(at + (node & 1) * cols * 8, gainOf(entry, own + offset, size));
    if (searchSibling) store<f64>(at + (~node & 1) * cols * 8, gainOf(entry, sibling + offset, size));
  }
}

function gainOf(entry: usize, histogram: usize, size: i32): f64 {
  if (!load<i32>(entry, IS_CATEGORY)) return bestGain(histogram, size);
  return bestSubsetGain(histogram, size, sums + SORTING * TALLY, sums + (SORTING + 1) * TALLY);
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

function accumulate(from: usize, count: i32, histogram: usize, parent: usize): void {
  let total = f64x2.splat(0);
  for (let at: usize = 0, end: usize = count * PAIR; at < end; at += PAIR) {
    total = f64x2.add(total, v128.load(from + at));
    v128.store(from + at, f64x2.splat(0));
    v128.store(histogram + at, total);
    if (parent) v128.store(parent + at, f64x2.sub(v128.load(parent + at), total));
  }
}
