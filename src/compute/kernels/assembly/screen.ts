// Rules out far pairs of rows in 16-bit integers. neighbours/screen.ts has the layouts and the proof of the bound.

import { CHEBYSHEV, MANHATTAN, SQUARED, withGaps } from "./shared/norms";
import { ROUNDER } from "./shared/rounding";

export let source: usize;
export let order: usize;
export let slots: usize;
export let reaches: usize;
export let admitted: usize;
export let grid: usize;
export let panels: usize;
export let hits: usize;
export let scores: usize;
export let seekers: usize;

/** Far more than float64 can lose in a sum over the columns. */
const SLACK: f64 = 1 + 1e-9;
/** Squares below this may have lost their digits to underflow. */
const UNDERFLOW: f64 = 1e-300;

/** With fewer steps to a unit, a sum of gaps could overflow, and then all rows tie. */
const LEAST_SCALE: f64 = 1e-290;

// An admitted query's record in `seekers`.
/** How far its bars now reach on the grid. */
const RADIUS = 0;
/** How far beyond the k-th nearest row on the grid a row may lie, and yet be among the k nearest in truth. */
const MARGIN = 8;
/** Its squared length by the end of each stage. */
const SQUARES: usize = 16;
const MAX_STAGES = 4;
/** A heap of its k least scores so far, with the greatest on top. */
const LEAST_SCORES: usize = SQUARES + 8 * MAX_STAGES;

/** Pairs of columns: in a row, and in each stage but the last. */
let pairs: usize = 0;
let stagePairs: usize = 0;
let lastStage: usize = 0;
let panelBytes: usize = 0;
let limit: f64 = 0;
/** How many of the nearest rows matter, or 0 if all within reach do. */
let k: usize = 0;

export function useShape(pairCount: i32, pairsInStage: i32, stages: i32, stepLimit: f64, nearest: i32): void {
  k = nearest;
  pairs = pairCount;
  stagePairs = pairsInStage;
  lastStage = stages - 1;
  panelBytes = (pairCount + stages) * 32;
  limit = stepLimit;
}

/** Where a row's lane begins. Each stage's 32-bit header, and then its column pairs, follow at intervals of 32 bytes. */
function laneOf(first: usize, row: i32): usize {
  return first + <usize>(row >> 3) * panelBytes + <usize>(row & 7) * 4;
}

function stageBytes(): usize {
  return (stagePairs + 1) * 32;
}

/** Whether the last row to be quantised lay beyond the grid. */
let wasClamped = false;

/** Two columns of a row, in steps from the grid's centre. */
function inSteps(row: usize, pair: usize, scale: v128): v128 {
  return f64x2.mul(f64x2.sub(v128.load(row + pair * 16), v128.load(grid + pair * 32, 16)), scale);
}

/** Writes a row's pairs of columns to its lane, in `order`, and each stage's squared length as its header. */
function quantise(row: usize, lane: usize): void {
  const scale = v128.load64_splat(grid);
  const highest = f64x2.splat(limit);
  const lowest = f64x2.splat(-limit);
  const rounder = f64x2.splat(ROUNDER);
  let changes = f64x2.splat(0);
  for (let pair: usize = 0; pair < pairs; lane += 32) {
    const header = lane;
    let squares = f64x2.splat(0);
    for (const end = min(pair + stagePairs, pairs); pair < end; pair++, lane += 32) {
      const steps = inline.always(inSteps(row, load<usize>(order + pair * 4), scale));
      const clamped = f64x2.pmax(f64x2.pmin(steps, highest), lowest);
      const shifted = f64x2.add(clamped, rounder);
      changes = v128.or(changes, v128.xor(steps, clamped));
      const rounded = f64x2.sub(shifted, rounder);
      squares = f64x2.add(squares, f64x2.mul(rounded, rounded));
      v128.store32_lane(lane, v128.shuffle<i16>(shifted, shifted, 0, 4, 0, 4, 0, 4, 0, 4), 0, 32);
    }
    store<i32>(header, <i32>(f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1)));
  }
  wasClamped = v128.any_true(changes);
}

