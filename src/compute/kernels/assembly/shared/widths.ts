/** Two values as float64s, from a column that is float64 if `wide` and else float32. `at` is 8 times their position. */
export function pairAt(column: usize, at: usize, wide: bool): v128 {
  return wide ? v128.load(column + at) : f64x2.promote_low_f32x4(v128.load64_zero(column + (at >> 1)));
}
