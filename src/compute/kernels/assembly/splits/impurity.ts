// The cost of both sides of a split, which is impurity times weight: the left in lane 0 and the right in lane 1.
// `sums` are the left side's. `totals` has a pair (0, the node's sum) for each, so one subtraction gives both sides.

const REMEMBERED_LOGS = 4096;
/** Adding 2⁵² leaves a whole number in the low bits. */
const LAST_BIT_IS_ONE: f64 = 4503599627370496;

/** The absolute value also mends a sum that rounding has left just below zero. */
export function sidesOf(sums: usize, totals: usize, slot: usize): v128 {
  return f64x2.abs(f64x2.sub(v128.load(totals + slot * 16), v128.load64_splat(sums + slot * 8)));
}

/** W (1 − Σ p²) = W − Σ w² / W. */
export function gini(sums: usize, totals: usize, width: usize): v128 {
  let weight = inline.always(sidesOf(sums, totals, 0));
  let squares = f64x2.mul(weight, weight);
  for (let slot: usize = 1; slot < width; slot++) {
    const sides = inline.always(sidesOf(sums, totals, slot));
    weight = f64x2.add(weight, sides);
    squares = f64x2.add(squares, f64x2.mul(sides, sides));
  }
  return inline.always(giniOfSquares(weight, squares));
}

export function giniOfSquares(weight: v128, squares: v128): v128 {
  return f64x2.sub(weight, inline.always(divide(squares, weight)));
}

/** −W Σ p log₂ p = W log₂ W − Σ w log₂ w. */
export function entropy(sums: usize, totals: usize, width: usize, remembered: usize): v128 {
  let weight = f64x2.splat(0);
  let logs = weight;
  for (let slot: usize = 0; slot < width; slot++) {
    const sides = inline.always(sidesOf(sums, totals, slot));
    weight = f64x2.add(weight, sides);
    logs = f64x2.add(logs, inline.always(timesLogs(sides, remembered)));
  }
  return f64x2.sub(inline.always(timesLogs(weight, remembered)), logs);
}

/** W (1 − max p): the weight that the majority class gets wrong. */
export function misclassification(sums: usize, totals: usize, width: usize): v128 {
  let weight = f64x2.splat(0);
  let most = weight;
  for (let slot: usize = 0; slot < width; slot++) {
    const sides = inline.always(sidesOf(sums, totals, slot));
    weight = f64x2.add(weight, sides);
    most = f64x2.pmax(most, sides);
  }
  return f64x2.sub(weight, most);
}

/** Σ w y² − (Σ w y)² / W, from the sums W, Σ w y and Σ w y². */
export function squaredError(sums: usize, totals: usize): v128 {
  const weight = inline.always(sidesOf(sums, totals, 0));
  const sum = inline.always(sidesOf(sums, totals, 1));
  return inline.always(errorOfMoments(weight, sum, inline.always(sidesOf(sums, totals, 2))));
}

export function errorOfMoments(weight: v128, sum: v128, squares: v128): v128 {
  return f64x2.sub(squares, f64x2.mul(sum, inline.always(divide(sum, weight))));
}

// The next two give the least that a bucket's rows can add to the costs of the sides around it, however they are
// shared out. `before` and `through` are the sums up to the bucket, without it and with it. Gini impurity is the
// squared error of one-hot labels, and rows of total weight h that join a side of weight W and mean μ add at least
// W / (W + h) × Σ w |y − μ|² to its squared error.

export function leastGiniAdded(before: usize, through: usize, totals: usize, width: usize): f64 {
  let weight = f64x2.splat(0);
  let squares = weight;
  let joining: f64 = 0;
  for (let slot: usize = 0; slot < width; slot++) {
    const sides = inline.always(around(before, through, totals, slot));
    weight = f64x2.add(weight, sides);
    squares = f64x2.add(squares, f64x2.mul(sides, sides));
    joining += inline.always(inside(before, through, slot));
  }
  // For class k, |y − μ|² = 1 + Σ p² − 2 pₖ.
  const scale = inline.always(divide(f64x2.splat(1), f64x2.add(weight, f64x2.splat(joining))));
  const base = f64x2.add(weight, inline.always(divide(squares, weight)));
  let added: f64 = 0;
  for (let slot: usize = 0; slot < width; slot++) {
    const sides = inline.always(around(before, through, totals, slot));
    const each = f64x2.mul(scale, f64x2.sub(base, f64x2.add(sides, sides)));
    added += inline.always(inside(before, through, slot)) * inline.always(lesser(each));
  }
  return added;
}

