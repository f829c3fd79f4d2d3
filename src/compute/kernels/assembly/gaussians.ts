// The steps of EM on a tile of rows. `x` holds the tile column by column, and `out` its scores component by component,
// a line for each. Rows are taken eight at a time, and a row's result does not depend on its neighbours.

import { exp } from "./shared/exp";

export { rankUpdate } from "./shared/rank-update";

/** The bytes of a line, which holds the 120 rows of a tile. */
const LINE: usize = 120 * 8;

/** Repeats the last row up to a multiple of eight. */
export function toColumns(tile: usize, rows: i32, cols: i32, x: usize): void {
  for (let row = 0; row < ((rows + 7) & ~7); row++) {
    let from = tile + <usize>(min(row, rows - 1) * cols) * 8;
    for (let to = x + <usize>row * 8, end = from + <usize>cols * 8; from < end; from += 8, to += LINE) {
      store<f64>(to, load<f64>(from));
    }
  }
}

/**
 * out = peak - |F (x - mean)|² / 2, for a lower triangular F that is padded with zeros to an even size.
 * The deviations of eight rows are kept after the last line of `x`.
 */
export function scoreFull(x: usize, rows: i32, cols: i32, mean: usize, factor: usize, peak: f64, out: usize): void {
  const factorBytes = <usize>((cols + 1) & ~1) * 8;
  const gaps = x + <usize>cols * LINE;
  memory.fill(gaps + <usize>cols * 64, 0, 64);
  for (const last = out + <usize>rows * 8; out < last; out += 64, x += 64) {
    for (let column: usize = 0; column < <usize>cols; column++) {
      const from = x + column * LINE;
      const centre = v128.load64_splat(mean + column * 8);
      const to = gaps + column * 64;
      v128.store(to, f64x2.sub(v128.load(from), centre));
      v128.store(to, f64x2.sub(v128.load(from, 16), centre), 16);
      v128.store(to, f64x2.sub(v128.load(from, 32), centre), 32);
      v128.store(to, f64x2.sub(v128.load(from, 48), centre), 48);
    }
    for (let at: usize = 0; at < 64; at += 16) v128.store(out + at, f64x2.splat(peak));
    for (let line: usize = 0; line < <usize>cols; line += 2) {
      inline.always(takeTwoSquares(gaps, gaps + (line + 2) * 64, factor + line * factorBytes, factorBytes, out));
    }
  }
}

/** Takes from eight scores half the squares of their rows' products with two lines of F. */
function takeTwoSquares(gap: usize, end: usize, line: usize, factorBytes: usize, out: usize): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  do {
    const upper = v128.load64_splat(line);
    const lower = v128.load64_splat(line + factorBytes);
    let pair = v128.load(gap);
    a0 = f64x2.add(a0, f64x2.mul(pair, upper));
    b0 = f64x2.add(b0, f64x2.mul(pair, lower));
    pair = v128.load(gap, 16);
    a1 = f64x2.add(a1, f64x2.mul(pair, upper));
    b1 = f64x2.add(b1, f64x2.mul(pair, lower));
    pair = v128.load(gap, 32);
    a2 = f64x2.add(a2, f64x2.mul(pair, upper));
    b2 = f64x2.add(b2, f64x2.mul(pair, lower));
    pair = v128.load(gap, 48);
    a3 = f64x2.add(a3, f64x2.mul(pair, upper));
    b3 = f64x2.add(b3, f64x2.mul(pair, lower));
    gap += 64;
    line += 8;
  } while (gap < end);
  inline.always(takeHalfSquares(out, a0, b0));
  inline.always(takeHalfSquares(out + 16, a1, b1));
  inline.always(takeHalfSquares(out + 32, a2, b2));
  inline.always(takeHalfSquares(out + 48, a3, b3));
}

function takeHalfSquares(at: usize, a: v128, b: v128): void {
  const squares = f64x2.add(f64x2.mul(a, a), f64x2.mul(b, b));
  v128.store(at, f64x2.sub(v128.load(at), f64x2.mul(squares, f64x2.splat(0.5))));
}

