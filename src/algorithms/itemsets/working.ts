/** The working of the miners and of the rules. Itemsets are given as ranks, and shown as names. */
import type { Name } from "../../compute/numbering.js";
import { rowsShown, stepTable } from "../../data/trace.js";
import type { Figure, Step } from "../../data/working.js";
import type { RankedBaskets } from "./baskets.js";
import type { FpTree } from "./fast/fp-tree.js";
import type { Itemsets, Level, Rule } from "./model.js";
import type { Settings } from "./options.js";
import { childStartsOf, itemsAt, lengthsOf, nodeOf, type PrefixTree, ROOT } from "./prefix-tree.js";

function braces(items: readonly Name[]): string {
  return `{${items.join(", ")}}`;
}

/** Most frequent first. */
function named({ items }: RankedBaskets, ranks: Iterable<number>): string {
  return braces([...ranks].sort((a, b) => a - b).map((rank) => items[rank]));
}

export function thresholdStep({ basketCount, items, frequentItems, minCount }: RankedBaskets): Step {
  const title = `An itemset is frequent in at least ${minCount} of ${basketCount} baskets`;
  return { kind: "threshold", title, facts: { items: items.length, "frequent items": frequentItems } };
}

/** The search keeps no record of what it drops, so the few candidates on show are made and looked into again. */
export function levelStep(
  baskets: RankedBaskets,
  found: PrefixTree,
  { length, candidates, pruned, kept }: Level,
): Step {
  const childStarts = childStartsOf(found.parents);
  const joined = joinedAgain(found, childStarts, length);
  const table = stepTable(["candidate", "count", "outcome"], { length: candidates }, (_, at) => {
    const items = length === 1 ? [at] : (joined.next().value ?? []);
    const subsets = items.map((_, dropped) => items.toSpliced(dropped, 1));
    const rare = subsets.find((subset) => nodeOf(found, childStarts, subset) < 0);
    if (rare) return [named(baskets, items), null, `pruned: ${named(baskets, rare)} is not frequent`];
    const count = length === 1 ? baskets.itemCounts[at] : countHolders(baskets, items);
    return [named(baskets, items), count, count >= baskets.minCount ? "kept" : "too rare"];
  });
  const facts = { length, candidates, pruned, counted: candidates - pruned, kept };
  return { kind: "level", title: `Level ${length}`, facts, table };
}

function* joinedAgain(found: PrefixTree, childStarts: Int32Array, length: number): Generator<number[], undefined> {
  const lengths = lengthsOf(found.parents);
  for (let itemset = lengths.indexOf(length - 1); lengths[itemset] === length - 1; itemset++) {
    for (let sibling = childStarts[found.parents[itemset]]; sibling < itemset; sibling++) {
      yield [...itemsAt(found, itemset), found.lastItems[sibling]];
    }
  }
}

function countHolders({ holders, contents }: RankedBaskets, items: readonly number[]): number {
  const holdsAll = (basket: number) => {
    const members = contents.members.subarray(contents.starts[basket], contents.starts[basket + 1]);
    return items.every((item) => members.includes(item));
  };
  return holders.members.subarray(holders.starts[items[0]], holders.starts[items[0] + 1]).filter(holdsAll).length;
}

/** A large tree shows the part that its most frequent items make. */
export function treeStep({ items: names }: RankedBaskets, tree: FpTree): Step {
  const nodes = tree.ranks.reduce((total, item) => total + tree.nodeCount(item), 0);
  const shown = tree.ranks
    .slice(0, rowsShown(nodes))
    .flatMap((item) => tree.patternBase(item).map(({ above, count }) => ({ path: [item, ...above].reverse(), count })))
    .slice(0, rowsShown(nodes))
    .sort((a, b) => comparePaths(a.path, b.path))
    .map(({ path, count }) => [path.map((item) => names[item]).join(" › "), count]);
  const table = stepTable(["node", "count"], { length: nodes }, (_, at) => shown[at]);
  return { kind: "tree", title: "The FP-tree", facts: { nodes }, table };
}

function comparePaths(a: readonly number[], b: readonly number[]): number {
  const fork = a.findIndex((item, at) => item !== b[at]);
  return fork < 0 ? -1 : a[fork] - (b[fork] ?? -1);
}

/** For the first items, the pattern base and what grew from it. `found` is depth first, in order of item. */
export function growthSteps(baskets: RankedBaskets, tree: FpTree, found: PrefixTree): Step[] {
  let end = 1;
  return tree.ranks.slice(0, rowsShown(tree.ranks.length)).flatMap((item) => {
    const paths = tree.patternBase(item).sort((a, b) => b.count - a.count);
    const start = end++;
    while (found.parents[end] > ROOT) end++;
    const grownRow = (count: number, at: number): Figure[] => [named(baskets, itemsAt(found, start + at)), count];
    const base: Step = {
      kind: "base",
      title: `Conditional pattern base of ${baskets.items[item]}`,
      facts: { paths: paths.length, "frequent in it": named(baskets, tree.extensionsOf(item, baskets.minCount).items) },
      table: stepTable(["path", "count"], paths, ({ above, count }) => [named(baskets, above), count]),
    };
    const title = `Itemsets grown from ${baskets.items[item]}`;
    const table = stepTable(["itemset", "count"], found.counts.subarray(start, end), grownRow);
    return [base, { kind: "growth", title, depth: 1, facts: { itemsets: end - start }, table }];
  });
}

export function resultStep(itemsets: Itemsets, { closed, maximal }: Settings): Step {
  const title = `${maximal ? "Maximal" : closed ? "Closed" : "Frequent"} itemsets`;
  const rows = itemsets
    .top(rowsShown(itemsets.size))
    .map(({ items, count, support }) => [braces(items), count, support]);
  const table = stepTable(["itemset", "count", "support"], { length: itemsets.size }, (_, at) => rows[at]);
  return { kind: "itemsets", title, facts: { itemsets: itemsets.size }, table };
}

export function rulesStep(rules: readonly Rule[], dropped: Record<string, number>, basketCount: number): Step {
  const columns = ["rule", "both / antecedent", "confidence", "consequent / all", "lift"];
  const table = stepTable(columns, rules, ({ antecedent, consequent, count, confidence, lift }) => {
    const division = `${count} / ${Math.round(count / confidence)}`;
    const expected = `${Math.round((basketCount * confidence) / lift)} / ${basketCount}`;
    return [`${braces(antecedent)} ⇒ ${braces(consequent)}`, division, confidence, expected, lift];
  });
  return { kind: "rules", title: "Rules from the itemsets", facts: { ...dropped, kept: rules.length }, table };
}