/** The key, in steps, between a clamped row and the nearest point of the grid's box. */
function gapToBox(norm: i32, row: usize, clamp: f64): f64 {
  const scale = v128.load64_splat(grid);
  const limits = f64x2.splat(clamp);
  const zero = f64x2.splat(0);
  const signs = f64x2.splat(-0.0);
  let total = zero;
  for (let pair: usize = 0; pair < pairs; pair++) {
    const steps = f64x2.pmin(v128.andnot(inline.always(inSteps(row, pair, scale)), signs), limits);
    total = inline.always(withGaps(norm, total, f64x2.pmax(f64x2.sub(steps, v128.load(grid + pair * 32, 32)), zero)));
  }
  const first = f64x2.extract_lane(total, 0);
  const second = f64x2.extract_lane(total, 1);
  return norm === CHEBYSHEV ? max(first, second) : first + second;
}

/** Writes the least and the greatest of `count` rows where the grid's centres and half-widths will be. */
export function findBox(count: i32): void {
  const box = grid + 16;
  const rowBytes = pairs * 16;
  for (let row = source; row < source + <usize>count * rowBytes; row += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const values = v128.load(row + at);
      v128.store(box + 2 * at, row === source ? values : f64x2.pmin(v128.load(box + 2 * at), values));
      v128.store(box + 2 * at, row === source ? values : f64x2.pmax(v128.load(box + 2 * at, 16), values), 16);
    }
  }
}

/** Quantises `count` rows into panels. A row's header is what the stage adds to its score at the start. */
export function packRows(norm: i32, count: i32): void {
  for (let row = 0; row < count; row++) {
    const lane = laneOf(panels, row);
    quantise(source + <usize>row * pairs * 16, lane);
    for (let header = lane; header < lane + panelBytes; header += stageBytes()) {
      store<i32>(header, norm === SQUARED ? load<i32>(header) >> 1 : 0);
    }
  }
}

/** Keeps in `slots` the queries whose reach touches the grid's box, quantises them into `admitted` and counts them. */
export function admit(norm: i32, count: i32): i32 {
  const scale = load<f64>(grid);
  const cols = <f64>(<i32>pairs) * 2;
  const rounding = norm === SQUARED ? sqrt(cols) : norm === MANHATTAN ? cols : 1;
  let kept = 0;
  for (let at: usize = 0; at < <usize>count; at++) {
    const slot = load<i32>(slots + at * 4);
    const query = source + <usize>slot * pairs * 16;
    let reach = (load<f64>(reaches + at * 8) + UNDERFLOW) * SLACK * scale * (norm === SQUARED ? scale : 1);
    const gap = norm === SQUARED ? inline.always(gapToBox(SQUARED, query, Infinity)) : gapToBox(norm, query, Infinity);
    if (gap > reach) continue;
    const lane = laneOf(admitted, kept);
    const seeker = seekerOf(kept);
    quantise(query, lane);
    if (wasClamped && norm !== CHEBYSHEV) reach -= gap - gapToBox(norm, query, limit);
    let squares: f64 = 0;
    for (let header = lane, to = seeker; header < lane + panelBytes; header += stageBytes(), to += 8) {
      squares += load<i32>(header);
      store<f64>(to, squares, SQUARES);
    }
    const clamping = wasClamped ? lengthOf(norm, gap) : 0;
    store<f64>(seeker, scale > LEAST_SCALE ? 2 * rounding + clamping : Infinity, MARGIN);
    for (let place: usize = 0; place < k; place++) store<i32>(seeker + place * 4, i32.MAX_VALUE, LEAST_SCORES);
    setBars(norm, kept, lengthOf(norm, reach) + rounding);
    store<i32>(slots + <usize>kept * 4, slot);
    kept++;
  }
  for (let spare = kept; spare & 3; spare++) {
    const lane = laneOf(admitted, spare);
    for (let header = lane; header < lane + panelBytes; header += stageBytes()) store<i32>(header, i32.MIN_VALUE);
  }
  return kept;
}

function lengthOf(norm: i32, key: f64): f64 {
  return norm === SQUARED ? sqrt(key) : key;
}

function seekerOf(query: i32): usize {
  return seekers + <usize>query * (LEAST_SCORES + 8 * k);
}