/** As `scoreFull`, for a diagonal F. */
export function scoreDiagonal(x: usize, rows: i32, cols: i32, mean: usize, factor: usize, peak: f64, out: usize): void {
  for (const last = out + <usize>rows * 8; out < last; out += 32, x += 32) {
    let low = f64x2.splat(0);
    let high = low;
    for (let at: usize = 0, from = x; at < <usize>cols * 8; at += 8, from += LINE) {
      const centre = v128.load64_splat(mean + at);
      const scale = v128.load64_splat(factor + at);
      const a = f64x2.mul(f64x2.sub(v128.load(from), centre), scale);
      const b = f64x2.mul(f64x2.sub(v128.load(from, 16), centre), scale);
      low = f64x2.add(low, f64x2.mul(a, a));
      high = f64x2.add(high, f64x2.mul(b, b));
    }
    v128.store(out, f64x2.sub(f64x2.splat(peak), f64x2.mul(low, f64x2.splat(0.5))));
    v128.store(out, f64x2.sub(f64x2.splat(peak), f64x2.mul(high, f64x2.splat(0.5))), 16);
  }
}

/**
 * Turns scores into shares of e^score in place, with 0 for any below `negligible`. Three lines of `summary` get each
 * row's largest score, its sum of e^(score - largest), and the first component that has the largest.
 */
export function toShares(out: usize, rows: i32, components: i32, negligible: f64, summary: usize): void {
  for (const last = out + <usize>rows * 8; out < last; out += 16, summary += 16) {
    const end = out + <usize>components * LINE;
    let largest = v128.load(out);
    let best = f64x2.splat(0);
    let total = best;
    for (let at = out + LINE, component = f64x2.splat(1); at < end; at += LINE) {
      best = v128.bitselect(component, best, f64x2.gt(v128.load(at), largest));
      largest = f64x2.pmax(largest, v128.load(at));
      component = f64x2.add(component, f64x2.splat(1));
    }
    for (let at = out; at < end; at += LINE) {
      const term = inline.always(exp(f64x2.sub(v128.load(at), largest)));
      v128.store(at, term);
      total = f64x2.add(total, term);
    }
    const scale = f64x2.div(f64x2.splat(1), total);
    for (let at = out; at < end; at += LINE) {
      const share = f64x2.mul(v128.load(at), scale);
      v128.store(at, v128.andnot(share, f64x2.lt(share, f64x2.splat(negligible))));
    }
    v128.store(summary, largest);
    v128.store(summary + LINE, total);
    v128.store(summary + LINE * 2, best);
  }
}

/** Adds share × (x - mean) to the first `cols` totals and share × (x - mean)² to the next, and sums the shares. */
export function addDiagonal(x: usize, rows: i32, cols: i32, mean: usize, shares: usize, totals: usize): f64 {
  const bytes = <usize>rows * 8;
  if (rows & 1) store<f64>(shares + bytes, 0);
  for (let column: usize = 0; column < <usize>cols; column++, x += LINE) {
    const centre = v128.load64_splat(mean + column * 8);
    let sums = f64x2.splat(0);
    let squares = sums;
    for (let at: usize = 0; at < bytes; at += 16) {
      const gap = f64x2.sub(v128.load(x + at), centre);
      const weighted = f64x2.mul(gap, v128.load(shares + at));
      sums = f64x2.add(sums, weighted);
      squares = f64x2.add(squares, f64x2.mul(weighted, gap));
    }
    inline.always(addLanes(totals + column * 8, sums));
    inline.always(addLanes(totals + (column + <usize>cols) * 8, squares));
  }
  let weights = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) weights = f64x2.add(weights, v128.load(shares + at));
  return f64x2.extract_lane(weights, 0) + f64x2.extract_lane(weights, 1);
}

function addLanes(to: usize, lanes: v128): void {
  store<f64>(to, load<f64>(to) + f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1));
}
