// Rows and centres, from float64 to float32 or to 16 bits.
import { list, origin, panel, source, tile } from "./arrays";
import { sumOfLanes } from "./lanes";

/** Writes (x - origin) × scale in float32, each row padded to an even length, and returns Σ |x - origin|². */
export function narrow(from: usize, rows: i32, cols: i32, scale: f64, to: usize): f64 {
  const pairBytes = <usize>(cols >> 1) * 16;
  const scales = f64x2.splat(scale);
  let squares = f64x2.splat(0);
  for (let row = 0; row < rows; row++, from += <usize>cols * 8) {
    for (let at: usize = 0; at < <usize>cols * 8; at += 16, to += 8) {
      const values = at < pairBytes ? v128.load(from + at) : v128.load64_zero(from + at);
      const pair = f64x2.sub(values, at < pairBytes ? v128.load(origin + at) : v128.load64_zero(origin + at));
      squares = f64x2.add(squares, f64x2.mul(pair, pair));
      v128.store64_lane(to, f32x4.demote_f64x2_zero(f64x2.mul(pair, scales)), 0);
    }
  }
  return f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1);
}

/** Writes -2 × scale × (source - origin) in float32, `step` floats apart, and returns |scale × (source - origin)|². */
export function packCentre(cols: i32, scale: f64, to: usize, step: i32): f64 {
  let square: f64 = 0;
  for (let at: usize = 0; at < <usize>cols * 8; at += 8, to += <usize>step * 4) {
    const value = load<f64>(source + at) - load<f64>(origin + at);
    store<f32>(to, <f32>(-2 * scale * value));
    square += value * value;
  }
  return square * scale * scale;
}

/** `source` holds the rows from `first` up to `end`. Copies those that are listed from `done` on, and says how far it got. */
export function pick(first: i32, end: i32, slots: i32, done: i32, count: i32): i32 {
  const rowBytes = <usize>slots * 8;
  for (let to = tile + <usize>done * rowBytes; done < count; done++, to += rowBytes) {
    const row = load<i32>(list + <usize>done * 4);
    if (row >= end) break;
    const from = source + <usize>(row - first) * rowBytes;
    for (let at: usize = 0; at < rowBytes; at += 16) v128.store(to + at, v128.load(from + at));
  }
  return done;
}

/**
 * Rounds the floats in `panel` to 16-bit multiples of its length / 32,000. Writes them in pairs, `step` words apart,
 * padded to a multiple of four, and then two more words: that unit, and the squared norm.
 */
export function quantise(cols: i32, to: usize, step: i32): void {
  const end = panel + <usize>cols * 4;
  const stepBytes = <usize>step * 4;
  let sums = f32x4.splat(0);
  v128.store(end, sums);
  for (let at = panel; at < end; at += 16) sums = f32x4.add(sums, f32x4.mul(v128.load(at), v128.load(at)));
  const norm = <f32>inline.always(sumOfLanes(sums));
  const unit = sqrt(norm + 1e-33) / 32_000;
  const factor = f32x4.splat(1 / unit);
  const rounder = f32x4.splat(0xc00000); // Adding 1.5 × 2²³ leaves the nearest integer in the low bits.
  for (let at = panel; at < end; at += 16, to += 2 * stepBytes) {
    const whole = i32x4.sub(f32x4.add(f32x4.mul(v128.load(at), factor), rounder), rounder);
    const pairs = i16x8.narrow_i32x4_s(whole, whole);
    v128.store32_lane(to, pairs, 0);
    v128.store32_lane(to + stepBytes, pairs, 1);
  }
  store<f32>(to, unit);
  store<f32>(to + stepBytes, norm);
}
