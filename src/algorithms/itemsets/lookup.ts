/** The count of any itemset, from those that were kept. */
import { childStartsOf, itemsAt, itemsUsed, nodeOf, type PrefixTree } from "./prefix-tree.js";
import { SetList } from "./set-list.js";

/** Takes ranks, rarest first. Gives 0 for an itemset whose count is not known. */
export type CountOf = (items: readonly number[]) => number;

/** Remembered answers are dropped at this many, which bounds their memory. */
const MAX_REMEMBERED = 2 ** 20;

export function countLookup(tree: PrefixTree, isClosed: boolean): CountOf {
  const childStarts = childStartsOf(tree.parents);
  const implied = isClosed ? impliedCounts(tree) : () => 0;
  return (items) => {
    const node = nodeOf(tree, childStarts, items);
    return (node > 0 && tree.counts[node]) || implied(items);
  };
}

/** An itemset is in the same baskets as the most frequent closed itemset that holds it. */
function impliedCounts(tree: PrefixTree): CountOf {
  const { counts } = tree;
  const closed = new SetList();
  const setsWithItem = Array.from({ length: itemsUsed(tree) }, (): number[] => []);
  const nodes = [...counts.keys()].filter((node) => counts[node] > 0).sort((a, b) => counts[b] - counts[a]);
  for (const node of nodes) {
    const items = itemsAt(tree, node);
    const set = closed.add(items, counts[node]);
    for (const item of items) setsWithItem[item].push(set);
  }
  const remembered = new Map<string, number>();
  return (items) => {
    const key = items.join();
    let count = remembered.get(key);
    if (count === undefined) {
      const closure = setsWithItem[items[0]]?.find((set) => closed.holds(set, items));
      count = closure === undefined ? 0 : closed.counts[closure];
      if (remembered.size === MAX_REMEMBERED) remembered.clear();
      remembered.set(key, count);
    }
    return count;
  };
}
