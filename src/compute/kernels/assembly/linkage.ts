// The searches of Ward's and single linkage, in a tree of boxes (see hierarchical/fast/box-tree.ts). A bound adds its
// columns in the order that a key does, and rounding keeps order, so a box is never passed over wrongly.
import { panelKeys, SQUARED, withGaps } from "./shared/panel-keys";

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

const ROOT = 1;
/** The id of an empty slot. Its coordinates and value are NaN, which no comparison picks. */
const EMPTY = i32.MAX_VALUE;
/** Keys that are this factor apart have different roots. */
const SAME_ROOT = 1 + 1e-15;

let isWard = false;
let norm = 0;
let cols = 0;
let nodes: usize = 0;
let boxes: usize = 0;
let panels: usize = 0;
let ids: usize = 0;
/** For each slot: its size (Ward), or its key to the spanning tree (single). */
let values: usize = 0;
let point: usize = 0;
let keys: usize = 0;

let ownId = 0;
let ownSize: f64 = 0;
let bestId = 0;
let bestKey: f64 = 0;

export function attach(
  ward: bool,
  ofNorm: i32,
  width: i32,
  nodesAt: usize,
  boxesAt: usize,
  panelsAt: usize,
  idsAt: usize,
  valuesAt: usize,
  pointAt: usize,
  keysAt: usize,
): void {
  isWard = ward;
  norm = ofNorm;
  cols = width;
  nodes = nodesAt;
  boxes = boxesAt;
  panels = panelsAt;
  ids = idsAt;
  values = valuesAt;
  point = pointAt;
  keys = keysAt;
}

function nodeAt(index: i32): Node {
  return changetype<Node>(nodes + <usize>index * offsetof<Node>());
}

function boxAt(index: i32): usize {
  return boxes + <usize>(index >> 1) * cols * 32 + (index & 1) * 8;
}

function leafKeys(leaf: Node): void {
  panelKeys(norm, panels + <usize>leaf.start * cols * 8, leaf.end - leaf.start, point, cols, keys);
}

/** The keys from the point to the boxes of two siblings. */
function boundsOf(child: i32): v128 {
  const zeros = f64x2.splat(0);
  let bounds = zeros;
  for (let at = point, box = boxAt(child); at < point + <usize>cols * 8; at += 8, box += 32) {
    const value = v128.load64_splat(at);
    const outside = f64x2.pmax(f64x2.sub(v128.load(box), value), f64x2.sub(value, v128.load(box, 16)));
    bounds = inline.always(withGaps(norm, bounds, f64x2.pmax(zeros, outside)));
  }
  return bounds;
}

/** Redraws a node's box and sums it up again, and with `upwards` its ancestors too. */
export function refit(index: i32, upwards: bool): void {
  do {
    const node = nodeAt(index);
    for (let column = 0, box = boxAt(index); column < cols; column++, box += 32) {
      if (node.child === 0) fitLeaf(node, column, box);
      else {
        const below = boxAt(node.child) + column * 32;
        storeRange(box, v128.load(below), v128.load(below, 16));
      }
    }
    sumUp(node);
    index = node.parent;
  } while (upwards && index !== 0);
}

function fitLeaf(leaf: Node, column: i32, box: usize): void {
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(-Infinity);
  for (let slot = leaf.start; slot < leaf.end; slot += 2) {
    const pair = v128.load(panels + (<usize>(slot & ~7) * cols + column * 8 + (slot & 7)) * 8);
    lows = f64x2.pmin(lows, pair);
    highs = f64x2.pmax(highs, pair);
  }
  storeRange(box, lows, highs);
}

function lesser(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmin(pair, f64x2.splat(f64x2.extract_lane(pair, 1))), 0);
}

function greater(pair: v128): f64 {
  return f64x2.extract_lane(f64x2.pmax(pair, f64x2.splat(f64x2.extract_lane(pair, 1))), 0);
}

function storeRange(box: usize, lows: v128, highs: v128): void {
  store<f64>(box, lesser(lows));
  store<f64>(box, greater(highs), 16);
}

function sumUp(node: Node): void {
  if (node.child === 0) sumUpLeaf(node);
  else {
    const left = nodeAt(node.child);
    const right = nodeAt(node.child + 1);
    const isLeft = isWard || left.least === right.least ? left.id < right.id : left.least < right.least;
    node.id = isLeft ? left.id : right.id;
    node.least = lesser(f64x2(left.least, right.least));
    node.most = greater(f64x2(left.most, right.most));
  }
}

