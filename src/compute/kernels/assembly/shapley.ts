// One split's part in the Shapley values of a block of rows; algorithms/reasons/tree-shapley.ts has the formulas.
// The lanes are two rows. A branch is numbered by twice its depth, plus 1 on the right.

/** Each quadrature point twice over. */
export let points: usize;
/** By row: its share that goes left. And by player, then row: the result. */
export let own: usize;
export let totals: usize;
/** By branch, then row: q. */
export let odds: usize;
/**
 * By depth, then pair of rows, then point: the reach of the left and the right branch on the way down, which become
 * their G on the way up; the chance of going left; and the factor of G_left - G_right.
 */
export let flows: usize;
const RIGHT = 16;
const CHANCE = 32;
const FACTOR = 48;
const FLOW = 64;

let pairs: usize = 0;
let pointCount: usize = 0;
let rowBytes: usize = 0;

/** The arrays by row have room for `capacity`. */
export function useShape(count: usize, rows: usize, capacity: usize): void {
  pointCount = count;
  pairs = (rows + 1) >> 1;
  rowBytes = capacity * 8;
}

function flowOf(branch: usize): usize {
  return flows + (branch >> 1) * pairs * pointCount * FLOW + (branch & 1) * RIGHT;
}

/** On the way down `branch`. The split's player was last tested above the branch `earlier`. */
export function descend(share: f64, branch: usize, earlier: usize): void {
  const ownOdds = odds + earlier * rowBytes;
  const leftOdds = odds + ((branch | 1) + 1) * rowBytes;
  const rightOdds = leftOdds + rowBytes;
  let above = flowOf(branch);
  let below = flowOf((branch | 1) + 1);
  // Past this q the column is known for certain, to the last digit, and its square is still finite.
  const most: f64 = 1e100;
  const mostOdds = f64x2.splat(most);
  const one = f64x2.splat(1);
  const p = f64x2.splat(share);
  const perLeft = f64x2.splat(share * most > 1 ? 1 / share : most);
  const perRight = f64x2.splat(share < 1 ? 1 / (1 - share) : most);
  const first = points;
  const last = points + pointCount * 16;
  for (let pair: usize = 0, end = pairs * 16; pair < end; pair += 16) {
    const s = v128.load(own + pair);
    const q = v128.load(ownOdds + pair);
    v128.store(leftOdds + pair, f64x2.pmin(f64x2.mul(f64x2.mul(q, s), perLeft), mostOdds));
    v128.store(rightOdds + pair, f64x2.pmin(f64x2.mul(f64x2.mul(q, f64x2.sub(one, s)), perRight), mostOdds));
    const pull = f64x2.mul(q, f64x2.sub(s, p));
    const growth = f64x2.sub(q, one);
    for (let point = first; point < last; point += 16, above += FLOW, below += FLOW) {
      const t = v128.load(point);
      const inverse = f64x2.div(one, f64x2.add(one, f64x2.mul(growth, t)));
      const shift = f64x2.mul(pull, inverse);
      const chance = f64x2.add(p, f64x2.mul(shift, t));
      const here = v128.load(above);
      const left = f64x2.mul(here, chance);
      v128.store(below, left);
      v128.store(below, f64x2.sub(here, left), RIGHT);
      v128.store(below, chance, CHANCE);
      v128.store(below, f64x2.mul(f64x2.mul(shift, inverse), here), FACTOR);
    }
  }
}

/** On the way up. Each side's G is its leaf's value, unless that is NaN. Writes this split's G, and adds to its player. */
export function ascend(leftLeaf: f64, rightLeaf: f64, branch: usize, player: usize): void {
  let above = flowOf(branch);
  let below = flowOf((branch | 1) + 1);
  const leftIsLeaf = !Number.isNaN(leftLeaf);
  const rightIsLeaf = !Number.isNaN(rightLeaf);
  const leftValue = f64x2.splat(leftLeaf);
  const rightValue = f64x2.splat(rightLeaf);
  const step = pointCount * FLOW;
  for (let at = totals + player * rowBytes, end = at + pairs * 16; at < end; at += 16) {
    let total = v128.load(at);
    for (const last = below + step; below < last; above += FLOW, below += FLOW) {
      const onRight = rightIsLeaf ? rightValue : v128.load(below, RIGHT);
      const lead = f64x2.sub(leftIsLeaf ? leftValue : v128.load(below), onRight);
      total = f64x2.add(total, f64x2.mul(lead, v128.load(below, FACTOR)));
      v128.store(above, f64x2.add(onRight, f64x2.mul(lead, v128.load(below, CHANCE))));
    }
    v128.store(at, total);
  }
}
