// Dense matrix products in float64. A panel is four vectors, interleaved.
import { blockProduct, putFour } from "./shared/block-product";

/**
 * out[i][j] = left[i] · right[j], for `rows` rows of `left` (a multiple of 4) and `count` packed rows.
 * Each sum runs through the columns in order, so a product does not depend on its place in a tile.
 */
export function products(left: usize, rows: i32, panels: usize, count: i32, cols: i32, out: usize): void {
  const rowBytes = <usize>cols * 8;
  const outBytes = <usize>count * 8;
  // The last panel goes first: after an odd count it spills into the next row, which is then written over.
  for (let j = (count - 1) & ~3; j >= 0; j -= 4) {
    const panel = panels + <usize>j * rowBytes;
    for (let i: usize = 0; i < <usize>rows; i += 4) {
      const to = out + i * outBytes + <usize>j * 8;
      const at = left + i * rowBytes;
      if (count - j > 2) inline.always(blockProduct(true, false, at, at + rowBytes, rowBytes, 8, panel, to, outBytes));
      else inline.always(blockProduct(false, false, at, at + rowBytes, rowBytes, 8, panel, to, outBytes));
    }
  }
}

/** Takes `centre` from each row, in place. */
export function subtractFromRows(source: usize, rows: i32, cols: i32, centre: usize): void {
  const rowBytes = <usize>cols * 8;
  for (let row = source; row < source + <usize>rows * rowBytes; row += rowBytes) {
    let at: usize = 0;
    for (; at + 8 < rowBytes; at += 16) v128.store(row + at, f64x2.sub(v128.load(row + at), v128.load(centre + at)));
    if (at < rowBytes) store<f64>(row + at, load<f64>(row + at) - load<f64>(centre + at));
  }
}

/** This many panels stay in the first-level cache while all the others pass by. */
const BAND_PANELS: usize = 4;

/**
 * The symmetric rank-k update. A tile of rows is packed as panels of four columns, and the sums are kept as the
 * 4 x 4 blocks of the lower triangle, one after another.
 *
 * For each row x whose weight w is not 0, adds w (x - centre) to the start of `totals` and w (x - centre)(x - centre)ᵀ
 * to the blocks that follow. Returns the sum of the weights.
 */
export function rankUpdate(
  source: usize,
  rows: i32,
  cols: i32,
  centre: usize,
  weights: usize,
  panels: usize,
  totals: usize,
): f64 {
  // The extra cache line keeps the panels from competing for the same cache sets.
  const panelBytes = <usize>rows * 32 + 64;
  const panelCount = <usize>((cols + 3) >> 2);
  let filled: usize = 0;
  let total: f64 = 0;
  for (let row = 0; row < rows; row++) {
    const weight = load<f64>(weights + <usize>row * 8);
    if (weight === 0) continue;
    inline.always(
      packRow(source + <usize>(row * cols) * 8, centre, cols, sqrt(weight), panels + filled, panelBytes, totals),
    );
    filled += 32;
    total += weight;
  }
  const blocks = totals + panelCount * 32;
  for (let band: usize = 0; band < panelCount; band += BAND_PANELS) {
    for (let i = band; i < panelCount; i++) {
      const left = panels + i * panelBytes;
      for (let j = band; j < min(band + BAND_PANELS, i + 1); j++) {
        const block = blocks + ((i * (i + 1)) / 2 + j) * 128;
        if (<usize>cols > 4 * i + 2) addBlock(left, panels + j * panelBytes, left + filled, block);
        else addHalfBlock(left, panels + j * panelBytes, left + filled, block);
      }
    }
  }
  return total;
}

/** Writes `factor * (row - centre)` across the panels at `to`, and adds `factor` times that to `sums`. */
function packRow(row: usize, centre: usize, cols: i32, factor: f64, to: usize, panelBytes: usize, sums: usize): void {
  const factors = f64x2.splat(factor);
  let at: usize = 0;
  for (const whole = <usize>(cols & ~3) * 8; at < whole; at += 32, to += panelBytes) {
    const low = f64x2.mul(f64x2.sub(v128.load(row + at), v128.load(centre + at)), factors);
    const high = f64x2.mul(f64x2.sub(v128.load(row + at, 16), v128.load(centre + at, 16)), factors);
    v128.store(to, low);
    v128.store(to, high, 16);
    inline.always(putFour(true, true, sums + at, f64x2.mul(low, factors), f64x2.mul(high, factors)));
  }
  if ((cols & 3) === 0) return;
  v128.store(to, f64x2.splat(0));
  v128.store(to, f64x2.splat(0), 16);
  for (; at < <usize>cols * 8; at += 8, to += 8) {
    const value = (load<f64>(row + at) - load<f64>(centre + at)) * factor;
    store<f64>(to, value);
    store<f64>(sums + at, load<f64>(sums + at) + value * factor);
  }
}

/** block += leftᵀ right, for two panels. */
function addBlock(left: usize, right: usize, leftEnd: usize, block: usize): void {
  inline.always(blockProduct(true, true, left, leftEnd, 8, 32, right, block, 32));
}

/** The same, where only the first two of the left panel's vectors are in use. */
function addHalfBlock(left: usize, right: usize, leftEnd: usize, block: usize): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  for (; left < leftEnd; left += 32, right += 32) {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    const a = v128.load64_splat(left);
    const b = v128.load64_splat(left, 8);
    a0 = f64x2.add(a0, f64x2.mul(a, low));
    a1 = f64x2.add(a1, f64x2.mul(a, high));
    b0 = f64x2.add(b0, f64x2.mul(b, low));
    b1 = f64x2.add(b1, f64x2.mul(b, high));
  }
  inline.always(putFour(true, true, block, a0, a1));
  inline.always(putFour(true, true, block + 32, b0, b1));
}

/** The 4 x 4 dot products of one panel's vectors with another's. */
export function crossPanels(left: usize, right: usize, length: i32, out: usize): void {
  memory.fill(out, 0, 128);
  addBlock(left, right, left + <usize>length * 32, out);
}

/**
 * panel += vectors × mix, for a 4 x 4 `mix`. The four vectors start `gap` bytes apart and advance by `step` bytes, so
 * they may be a panel (even the same one) or four rows.
 */
export function mixInto(panel: usize, vectors: usize, gap: usize, step: usize, length: i32, mix: usize): void {
  const a0 = v128.load(mix);
  const a1 = v128.load(mix, 16);
  const b0 = v128.load(mix, 32);
  const b1 = v128.load(mix, 48);
  const c0 = v128.load(mix, 64);
  const c1 = v128.load(mix, 80);
  const d0 = v128.load(mix, 96);
  const d1 = v128.load(mix, 112);
  for (const end = panel + <usize>length * 32; panel < end; panel += 32, vectors += step) {
    const a = v128.load64_splat(vectors);
    const b = v128.load64_splat(vectors + gap);
    const c = v128.load64_splat(vectors + gap * 2);
    const d = v128.load64_splat(vectors + gap * 3);
    const low = f64x2.add(mixTwo(a, a0, b, b0), mixTwo(c, c0, d, d0));
    inline.always(putFour(true, true, panel, low, f64x2.add(mixTwo(a, a1, b, b1), mixTwo(c, c1, d, d1))));
  }
}

function mixTwo(x: v128, xShare: v128, y: v128, yShare: v128): v128 {
  return f64x2.add(f64x2.mul(x, xShare), f64x2.mul(y, yShare));
}
