// The two scans of an SMO step. Both test four rows at once, and do more only for a new best, which is rare.
// Kernel columns are float64 if `wide`, else float32. Rows that cannot move pad `count` to a multiple of 4.
export let residuals: usize;
export let riseOffsets: usize;
export let fallOffsets: usize;
export let diagonal: usize;
export let extremes: usize;

/**
 * Subtracts step × (first - second) from the residuals. Writes the largest residual + rise and the smallest
 * residual + fall to the extremes, and returns the first row that has the largest.
 */
export function updateResiduals(count: i32, first: usize, second: usize, wide: bool, step: f64): i32 {
  // The loops would read a global again after each store.
  const values = residuals;
  const rise = riseOffsets;
  const fall = fallOffsets;
  const steps = f64x2.splat(step);
  let highest = f64x2.splat(-Infinity);
  let lowest = f64x2.splat(Infinity);
  let best = 0;
  for (let at: usize = 0, end = <usize>count * 8; at < end; at += 32) {
    const a = inline.always(updatePair(values, first, second, at, wide, steps));
    const b = inline.always(updatePair(values, first, second, at + 16, wide, steps));
    lowest = f64x2.pmin(lowest, f64x2.add(a, v128.load(fall + at)));
    lowest = f64x2.pmin(lowest, f64x2.add(b, v128.load(fall + at, 16)));
    const slopesA = f64x2.add(a, v128.load(rise + at));
    const slopesB = f64x2.add(b, v128.load(rise + at, 16));
    if (!v128.any_true(v128.or(f64x2.gt(slopesA, highest), f64x2.gt(slopesB, highest)))) continue;
    highest = inline.always(largest(highest, slopesA, slopesB));
    best = <i32>(at >> 3) + inline.always(firstEqual(highest, slopesA, slopesB));
  }
  store<f64>(extremes, f64x2.extract_lane(highest, 0));
  store<f64>(extremes, min(f64x2.extract_lane(lowest, 0), f64x2.extract_lane(lowest, 1)), 8);
  return best;
}

/** The first row whose fall, beside the rise of `row`, has a positive slope and the most slope² / curvature; or -1. */
export function bestPartner(count: i32, row: i32, column: usize, wide: bool, leastCurvature: f64): i32 {
  const rowAt = <usize>row * 8;
  const top = f64x2.splat(load<f64>(residuals + rowAt) + load<f64>(riseOffsets + rowAt));
  const own = v128.load64_splat(diagonal + rowAt);
  const least = f64x2.splat(leastCurvature);
  let bestGain = f64x2.splat(0);
  let best = -1;
  for (let at: usize = 0, end = <usize>count * 8; at < end; at += 32) {
    const squaresA = inline.always(signedSquares(top, at));
    const squaresB = inline.always(signedSquares(top, at + 16));
    const curvesA = f64x2.pmax(inline.always(curvatures(own, column, at, wide)), least);
    const curvesB = f64x2.pmax(inline.always(curvatures(own, column, at + 16, wide)), least);
    // Multiplying out the comparison saves a division for all but the winners.
    const winsA = f64x2.gt(squaresA, f64x2.mul(bestGain, curvesA));
    if (!v128.any_true(v128.or(winsA, f64x2.gt(squaresB, f64x2.mul(bestGain, curvesB))))) continue;
    const gainsA = f64x2.div(squaresA, curvesA);
    const gainsB = f64x2.div(squaresB, curvesB);
    bestGain = inline.always(largest(f64x2.splat(-Infinity), gainsA, gainsB));
    best = <i32>(at >> 3) + inline.always(firstEqual(bestGain, gainsA, gainsB));
  }
  return best;
}

function updatePair(residuals: usize, first: usize, second: usize, at: usize, wide: bool, steps: v128): v128 {
  const change = f64x2.sub(inline.always(pairAt(first, at, wide)), inline.always(pairAt(second, at, wide)));
  const updated = f64x2.sub(v128.load(residuals + at), f64x2.mul(steps, change));
  v128.store(residuals + at, updated);
  return updated;
}

function signedSquares(top: v128, at: usize): v128 {
  const slopes = f64x2.sub(top, f64x2.add(v128.load(residuals + at), v128.load(fallOffsets + at)));
  return f64x2.mul(slopes, f64x2.abs(slopes));
}

function curvatures(own: v128, column: usize, at: usize, wide: bool): v128 {
  const shared = inline.always(pairAt(column, at, wide));
  return f64x2.sub(f64x2.add(own, v128.load(diagonal + at)), f64x2.add(shared, shared));
}

/** The largest of `floor` and four values, in both lanes. It passes over NaN, which padding may hold. */
function largest(floor: v128, a: v128, b: v128): v128 {
  const pair = f64x2.pmax(f64x2.pmax(floor, a), b);
  return f64x2.pmax(pair, f64x2.shuffle(pair, pair, 1, 0));
}

function firstEqual(value: v128, a: v128, b: v128): i32 {
  return ctz(i64x2.bitmask(f64x2.eq(a, value)) | (i64x2.bitmask(f64x2.eq(b, value)) << 2));
}

/** Two values as float64s, from a column that is float64 if `wide` and else float32. `at` is 8 times their position. */
function pairAt(column: usize, at: usize, wide: bool): v128 {
  return wide ? v128.load(column + at) : f64x2.promote_low_f32x4(v128.load64_zero(column + (at >> 1)));
}