/** A row is at least |y − m| − d from either mean, where these are m ± d; Minkowski's inequality sums that up. */
export function leastSquaresAdded(before: usize, through: usize, totals: usize): f64 {
  const weight = inline.always(around(before, through, totals, 0));
  const sums = f64x2(load<f64>(before, 8), load<f64>(totals, 24) - load<f64>(through, 8));
  const means = inline.always(divide(sums, weight));
  const middle = (f64x2.extract_lane(means, 0) + f64x2.extract_lane(means, 1)) / 2;
  const joining = inline.always(inside(before, through, 0));
  const sum = inline.always(inside(before, through, 1));
  const squares = inline.always(inside(before, through, 2)) - middle * (2 * sum - middle * joining);
  const reach = sqrt(squares) - sqrt(joining) * abs(f64x2.extract_lane(means, 0) - middle);
  const lighter = inline.always(lesser(weight));
  return reach > 0 && lighter > 0 ? reach * reach * (lighter / (lighter + joining)) : 0;
}

function around(before: usize, through: usize, totals: usize, slot: usize): v128 {
  const sums = f64x2(load<f64>(before + slot * 8), load<f64>(through + slot * 8));
  return f64x2.abs(f64x2.sub(v128.load(totals + slot * 16), sums));
}

function inside(before: usize, through: usize, slot: usize): f64 {
  return load<f64>(through + slot * 8) - load<f64>(before + slot * 8);
}

function lesser(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmin(pair, f64x2.shuffle(pair, pair, 1, 0)), 0);
}

/** 0 for an empty side. */
function divide(amount: v128, weight: v128): v128 {
  return v128.and(f64x2.div(amount, weight), f64x2.gt(weight, f64x2.splat(0)));
}

function timesLogs(weights: v128, remembered: usize): v128 {
  const left = inline.always(timesLog(f64x2.extract_lane(weights, 0), remembered));
  return f64x2(left, inline.always(timesLog(f64x2.extract_lane(weights, 1), remembered)));
}

/** Most weights are small whole numbers, whose results are kept, plus 1 so that 0 can mean unknown. */
function timesLog(weight: f64, remembered: usize): f64 {
  const whole = <usize>reinterpret<u64>(weight + LAST_BIT_IS_ONE) & (REMEMBERED_LOGS - 1);
  if (<f64>(<i32>whole) !== weight) return weight * log2(weight);
  if (load<f64>(remembered + whole * 8) === 0) store<f64>(remembered + whole * 8, 1 + weight * log2(weight));
  return load<f64>(remembered + whole * 8) - 1;
}

/** x = 2ᵉ m with m near 1, and ln m = 2 artanh((m − 1) / (m + 1)), whose series needs 11 terms. Finite at 0. */
function log2(x: f64): f64 {
  const exponent = (reinterpret<i64>(x) - reinterpret<i64>(Math.SQRT1_2)) >> 52;
  const m = reinterpret<f64>(reinterpret<i64>(x) - (exponent << 52));
  const s = (m - 1) / (m + 1);
  const z = s * s;
  const zz = z * z;
  const even = 1 + zz * (1.0 / 5 + zz * (1.0 / 9 + zz * (1.0 / 13 + zz * (1.0 / 17 + zz * (1.0 / 21)))));
  const odd = 1.0 / 3 + zz * (1.0 / 7 + zz * (1.0 / 11 + zz * (1.0 / 15 + zz * (1.0 / 19))));
  return <f64>exponent + 2 * Math.LOG2E * s * (even + z * odd);
}
