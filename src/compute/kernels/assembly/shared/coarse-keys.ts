// Keys between points that are rounded to 16-bit levels. The points lie in panels of sixteen, and each has a 32-bit lane
// for each pair of its columns.
import { CHEBYSHEV, MANHATTAN, SQUARED } from "./norms";

export const PANEL = 16;

function withGaps(norm: i32, keys: v128, gaps: v128): v128 {
  if (norm === SQUARED) return i32x4.add(keys, i32x4.dot_i16x8_s(gaps, gaps));
  if (norm === MANHATTAN) return i32x4.add(keys, i32x4.extadd_pairwise_i16x8_s(i16x8.abs(gaps)));
  return i16x8.max_s(keys, i16x8.abs(gaps));
}

/** Which of four keys are at most `base + slope * reach`. A reach of NaN lets none through. */
function within(norm: i32, keys: v128, reaches: usize, base: v128, slope: v128): v128 {
  if (norm === CHEBYSHEV) keys = i32x4.shr_u(i16x8.max_s(keys, i32x4.shl(keys, 16)), 16);
  return f32x4.le(f32x4.convert_i32x4_s(keys), f32x4.add(base, f32x4.mul(slope, v128.load(reaches))));
}

/** A bit for each point of the panel that is within its limit of the query. */
export function screen(
  norm: i32,
  panel: usize,
  query: usize,
  queryEnd: usize,
  reaches: usize,
  base: v128,
  slope: v128,
): i32 {
  let a = i32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  do {
    const pair = v128.load32_splat(query);
    a = inline.always(withGaps(norm, a, i16x8.sub(v128.load(panel), pair)));
    b = inline.always(withGaps(norm, b, i16x8.sub(v128.load(panel, 16), pair)));
    c = inline.always(withGaps(norm, c, i16x8.sub(v128.load(panel, 32), pair)));
    d = inline.always(withGaps(norm, d, i16x8.sub(v128.load(panel, 48), pair)));
    panel += 64;
    query += 4;
  } while (query < queryEnd);
  a = inline.always(within(norm, a, reaches, base, slope));
  b = inline.always(within(norm, b, reaches + 16, base, slope));
  c = inline.always(within(norm, c, reaches + 32, base, slope));
  d = inline.always(within(norm, d, reaches + 48, base, slope));
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}
