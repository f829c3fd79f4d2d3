// The rows or the centre in `source`, from float64 to low precision.
import { origin, panel, source } from "./arrays";

/**
 * Rounds each (x - origin) × scale to 16-bit multiples of a unit, which is its length / 32,000. Writes them in pairs,
 * `step` bytes apart, and then two floats: the unit times `factor`, and the squared norm as rounded.
 * Returns Σ |x - origin|².
 */
export function quantise(rows: i32, cols: i32, scale: f64, factor: f32, to: usize, step: usize): f64 {
  const rowBytes = <usize>cols * 8;
  const pairBytes = rowBytes & ~15;
  const scales = f64x2.splat(scale);
  const rounder = f64x2.splat(6755399441055744); // Adding 1.5 × 2⁵² leaves the nearest integer in the low bits.
  let total = f64x2.splat(0);
  for (let row = 0, from = source; row < rows; row++, from += rowBytes, to += 2 * step) {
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
    for (let at = panel; at < panel + rowBytes; at += 16, to += step) {
      const shifted = f64x2.add(f64x2.mul(v128.load(at), perUnit), rounder);
      const pair = v128.shuffle<i16>(shifted, shifted, 0, 4, 0, 4, 0, 4, 0, 4);
      wholeSquares = i32x4.add(wholeSquares, i32x4.dot_i16x8_s(pair, pair));
      v128.store32_lane(to, pair, 0);
    }
    store<f32>(to, unit * factor);
    store<f32>(to + step, <f32>(<f64>i32x4.extract_lane(wholeSquares, 0) * unit * unit));
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

/** For sparse rows. Writes -2 × scale × source in float32, `step` bytes apart, and returns |scale × source|². */
export function packCentre(cols: i32, scale: f64, to: usize, step: usize): f64 {
  let square: f64 = 0;
  for (let at = source; at < source + <usize>cols * 8; at += 8, to += step) {
    const value = scale * load<f64>(at);
    store<f32>(to, <f32>(-2 * value));
    square += value * value;
  }
  return square;
}
