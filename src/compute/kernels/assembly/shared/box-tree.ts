// The memory of hierarchical/fast/box-tree.ts: a tree of boxes over points, each held both exactly and coarsely.
import { PANEL, screen } from "./coarse-keys";
import { CHEBYSHEV, MANHATTAN, SQUARED, withGaps } from "./norms";

/** Siblings lie side by side, and share their boxes' memory: for each column, both lows and then both highs. */
@unmanaged
class Node {
  /** A leaf's slots. */
  start: i32;
  end: i32;
  /** The first of two, or 0 in a leaf. */
  child: i32;
  parent: i32;
  /** Ward: the lowest id below. Single: the id that has `least`. */
  id: i32;
  /** Ward: the least size below. Single: the least distance to the spanning tree. */
  least: f64;
  /** Single: the greatest key to the spanning tree. */
  most: f64;
}

export let norm = 0;
let cols = 0;
/** Levels to a unit, and the highest level. */
export let scale: f64 = 0;
let topLevel: f64 = 0;
/** In levels, the most that rounding both points can add to a distance. */
export let slack: f64 = 0;

export let nodes: usize;
export let boxes: usize;
export let exact: usize;
export let coarse: usize;
export let origin: usize;
/** For each slot, a float32 that sets its limit in `candidatesIn`. */
export let reaches: usize;

/** The point that is searched from, in both forms. */
let point: usize = 0;
export let query: usize;
/** What `candidatesIn` found: pairs of a panel's first slot and its bits. */
export let found: usize;

export function setForm(ofNorm: i32, width: i32, levelsPerUnit: f64, levels: f64): void {
  norm = ofNorm;
  cols = width;
  scale = levelsPerUnit;
  topLevel = levels;
  slack = norm === SQUARED ? Math.sqrt(cols) : norm === MANHATTAN ? cols : 1;
}

export function nodeAt(index: i32): Node {
  return changetype<Node>(nodes + <usize>index * offsetof<Node>());
}

function boxAt(index: i32): usize {
  return boxes + <usize>(index >> 1) * cols * 32 + (index & 1) * 8;
}

function laneOf(slot: i32): usize {
  return coarse + (<usize>(slot & -PANEL) * ((cols + 1) >> 1) + (slot & (PANEL - 1))) * 4;
}

/** Rounds a slot's point, and widens the boxes to hold it. Clamping only brings points nearer, so bounds still hold. */
export function settle(slot: i32, leaf: i32): void {
  const from = exact + <usize>slot * cols * 8;
  const lane = laneOf(slot);
  for (let column = 0; column < cols; column++) {
    const value = load<f64>(from + column * 8);
    const level = (value - load<f64>(origin + column * 8)) * scale + 0.5;
    const rounded = <i32>(level < 0 ? 0 : min(level, topLevel));
    const pair = lane + (column >> 1) * PANEL * 4;
    store<i32>(pair, column & 1 ? load<i32>(pair) | (rounded << 16) : rounded);
    for (let node = leaf; node !== 0; node = nodeAt(node).parent) {
      const box = boxAt(node) + column * 32;
      const low = load<f64>(box);
      const high = load<f64>(box, 16);
      if (value >= low && value <= high) break;
      // A new box is NaN.
      if (!(value >= low)) store<f64>(box, value);
      if (!(value <= high)) store<f64>(box, value, 16);
    }
  }
}

export function searchFrom(slot: i32): void {
  point = exact + <usize>slot * cols * 8;
  const lane = laneOf(slot);
  for (let pair = 0; 2 * pair < cols; pair++) store<i32>(query + pair * 4, load<i32>(lane + pair * PANEL * 4));
}

/** The same bits as `denseKey`. */
export function keyTo(slot: i32): f64 {
  let keys = f64x2.splat(0);
  for (let at = point, to = exact + <usize>slot * cols * 8; at < point + <usize>cols * 8; at += 8, to += 8)
    keys = inline.always(withGaps(norm, keys, f64x2.sub(v128.load64_splat(at), v128.load64_splat(to))));
  return f64x2.extract_lane(keys, 0);
}

/** The keys to the boxes of two siblings. They are summed as a point's is, and rounding keeps order. */
export function boundsOf(child: i32): v128 {
  const zeros = f64x2.splat(0);
  let bounds = zeros;
  for (let at = point, box = boxAt(child); at < point + <usize>cols * 8; at += 8, box += 32) {
    const value = v128.load64_splat(at);
    const outside = f64x2.pmax(f64x2.sub(v128.load(box), value), f64x2.sub(value, v128.load(box, 16)));
    bounds = inline.always(withGaps(norm, bounds, f64x2.pmax(zeros, outside)));
  }
  return bounds;
}

function candidatesUnder(ofNorm: i32, start: i32, end: i32, base: v128, slope: v128): usize {
  const first = query;
  const bytes = <usize>((cols + 1) >> 1) * 4;
  const limits = reaches;
  let next = found;
  for (let slot = start, panel = laneOf(start); slot < end; slot += PANEL, panel += bytes * PANEL) {
    const bits = inline.always(screen(ofNorm, panel, first, first + bytes, limits + <usize>slot * 4, base, slope));
    store<i32>(next, slot);
    store<i32>(next, bits, 4);
    next += <usize>(bits !== 0) * 8;
  }
  return next;
}

/** Lists the slots whose coarse keys are at most `base + slope * reach`, and returns where the list ends. */
export function candidatesIn(start: i32, end: i32, base: f32, slope: f32): usize {
  const bases = f32x4.splat(base);
  const slopes = f32x4.splat(slope);
  if (norm === SQUARED) return inline.always(candidatesUnder(SQUARED, start, end, bases, slopes));
  if (norm === MANHATTAN) return inline.always(candidatesUnder(MANHATTAN, start, end, bases, slopes));
  return inline.always(candidatesUnder(CHEBYSHEV, start, end, bases, slopes));
}
