/**
 * The k most frequent itemsets, with no threshold given. The search takes frequent items first and keeps the best so
 * far. An itemset that cannot beat the kth of those is dropped with all that would grow from it.
 */
import type { FpTree } from "./fast/fp-tree.js";
import type { Settings } from "./options.js";
import { type PrefixTree, tooManyItemsets } from "./prefix-tree.js";
import { SetList } from "./set-list.js";

export function topItemsets(whole: FpTree, k: number, minCount: number, settings: Settings): PrefixTree {
  const { minLength, maxLength, maxItemsets } = settings;
  const best: { items: readonly number[]; count: number }[] = [];
  /** What must be beaten: at first, only the threshold. */
  let bar = { count: minCount, length: Infinity };
  const countNeeded = (length: number) => (Math.max(length, minLength) < bar.length ? bar.count : bar.count + 1);
  /** The higher count wins, then the shorter itemset, then the one found first. */
  const trim = () => best.sort((a, b) => b.count - a.count || a.items.length - b.items.length).splice(k);
  const enter = (items: readonly number[], count: number) => {
    if (Math.min(best.push({ items, count }), k) > maxItemsets) throw tooManyItemsets(maxItemsets);
    if (best.length < 2 * k) return;
    trim();
    bar = { count: best[k - 1].count, length: best[k - 1].items.length };
  };
  const search = (tree: FpTree, prefix: readonly number[]) => {
    const length = prefix.length + 1;
    // An item can be followed only by those before it, so the first few cannot reach `minLength`.
    for (let item = Math.max(0, minLength - length); item < tree.ranks.length; item++) {
      const count = tree.totals[item];
      if (count < countNeeded(length)) continue;
      const items = [...prefix, tree.ranks[item]];
      if (length >= minLength) enter(items, count);
      if (length === maxLength) continue;
      const extensions = tree.extensionsOf(item, countNeeded(length + 1));
      if (extensions.items.length > 0) search(tree.conditionalTree(item, extensions), items);
    }
  };
  search(whole, []);
  trim();
  const sets = new SetList();
  for (const { items, count } of best) sets.add(items, count);
  return sets.toTree();
}
