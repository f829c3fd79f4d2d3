// Rules out far pairs of rows in 16-bit integers. neighbours/screen.ts has the layouts and the proof of the bound.
import { admitted, hits, panels, scores, slots } from "./screen/arrays";
import { tighten } from "./screen/bars";
import { k, laneOf, lastStage, panelBytes, stageBytes } from "./screen/grid";
import { CHEBYSHEV, MANHATTAN, SQUARED } from "./shared/norms";

export * from "./screen/arrays";
export { admit } from "./screen/bars";
export { findBox, packRows, useShape } from "./screen/grid";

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
