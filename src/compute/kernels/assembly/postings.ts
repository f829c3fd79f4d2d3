// Rules out far pairs of sparse rows, for four queries at once. neighbours/postings.ts says what the arrays hold.
import { SQUARED } from "./shared/norms";

export let termLists: usize;
export let termValues: usize;
export let starts: usize;
export let rows: usize;
export let values: usize;
export let sizes: usize;
export let remainders: usize;
export let limits: usize;

/** Four float64s. */
const QUAD = 32;

/** For so many rows from `start`: each one's size, less twice its overlap with each query, whose terms lie from `first` to `end`. */
export function findRemainders(norm: i32, first: i32, end: i32, start: i32, count: i32): void {
  for (let row: usize = 0; row < <usize>count; row++) {
    const size = v128.load64_splat(sizes + row * 8);
    v128.store(remainders + row * QUAD, size);
    v128.store(remainders + row * QUAD, size, 16);
  }
  const all = remainders - <usize>start * QUAD;
  for (let term = <usize>first; term < <usize>end; term++) {
    if (norm === SQUARED) inline.always(subtractOverlaps(true, term, all));
    else inline.always(subtractOverlaps(false, term, all));
  }
}

function subtractOverlaps(isSquared: bool, term: usize, all: usize): void {
  const list = starts + load<usize>(termLists + term * 4) * 4;
  const scale = f64x2.splat(isSquared ? 2 : 1);
  const low = f64x2.mul(scale, v128.load(termValues + term * QUAD));
  const high = f64x2.mul(scale, v128.load(termValues + term * QUAD, 16));
  let cell = values + load<usize>(list) * 8;
  for (let at = rows + load<usize>(list) * 4, end = rows + load<usize>(list, 4) * 4; at < end; at += 4, cell += 8) {
    const own = all + load<usize>(at) * QUAD;
    const value = v128.load64_splat(cell);
    const first = f64x2.sub(v128.load(own), inline.always(overlap(isSquared, low, value)));
    const second = f64x2.sub(v128.load(own, 16), inline.always(overlap(isSquared, high, value)));
    v128.store(own, first);
    v128.store(own, second, 16);
  }
}

function overlap(isSquared: bool, a: v128, b: v128): v128 {
  return isSquared ? f64x2.mul(a, b) : f64x2.sub(f64x2.add(f64x2.abs(a), f64x2.abs(b)), f64x2.abs(f64x2.sub(a, b)));
}

/** The first row from this one on that some query cannot rule out, or else `count`. */
export function nextWithin(row: i32, count: i32): i32 {
  const low = v128.load(limits);
  const high = v128.load(limits, 16);
  for (let own = remainders + <usize>row * QUAD; row < count; row++, own += QUAD) {
    if (v128.any_true(v128.not(v128.and(f64x2.gt(v128.load(own), low), f64x2.gt(v128.load(own, 16), high))))) break;
  }
  return row;
}
