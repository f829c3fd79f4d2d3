/** FP-growth's working. Items are written from the most frequent, as they lie in the tree. */
import type { Step } from "../../../data/working.js";
import type { RankedBaskets } from "../baskets.js";
import type { FpTree } from "../fast/fp-tree.js";
import { itemsAt, type PrefixTree, ROOT } from "../prefix-tree.js";
import { braces, compareLists, mostRows, tableFor } from "./shared.js";

function named({ items }: RankedBaskets, ranks: Iterable<number>): string {
  return braces([...ranks].sort((a, b) => a - b).map((rank) => items[rank]));
}

/** The items' order, the baskets in that order, and the tree that they make. */
export function treeSteps(baskets: RankedBaskets, tree: FpTree): Step[] {
  const { basketCount, contents, itemCounts } = baskets;
  const sorted = tableFor(baskets, ["basket", "frequent items"], { length: basketCount }, (_, at) => [
    at + 1,
    named(baskets, contents.members.subarray(contents.starts[at], contents.starts[at + 1])),
  ]);
  return [
    countsStep(baskets, "Items by falling count", itemCounts, (rank) => [rank, itemCounts[rank]]),
    { kind: "baskets", title: "The baskets in that order", facts: { baskets: basketCount }, table: sorted },
    { kind: "tree", title: "The FP-tree", ...nodesOf(baskets, tree) },
  ];
}

function countsStep(
  baskets: RankedBaskets,
  title: string,
  { length }: ArrayLike<unknown>,
  entryAt: (at: number) => readonly [rank: number, count: number],
): Step {
  const table = tableFor(baskets, ["item", "count", "outcome"], { length }, (_, at) => {
    const [rank, count] = entryAt(at);
    return [String(baskets.items[rank]), count, count >= baskets.minCount ? "kept" : "too rare"];
  });
  return { kind: "items", title, facts: { items: length }, table };
}

/** Each node as the path to it. A large tree shows the part that its most frequent items make. */
function nodesOf(baskets: RankedBaskets, tree: FpTree): Pick<Step, "facts" | "table"> {
  const items = [...tree.ranks.keys()];
  const nodes = items.reduce((total, item) => total + tree.nodeCount(item), 0);
  const shown = items
    .slice(0, mostRows(baskets))
    .flatMap((item) => tree.patternBase(item).map(({ above, count }) => ({ path: [item, ...above].reverse(), count })))
    .slice(0, mostRows(baskets))
    .sort((a, b) => compareLists(a.path, b.path))
    .map(({ path, count }) => [path.map((item) => baskets.items[tree.ranks[item]]).join(" › "), count]);
  return { facts: { nodes }, table: tableFor(baskets, ["node", "count"], { length: nodes }, (_, at) => shown[at]) };
}

/** What grew from each of the first items, starting from the rarest as books do. `found` is depth first, by item. */
export function growthSteps(baskets: RankedBaskets, tree: FpTree, found: PrefixTree): Step[] {
  let end = 1;
  const byItem = tree.ranks.slice(0, mostRows(baskets)).map((item) => {
    const start = end++;
    while (found.parents[end] > ROOT) end++;
    const table = tableFor(baskets, ["itemset", "count"], found.counts.subarray(start, end), (count, at) => [
      named(baskets, itemsAt(found, start + at)),
      count,
    ]);
    const title = `Itemsets grown from ${baskets.items[item]}`;
    const grown = { kind: "growth", title, depth: 1, facts: { itemsets: end - start }, table };
    return [...conditionalSteps(baskets, tree, item), grown];
  });
  return byItem.reverse().flat();
}

/** The item's pattern base, the counts in it, and the tree of the items that stay frequent. */
function conditionalSteps(baskets: RankedBaskets, tree: FpTree, item: number): Step[] {
  const name = baskets.items[item];
  const paths = tree
    .patternBase(item)
    .filter(({ above }) => above.length > 0)
    .sort((a, b) => b.count - a.count);
  const table = tableFor(baskets, ["path", "count"], paths, ({ above, count }) => [named(baskets, above), count]);
  const base = { kind: "base", title: `Conditional pattern base of ${name}`, facts: { paths: paths.length }, table };
  if (paths.length === 0) return [base];
  const { items, counts } = tree.extensionsOf(item, 1);
  const conditional = tree.conditionalTree(item, tree.extensionsOf(item, baskets.minCount));
  return [
    base,
    { ...countsStep(baskets, `Items on the paths to ${name}`, items, (at) => [items[at], counts[at]]), depth: 1 },
    { kind: "conditional", title: `Conditional FP-tree of ${name}`, depth: 1, ...nodesOf(baskets, conditional) },
  ];
}
