/**
 * FP-growth finds the frequent itemsets without making candidates. It packs the baskets into a tree, and then, for each
 * item, takes the part of the tree that leads to it (its conditional pattern base). Whatever is frequent there is
 * frequent together with the item, so the same search runs on that smaller tree, and so on down.
 *
 *   support(X) = baskets that hold all of X / all baskets
 *
 * The cost is that of the trees it builds, plus the output. The output is the danger: a frequent itemset of n items
 * has 2ⁿ - 1 frequent subsets.
 *
 * Han, Pei and Yin, "Mining Frequent Patterns without Candidate Generation", 2000.
 */
import type { Name } from "../../compute/numbering.js";
import type { Baskets, RankedBaskets } from "./baskets.js";
import { type Growth, growEach } from "./fast/fp-threads.js";
import { FpTree } from "./fast/fp-tree.js";
import { addFewExtensions } from "./fast/subset-table.js";
import { type Mined, mine } from "./mine.js";
import type { Itemsets } from "./model.js";
import { type ItemsetOptions, itemsetOptions, type Settings } from "./options.js";
import { sortedByLength } from "./prefix-tree.js";
import { growthSteps, treeSteps } from "./working/trees.js";

/** Adds `item` to the itemset `prefix`, whose conditional tree is `tree`, and then up to `room` more items. */
export function grow(growth: Growth, tree: FpTree, item: number, prefix: number, room: number): void {
  const itemset = growth.found.add(prefix, tree.ranks[item], tree.totals[item]);
  if (room === 0) return;
  const extensions = tree.extensionsOf(item, growth.minCount);
  if (addFewExtensions(growth, tree, item, extensions, itemset, room)) return; // A short cut to the same itemsets.
  const conditional = tree.conditionalTree(item, extensions);
  for (let next = 0; next < extensions.items.length; next++) grow(growth, conditional, next, itemset, room - 1);
}

function growPatterns(baskets: RankedBaskets, settings: Settings): Mined {
  const tree = FpTree.of(baskets);
  settings.trace.step(() => treeSteps(baskets, tree));
  const found = growEach(grow, tree, baskets.minCount, settings);
  settings.trace.step(() => growthSteps(baskets, tree, found));
  return { tree: sortedByLength(found) };
}

export const FP_GROWTH = {
  summary: "Packs the baskets into a tree, and grows frequent sets of items from the paths that lead to each item.",
  options: itemsetOptions,
};

/** The sets of items that occur together in many baskets, found without making candidates. */
export function fpGrowth<I extends Name>(baskets: Baskets<I>, options?: ItemsetOptions): Itemsets<I> {
  return mine("fpGrowth", baskets, options, growPatterns);
}