function sumUpLeaf(leaf: Node): void {
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(0);
  for (let at = values + <usize>leaf.start * 8; at < values + <usize>leaf.end * 8; at += 16) {
    lows = f64x2.pmin(lows, v128.load(at));
    highs = f64x2.pmax(highs, v128.load(at));
  }
  const isRooted = !isWard && norm === SQUARED;
  const low = lesser(lows);
  const least = isRooted ? Math.sqrt(low) : low;
  // It is distances that tie, and two keys can have one root.
  const limit = isWard ? Infinity : isRooted ? low * SAME_ROOT : low;
  let lowest = EMPTY;
  for (let slot = leaf.start; slot < leaf.end; slot++) {
    const value = load<f64>(values + <usize>slot * 8);
    if (value <= limit && (!isRooted || Math.sqrt(value) === least))
      lowest = min(lowest, load<i32>(ids + <usize>slot * 4));
  }
  leaf.id = lowest;
  leaf.least = least;
  leaf.most = greater(highs);
}

/** Ward: the id that is nearest to the point, the lowest in a tie, if it is nearer than `key`. Or else -1. */
export function nearest(id: i32, size: f64, key: f64): i32 {
  ownId = id;
  ownSize = size;
  bestId = -1;
  bestKey = key;
  search(nodeAt(ROOT));
  return bestId;
}

function wardWeights(sizes: v128): v128 {
  const own = f64x2.splat(ownSize);
  return f64x2.div(f64x2.mul(f64x2.add(own, own), sizes), f64x2.add(own, sizes));
}

function beats(key: f64, id: i32): bool {
  return key < bestKey || (key === bestKey && id < bestId);
}

function search(node: Node): void {
  if (node.child === 0) searchLeaf(node);
  else searchChildren(node);
}

function searchChildren(node: Node): void {
  const left = nodeAt(node.child);
  const right = nodeAt(node.child + 1);
  // An empty node's bound is NaN, which beats nothing.
  const bounds = f64x2.mul(boundsOf(node.child), wardWeights(f64x2(left.least, right.least)));
  const toLeft = f64x2.extract_lane(bounds, 0);
  const toRight = f64x2.extract_lane(bounds, 1);
  const rightFirst = toRight < toLeft;
  if (rightFirst && beats(toRight, right.id)) search(right);
  if (beats(toLeft, left.id)) search(left);
  if (!rightFirst && beats(toRight, right.id)) search(right);
}

function searchLeaf(leaf: Node): void {
  leafKeys(leaf);
  // The lightest weight rules out nearly all, and saves their divisions.
  const lightest = wardWeights(f64x2.splat(leaf.least));
  for (let slot = leaf.start, at = keys; slot < leaf.end; slot += 2, at += 16) {
    if (!v128.any_true(f64x2.le(f64x2.mul(v128.load(at), lightest), f64x2.splat(bestKey)))) continue;
    const pair = f64x2.mul(v128.load(at), wardWeights(v128.load(values + <usize>slot * 8)));
    offer(f64x2.extract_lane(pair, 0), slot);
    offer(f64x2.extract_lane(pair, 1), slot + 1);
  }
}

function offer(key: f64, slot: i32): void {
  const id = load<i32>(ids + <usize>slot * 4);
  if (id === ownId || !beats(key, id)) return;
  bestKey = key;
  bestId = id;
}

/** Single: the point has joined the spanning tree. Returns the id that is now nearest to that tree. */
export function approach(): i32 {
  shorten(nodeAt(ROOT));
  return nodeAt(ROOT).id;
}

/** Whether any key below the node fell. */
function shorten(node: Node): bool {
  let fell = false;
  if (node.child === 0) {
    leafKeys(node);
    let lanes = f64x2.splat(0);
    for (let at = keys, to = values + <usize>node.start * 8; to < values + <usize>node.end * 8; at += 16, to += 16) {
      lanes = v128.or(lanes, f64x2.lt(v128.load(at), v128.load(to)));
      v128.store(to, f64x2.pmin(v128.load(to), v128.load(at)));
    }
    fell = v128.any_true(lanes);
  } else {
    const bounds = boundsOf(node.child);
    if (f64x2.extract_lane(bounds, 0) < nodeAt(node.child).most) fell = shorten(nodeAt(node.child));
    if (f64x2.extract_lane(bounds, 1) < nodeAt(node.child + 1).most && shorten(nodeAt(node.child + 1))) fell = true;
  }
  if (fell) sumUp(node);
  return fell;
}
