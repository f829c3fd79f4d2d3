import { ROUNDER } from "./rounding";

/** ln 2 in two parts; the first has enough trailing zeros that multiples of it are exact. */
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;
const SMALLEST: f64 = -708;

/** e^x in both lanes, for x up to 709, to about 2 ulp. Below -708 it is 0. */
export function exp(x: v128): v128 {
  // e^x = 2^k e^r with |r| <= ln(2) / 2, where the Taylor series to r^13 is enough.
  const rounded = f64x2.add(f64x2.mul(x, f64x2.splat(Math.LOG2E)), f64x2.splat(ROUNDER));
  const k = f64x2.sub(rounded, f64x2.splat(ROUNDER));
  const r = f64x2.sub(f64x2.sub(x, f64x2.mul(k, f64x2.splat(LN2_HIGH))), f64x2.mul(k, f64x2.splat(LN2_LOW)));
  const r2 = f64x2.mul(r, r);
  const r4 = f64x2.mul(r2, r2);
  const low = line(r2, linear(r, 1.0 / 2, 1.0 / 6), linear(r, 1.0 / 24, 1.0 / 120));
  const middle = line(r2, linear(r, 1.0 / 720, 1.0 / 5040), linear(r, 1.0 / 40320, 1.0 / 362880));
  const high = line(r2, linear(r, 1.0 / 3628800, 1.0 / 39916800), linear(r, 1.0 / 479001600, 1.0 / 6227020800));
  const series = f64x2.add(f64x2.splat(1), line(r2, r, line(r4, low, line(r4, middle, high))));
  const power = i64x2.shl(i64x2.add(rounded, i64x2.splat(1023)), 52);
  return v128.andnot(f64x2.mul(series, power), f64x2.lt(x, f64x2.splat(SMALLEST)));
}

function line(x: v128, intercept: v128, slope: v128): v128 {
  return f64x2.add(intercept, f64x2.mul(slope, x));
}

function linear(x: v128, intercept: f64, slope: f64): v128 {
  return line(x, f64x2.splat(intercept), f64x2.splat(slope));
}
