// Rows and centres, from float64 to low precision.
import { ROUNDER, wholeFour } from "../shared/rounding";
import { origin, panel, source } from "./arrays";

/**
 * Rounds each (x - origin) × scale to 16-bit multiples of a unit, which is its length / 32,000. Writes them in pairs,
 * `step` bytes apart, and then two floats: the unit times `factor`, and the squared norm as rounded.
 * Returns Σ |x - origin|².
 */
export function quantise(from: usize, rows: i32, cols: i32, scale: f64, factor: f32, to: usize, step: usize): f64 {
  const rowBytes = <usize>cols * 8;
  const pairBytes = rowBytes & ~15;
  const scales = f64x2.splat(scale);
  let total = f64x2.splat(0);
  for (let row = 0; row < rows; row++, from += rowBytes, to += 2 * step) {
    let squares = f64x2.splat(0);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      let gaps = f64x2.sub(v128.load(from + at), v128.load(origin + at));
      if (at === pairBytes) gaps = v128.and(gaps, i64x2(-1, 0));
      total = f64x2.add(total, f64x2.mul(gaps, gaps));
      gaps = f64x2.mul(gaps, scales);
      squares = f64x2.add(squares, f64x2.mul(gaps, gaps));
      v128.store(panel + at, gaps);
    }
    const unit = <f32>(sqrt(f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1) + 1e-33) * (1.0 / 32_000));
    const perUnit = f64x2.splat(1 / <f64>unit);
    let wholeSquares = i32x4.splat(0);
    let at = panel;
    // A row's pairs are side by side, and so can be stored four at a time. A centre's are not.
    for (; step === 4 && at + 64 <= panel + rowBytes; at += 64, to += 16) {
      const eight = i16x8.narrow_i32x4_s(inline.always(inUnits(at, perUnit)), inline.always(inUnits(at + 32, perUnit)));
      wholeSquares = i32x4.add(wholeSquares, i32x4.dot_i16x8_s(eight, eight));
      v128.store(to, eight);
    }
    wholeSquares = i32x4.add(wholeSquares, i32x4.shuffle(wholeSquares, wholeSquares, 2, 3, 0, 1));
    wholeSquares = i32x4.add(wholeSquares, i32x4.shuffle(wholeSquares, wholeSquares, 1, 0, 3, 2));
    for (; at < panel + rowBytes; at += 16, to += step) {
      const shifted = f64x2.add(f64x2.mul(v128.load(at), perUnit), f64x2.splat(ROUNDER));
      const pair = v128.shuffle<i16>(shifted, shifted, 0, 4, 0, 4, 0, 4, 0, 4);
      wholeSquares = i32x4.add(wholeSquares, i32x4.dot_i16x8_s(pair, pair));
      v128.store32_lane(to, pair, 0);
    }
    store<f32>(to, unit * factor);
    store<f32>(to + step, <f32>(<f64>i32x4.extract_lane(wholeSquares, 0) * unit * unit));
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

/** Four cells as whole numbers of units. */
function inUnits(cells: usize, perUnit: v128): v128 {
  return inline.always(wholeFour(f64x2.mul(v128.load(cells), perUnit), f64x2.mul(v128.load(cells, 16), perUnit)));
}

/**
 * For sparse rows, and the four centres in `source`. Writes -2 × scale × each column in float32, `step` bytes apart,
 * and their scaled squared norms at `norms`.
 */
export function packCentres(cols: i32, scale: f64, to: usize, step: usize, norms: usize): void {
  const rowBytes = <usize>cols * 8;
  const scales = f64x2.splat(scale);
  let firstSquares = f64x2.splat(0);
  let secondSquares = firstSquares;
  for (let at = source, end = at + rowBytes; at < end; at += 8, to += step) {
    const first = f64x2.mul(scales, v128.load64_lane(at + rowBytes, v128.load64_zero(at), 1));
    const second = f64x2.mul(scales, v128.load64_lane(at + 3 * rowBytes, v128.load64_zero(at + 2 * rowBytes), 1));
    const four = v128.shuffle<f64>(f32x4.demote_f64x2_zero(first), f32x4.demote_f64x2_zero(second), 0, 2);
    v128.store(to, f32x4.mul(four, f32x4.splat(-2)));
    firstSquares = f64x2.add(firstSquares, f64x2.mul(first, first));
    secondSquares = f64x2.add(secondSquares, f64x2.mul(second, second));
  }
  v128.store(norms, firstSquares);
  v128.store(norms, secondSquares, 16);
}
