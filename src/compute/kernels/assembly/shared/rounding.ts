/** Adding 1.5 × 2⁵² rounds a double to a whole number, which then sits in its low bits. */
export const ROUNDER: f64 = 6755399441055744;

/** Four numbers, in two pairs, rounded to 32-bit integers. */
export function wholeFour(low: v128, high: v128): v128 {
  return i32x4.shuffle(f64x2.add(low, f64x2.splat(ROUNDER)), f64x2.add(high, f64x2.splat(ROUNDER)), 0, 2, 4, 6);
}
