/**
 * Closed and maximal itemsets, found without listing the rest. An item that is in every basket of an itemset joins it at
 * once. Rare items go first, so any superset that disqualifies an itemset has been found by the time it is reached.
 *
 * Zaki and Hsiao, "CHARM", 2002; Gouda and Zaki, "Efficiently Mining Maximal Frequent Itemsets", 2001.
 */

import type { Extensions } from "./fast/fp-nodes.js";
import type { FpTree } from "./fast/fp-tree.js";
import { childStartsOf, itemsAt, nodeOf, type PrefixTree } from "./prefix-tree.js";
import { SetList } from "./set-list.js";

const rarestFirst = (a: number, b: number) => b - a;

export function closedItemsets(whole: FpTree, minCount: number, limit: number): PrefixTree {
  const found = new SetList(limit);
  // Sets by a hash of their baskets: the last one with each hash, and for each set the one before it.
  const lastWithMark = new Map<number, number>();
  const earlier: number[] = [];
  const isAbsorbed = (items: readonly number[], count: number, mark: number) => {
    for (let set = lastWithMark.get(mark) ?? -1; set >= 0; set = earlier[set]) {
      if (found.counts[set] === count && found.holds(set, items)) return true;
    }
    return false;
  };
  const search = (tree: FpTree, prefix: readonly number[]) => {
    for (let item = tree.ranks.length - 1; item >= 0; item--) {
      const count = tree.totals[item];
      if (count < minCount) continue;
      const mark = tree.markOf(item) >>> 8; // A Map holds at most 2²⁴ keys.
      const itemset = withItem(prefix, tree.ranks[item]);
      if (isAbsorbed(itemset, count, mark)) continue;
      const rest = absorbCompanions(tree, item, minCount, itemset);
      earlier.push(lastWithMark.get(mark) ?? -1);
      lastWithMark.set(mark, found.add(itemset, count));
      if (rest.items.length > 0) search(tree.conditionalTree(item, rest), itemset);
    }
  };
  search(whole, []);
  return found.toTree();
}

export function maximalItemsets(whole: FpTree, minCount: number, limit: number): PrefixTree {
  const found = new SetList(limit);
  const setsWithItem = whole.ranks.map((): number[] => []);
  /** `supersets` are the sets found so far that hold the prefix. Only they can hold anything that grows from it. */
  const search = (tree: FpTree, prefix: readonly number[], supersets: number[]) => {
    for (let item = tree.ranks.length - 1; item >= 0; item--) {
      const added = [tree.ranks[item]];
      const holding = tree === whole ? [...setsWithItem[item]] : supersets.filter((set) => found.holds(set, added));
      const itemset = withItem(prefix, tree.ranks[item]);
      const rest = absorbCompanions(tree, item, minCount, itemset);
      const reachable = rest.items.map((extension) => tree.ranks[extension]).reverse();
      if (holding.some((set) => found.holds(set, reachable))) continue;
      const firstNew = found.counts.length;
      if (reachable.length > 0) {
        search(tree.conditionalTree(item, rest), itemset, holding);
      } else {
        found.add(itemset, tree.totals[item]);
        for (const member of itemset) setsWithItem[member].push(firstNew);
      }
      for (let set = firstNew; set < found.counts.length; set++) supersets.push(set);
    }
  };
  search(whole, [], []);
  return found.toTree();
}

/** Under a length cap only supersets within the cap count, so `tree` holds them all, and each can rule out its subsets. */
export function condenseCapped(tree: PrefixTree, maximal: boolean): PrefixTree {
  const childStarts = childStartsOf(tree.parents);
  const counts = tree.counts.slice();
  for (let node = 1; node < counts.length; node++) {
    const items = itemsAt(tree, node);
    for (let dropped = 0; dropped < items.length; dropped++) {
      const subset = nodeOf(tree, childStarts, items.toSpliced(dropped, 1));
      if (maximal || tree.counts[subset] === tree.counts[node]) counts[subset] = 0;
    }
  }
  return { ...tree, counts };
}

function withItem(itemset: readonly number[], item: number): number[] {
  let at = itemset.length;
  while (at > 0 && itemset[at - 1] < item) at--;
  return itemset.toSpliced(at, 0, item);
}

/** Adds to `itemset` the extensions that are in all its baskets, and returns the others. */
function absorbCompanions(tree: FpTree, item: number, minCount: number, itemset: number[]): Extensions {
  const { items, counts } = tree.extensionsOf(item, minCount);
  const rest: Extensions = { items: [], counts: [] };
  for (let at = 0; at < items.length; at++) {
    if (counts[at] === tree.totals[item]) {
      itemset.push(tree.ranks[items[at]]);
    } else {
      rest.items.push(items[at]);
      rest.counts.push(counts[at]);
    }
  }
  if (rest.items.length < items.length) itemset.sort(rarestFirst);
  return rest;
}
