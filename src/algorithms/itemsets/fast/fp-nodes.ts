/** Merges paths into the nodes of an FP-tree. Paths and nodes are both records of four integers. */

import { withRoom } from "../../../compute/growing.js";
import type { Lists } from "../baskets.js";

/** Where a path's items, or a node's ancestors, lie among the tree's members. */
export const FROM = 0;
export const TO = 1;
/** How many baskets it stands for. */
export const COUNT = 2;
/** The sum of a hash of those baskets' numbers. Itemsets that are in the same baskets have the same sum. */
export const MARK = 3;
export const FIELDS = 4;

/** An item's records run from `firsts[item]` up to `ends[item]`. */
export interface Nodes {
  /** The items of every path, rarest first. */
  members: Int32Array;
  records: Int32Array;
  firsts: Int32Array;
  ends: Int32Array;
}

/** 2³² over the golden ratio, which spreads consecutive numbers evenly. */
const SPREADER = 0x9e3779b1;
const NO_PATH = -1;

export function noNodes(members: Int32Array = new Int32Array(0)): Nodes {
  return { members, records: new Int32Array(0), firsts: new Int32Array(0), ends: new Int32Array(0) };
}

export function wholeBaskets(contents: Lists): Int32Array {
  const basketCount = contents.starts.length - 1;
  const paths = new Int32Array(basketCount * FIELDS);
  for (let basket = 0, path = 0; basket < basketCount; basket++, path += FIELDS) {
    const spread = Math.imul(basket + 1, SPREADER);
    paths[path + FROM] = contents.starts[basket];
    paths[path + TO] = contents.starts[basket + 1];
    paths[path + COUNT] = 1;
    paths[path + MARK] = Math.imul(spread ^ (spread >>> 15), SPREADER);
  }
  return paths;
}

/** All the paths that reach a node move on to its children together, so a child is never searched for. */
export class NodeMerger {
  /** The paths at a node are a linked list. */
  readonly #nextPaths: Int32Array;
  /** A stack of such lists, each as its first path and its depth. */
  readonly #pending: Int32Array;
  /** While a list is split: the new list for each item, and the items that have one. */
  readonly #listOf: Int32Array;
  readonly #childItems: Int32Array;

  constructor(mostPaths: number, mostItems: number) {
    this.#nextPaths = new Int32Array(mostPaths);
    this.#pending = new Int32Array(2 * mostPaths);
    this.#listOf = new Int32Array(mostItems).fill(NO_PATH);
    this.#childItems = new Int32Array(mostItems);
  }

  merge(paths: Int32Array, pathCount: number, items: number, nodes: Nodes): void {
    makeRoom(nodes, pathCount > 0 ? paths[(pathCount - 1) * FIELDS + TO] : 0, items);
    const pending = this.#pending;
    for (let path = 0; path < pathCount; path++) this.#nextPaths[path] = path - 1;
    pending[0] = pathCount - 1;
    pending[1] = 0;
    for (let size = 2; size > 0; ) {
      const depth = pending[--size] + 1;
      const children = this.#split(paths, pending[--size], depth, nodes);
      for (let child = 0; child < children; child++) {
        const item = this.#childItems[child];
        const first = this.#listOf[item];
        this.#listOf[item] = NO_PATH;
        if (this.#nextPaths[first] === NO_PATH) {
          addBranch(nodes, paths, first * FIELDS, depth);
        } else {
          pending[size++] = first;
          pending[size++] = depth;
        }
      }
    }
  }

  /** Deals a list of paths out by their item at `depth`, with a node for each item. Returns how many there are. */
  #split(paths: Int32Array, first: number, depth: number, nodes: Nodes): number {
    const { members, records, ends } = nodes;
    const nextPaths = this.#nextPaths;
    const listOf = this.#listOf;
    let children = 0;
    for (let path = first, next = first; path !== NO_PATH; path = next) {
      next = nextPaths[path];
      const record = path * FIELDS;
      const at = paths[record + TO] - depth;
      if (at < paths[record + FROM]) continue;
      const item = members[at];
      if (listOf[item] === NO_PATH) {
        this.#childItems[children++] = item;
        addNode(nodes, item, at, paths, record);
      } else {
        records[ends[item] - FIELDS + COUNT] += paths[record + COUNT];
        records[ends[item] - FIELDS + MARK] += paths[record + MARK];
      }
      nextPaths[path] = listOf[item];
      listOf[item] = path;
    }
    return children;
  }
}

/** An item has at most a node for each time that it occurs. */
function makeRoom(nodes: Nodes, memberCount: number, items: number): void {
  nodes.records = withRoom(nodes.records, memberCount * FIELDS);
  nodes.firsts = withRoom(nodes.firsts, items);
  nodes.ends = withRoom(nodes.ends, items).fill(0, 0, items);
  const { members, firsts, ends } = nodes;
  for (let at = 0; at < memberCount; at++) ends[members[at]] += FIELDS;
  for (let item = 0, first = 0; item < items; item++) {
    firsts[item] = first;
    first += ends[item];
    ends[item] = firsts[item];
  }
}

/** A path that is alone at a node shares nothing below it. */
function addBranch(nodes: Nodes, paths: Int32Array, path: number, depth: number): void {
  for (let at = paths[path + TO] - depth - 1; at >= paths[path + FROM]; at--) {
    addNode(nodes, nodes.members[at], at, paths, path);
  }
}

function addNode({ records, ends }: Nodes, item: number, at: number, paths: Int32Array, path: number): void {
  const node = ends[item];
  ends[item] = node + FIELDS;
  records[node + FROM] = at + 1;
  records[node + TO] = paths[path + TO];
  records[node + COUNT] = paths[path + COUNT];
  records[node + MARK] = paths[path + MARK];
}