/** A query's headers are its bars: no row within `radius` of it can score that much by the end of the stage. */
function setBars(norm: i32, query: i32, radius: f64): void {
  const lane = inline.always(laneOf(admitted, query));
  let seeker = inline.always(seekerOf(query));
  store<f64>(seeker, radius, RADIUS);
  for (let header = lane; header < lane + panelBytes; header += stageBytes(), seeker += 8) {
    const bar = (norm === SQUARED ? (radius * radius * SLACK - load<f64>(seeker, SQUARES)) / 2 : radius * SLACK) + 2;
    store<i32>(header, bar < i32.MAX_VALUE ? <i32>bar : i32.MAX_VALUE);
  }
}

/** Enters a score among a query's k least, and lowers its bars if the k-th of them allows. */
function tighten(norm: i32, query: i32, score: i32): void {
  const seeker = inline.always(seekerOf(query));
  const heap = seeker + LEAST_SCORES;
  if (score >= load<i32>(heap)) return;
  let hole: usize = 0;
  for (let child: usize = 1; child < k; child = 2 * hole + 1) {
    child += <usize>(child + 1 < k) & <usize>(load<i32>(heap + child * 4, 4) > load<i32>(heap + child * 4));
    if (load<i32>(heap + child * 4) <= score) break;
    store<i32>(heap + hole * 4, load<i32>(heap + child * 4));
    hole = child;
  }
  store<i32>(heap + hole * 4, score);
  if (load<i32>(heap) === i32.MAX_VALUE) return;
  const kth = <f64>load<i32>(heap);
  const squares = load<f64>(seeker + lastStage * 8, SQUARES);
  // Halving the row's headers lost up to a half in each stage.
  const radius = (norm === SQUARED ? sqrt(2 * kth + squares + MAX_STAGES) : kth) + load<f64>(seeker, MARGIN);
  if (radius < load<f64>(seeker, RADIUS)) setBars(norm, query, radius);
}

/** Adds two columns to the scores of four rows. */
function accumulate(norm: i32, scores: v128, query: v128, rows: v128): v128 {
  if (norm === SQUARED) return i32x4.sub(scores, i32x4.dot_i16x8_s(query, rows));
  const gaps = i16x8.abs(i16x8.sub(query, rows));
  return norm === MANHATTAN ? i32x4.add(scores, i32x4.extadd_pairwise_i16x8_s(gaps)) : i16x8.max_s(scores, gaps);
}

/** The scores of four rows, one to a lane. */
function whole(norm: i32, scores: v128): v128 {
  return norm === CHEBYSHEV ? i32x4.shr_u(i16x8.max_s(scores, i32x4.shl(scores, 16)), 16) : scores;
}

/** Which of eight rows score below the bar, as 16-bit masks. */
function below(norm: i32, low: v128, high: v128, bar: usize): v128 {
  const bars = v128.load32_splat(bar);
  const first = i32x4.gt_s(bars, inline.always(whole(norm, low)));
  return i16x8.narrow_i32x4_s(first, i32x4.gt_s(bars, inline.always(whole(norm, high))));
}

function storeScores(norm: i32, to: usize, low: v128, high: v128): void {
  v128.store(to, inline.always(whole(norm, low)));
  v128.store(to, inline.always(whole(norm, high)), 16);
}

/**
 * Scores four queries against a panel, until none is left. Bit 8q + r says that row r passes for query q, and then
 * `scores` has that pair at the same place.
 */
