// Sums of outer products in float64, for covariances.
import { blockProduct, putFour } from "./block-product";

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
        inline.always(addBlock(<usize>cols > 4 * i + 2, left, panels + j * panelBytes, filled, block));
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

/** Adds to a block the products of two panels: a row for each vector of `right`, and a column for each of `left`. */
function addBlock(whole: bool, left: usize, right: usize, length: usize, block: usize): void {
  if (whole) inline.always(blockProduct(true, true, right, right + length, 8, 32, left, block, 32));
  else inline.always(blockProduct(false, true, right, right + length, 8, 32, left, block, 32));
}
