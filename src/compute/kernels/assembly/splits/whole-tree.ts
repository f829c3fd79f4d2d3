// The loops of cart/cart.ts, for a table that is one block: the same tree, with no call from outside at each node.
import {
  columnOrder,
  columns,
  firstChild,
  gapBranches,
  impurities,
  kinds,
  randomState,
  records,
  sawGaps,
  subset,
  subsets,
  thresholds,
  values,
  waiting,
  weights,
} from "./arrays";
import {
  BEST_COST,
  begin,
  COLUMN,
  GAP_BRANCH,
  NODE_COST,
  NODE_WEIGHT,
  RANK_ABOVE,
  RANK_BELOW,
  SAW_GAPS,
  tolerance,
} from "./best-split";
import { isRegression, sumCount } from "./cases";
import { consider, loadNode, partition, settle } from "./node";
import { GAP } from "./ranks";

// These match trees/tree.ts.
const LEAF = 0;
const THRESHOLD = 1;
const SUBSET = 2;

// A node's record, which is followed by its value and then by any subset.
const START = 0;
const MIDDLE = 4;
const END = 8;
const DEPTH = 12;
const LEFT = 16;
const RIGHT = 20;
const SPLIT_COLUMN = 24;
const KIND = 28;
const BRANCH = 29;
const SAW = 30;
const BELOW = 32;
const ABOVE = 36;
const WEIGHT = 40;
const IMPURITY = 48;
const VALUE = 56;

let tableRows = 0;
let columnCount = 0;
/** 0 if the columns are not drawn. */
let maxFeatures = 0;
let maxDepth = 0;
let minRowsToSplit = 0;
let minGain: f64 = 0;
let valueBytes = 0;
let free: usize = 0;
let subsetsEnd: usize = 0;

export function useRules(rows: i32, cols: i32, drawn: i32, depth: i32, rowsToSplit: i32, gain: f64): void {
  tableRows = rows;
  columnCount = cols;
  maxFeatures = drawn;
  maxDepth = depth;
  minRowsToSplit = rowsToSplit;
  minGain = gain;
  valueBytes = (isRegression ? 1 : sumCount) * 8;
}

/** Returns the number of nodes, or 0 if their records would pass `limit`. */
export function growTree(start: i32, end: i32, depth: i32, limit: usize): i32 {
  for (let column = 0; column < columnCount; column++) store<i32>(columnOrder + column * 4, column);
  free = records;
  store<usize>(waiting, examine(start, end, depth));
  for (let top = waiting + 4; top > waiting; ) {
    top -= 4;
    const node = load<usize>(top);
    if (load<u8>(node, KIND) === LEAF) continue;
    if (free > limit) return 0;
    const below = load<i32>(node, DEPTH) + 1;
    const left = examine(load<i32>(node, START), load<i32>(node, MIDDLE), below);
    const right = examine(load<i32>(node, MIDDLE), load<i32>(node, END), below);
    store<usize>(node, left, LEFT);
    store<usize>(node, right, RIGHT);
    store<usize>(top, right);
    store<usize>(top, left, 4);
    top += 8;
  }
  return writeByLevel();
}

function examine(start: i32, end: i32, depth: i32): usize {
  const node = free;
  free += VALUE + valueBytes;
  const isPure = loadNode(start, end - start, node + VALUE);
  store<f64>(node, load<f64>(NODE_WEIGHT), WEIGHT);
  store<f64>(node, load<f64>(NODE_COST) / load<f64>(NODE_WEIGHT), IMPURITY);
  v128.store(node, i32x4.splat(0), SPLIT_COLUMN);
  if (isPure || depth >= maxDepth || end - start < minRowsToSplit || !inline.always(findsSplit())) return node;
  const isSubset = settle();
  v128.store(node, i32x4(start, start + partition(), end, depth), START);
  store<i32>(node, <i32>load<f64>(COLUMN), SPLIT_COLUMN);
  store<u8>(node, isSubset ? SUBSET : THRESHOLD, KIND);
  store<u8>(node, <i32>load<f64>(GAP_BRANCH), BRANCH);
  store<u8>(node, <i32>load<f64>(SAW_GAPS), SAW);
  store<i32>(node, <i32>load<f64>(RANK_BELOW), BELOW);
  store<i32>(node, <i32>load<f64>(RANK_ABOVE), ABOVE);
  if (isSubset) free = (copySubset(subset, free, 0) + 7) & ~7;
  return node;
}

