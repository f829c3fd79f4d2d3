// Rules out far pairs of rows in 16-bit integers. neighbours/screen.ts has the layouts and the proof of the bound.
export let source: usize;
export let slots: usize;
export let reaches: usize;
export let admitted: usize;
export let grid: usize;
export let panels: usize;
export let hits: usize;

const SQUARED = 0;
const MANHATTAN = 1;
const CHEBYSHEV = 2;

/** Adding this leaves the nearest whole number in a float's low bits. */
const ROUNDER: f64 = 6755399441055744;
/** Far more than float64 can lose in a sum over the columns. */
const SLACK: f64 = 1 + 1e-9;
/** Squares below this may have lost their digits to underflow. */
const UNDERFLOW: f64 = 1e-300;

function panelBytes(pairs: i32): usize {
  return <usize>(pairs + 1) * 32;
}

/** Where a row's lane begins: its 32-bit header, with its column pairs following at intervals of 32 bytes. */
function laneOf(first: usize, row: i32, pairs: i32): usize {
  return first + <usize>(row >> 3) * panelBytes(pairs) + <usize>(row & 7) * 4;
}

/** Whether the last row to be quantised lay beyond the grid. */
let wasClamped = false;

/** Two columns of a row, in steps from the grid's centre. */
function inSteps(row: usize, pair: usize, scale: v128): v128 {
  return f64x2.mul(f64x2.sub(v128.load(row + pair * 16), v128.load(grid + pair * 32, 16)), scale);
}

/** Writes a row's columns to its lane, and returns its squared length. */
function quantise(row: usize, pairs: i32, limit: f64, lane: usize): f64 {
  const scale = v128.load64_splat(grid);
  const highest = f64x2.splat(limit);
  const lowest = f64x2.splat(-limit);
  const rounder = f64x2.splat(ROUNDER);
  let squares = f64x2.splat(0);
  let changes = squares;
  for (let pair: usize = 0; pair < <usize>pairs; pair++) {
    const steps = inline.always(inSteps(row, pair, scale));
    const clamped = f64x2.pmax(f64x2.pmin(steps, highest), lowest);
    const shifted = f64x2.add(clamped, rounder);
    changes = v128.or(changes, v128.xor(steps, clamped));
    const rounded = f64x2.sub(shifted, rounder);
    squares = f64x2.add(squares, f64x2.mul(rounded, rounded));
    v128.store32_lane(lane + pair * 32, v128.shuffle<i16>(shifted, shifted, 0, 4, 0, 4, 0, 4, 0, 4), 0, 32);
  }
  wasClamped = v128.any_true(changes);
  return f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
}

/** The key, in steps, between a clamped row and the nearest point of the grid's box. */
function gapToBox(norm: i32, row: usize, pairs: i32, limit: f64): f64 {
  const scale = v128.load64_splat(grid);
  const limits = f64x2.splat(limit);
  const zero = f64x2.splat(0);
  const signs = f64x2.splat(-0.0);
  let total = zero;
  for (let pair: usize = 0; pair < <usize>pairs; pair++) {
    const steps = f64x2.pmin(v128.andnot(inline.always(inSteps(row, pair, scale)), signs), limits);
    const gap = f64x2.pmax(f64x2.sub(steps, v128.load(grid + pair * 32, 32)), zero);
    if (norm === SQUARED) total = f64x2.add(total, f64x2.mul(gap, gap));
    else total = norm === MANHATTAN ? f64x2.add(total, gap) : f64x2.pmax(total, gap);
  }
  const first = f64x2.extract_lane(total, 0);
  const second = f64x2.extract_lane(total, 1);
  return norm === CHEBYSHEV ? max(first, second) : first + second;
}

/** Quantises `count` rows into panels. A row's header is the score that it starts with. */
export function packRows(norm: i32, count: i32, pairs: i32, limit: f64): void {
  for (let row = 0; row < count; row++) {
    const lane = laneOf(panels, row, pairs);
    const squares = quantise(source + <usize>(row * pairs) * 16, pairs, limit, lane);
    store<i32>(lane, norm === SQUARED ? <i32>(squares / 2) : 0);
  }
}

/**
 * Keeps in `slots` the queries whose reach touches the grid's box, quantises them into `admitted` and counts them.
 * A query's header is its bar: no row within its reach can score that much.
 */
export function admit(norm: i32, count: i32, pairs: i32, limit: f64): i32 {
  const scale = load<f64>(grid);
  const cols = <f64>pairs * 2;
  let kept = 0;
  for (let at: usize = 0; at < <usize>count; at++) {
    const slot = load<i32>(slots + at * 4);
    const query = source + <usize>(slot * pairs) * 16;
    let reach = (load<f64>(reaches + at * 8) + UNDERFLOW) * SLACK * scale * (norm === SQUARED ? scale : 1);
    const gap = gapToBox(norm, query, pairs, Infinity);
    if (gap > reach) continue;
    const lane = laneOf(admitted, kept, pairs);
    const squares = quantise(query, pairs, limit, lane);
    if (wasClamped && norm !== CHEBYSHEV) reach -= gap - gapToBox(norm, query, pairs, limit);
    const radius = norm === SQUARED ? sqrt(reach) + sqrt(cols) : reach + (norm === MANHATTAN ? cols : 1);
    const bar = (norm === SQUARED ? (radius * radius * SLACK - squares) / 2 : radius) + 2;
    store<i32>(lane, bar < i32.MAX_VALUE ? <i32>bar : i32.MAX_VALUE);
    store<i32>(slots + <usize>kept * 4, slot);
    kept++;
  }
  for (let spare = kept; spare & 3; spare++) store<i32>(laneOf(admitted, spare, pairs), i32.MIN_VALUE);
  return kept;
}

