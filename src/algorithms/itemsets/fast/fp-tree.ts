/**
 * The FP-tree: baskets with their items from most to least frequent, merged where they begin alike. The ways up from an
 * item's nodes are all that its baskets hold of more frequent items: its conditional pattern base.
 *
 * Following parent links would miss the cache at every fork. Instead, a node points into the first path that reached
 * it, where its ancestors lie side by side, and the nodes of one item lie side by side too.
 */

import { withRoom } from "../../../compute/growing.js";
import type { RankedBaskets } from "../baskets.js";
import {
  COUNT,
  type Extensions,
  FIELDS,
  FROM,
  frequentAbove,
  MARK,
  mergePaths,
  mergeSpace,
  type Nodes,
  noNodes,
  TO,
  wholeBaskets,
} from "./fp-nodes.js";

/** The most items whose subsets are counted in a table. */
export const TABLE_ITEMS = 10;

/** Scratch space that a tree shares with its conditional trees. */
function workbench(mostPaths: number, items: number) {
  /** A count or a code for each item. It is all zeros between calls. */
  const codes = new Int32Array(items);
  return {
    space: mergeSpace(new Int32Array(mostPaths * FIELDS), items),
    codes,
    table: new Int32Array(2 ** TABLE_ITEMS),
  };
}

/** A tree numbers its own items from 0, in the order of their ranks. */
export class FpTree {
  /** For each item, its rank among all items, and the baskets in this tree that hold it. */
  ranks: readonly number[];
  totals: readonly number[];
  #conditional?: FpTree;

  static of({ basketCount, frequentItems, itemCounts, contents }: RankedBaskets): FpTree {
    const nodes = noNodes(contents.members);
    mergePaths(mergeSpace(wholeBaskets(contents), frequentItems), basketCount, frequentItems, nodes);
    return new FpTree(nodes, itemCounts.subarray(0, frequentItems));
  }

  /** A whole tree only reads `nodes`, so threads can share them. */
  constructor(
    readonly nodes: Nodes,
    totals: ArrayLike<number>,
    private readonly bench = workbench(totals[0] ?? 0, totals.length),
  ) {
    this.totals = Array.from(totals);
    this.ranks = [...this.totals.keys()];
  }

  /** For the working: each of the item's nodes, with the items above it. */
  patternBase(item: number): { above: Int32Array; count: number }[] {
    const { members, records, firsts } = this.nodes;
    return Array.from({ length: this.nodeCount(item) }, (_, at) => {
      const node = firsts[item] + at * FIELDS;
      return { above: members.subarray(records[node + FROM], records[node + TO]), count: records[node + COUNT] };
    });
  }

  nodeCount(item: number): number {
    return (this.nodes.ends[item] - this.nodes.firsts[item]) / FIELDS;
  }

  /** The items that are frequent in the item's pattern base. */
  extensionsOf(item: number, minCount: number): Extensions {
    return frequentAbove(this.nodes, item, minCount, this.bench.codes);
  }

  /** The tree of the item's pattern base, with only these items in it. It lasts until the next call. */
  conditionalTree(item: number, { items, counts }: Extensions): FpTree {
    const { codes, space } = this.bench;
    this.#conditional ??= new FpTree(noNodes(), [], this.bench);
    const tree = this.#conditional;
    tree.ranks = items.map((extension) => this.ranks[extension]);
    tree.totals = counts;
    const mostMembers = counts.reduce((total, count) => total + Math.min(count, this.nodeCount(item)), 1);
    tree.nodes.members = withRoom(tree.nodes.members, mostMembers);
    for (let at = 0; at < items.length; at++) codes[items[at]] = at + 1;
    const pathCount = this.#copyPaths(item, tree.nodes.members);
    for (const extension of items) codes[extension] = 0;
    mergePaths(space, pathCount, items.length, tree.nodes);
    return tree;
  }

  /**
   * The count of every subset of a few `chosen` items in the item's pattern base, at the index whose bits are their
   * places. Each path is counted under its own subset, and then each count is added to the subsets below it.
   */
  countSubsets(item: number, chosen: readonly number[]): Int32Array {
    const { members, records, firsts, ends } = this.nodes;
    const { codes: bits, table } = this.bench;
    const subsets = 1 << chosen.length;
    table.fill(0, 0, subsets);
    for (let at = 0; at < chosen.length; at++) bits[chosen[at]] = 1 << at;
    for (let node = firsts[item], end = ends[item]; node < end; node += FIELDS) {
      let subset = 0;
      for (let at = records[node + FROM], to = records[node + TO]; at < to; at++) subset |= bits[members[at]];
      table[subset] += records[node + COUNT];
    }
    for (const extension of chosen) bits[extension] = 0;
    for (let bit = 1; bit < subsets; bit *= 2) {
      for (let subset = bit; subset < subsets; subset = (subset + 1) | bit) table[subset ^ bit] += table[subset];
    }
    return table;
  }

  /** A hash of the set of baskets that hold the item. */
  markOf(item: number): number {
    const { records, firsts, ends } = this.nodes;
    let mark = 0;
    for (let node = firsts[item]; node < ends[item]; node += FIELDS) mark = (mark + records[node + MARK]) | 0;
    return mark;
  }

  /** Copies the chosen items of the pattern base under their new numbers, and returns how many paths have any. */
  #copyPaths(item: number, into: Int32Array): number {
    const { codes } = this.bench;
    const { paths } = this.bench.space;
    const { members, records, firsts, ends } = this.nodes;
    let path = 0;
    for (let node = firsts[item], size = 0; node < ends[item]; node += FIELDS) {
      const start = size;
      for (let at = records[node + FROM], to = records[node + TO]; at < to; at++) {
        const code = codes[members[at]];
        into[size] = code - 1;
        size += -code >>> 31; // 1 for a chosen item, with no branch to mispredict
      }
      if (size === start) continue;
      paths[path + FROM] = start;
      paths[path + TO] = size;
      paths[path + COUNT] = records[node + COUNT];
      paths[path + MARK] = records[node + MARK];
      path += FIELDS;
    }
    return path / FIELDS;
  }
}