function findsSplit(): bool {
  begin();
  for (let tried = 0; tried < columnCount && load<f64>(BEST_COST) > tolerance; tried++) {
    if (maxFeatures > 0 && tried >= maxFeatures && load<f64>(BEST_COST) < Infinity) break;
    const place = columnOrder + tried * 4;
    const drawn = maxFeatures > 0 ? place + inline.always(randomBelow(columnCount - tried)) * 4 : place;
    const column = load<i32>(drawn);
    store<i32>(drawn, load<i32>(place));
    store<i32>(place, column);
    consider(column, tableRows);
  }
  return load<f64>(BEST_COST) < Infinity && max(load<f64>(NODE_COST) - load<f64>(BEST_COST), 0) >= minGain;
}

/** `below` in data/random.ts, from the same xoroshiro128+. */
function randomBelow(count: u32): u32 {
  let draw: u32;
  let rest: u32;
  do {
    const first = load<u64>(randomState);
    const second = load<u64>(randomState, 8);
    store<u64>(randomState, rotl(first, 24) ^ first ^ second ^ ((first ^ second) << 16));
    store<u64>(randomState, rotl(first ^ second, 37), 8);
    draw = <u32>(first + second) ^ (1 << 31);
    rest = draw % count;
  } while (draw - rest > 0 - count);
  return rest;
}

/** Writes the arrays of a Tree, except that a threshold is left as the two ranks around it. */
function writeByLevel(): i32 {
  let count = 1;
  subsetsEnd = subsets;
  store<usize>(waiting, records);
  for (let at = 0; at < count; at++) {
    const node = load<usize>(waiting + at * 4);
    const kind = <i32>load<u8>(node, KIND);
    store<u8>(kinds + at, kind);
    store<u8>(gapBranches + at, load<u8>(node, BRANCH));
    store<u8>(sawGaps + at, load<u8>(node, SAW));
    store<i32>(columns + at * 4, load<i32>(node, SPLIT_COLUMN));
    store<i32>(firstChild + at * 4, count);
    store<u64>(thresholds + at * 8, load<u64>(node, BELOW));
    store<f64>(weights + at * 8, load<f64>(node, WEIGHT));
    store<f64>(impurities + at * 8, load<f64>(node, IMPURITY));
    for (
      let from = node + VALUE, to = values + at * valueBytes, end = to + valueBytes;
      to < end;
      from += 16, to += 16
    ) {
      v128.store(to, v128.load(from));
    }
    store<u64>(waiting + count * 4, load<u64>(node, LEFT));
    count += 2 * <i32>(kind !== LEAF);
    if (kind !== SUBSET) continue;
    store<f64>(thresholds + at * 8, subsetCells());
    subsetsEnd = copySubset(node + VALUE + valueBytes, subsetsEnd, GAP);
  }
  store<i32>(firstChild + count * 4, count);
  return count;
}

/** The length of the tree's `subsets`. */
export function subsetCells(): i32 {
  return <i32>(subsetsEnd - subsets) >> 2;
}

/** Its count, and its levels plus `shift`. Returns where the copy ends. */
function copySubset(from: usize, to: usize, shift: i32): usize {
  const count = load<i32>(from);
  store<i32>(to, count);
  for (let at = count * 4; at > 0; at -= 4) store<i32>(to + at, load<i32>(from + at) + shift);
  return to + count * 4 + 4;
}
