// From scores to weighted, rounded pairs.
import { PAIR } from "../shared/best-cut";
import { exp } from "../shared/exp";
import { ROUNDER } from "../shared/rounding";

/** Scores are taken to lie within this, so that their powers and sums of those stay positive and finite until renewed. */
const LARGEST_SCORE: f64 = 660;

/** Writes e to the power of each score. */
export function putPowers(scores: usize, count: i32, to: usize): void {
  const most = f64x2.splat(LARGEST_SCORE);
  const least = f64x2.splat(-LARGEST_SCORE);
  for (const end = scores + count * 8; scores < end; scores += 16, to += 16) {
    const powers = inline.always(exp(f64x2.pmin(f64x2.pmax(v128.load(scores), least), most)));
    v128.store64_lane(to, powers, 0);
    if (scores + 8 < end) v128.store64_lane(to + 8, powers, 1);
  }
}

export function addTo(values: usize, count: i32, totals: usize): void {
  for (const end = values + count * 8; values < end; values += 8, totals += 8) {
    store<f64>(totals, load<f64>(totals) + load<f64>(values));
  }
}

/** Multiplies each pair by its row's weight, and adds their magnitudes up. */
export function weigh(first: usize, count: i32, weights: usize, magnitudes: usize): void {
  let total = v128.load(magnitudes);
  for (let at = first, end = first + count * PAIR; at < end; at += PAIR, weights += 8) {
    const pair = f64x2.mul(v128.load(at), v128.load64_splat(weights));
    v128.store(at, pair);
    total = f64x2.add(total, f64x2.abs(pair));
  }
  v128.store(magnitudes, total);
}

/** Scales and rounds each pair in place. A hessian is at least 1, and is shifted up to make room for a count of 1. */
export function round(first: usize, count: i32, gradientScale: f64, hessianScale: f64, shift: f64): void {
  const scale = f64x2(gradientScale, hessianScale);
  const least = f64x2(-Infinity, 1);
  const shifts = f64x2(1, shift);
  const one = f64x2(0, 1);
  const rounder = f64x2.splat(ROUNDER);
  for (let at = first, end = first + count * PAIR; at < end; at += PAIR) {
    const whole = f64x2.sub(f64x2.add(f64x2.mul(v128.load(at), scale), rounder), rounder);
    v128.store(at, f64x2.add(f64x2.mul(f64x2.pmax(whole, least), shifts), one));
  }
}
