// Takes a shard's rows down the tree, and moves their scores at its leaves.
import { bins, branches, lists, order, shuffles, steps } from "./arrays";
import { rangeOf, rows } from "./shape";

/**
 * Sends a shard's rows at `node` down `branches`, to the nodes `first` and `first + 1`. They go to the same stretch of
 * the other list: those of branch 0 from the front, and the rest from the back.
 */
export function partition(shard: i32, node: i32, first: i32, column: i32): void {
  let at = load<usize>(rangeOf(node, shard));
  const last = load<usize>(rangeOf(node, shard), 4);
  const cells = bins + column * rows;
  const sides = branches;
  let front = node === 0 ? at - order + lists : at < lists + rows * 4 ? at + rows * 4 : at - rows * 4;
  let back = front + last - at - 4;
  store<usize>(rangeOf(first, shard), front);
  store<usize>(rangeOf(first + 1, shard), back + 4, 4);
  const moves = shuffles;
  // Four rows are sorted in a vector, which is stored at both ends. Those two stores must not overlap.
  for (; at + 28 < last; at += 16) {
    const a = inline.always(branchAt(load<usize>(at, 0), cells, sides));
    const b = inline.always(branchAt(load<usize>(at, 4), cells, sides));
    const c = inline.always(branchAt(load<usize>(at, 8), cells, sides));
    const d = inline.always(branchAt(load<usize>(at, 12), cells, sides));
    const bits = a + 2 * b + 4 * (c + 2 * d);
    const sorted = i8x16.swizzle(v128.load(at), v128.load(moves + bits * 16));
    const step = popcnt(bits) * 4;
    v128.store(front, sorted);
    v128.store(back - 12, sorted);
    front += 16 - step;
    back -= step;
  }
  for (; at < last; at += 4) {
    const row = load<usize>(at);
    const step = inline.always(branchAt(row, cells, sides)) * 4;
    store<usize>(front, row);
    store<usize>(back, row);
    front += 4 - step;
    back -= step;
  }
  store<usize>(rangeOf(first, shard), front, 4);
  store<usize>(rangeOf(first + 1, shard), front);
}

function branchAt(row: usize, cells: usize, sides: usize): usize {
  return <usize>load<u8>(sides + load<u8>(cells + row));
}

/** Adds each leaf's step to the scores of its rows in a shard. Their powers, unless that address is 0, take its factor. */
export function takeSteps(shard: i32, nodes: i32, scores: usize, powers: usize): void {
  for (let node = 0; node < nodes; node++) {
    const step = load<f64>(steps + node * 16);
    const factor = load<f64>(steps + node * 16, 8);
    if (Number.isNaN(step)) continue;
    for (let at = load<usize>(rangeOf(node, shard)), end = load<usize>(rangeOf(node, shard), 4); at < end; at += 4) {
      const place = load<usize>(at) * 8;
      store<f64>(scores + place, load<f64>(scores + place) + step);
      if (powers) store<f64>(powers + place, load<f64>(powers + place) * factor);
    }
  }
}
