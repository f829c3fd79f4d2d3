// The symmetric rank-k update in 16-bit integers, at four times the rate of float64 and to about four digits.

import { blockProduct, putFour } from "./block-product";
import { wholeFour } from "./rounding";

/** Each column of a tile is scaled to this length, so no entry overflows 16 bits, and no dot product 32. */
const LENGTH: f64 = 32000;

/**
 * As `rankUpdate` with every weight 1. The sums are exact, and so are each column's `squares`. A panel has eight columns,
 * with two rows in each of their lanes. `spare` holds a block, then each column's step and its inverse, then the panels.
 */
export function roughUpdate(
  source: usize,
  rows: i32,
  cols: i32,
  centre: usize,
  spare: usize,
  totals: usize,
  squares: usize,
): void {
  const rowBytes = <usize>cols * 8;
  const fours = <usize>((cols + 3) >> 2);
  const steps = spare + 128;
  const factors = steps + fours * 32;
  const panels = factors + fours * 32;
  const filled = <usize>((rows + 1) >> 1) * 32;
  const panelBytes = filled + 64;
  const end = source + <usize>rows * rowBytes;
  memory.fill(steps, 0, fours * 32);
  for (let row = source; row < end; row += rowBytes * 2) {
    addSquares(row, row + rowBytes < end ? row + rowBytes : centre, centre, rowBytes, totals, steps);
  }
  for (let at: usize = 0; at < rowBytes; at += 8) {
    store<f64>(squares + at, load<f64>(squares + at) + load<f64>(steps + at));
    store<f64>(steps + at, sqrt(load<f64>(steps + at)) / LENGTH);
    store<f64>(factors + at, 1 / load<f64>(steps + at));
  }
  for (let row = source, to = panels; row < end; row += rowBytes * 2, to += 32) {
    const next = row + rowBytes < end ? row + rowBytes : centre;
    for (let at: usize = 0; at < rowBytes; at += 32) {
      const upper = inline.always(roundFour(row + at, centre + at, factors + at));
      const lower = i32x4.shl(inline.always(roundFour(next + at, centre + at, factors + at)), 16);
      v128.store(to + (at >> 6) * panelBytes + ((at & 32) >> 1), v128.bitselect(upper, lower, i32x4.splat(0xffff)));
    }
  }
  for (let i: usize = 0; i < fours; i += 2) {
    for (let j: usize = 0; j < min(i + 2, fours); j++) {
      const four = panels + (j >> 1) * panelBytes + (j & 1) * 16;
      multiply(four, four + filled, panels + (i >> 1) * panelBytes, spare);
      for (let line = max(i, j); line < min(i + 2, fours); line++) {
        const block = totals + fours * 32 + ((line * (line + 1)) / 2 + j) * 128;
        addScaled(spare + (line - i) * 16, steps + line * 32, steps + j * 32, block);
      }
    }
  }
}

function addSquares(upper: usize, lower: usize, centre: usize, bytes: usize, sums: usize, squares: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const a = f64x2.sub(v128.load(upper + at), v128.load(centre + at));
    const b = f64x2.sub(v128.load(lower + at), v128.load(centre + at));
    v128.store(sums + at, f64x2.add(v128.load(sums + at), f64x2.add(a, b)));
    v128.store(squares + at, f64x2.add(v128.load(squares + at), f64x2.add(f64x2.mul(a, a), f64x2.mul(b, b))));
  }
}

/** A column without spread gives any integers at all, but its step is 0. */
function roundFour(cells: usize, centre: usize, factors: usize): v128 {
  const low = f64x2.mul(f64x2.sub(v128.load(cells), v128.load(centre)), v128.load(factors));
  const high = f64x2.mul(f64x2.sub(v128.load(cells, 16), v128.load(centre, 16)), v128.load(factors, 16));
  return inline.always(wholeFour(low, high));
}

function multiply(four: usize, end: usize, panel: usize, out: usize): void {
  inline.always(blockProduct(true, false, four, end, 4, 32, panel, out, 32, true));
}

/** Adds 4 x 4 integer products to a block, each times the steps of its two columns. */
function addScaled(products: usize, across: usize, down: usize, block: usize): void {
  for (const end = block + 128; block < end; block += 32, products += 32, down += 8) {
    const step = v128.load64_splat(down);
    const four = f32x4.convert_i32x4_s(v128.load(products));
    const low = f64x2.mul(f64x2.promote_low_f32x4(four), v128.load(across));
    const high = f64x2.mul(f64x2.promote_low_f32x4(i32x4.shuffle(four, four, 2, 3, 2, 3)), v128.load(across, 16));
    inline.always(putFour(true, true, block, f64x2.mul(low, step), f64x2.mul(high, step)));
  }
}