/** Adds two columns to the scores of four rows. */
function accumulate(norm: i32, scores: v128, query: v128, rows: v128): v128 {
  if (norm === SQUARED) return i32x4.sub(scores, i32x4.dot_i16x8_s(query, rows));
  const gaps = i16x8.abs(i16x8.sub(query, rows));
  return norm === MANHATTAN ? i32x4.add(scores, i32x4.extadd_pairwise_i16x8_s(gaps)) : i16x8.max_s(scores, gaps);
}

/** Which of eight rows score below the bar, as 16-bit masks. */
function below(norm: i32, low: v128, high: v128, bar: usize): v128 {
  const bars = v128.load32_splat(bar);
  const first = norm === CHEBYSHEV ? i32x4.shr_u(i16x8.max_s(low, i32x4.shl(low, 16)), 16) : low;
  const second = norm === CHEBYSHEV ? i32x4.shr_u(i16x8.max_s(high, i32x4.shl(high, 16)), 16) : high;
  return i16x8.narrow_i32x4_s(i32x4.gt_s(bars, first), i32x4.gt_s(bars, second));
}

/** Scores four queries against a panel. Bit 8q + r says that row r passes for query q. */
function passes(norm: i32, queries: usize, panel: usize, bytes: usize): i32 {
  let a0 = v128.load(panel);
  let a1 = v128.load(panel, 16);
  let b0 = a0;
  let b1 = a1;
  let c0 = a0;
  let c1 = a1;
  let d0 = a0;
  let d1 = a1;
  let query = queries;
  let rows = panel;
  const end = panel + bytes - 32;
  do {
    const low = v128.load(rows, 32);
    const high = v128.load(rows, 48);
    let x = v128.load32_splat(query, 32);
    a0 = inline.always(accumulate(norm, a0, x, low));
    a1 = inline.always(accumulate(norm, a1, x, high));
    x = v128.load32_splat(query, 36);
    b0 = inline.always(accumulate(norm, b0, x, low));
    b1 = inline.always(accumulate(norm, b1, x, high));
    x = v128.load32_splat(query, 40);
    c0 = inline.always(accumulate(norm, c0, x, low));
    c1 = inline.always(accumulate(norm, c1, x, high));
    x = v128.load32_splat(query, 44);
    d0 = inline.always(accumulate(norm, d0, x, low));
    d1 = inline.always(accumulate(norm, d1, x, high));
    query += 32;
    rows += 32;
  } while (rows < end);
  const ab = i8x16.narrow_i16x8_s(
    inline.always(below(norm, a0, a1, queries)),
    inline.always(below(norm, b0, b1, queries + 4)),
  );
  const cd = i8x16.narrow_i16x8_s(
    inline.always(below(norm, c0, c1, queries + 8)),
    inline.always(below(norm, d0, d1, queries + 12)),
  );
  return i8x16.bitmask(ab) | (i8x16.bitmask(cd) << 16);
}

/** Lists as `slot << 16 | row` each pair of an admitted query and a row that scores below its bar, and counts them. */
function screenBy(norm: i32, count: i32, rows: i32, pairs: i32): i32 {
  const bytes = panelBytes(pairs);
  let to = hits;
  for (let first = 0, panel = panels; first < rows; first += 8, panel += bytes) {
    const present = (0xff >> max(0, first + 8 - rows)) * 0x01010101;
    for (let query = 0; query < count; query += 4) {
      const lane = inline.always(laneOf(admitted, query, pairs));
      for (let bits = inline.always(passes(norm, lane, panel, bytes)) & present; bits; bits &= bits - 1) {
        const bit = ctz(bits);
        store<i32>(to, (load<i32>(slots + <usize>(query + (bit >> 3)) * 4) << 16) | (first + (bit & 7)));
        to += 4;
      }
    }
  }
  return <i32>((to - hits) / 4);
}

// An entry for each norm lets the compiler drop the other two from the inner loop.

export function screenSquared(count: i32, rows: i32, pairs: i32): i32 {
  return inline.always(screenBy(SQUARED, count, rows, pairs));
}

export function screenManhattan(count: i32, rows: i32, pairs: i32): i32 {
  return inline.always(screenBy(MANHATTAN, count, rows, pairs));
}

export function screenChebyshev(count: i32, rows: i32, pairs: i32): i32 {
  return inline.always(screenBy(CHEBYSHEV, count, rows, pairs));
}
