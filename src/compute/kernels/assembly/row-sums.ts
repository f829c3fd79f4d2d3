// Sums over the known values of each row, for two classes at a time. Tables have a row per column of the data and
// an even number of classes; `out` gets a row of sums for each row.

/** Σ peak - ((x - mean) · sharpness)² over each row's known x. */
export function normalRows(
  tile: usize,
  rows: i32,
  cols: i32,
  means: usize,
  sharpness: usize,
  peaks: usize,
  classes: i32,
  out: usize,
): void {
  const classBytes = <usize>classes * 8;
  const rowBytes = <usize>cols * 8;
  for (let row: usize = 0; row < <usize>rows; row++) {
    for (let pair: usize = 0; pair < classBytes; pair += 16) {
      let sum = f64x2.splat(0);
      for (let at = tile + row * rowBytes, end = at + rowBytes, cell = pair; at < end; at += 8, cell += classBytes) {
        const x = v128.load64_splat(at);
        const distance = f64x2.mul(f64x2.sub(x, v128.load(means + cell)), v128.load(sharpness + cell));
        const term = f64x2.sub(v128.load(peaks + cell), f64x2.mul(distance, distance));
        sum = f64x2.add(sum, v128.and(term, f64x2.eq(x, x)));
      }
      v128.store(out + row * classBytes + pair, sum);
    }
  }
}
