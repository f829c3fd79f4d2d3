/**
 * Apriori's working. Books join itemsets in the order of their items' names, which is the order printed; the search
 * joins from the rarest item, which makes fewer candidates. Pruning leaves the same ones in any order, so the join is
 * done again by name, and only the numbers made and pruned differ.
 */
import { compareNames } from "../../../compute/numbering.js";
import type { Step } from "../../../data/working.js";
import type { RankedBaskets } from "../baskets.js";
import type { Level } from "../model.js";
import { childStartsOf, itemsAt, lengthsOf, nodeOf, type PrefixTree } from "../prefix-tree.js";
import { braces, compareLists, mostRows, tableFor } from "./shared.js";

/** The level as a join by name makes it, and its step. */
export function levelByName(baskets: RankedBaskets, found: PrefixTree, searched: Level): { level: Level; step: Step } {
  const { items: names, itemCounts, minCount } = baskets;
  const { length, kept } = searched;
  // Level 1 lists rare items too, but of many it shows the most frequent.
  const ranks = [...names.slice(0, length === 1 ? mostRows(baskets) : baskets.frequentItems).keys()];
  ranks.sort((a, b) => compareNames(names[a], names[b]));
  // Here an item is its place in `ranks`, and an itemset is in rising order.
  const rarestFirst = (itemset: readonly number[]) => itemset.map((place) => ranks[place]).sort((a, b) => b - a);
  const spelt = (itemset: readonly number[]) => braces(itemset.map((place) => names[ranks[place]]));
  const childStarts = childStartsOf(found.parents);
  const nodeFor = (itemset: readonly number[]) => nodeOf(found, childStarts, rarestFirst(itemset));

  const families = length === 1 ? [] : familiesOf(found, length - 1, ranks, nodeFor);
  const made = families.reduce((total, { lasts }) => total + (lasts.length * (lasts.length - 1)) / 2, 0);
  const candidates = length === 1 ? names.length : made;
  const counted = searched.candidates - searched.pruned;
  const joined = join(families);
  const table = tableFor(baskets, ["candidate", "count", "outcome"], { length: candidates }, (_, at) => {
    const itemset = joined.next().value ?? [at];
    const subsets = itemset.map((_, dropped) => itemset.toSpliced(dropped, 1)).reverse();
    const rare = subsets.find((subset) => nodeFor(subset) < 0);
    if (rare) return [spelt(itemset), null, `pruned: ${spelt(rare)} is not frequent`];
    const count = length === 1 ? itemCounts[ranks[at]] : countHolders(baskets, rarestFirst(itemset));
    return [spelt(itemset), count, count >= minCount ? "kept" : "too rare"];
  });
  const pruned = candidates - counted;
  const facts = { length, candidates, pruned, counted, kept };
  return {
    level: { length, candidates, pruned, kept },
    step: { kind: "level", title: `Level ${length}`, facts, table },
  };
}

/** Frequent itemsets that differ only in their last item. */
interface Family {
  readonly prefix: readonly number[];
  readonly lasts: number[];
}

function familiesOf(
  found: PrefixTree,
  length: number,
  ranks: readonly number[],
  nodeFor: (itemset: readonly number[]) => number,
): Family[] {
  const places = new Int32Array(ranks.length);
  for (const [place, rank] of ranks.entries()) places[rank] = place;
  const lengths = lengthsOf(found.parents);
  const families = new Map<number, Family>();
  for (let node = lengths.indexOf(length); lengths[node] === length; node++) {
    const itemset = itemsAt(found, node)
      .map((rank) => places[rank])
      .sort((a, b) => a - b);
    const prefix = itemset.slice(0, -1);
    const key = nodeFor(prefix);
    const family = families.get(key) ?? { prefix, lasts: [] };
    families.set(key, family);
    family.lasts.push(itemset[length - 1]);
  }
  return [...families.values()]
    .filter(({ lasts }) => lasts.length > 1)
    .sort((a, b) => compareLists(a.prefix, b.prefix));
}

function* join(families: readonly Family[]): Generator<number[], undefined> {
  for (const { prefix, lasts } of families) {
    lasts.sort((a, b) => a - b);
    for (const [at, first] of lasts.entries())
      for (const second of lasts.slice(at + 1)) yield [...prefix, first, second];
  }
}

function countHolders({ contents: { starts, members } }: RankedBaskets, rarestFirst: readonly number[]): number {
  let holders = 0;
  for (let basket = 1; basket < starts.length; basket++) {
    let found = 0;
    for (let at = starts[basket - 1]; at < starts[basket]; at++) found += +(members[at] === rarestFirst[found]);
    holders += +(found === rarestFirst.length);
  }
  return holders;
}
