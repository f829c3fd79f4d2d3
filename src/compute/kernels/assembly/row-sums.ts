/**
 * Σ peak - ((x - mean) · sharpness)² over each row's known x, for two classes at a time. `table` has the means, then
 * the sharpnesses, then the peaks, each with a row per column of the data and an even number of classes.
 */
export function normalRows(tile: usize, rows: i32, cols: i32, table: usize, classes: i32, out: usize): void {
  const classBytes = <usize>classes * 8;
  const rowBytes = <usize>cols * 8;
  const sharpness = table + <usize>cols * classBytes;
  const peaks = sharpness + <usize>cols * classBytes;
  for (let row: usize = 0; row < <usize>rows; row++) {
    for (let pair: usize = 0; pair < classBytes; pair += 16) {
      let sum = f64x2.splat(0);
      for (let at = tile + row * rowBytes, end = at + rowBytes, cell = pair; at < end; at += 8, cell += classBytes) {
        const x = v128.load64_splat(at);
        const distance = f64x2.mul(f64x2.sub(x, v128.load(table + cell)), v128.load(sharpness + cell));
        const term = f64x2.sub(v128.load(peaks + cell), f64x2.mul(distance, distance));
        sum = f64x2.add(sum, v128.and(term, f64x2.eq(x, x)));
      }
      v128.store(out + row * classBytes + pair, sum);
    }
  }
}