function passes(norm: i32, query: usize, rows: usize, panelEnd: usize, bytes: usize): i32 {
  let a0 = i32x4.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  let bits: i32;
  do {
    const bars = query;
    const end = min(rows + bytes, panelEnd);
    let low = v128.load(rows);
    let high = v128.load(rows, 16);
    a0 = i32x4.add(a0, low);
    a1 = i32x4.add(a1, high);
    b0 = i32x4.add(b0, low);
    b1 = i32x4.add(b1, high);
    c0 = i32x4.add(c0, low);
    c1 = i32x4.add(c1, high);
    d0 = i32x4.add(d0, low);
    d1 = i32x4.add(d1, high);
    query += 32;
    rows += 32;
    do {
      low = v128.load(rows);
      high = v128.load(rows, 16);
      let x = v128.load32_splat(query);
      a0 = inline.always(accumulate(norm, a0, x, low));
      a1 = inline.always(accumulate(norm, a1, x, high));
      x = v128.load32_splat(query, 4);
      b0 = inline.always(accumulate(norm, b0, x, low));
      b1 = inline.always(accumulate(norm, b1, x, high));
      x = v128.load32_splat(query, 8);
      c0 = inline.always(accumulate(norm, c0, x, low));
      c1 = inline.always(accumulate(norm, c1, x, high));
      x = v128.load32_splat(query, 12);
      d0 = inline.always(accumulate(norm, d0, x, low));
      d1 = inline.always(accumulate(norm, d1, x, high));
      query += 32;
      rows += 32;
    } while (rows < end);
    const ab = i8x16.narrow_i16x8_s(
      inline.always(below(norm, a0, a1, bars)),
      inline.always(below(norm, b0, b1, bars + 4)),
    );
    const cd = i8x16.narrow_i16x8_s(
      inline.always(below(norm, c0, c1, bars + 8)),
      inline.always(below(norm, d0, d1, bars + 12)),
    );
    bits = i8x16.bitmask(ab) | (i8x16.bitmask(cd) << 16);
    if (bits === 0) return 0;
  } while (rows < panelEnd);
  inline.always(storeScores(norm, scores, a0, a1));
  inline.always(storeScores(norm, scores + 32, b0, b1));
  inline.always(storeScores(norm, scores + 64, c0, c1));
  inline.always(storeScores(norm, scores + 96, d0, d1));
  return bits;
}

/** Lists as `slot << 16 | row` each pair of an admitted query and a row that scores below its bar, and counts them. */
function screenBy(norm: i32, count: i32, rows: i32): i32 {
  const bytes = stageBytes();
  let to = hits;
  for (let first = 0, panel = panels; first < rows; first += 8, panel += panelBytes) {
    const end = panel + panelBytes;
    const present = (0xff >> max(0, first + 8 - rows)) * 0x01010101;
    for (let query = 0; query < count; query += 4) {
      const lane = inline.always(laneOf(admitted, query));
      const bits = inline.always(passes(norm, lane, panel, end, bytes)) & present;
      if (bits !== 0) to = note(norm, bits, query, first, to);
    }
  }
  return finalists(to);
}

/** Lists each pair that passed as `query << 16 | row` and its score. */
function note(norm: i32, bits: i32, query: i32, row: i32, to: usize): usize {
  for (; bits !== 0; bits &= bits - 1, to += 8) {
    const bit = ctz(bits);
    const score = load<i32>(scores + <usize>bit * 4);
    store<i32>(to, ((query + (bit >> 3)) << 16) | (row + (bit & 7)));
    store<i32>(to, score, 4);
    if (k > 0) tighten(norm, query + (bit >> 3), score);
  }
  return to;
}

/** Closes the list up to the pairs that are below their bars even now, as `slot << 16 | row`, and counts them. */
function finalists(end: usize): i32 {
  const bars = admitted + lastStage * stageBytes();
  let to = hits;
  for (let from = hits; from < end; from += 8) {
    const pair = load<i32>(from);
    const isBelow = load<i32>(from, 4) < load<i32>(inline.always(laneOf(bars, pair >> 16)));
    store<i32>(to, (load<i32>(slots + <usize>(pair >> 16) * 4) << 16) | (pair & 0xffff));
    to += 4 * <usize>isBelow;
  }
  return <i32>((to - hits) / 4);
}

// An entry for each norm lets the compiler drop the other two from the inner loop.

export function screenSquared(count: i32, rows: i32): i32 {
  return inline.always(screenBy(SQUARED, count, rows));
}

export function screenManhattan(count: i32, rows: i32): i32 {
  return inline.always(screenBy(MANHATTAN, count, rows));
}

export function screenChebyshev(count: i32, rows: i32): i32 {
  return inline.always(screenBy(CHEBYSHEV, count, rows));
}
