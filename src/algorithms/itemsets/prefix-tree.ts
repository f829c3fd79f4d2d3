/**
 * Itemsets in twelve bytes each, however long they are. A node is its parent's itemset plus one more frequent item.
 * Nodes are ordered by length, then by parent, then by item, and that is the order of every miner's results.
 */

import { withRoom } from "../../compute/growing.js";
import { LimitError } from "../../data/errors.js";

/** The empty itemset. */
export const ROOT = 0;

/** Copying is what growth costs; room that is never written to takes no memory. */
const GROWTH = 8;

export interface PrefixTree {
  readonly parents: Int32Array;
  readonly lastItems: Int32Array;
  /** 0 for a node that is there only as the prefix of others. */
  readonly counts: Int32Array;
}

export function tooManyItemsets(limit: number): LimitError {
  const remedy =
    "Raise minSupport, set a low maxLength, ask for closed, maximal or topK itemsets, or raise maxItemsets";
  return new LimitError(`There are more than ${limit.toLocaleString("en")} frequent itemsets. ${remedy}.`);
}

/** Takes nodes level by level or depth first, with the children of each in rising order of item. */
export class TreeBuilder implements PrefixTree {
  parents: Int32Array = Int32Array.of(-1);
  lastItems: Int32Array = Int32Array.of(-1);
  counts: Int32Array = Int32Array.of(0);
  size = 1;
  readonly #limit: number;

  constructor(limit = Infinity, room = 1) {
    this.#limit = limit;
    this.#reserve(room);
  }

  add(parent: number, item: number, count: number): number {
    const node = this.size++;
    if (node > this.#limit) throw tooManyItemsets(this.#limit);
    if (node === this.parents.length) this.#reserve(Math.min(this.size * GROWTH, this.#limit + 1));
    this.parents[node] = parent;
    this.lastItems[node] = item;
    this.counts[node] = count;
    return node;
  }

  /** The nodes so far, as they came. */
  view(): PrefixTree {
    const { parents, lastItems, counts, size } = this;
    return {
      parents: parents.subarray(0, size),
      lastItems: lastItems.subarray(0, size),
      counts: counts.subarray(0, size),
    };
  }

  /** A copy of that. The builder starts again, and keeps its room. */
  take(): PrefixTree {
    const { parents, lastItems, counts } = this.view();
    this.size = 1;
    return { parents: parents.slice(), lastItems: lastItems.slice(), counts: counts.slice() };
  }

  #reserve(room: number): void {
    this.parents = withRoom(this.parents, room);
    this.lastItems = withRoom(this.lastItems, room);
    this.counts = withRoom(this.counts, room);
  }
}

/** Puts nodes that came depth first in order, by a stable counting sort. */
export function sortedByLength(tree: PrefixTree): PrefixTree {
  const size = tree.parents.length;
  const places = lengthsOf(tree.parents);
  const free = new Int32Array(size + 1);
  for (let node = 0; node < size; node++) free[places[node] + 1]++;
  for (let length = 1; length < size && free[length] > 0; length++) free[length] += free[length - 1];
  const [parents, lastItems, counts] = [0, 1, 2].map(() => new Int32Array(size));
  for (let node = 0; node < size; node++) {
    const place = free[places[node]]++;
    places[node] = place;
    parents[place] = node === ROOT ? -1 : places[tree.parents[node]];
    lastItems[place] = tree.lastItems[node];
    counts[place] = tree.counts[node];
  }
  return { parents, lastItems, counts };
}

export function lengthsOf(parents: Int32Array): Int32Array {
  const lengths = new Int32Array(parents.length);
  for (let node = 1; node < parents.length; node++) lengths[node] = lengths[parents[node]] + 1;
  return lengths;
}

/** The root's last child has the rarest item of all. */
export function itemsUsed({ parents, lastItems }: PrefixTree): number {
  let node = ROOT;
  while (parents[node + 1] === ROOT) node++;
  return lastItems[node] + 1;
}

/** A node's items, rarest first. */
export function itemsAt({ parents, lastItems }: PrefixTree, node: number): number[] {
  const items = [];
  for (let at = node; at !== ROOT; at = parents[at]) items.push(lastItems[at]);
  return items.reverse();
}

/** The children of a node run from its entry up to the next. */
export function childStartsOf(parents: Int32Array): Int32Array {
  const starts = new Int32Array(parents.length + 1);
  starts[ROOT] = 1;
  for (let node = 1; node < parents.length; node++) starts[parents[node] + 1]++;
  for (let node = 0; node < parents.length; node++) starts[node + 1] += starts[node];
  return starts;
}

/** The child of `node` that adds `item`, or -1. */
export function childWith(lastItems: Int32Array, childStarts: Int32Array, node: number, item: number): number {
  for (let low = childStarts[node], high = childStarts[node + 1]; low < high; ) {
    const middle = (low + high) >>> 1;
    if (lastItems[middle] === item) return middle;
    if (lastItems[middle] < item) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** The node of `items`, which are given rarest first, or -1. */
export function nodeOf({ lastItems }: PrefixTree, childStarts: Int32Array, items: readonly number[]): number {
  let node = ROOT;
  for (let at = 0; at < items.length && node >= 0; at++) node = childWith(lastItems, childStarts, node, items[at]);
  return node;
}

/** An itemset of this length has more frequent subsets than any `maxItemsets` allows. */
export const MAX_DEPTH = 32;

/** The way down to a node. Neighbouring nodes share most of it, so what was worked out for that part can be kept. */
export class Path {
  /** By length. */
  readonly nodes = new Int32Array(MAX_DEPTH);

  /** Returns the least length at which the way has changed. */
  moveTo({ parents }: PrefixTree, node: number, length: number): number {
    let depth = length;
    for (let at = node; depth > 0 && this.nodes[depth] !== at; at = parents[at]) this.nodes[depth--] = at;
    return depth + 1;
  }
}
