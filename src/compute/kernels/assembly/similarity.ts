// One query against many points, and the functions that turn those comparisons into an SVM's kernel values.
// Points lie in panels: 64 bytes for each column, holding that column of 8 points in float64 or of 16 in float32.
import { exp } from "./shared/exp";

/** A number for each point. */
export let out: usize;

/** The bytes of `out` that the functions below work on. They start with a panel. */
let first: usize = 0;
let last: usize = 0;

export function useRange(start: usize, end: usize): void {
  first = start;
  last = end;
}

/** Dot products, or squared distances if `subtract`. Float32, which is not `wide`, serves only distances. */
export function compare(wide: bool, subtract: bool, query: usize, panels: usize, cols: i32): void {
  if (!wide) inline.always(sumTerms<f32>(query, panels, cols, true));
  else if (subtract) inline.always(sumTerms<f64>(query, panels, cols, true));
  else inline.always(sumTerms<f64>(query, panels, cols, false));
}

function sumTerms<T>(query: usize, panels: usize, cols: i32, subtract: bool): void {
  const queryEnd = query + <usize>cols * sizeof<T>();
  let panel = panels + first * cols;
  for (let to = out + first, end = out + last; to < end; to += 64) {
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let at = query; at < queryEnd; at += sizeof<T>(), panel += 64) {
      const x = v128.load_splat<T>(at);
      a = v128.add<T>(a, inline.always(term<T>(v128.load(panel), x, subtract)));
      b = v128.add<T>(b, inline.always(term<T>(v128.load(panel, 16), x, subtract)));
      c = v128.add<T>(c, inline.always(term<T>(v128.load(panel, 32), x, subtract)));
      d = v128.add<T>(d, inline.always(term<T>(v128.load(panel, 48), x, subtract)));
    }
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
  }
}

function term<T>(point: v128, query: v128, subtract: bool): v128 {
  const difference = v128.sub<T>(point, query);
  return subtract ? v128.mul<T>(difference, difference) : v128.mul<T>(point, query);
}

/** Adds `scale` × (`start` + Σ factor × column) to `out`, for `size` `terms`, which are the columns' addresses. */
export function addColumns(wide: bool, terms: usize, factors: usize, size: i32, start: f64, scale: f64): void {
  if (wide) inline.always(combine<f64>(terms, factors, size, start, scale));
  else inline.always(combine<f32>(terms, factors, size, <f32>start, <f32>scale));
}

function combine<T>(terms: usize, factors: usize, size: i32, start: T, scale: T): void {
  const scales = v128.splat<T>(scale);
  for (let at = first, end = last; at < end; at += 64) {
    let a = v128.splat<T>(start);
    let b = a;
    let c = a;
    let d = a;
    for (let term: usize = 0; term < <usize>size; term++) {
      const column = load<usize>(terms + term * 4) + at;
      const factor = v128.load_splat<T>(factors + term * sizeof<T>());
      a = inline.always(plus<T>(a, factor, v128.load(column)));
      b = inline.always(plus<T>(b, factor, v128.load(column, 16)));
      c = inline.always(plus<T>(c, factor, v128.load(column, 32)));
      d = inline.always(plus<T>(d, factor, v128.load(column, 48)));
    }
    const to = out + at;
    v128.store(to, inline.always(plus<T>(v128.load(to), scales, a)));
    v128.store(to, inline.always(plus<T>(v128.load(to, 16), scales, b)), 16);
    v128.store(to, inline.always(plus<T>(v128.load(to, 32), scales, c)), 32);
    v128.store(to, inline.always(plus<T>(v128.load(to, 48), scales, d)), 48);
  }
}

function plus<T>(total: v128, factor: v128, values: v128): v128 {
  return v128.add<T>(total, v128.mul<T>(factor, values));
}

/** x becomes e^(-gamma x). */
export function decay(gamma: f64): void {
  const rate = f64x2.splat(-gamma);
  for (let at = out + first, end = out + last; at < end; at += 16) {
    v128.store(at, inline.always(exp(f64x2.mul(v128.load(at), rate))));
  }
}

/** x becomes 2^(-x) in float32, for x >= 0. It stops falling at 2^-100, short of the slow subnormal numbers. */
export function halve32(): void {
  for (let at = out + first, end = out + last; at < end; at += 16) {
    // 2^(-x) = 2^(-k) 2^r with |r| <= 1/2, and 2^r is a polynomial of degree 6, good to float32's last digit.
    const x = f32x4.pmin(v128.load(at), f32x4.splat(100));
    const k = f32x4.nearest(x);
    const r = f32x4.sub(k, x);
    let series = f32x4.add(f32x4.mul(r, f32x4.splat(1.5461445e-4)), f32x4.splat(1.3400428e-3));
    series = f32x4.add(f32x4.mul(r, series), f32x4.splat(9.618057e-3));
    series = f32x4.add(f32x4.mul(r, series), f32x4.splat(5.5503272e-2));
    series = f32x4.add(f32x4.mul(r, series), f32x4.splat(0.24022651));
    series = f32x4.add(f32x4.mul(r, series), f32x4.splat(Mathf.LN2));
    series = f32x4.add(f32x4.mul(r, series), f32x4.splat(1));
    // Adding 2^23 leaves k in the low bits, from where it is taken off the exponent.
    v128.store(at, i32x4.sub(series, i32x4.shl(f32x4.add(k, f32x4.splat(8388608)), 23)));
  }
}

/** x becomes (gamma x + offset)^degree. */
export function power(gamma: f64, offset: f64, degree: i32): void {
  for (let at = out + first, end = out + last; at < end; at += 16) {
    let base = f64x2.add(f64x2.mul(v128.load(at), f64x2.splat(gamma)), f64x2.splat(offset));
    let result = f64x2.splat(1);
    for (let bits = degree; bits > 0; bits >>= 1) {
      if (bits & 1) result = f64x2.mul(result, base);
      base = f64x2.mul(base, base);
    }
    v128.store(at, result);
  }
}

/** x becomes tanh(gamma x + offset). */
export function squash(gamma: f64, offset: f64): void {
  const one = f64x2.splat(1);
  for (let at = out + first, end = out + last; at < end; at += 16) {
    const x = f64x2.add(f64x2.mul(v128.load(at), f64x2.splat(gamma)), f64x2.splat(offset));
    const small = inline.always(exp(f64x2.mul(f64x2.abs(x), f64x2.splat(-2))));
    const size = f64x2.div(f64x2.sub(one, small), f64x2.add(one, small));
    v128.store(at, v128.or(size, v128.xor(x, f64x2.abs(x))));
  }
}
