// Distances between rows in float64, from their dot products.
export { products } from "./products";

export let source: usize;
export let origin: usize;
export let norms: usize;
export let rowNorms: usize;
export let table: usize;
export let doubts: usize;
export let sums: usize;

/** Subtracts `origin` from each row of `source` in place, and writes their squared norms. */
export function recentre(rows: i32, cols: i32, squares: usize): void {
  const pairBytes = <usize>(cols >> 1) * 16;
  for (let row: usize = 0, from = source; row < <usize>rows; row++, from += <usize>cols * 8) {
    let pairs = f64x2.splat(0);
    for (let at: usize = 0; at < pairBytes; at += 16) {
      const pair = f64x2.sub(v128.load(from + at), v128.load(origin + at));
      v128.store(from + at, pair);
      pairs = f64x2.add(pairs, f64x2.mul(pair, pair));
    }
    let sum = f64x2.extract_lane(pairs, 0) + f64x2.extract_lane(pairs, 1);
    if (cols & 1) {
      const last = load<f64>(from + pairBytes) - load<f64>(origin + pairBytes);
      store<f64>(from + pairBytes, last);
      sum += last * last;
    }
    store<f64>(squares + row * 8, sum);
  }
}

/**
 * Turns a table of products into |a - b|, or into |a - b|² / 2 if `halved`. A square that is below `share` of its
 * two norms has lost digits: its position goes in `doubts`, and the number of those is returned.
 */
export function finish(rows: i32, width: i32, share: f64, halved: bool): i32 {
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
export function addRows(rows: i32, width: i32): void {
  const bytes = <usize>width * 8;
  for (let row = table; row < table + <usize>rows * bytes; row += bytes) {
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(sums + at, f64x2.add(v128.load(sums + at), v128.load(row + at)));
    }
  }
}
