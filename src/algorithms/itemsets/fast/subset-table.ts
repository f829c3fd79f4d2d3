/** Near the bottom of FP-growth's search, counting every subset of the few items left is quicker than building trees. */

import type { Extensions } from "./fp-nodes.js";
import type { Growth } from "./fp-threads.js";
import { type FpTree, TABLE_ITEMS } from "./fp-tree.js";

/** Adds all that grows from `itemset`, which ends in `item`. False if it has too many extensions for that. */
export function addFewExtensions(
  { minCount, found }: Growth,
  tree: FpTree,
  item: number,
  { items, counts }: Extensions,
  itemset: number,
  room: number,
): boolean {
  if (room === 1 || items.length <= 1) {
    for (let at = 0; at < items.length; at++) found.add(itemset, tree.ranks[items[at]], counts[at]);
    return true;
  }
  if (items.length > TABLE_ITEMS) return false;
  const table = tree.countSubsets(item, items);
  /** Extends `prefix`, which is `subset` in the table, by up to `left` of the items before the place `end`. */
  const extend = (prefix: number, subset: number, end: number, left: number): void => {
    for (let at = 0; at < end; at++) {
      const larger = subset | (1 << at);
      if (table[larger] < minCount) continue;
      const extended = found.add(prefix, tree.ranks[items[at]], table[larger]);
      if (at > 0 && left > 1) extend(extended, larger, at, left - 1);
    }
  };
  extend(itemset, 0, items.length, room);
  return true;
}
