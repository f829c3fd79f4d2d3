// The searches of Ward's and single linkage. Boxes and coarse keys only rule points out; exact keys decide.
import {
  boundsOf,
  candidatesIn,
  found,
  keyTo,
  nodeAt,
  norm,
  reaches,
  scale,
  searchFrom,
  setForm,
  settle,
  slack,
} from "./shared/box-tree";
import { SQUARED } from "./shared/norms";

export { boxes, coarse, exact, found, nodes, origin, query, reaches } from "./shared/box-tree";

const ROOT = 1;
/** The id of an empty slot. Its value is NaN, which no comparison picks. */
const EMPTY = i32.MAX_VALUE;
/** Keys that are this factor apart have different roots. */
const SAME_ROOT = 1 + 1e-15;
/** Covers the float32 roundings in a limit. */
const MARGIN = 1 + 1e-5;

let isWard = false;
export let ids: usize;
/** For each slot: its size (Ward), or its key to the spanning tree (single). */
export let values: usize;

let ownSlot = 0;
let ownSize: f64 = 0;
let bestId = 0;
let bestKey: f64 = 0;
let base: f32 = 0;
let slope: f32 = 0;

export function prepare(ward: bool, ofNorm: i32, cols: i32, levelsPerUnit: f64, levels: f64): void {
  isWard = ward;
  setForm(ofNorm, cols, levelsPerUnit, levels);
}

function idAt(slot: i32): i32 {
  return load<i32>(ids + <usize>slot * 4);
}

function valueAt(slot: i32): f64 {
  return load<f64>(values + <usize>slot * 8);
}

/** Single linkage's reach is the largest coarse key of a point that could be nearer. Ward's is 1 / size. */
export function setValue(slot: i32, value: f64): void {
  store<f64>(values + <usize>slot * 8, value);
  const levels = (norm === SQUARED ? Math.sqrt(value) : value) * scale + slack;
  const reach = isWard ? 1 / value : (norm === SQUARED ? levels * levels : levels) * MARGIN;
  store<f32>(reaches + <usize>slot * 4, <f32>reach);
}

/** Takes in a point that was written to its slot. */
export function place(slot: i32, leaf: i32, value: f64): void {
  settle(slot, leaf);
  setValue(slot, value);
}

/** Sums a node up again, and with `upwards` its ancestors too. */
export function sumUp(index: i32, upwards: bool): void {
  do {
    const node = nodeAt(index);
    if (node.child === 0) sumUpLeaf(index);
    else {
      const left = nodeAt(node.child);
      const right = nodeAt(node.child + 1);
      const isLeft = isWard || left.least === right.least ? left.id < right.id : left.least < right.least;
      node.id = isLeft ? left.id : right.id;
      node.least = min(left.least, right.least);
      node.most = max(left.most, right.most);
    }
    index = node.parent;
  } while (upwards && index !== 0);
}

function sumUpLeaf(index: i32): void {
  const leaf = nodeAt(index);
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(0);
  for (let at = values + <usize>leaf.start * 8, end = values + <usize>leaf.end * 8; at < end; at += 32) {
    lows = f64x2.pmin(f64x2.pmin(lows, v128.load(at)), v128.load(at, 16));
    highs = f64x2.pmax(f64x2.pmax(highs, v128.load(at)), v128.load(at, 16));
  }
  const isRooted = !isWard && norm === SQUARED;
  const low = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1));
  const least = isRooted ? Math.sqrt(low) : low;
  // It is distances that tie, and two keys can have one root.
  const limit = isWard ? Infinity : isRooted ? low * SAME_ROOT : low;
  let lowest = EMPTY;
  for (let slot = leaf.start, end = leaf.end; slot < end; slot++) {
    if (valueAt(slot) <= limit && (!isRooted || Math.sqrt(valueAt(slot)) === least)) lowest = min(lowest, idAt(slot));
  }
  leaf.id = lowest;
  leaf.least = least;
  leaf.most = max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1));
}

/** Ward: the id that is nearest to this slot's, the lowest in a tie, if it is nearer than `key`. Or else -1. */
export function nearest(slot: i32, key: f64): i32 {
  searchFrom(slot);
  ownSlot = slot;
  ownSize = valueAt(slot);
  setBest(key, -1);
  search(ROOT);
  return bestId;
}

/**
 * To beat the key, a centroid of size n must be within r levels, where r² = key × scale² × (1 / ownSize + 1 / n) / 2.
 * Its coarse key is then at most (r + slack)², and r is largest for n = 1.
 */
function setBest(key: f64, id: i32): void {
  bestKey = key;
  bestId = id;
  const half = (key * scale * scale) / 2;
  base = <f32>((half / ownSize + slack * (2 * Math.sqrt(half / ownSize + half) + slack)) * MARGIN);
  slope = <f32>(half * MARGIN);
}

function weighted(key: f64, size: f64): f64 {
  return key * ((2 * ownSize * size) / (ownSize + size));
}

function beats(key: f64, id: i32): bool {
  return key < bestKey || (key === bestKey && id < bestId);
}

function search(index: i32): void {
  const node = nodeAt(index);
  if (node.child === 0) {
    for (let at = found, end = candidatesIn(node.start, node.end, base, slope); at < end; at += 8) {
      for (let bits = load<i32>(at, 4); bits !== 0; bits &= bits - 1) {
        const slot = load<i32>(at) + ctz(bits);
        const key = weighted(keyTo(slot), valueAt(slot));
        if (slot !== ownSlot && beats(key, idAt(slot))) setBest(key, idAt(slot));
      }
    }
    return;
  }
  const left = nodeAt(node.child);
  const right = nodeAt(node.child + 1);
  const bounds = boundsOf(node.child);
  // An empty node's bound is NaN, which beats nothing.
  const toLeft = weighted(f64x2.extract_lane(bounds, 0), left.least);
  const toRight = weighted(f64x2.extract_lane(bounds, 1), right.least);
  const rightFirst = toRight < toLeft;
  if (rightFirst && beats(toRight, right.id)) search(node.child + 1);
  if (beats(toLeft, left.id)) search(node.child);
  if (!rightFirst && beats(toRight, right.id)) search(node.child + 1);
}

/** Single: this slot's point has joined the spanning tree. Returns the id that is now nearest to that tree. */
export function approach(slot: i32): i32 {
  searchFrom(slot);
  shorten(ROOT);
  return nodeAt(ROOT).id;
}

/** Whether any key below the node fell. */
function shorten(index: i32): bool {
  const node = nodeAt(index);
  let fell = false;
  if (node.child === 0) {
    for (let at = found, end = candidatesIn(node.start, node.end, 0, 1); at < end; at += 8) {
      for (let bits = load<i32>(at, 4); bits !== 0; bits &= bits - 1) {
        const slot = load<i32>(at) + ctz(bits);
        const key = keyTo(slot);
        if (key >= valueAt(slot)) continue;
        setValue(slot, key);
        fell = true;
      }
    }
  } else {
    const bounds = boundsOf(node.child);
    if (f64x2.extract_lane(bounds, 0) < nodeAt(node.child).most) fell = shorten(node.child);
    if (f64x2.extract_lane(bounds, 1) < nodeAt(node.child + 1).most && shorten(node.child + 1)) fell = true;
  }
  if (fell) sumUp(index, false);
  return fell;
}
