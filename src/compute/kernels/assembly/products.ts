// Dense matrix products in float64. A panel is four vectors, interleaved.
import { blockProduct } from "./shared/block-product";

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

/** Gaps are not negative. */
export function hasNegative(values: usize, count: i32): bool {
  const last = values + <usize>count * 8 - 8;
  let least = f64x2.splat(0);
  for (; values < last; values += 16) least = f64x2.pmin(least, v128.load(values));
  return v128.any_true(f64x2.lt(f64x2.pmin(least, v128.load64_splat(last)), f64x2.splat(0)));
}
