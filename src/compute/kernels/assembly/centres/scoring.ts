// Scores are stored for eight rows at a time, centre by centre; `width` is the centres' count, padded to a multiple of 4.
import { centres, ends, norms, panel, rowNorms, scores, tile } from "./arrays";

/**
 * A row is `words` long, and is floats or else `quantised`. `centres` holds -2c in the same form, four centres at a
 * time, word by word. Rows' squared norms are multiplied by `shrink`.
 */
export function denseScores(rows: i32, words: i32, quantised: bool, width: i32, shrink: f32): void {
  const rowBytes = <usize>((words + 1) & ~1) * 4;
  const panelEnd = panel + <usize>(quantised ? words - 2 : words) * 32;
  for (let row: usize = 0, to = scores; row < <usize>rows; row += 8) {
    const rowNorm = rowNorms + row * 4;
    transposeFour(tile + row * rowBytes, rowBytes, panel);
    transposeFour(tile + (row + 4) * rowBytes, rowBytes, panel + 16);
    storeNorms(panelEnd, quantised, shrink, rowNorm);
    let centre = centres;
    for (let norm = norms; norm < norms + <usize>width * 4; norm += 16, to += 128, centre += <usize>words * 16) {
      if (quantised) inline.always(scoreBlock(true, panelEnd, centre, rowNorm, norm, to));
      else inline.always(scoreBlock(false, panelEnd, centre, rowNorm, norm, to));
    }
  }
}

/** The panel's eight rows against four centres. */
function scoreBlock(quantised: bool, end: usize, centre: usize, rowNorm: usize, norm: usize, to: usize): void {
  let at = panel;
  let a0 = f32x4.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  do {
    const low = v128.load(at);
    const high = v128.load(at, 16);
    let value = v128.load32_splat(centre);
    a0 = inline.always(addProduct(quantised, a0, value, low));
    a1 = inline.always(addProduct(quantised, a1, value, high));
    value = v128.load32_splat(centre, 4);
    b0 = inline.always(addProduct(quantised, b0, value, low));
    b1 = inline.always(addProduct(quantised, b1, value, high));
    value = v128.load32_splat(centre, 8);
    c0 = inline.always(addProduct(quantised, c0, value, low));
    c1 = inline.always(addProduct(quantised, c1, value, high));
    value = v128.load32_splat(centre, 12);
    d0 = inline.always(addProduct(quantised, d0, value, low));
    d1 = inline.always(addProduct(quantised, d1, value, high));
    centre += 16;
    at += 32;
  } while (at < end);
  inline.always(storeScores(quantised, a0, a1, end, centre, rowNorm, norm, to));
  inline.always(storeScores(quantised, b0, b1, end, centre + 4, rowNorm, norm + 4, to + 32));
  inline.always(storeScores(quantised, c0, c1, end, centre + 8, rowNorm, norm + 8, to + 64));
  inline.always(storeScores(quantised, d0, d1, end, centre + 12, rowNorm, norm + 12, to + 96));
}

function addProduct(quantised: bool, sum: v128, a: v128, b: v128): v128 {
  return quantised ? i32x4.add(sum, i32x4.dot_i16x8_s(a, b)) : f32x4.add(sum, f32x4.mul(a, b));
}

/** Puts four rows side by side in half of a panel. It may run two columns over, which nothing reads. */
function transposeFour(rows: usize, rowBytes: usize, to: usize): void {
  for (let at = rows; at < rows + rowBytes; at += 16, to += 128) {
    const a = v128.load(at);
    const b = v128.load(at + rowBytes);
    const c = v128.load(at + rowBytes * 2);
    const d = v128.load(at + rowBytes * 3);
    const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
    const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
    v128.store(to, v128.shuffle<f64>(abLow, cdLow, 0, 2));
    v128.store(to, v128.shuffle<f64>(abLow, cdLow, 1, 3), 32);
    v128.store(to, v128.shuffle<f64>(abHigh, cdHigh, 0, 2), 64);
    v128.store(to, v128.shuffle<f64>(abHigh, cdHigh, 1, 3), 96);
  }
}

function storeNorms(end: usize, quantised: bool, shrink: f32, to: usize): void {
  let low = quantised ? v128.load(end, 32) : f32x4.splat(0);
  let high = quantised ? v128.load(end, 48) : low;
  for (let at = quantised ? end : panel; at < end; at += 32) {
    low = f32x4.add(low, f32x4.mul(v128.load(at), v128.load(at)));
    high = f32x4.add(high, f32x4.mul(v128.load(at, 16), v128.load(at, 16)));
  }
  v128.store(to, f32x4.mul(low, f32x4.splat(shrink)));
  v128.store(to, f32x4.mul(high, f32x4.splat(shrink)), 16);
}

function storeScores(
  quantised: bool,
  low: v128,
  high: v128,
  rowUnits: usize,
  unit: usize,
  rowNorm: usize,
  norm: usize,
  to: usize,
): void {
  if (quantised) {
    low = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(low), v128.load32_splat(unit)), v128.load(rowUnits));
    high = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(high), v128.load32_splat(unit)), v128.load(rowUnits, 16));
  }
  const centreNorm = v128.load32_splat(norm);
  v128.store(to, f32x4.add(low, f32x4.add(centreNorm, v128.load(rowNorm))));
  v128.store(to, f32x4.add(high, f32x4.add(centreNorm, v128.load(rowNorm, 16))), 16);
}

/** As `denseScores`, for rows of (value, column) pairs that stop at `ends`. `centres` is stored column by column. */
export function sparseScores(rows: i32, width: i32, shrink: f32): void {
  const bytes = <usize>width * 4;
  let start = tile;
  for (let row: usize = 0; row < <usize>rows; row++) {
    const end = tile + <usize>load<i32>(ends + row * 4) * 8;
    let norm: f32 = 0;
    for (let at: usize = 0; at < bytes; at += 64)
      norm = shrink * sixteenProducts(start, end, centres + at, bytes, panel + at);
    store<f32>(rowNorms + row * 4, norm);
    const to = scores + (row & ~7) * bytes + (row & 7) * 4;
    for (let at: usize = 0; at < bytes; at += 4) {
      store<f32>(to + at * 8, load<f32>(panel + at) + (load<f32>(norms + at) + norm));
    }
    start = end;
  }
}

/** Returns the row's squared norm. It may run past the last centre, into sums that nothing reads. */
function sixteenProducts(start: usize, end: usize, first: usize, columnBytes: usize, sums: usize): f32 {
  let a = f32x4.splat(0);
  let norm = a;
  let b = a;
  let c = a;
  let d = a;
  for (let pair = start; pair < end; pair += 8) {
    const value = v128.load32_splat(pair);
    const column = first + load<usize>(pair, 4) * columnBytes;
    norm = f32x4.add(norm, f32x4.mul(value, value));
    a = f32x4.add(a, f32x4.mul(value, v128.load(column)));
    b = f32x4.add(b, f32x4.mul(value, v128.load(column, 16)));
    c = f32x4.add(c, f32x4.mul(value, v128.load(column, 32)));
    d = f32x4.add(d, f32x4.mul(value, v128.load(column, 48)));
  }
  v128.store(sums, a);
  v128.store(sums, b, 16);
  v128.store(sums, c, 32);
  v128.store(sums, d, 48);
  return f32x4.extract_lane(norm, 0);
}
