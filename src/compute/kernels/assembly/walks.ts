// Takes many rows down many trees at once. See trees/fast/walker.ts, and trees/descend.ts for the same walk, one at a time.

// The nodes' records are first in the memory. See trees/fast/walking-table.ts.
const RECORD_SHIFT = 4;
const COLUMN = 8;
const CHILD = 12;
const EVERY_BRANCH = -1;
/** The walks that take their steps side by side. */
const LANES = 8;

export let gapBranches: usize;
export let subsets: usize;
export let roots: usize;
export let cells: usize;
/** For each walk, its node and the address of its row. Both have room for LANES more. */
export let stops: usize;
export let starts: usize;

/** Reads up to three cells past the end, which must not be infinite. */
export function hasInfinity(count: i32): bool {
  let even = f64x2.splat(0);
  let odd = even;
  for (let at = cells, end = cells + count * 8; at < end; at += 32) {
    even = f64x2.pmax(even, f64x2.abs(v128.load(at)));
    odd = f64x2.pmax(odd, f64x2.abs(v128.load(at, 16)));
  }
  return v128.any_true(f64x2.eq(f64x2.pmax(even, odd), f64x2.splat(Infinity)));
}

/** Writes to `stops` where each of the rows `listed` ends in each tree from `first` up to `last`, tree by tree. */
export function walk(first: i32, last: i32, maxSteps: i32, listed: usize, rows: i32, cols: i32): void {
  let end: usize = 0;
  for (let tree = first; tree < last; tree++) {
    const root = load<i32>(roots + tree * 4);
    for (let row = 0; row < rows; row++, end += 4) {
      store<i32>(stops + end, root);
      store<usize>(starts + end, cells + load<i32>(listed + row * 4) * cols * 8);
    }
  }
  for (let spare = end; spare < end + LANES * 4; spare += 4) {
    store<i32>(stops + spare, load<i32>(roots + first * 4));
    store<usize>(starts + spare, cells);
  }
  for (let at: usize = 0; at < end; at += LANES * 4) walkTogether(stops + at, starts + at, maxSteps);
}

/** A child comes after its parent, so the sum of the nodes stops rising when every walk has ended. */
function walkTogether(nodes: usize, rows: usize, maxSteps: i32): void {
  let a = load<usize>(nodes, 0) << RECORD_SHIFT;
  let b = load<usize>(nodes, 4) << RECORD_SHIFT;
  let c = load<usize>(nodes, 8) << RECORD_SHIFT;
  let d = load<usize>(nodes, 12) << RECORD_SHIFT;
  let e = load<usize>(nodes, 16) << RECORD_SHIFT;
  let f = load<usize>(nodes, 20) << RECORD_SHIFT;
  let g = load<usize>(nodes, 24) << RECORD_SHIFT;
  let h = load<usize>(nodes, 28) << RECORD_SHIFT;
  for (let steps = 0, before: usize = 1; steps < maxSteps && a + b + c + d + e + f + g + h !== before; steps++) {
    before = a + b + c + d + e + f + g + h;
    a = inline.always(step(a, load<usize>(rows, 0)));
    b = inline.always(step(b, load<usize>(rows, 4)));
    c = inline.always(step(c, load<usize>(rows, 8)));
    d = inline.always(step(d, load<usize>(rows, 12)));
    e = inline.always(step(e, load<usize>(rows, 16)));
    f = inline.always(step(f, load<usize>(rows, 20)));
    g = inline.always(step(g, load<usize>(rows, 24)));
    h = inline.always(step(h, load<usize>(rows, 28)));
  }
  store<usize>(nodes, a >> RECORD_SHIFT, 0);
  store<usize>(nodes, b >> RECORD_SHIFT, 4);
  store<usize>(nodes, c >> RECORD_SHIFT, 8);
  store<usize>(nodes, d >> RECORD_SHIFT, 12);
  store<usize>(nodes, e >> RECORD_SHIFT, 16);
  store<usize>(nodes, f >> RECORD_SHIFT, 20);
  store<usize>(nodes, g >> RECORD_SHIFT, 24);
  store<usize>(nodes, h >> RECORD_SHIFT, 28);
}

/** A number takes its branch with no jump. A leaf, or a node that shares the row, leads to itself. */
function step(node: usize, row: usize): usize {
  const cell = load<f64>(row + load<usize>(node, COLUMN));
  const threshold = load<f64>(node);
  let branch = <i32>(cell > threshold);
  if (branch + <i32>(threshold >= cell) === 0) {
    branch = inline.always(otherBranch(node, cell));
    if (branch === EVERY_BRANCH) return node;
  }
  return load<usize>(node, CHILD) + (branch << RECORD_SHIFT);
}

/** The branch for a gap or a category. */
function otherBranch(node: usize, cell: f64): i32 {
  const gapBranch = <i32>load<i8>(gapBranches + (node >> RECORD_SHIFT));
  if (!(cell >= 0)) return gapBranch;
  const code = <i32>cell;
  const detail = load<i32>(node);
  if (detail < 0) return code < -detail ? code : gapBranch;
  let at = subsets + detail * 4 + 4;
  for (let span = load<i32>(at - 4); span > 1; span -= span >> 1) {
    at += (span >> 1) * 4 * <i32>(load<i32>(at + (span >> 1) * 4) <= code);
  }
  return <i32>(load<i32>(at) !== code);
}
