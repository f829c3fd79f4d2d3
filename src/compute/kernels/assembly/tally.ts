// Sums of rows by cluster, in float64. See centres/tally.ts for the form of a line.
export let tile: usize;
export let origin: usize;
export let weights: usize;
export let gainers: usize;
export let losers: usize;
export let sums: usize;

/** Adds each row to the line of the cluster that it joined, and takes it from the one that it left, unless -1. */
export function moveRows(rows: i32, cols: i32): void {
  const rowBytes = <usize>cols * 8;
  for (let row: usize = 0, from = tile; row < <usize>rows; row++, from += rowBytes) {
    const weight = load<f64>(weights + row * 8);
    if (weight === 0) continue;
    const loser = load<i32>(losers + row * 4);
    addRow(from, rowBytes, origin, weight, sums + load<usize>(gainers + row * 4) * (rowBytes + 24));
    if (loser >= 0) addRow(from, rowBytes, origin, -weight, sums + <usize>loser * (rowBytes + 24));
  }
}

function addRow(row: usize, rowBytes: usize, origin: usize, weight: f64, line: usize): void {
  const factor = f64x2.splat(weight);
  let squares = f64x2.splat(0);
  let at: usize = 0;
  for (; at + 16 <= rowBytes; at += 16) {
    const pair = f64x2.sub(v128.load(row + at), v128.load(origin + at));
    v128.store(line + at, f64x2.add(v128.load(line + at), f64x2.mul(factor, pair)));
    squares = f64x2.add(squares, f64x2.mul(pair, pair));
  }
  let square = f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
  if (at < rowBytes) {
    const last = load<f64>(row + at) - load<f64>(origin + at);
    store<f64>(line + at, load<f64>(line + at) + weight * last);
    square += last * last;
  }
  const end = line + rowBytes;
  store<f64>(end, load<f64>(end) + weight);
  store<f64>(end, load<f64>(end, 8) + copysign<f64>(1, weight), 8);
  store<f64>(end, load<f64>(end, 16) + weight * square, 16);
}
