// Distances between rows in float64, from their dot products.
import { products } from "./products";

/** Subtracts `origin` from each row in place, and writes the rows' squared norms. */
export function recentre(source: usize, rows: i32, cols: i32, origin: usize, norms: usize): void {
  const pairBytes = <usize>(cols >> 1) * 16;
  for (let row: usize = 0; row < <usize>rows; row++, source += <usize>cols * 8) {
    let sums = f64x2.splat(0);
    for (let at: usize = 0; at < pairBytes; at += 16) {
      const pair = f64x2.sub(v128.load(source + at), v128.load(origin + at));
      v128.store(source + at, pair);
      sums = f64x2.add(sums, f64x2.mul(pair, pair));
    }
    let sum = f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
    if (cols & 1) {
      const last = load<f64>(source + pairBytes) - load<f64>(origin + pairBytes);
      store<f64>(source + pairBytes, last);
      sum += last * last;
    }
    store<f64>(norms + row * 8, sum);
  }
}

export function multiply(left: usize, rows: i32, panels: usize, width: i32, cols: i32, table: usize): void {
  products(left, rows, panels, width, cols, table);
}

/**
 * Turns a table of products into |a - b|, or into |a - b|² / 2 if `halved`. A square that is below `share` of its
 * two norms has lost digits: its position goes in `doubts`, and the number of those is returned.
 */
export function finish(
  table: usize,
  rows: i32,
  width: i32,
  rowNorms: usize,
  norms: usize,
  share: f64,
  halved: bool,
  doubts: usize,
): i32 {
  const shares = f64x2.splat(share);
  let count = 0;
  let at = table;
  for (let row: usize = 0; row < <usize>rows; row++) {
    const rowNorm = v128.load64_splat(rowNorms + row * 8);
    for (let norm = norms; norm < norms + <usize>width * 8; norm += 16, at += 16) {
      const both = f64x2.add(rowNorm, v128.load(norm));
      const product = v128.load(at);
      const square = f64x2.sub(both, f64x2.add(product, product));
      if (halved) v128.store(at, f64x2.mul(square, f64x2.splat(0.5)));
      else v128.store(at, f64x2.sqrt(square));
      for (let lanes = i64x2.bitmask(f64x2.lt(square, f64x2.mul(both, shares))); lanes !== 0; lanes &= lanes - 1) {
        store<i32>(doubts + <usize>(4 * count++), <i32>((at - table) >> 3) + ctz(lanes));
      }
    }
  }
  return count;
}

/** Adds `rows` rows of the table to `sums`. */
export function addRows(table: usize, rows: i32, width: i32, sums: usize): void {
  const bytes = <usize>width * 8;
  for (let row = table; row < table + <usize>rows * bytes; row += bytes) {
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(sums + at, f64x2.add(v128.load(sums + at), v128.load(row + at)));
    }
  }
}
