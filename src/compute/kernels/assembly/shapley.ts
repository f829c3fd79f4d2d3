// One split's part in the Shapley values of a block of rows; algorithms/reasons/tree-shapley.ts has the formulas.
// The lanes are two rows. An array "by point" has, for each pair of rows, a vector for each quadrature point.

let pairs: usize = 0;
let pointBytes: usize = 0;
let points: usize = 0;

/** `at` holds each point twice over. */
export function usePoints(at: usize, count: i32, rows: i32): void {
  points = at;
  pointBytes = <usize>count * 16;
  pairs = <usize>(rows + 1) >> 1;
}

/**
 * On the way down. `own` has each row's share that goes left, `odds` its q, and `reach` (by point) its chance of getting
 * here. Writes the two branches' q and reach, and for `ascend` the chance of going left and the factor of G_left - G_right.
 */
export function descend(
  share: f64,
  own: usize,
  odds: usize,
  reach: usize,
  leftOdds: usize,
  rightOdds: usize,
  leftReach: usize,
  rightReach: usize,
  chances: usize,
  factors: usize,
): void {
  // Past this q the column is known for certain, to the last digit, and its square is still finite.
  const most: f64 = 1e100;
  const mostOdds = f64x2.splat(most);
  const one = f64x2.splat(1);
  const p = f64x2.splat(share);
  const perLeft = f64x2.splat(share * most > 1 ? 1 / share : most);
  const perRight = f64x2.splat(share < 1 ? 1 / (1 - share) : most);
  const first = points;
  const last = points + pointBytes;
  let at: usize = 0;
  for (let pair: usize = 0, end = pairs * 16; pair < end; pair += 16) {
    const s = v128.load(own + pair);
    const q = v128.load(odds + pair);
    v128.store(leftOdds + pair, f64x2.pmin(f64x2.mul(f64x2.mul(q, s), perLeft), mostOdds));
    v128.store(rightOdds + pair, f64x2.pmin(f64x2.mul(f64x2.mul(q, f64x2.sub(one, s)), perRight), mostOdds));
    const pull = f64x2.mul(q, f64x2.sub(s, p));
    const growth = f64x2.sub(q, one);
    for (let point = first; point < last; point += 16, at += 16) {
      const t = v128.load(point);
      const inverse = f64x2.div(one, f64x2.add(one, f64x2.mul(growth, t)));
      const shift = f64x2.mul(pull, inverse);
      const chance = f64x2.add(p, f64x2.mul(shift, t));
      const here = v128.load(reach + at);
      const left = f64x2.mul(here, chance);
      v128.store(chances + at, chance);
      v128.store(factors + at, f64x2.mul(f64x2.mul(shift, inverse), here));
      v128.store(leftReach + at, left);
      v128.store(rightReach + at, f64x2.sub(here, left));
    }
  }
}

/**
 * On the way up. `left` and `right` have the branches' G by point, unless a leaf's value is given in place of NaN.
 * Writes this split's G to `expected`, and adds its part to `totals`.
 */
export function ascend(
  leftLeaf: f64,
  rightLeaf: f64,
  left: usize,
  right: usize,
  chances: usize,
  factors: usize,
  expected: usize,
  totals: usize,
): void {
  const leftIsLeaf = !Number.isNaN(leftLeaf);
  const rightIsLeaf = !Number.isNaN(rightLeaf);
  const leftValue = f64x2.splat(leftLeaf);
  const rightValue = f64x2.splat(rightLeaf);
  const step = pointBytes;
  let at: usize = 0;
  for (let pair: usize = 0, end = pairs * 16; pair < end; pair += 16) {
    let total = v128.load(totals + pair);
    for (const last = at + step; at < last; at += 16) {
      const onRight = rightIsLeaf ? rightValue : v128.load(right + at);
      const lead = f64x2.sub(leftIsLeaf ? leftValue : v128.load(left + at), onRight);
      total = f64x2.add(total, f64x2.mul(lead, v128.load(factors + at)));
      v128.store(expected + at, f64x2.add(onRight, f64x2.mul(lead, v128.load(chances + at))));
    }
    v128.store(totals + pair, total);
  }
}
