// The norms of geometry/norms.ts, on two lanes.

export const SQUARED = 0;
export const MANHATTAN = 1;
export const CHEBYSHEV = 2;

export function withGaps(norm: i32, keys: v128, gaps: v128): v128 {
  if (norm === SQUARED) return f64x2.add(keys, f64x2.mul(gaps, gaps));
  return norm === MANHATTAN ? f64x2.add(keys, f64x2.abs(gaps)) : f64x2.pmax(keys, f64x2.abs(gaps));
}
