/**
 * Apriori finds the frequent itemsets one length at a time. Every subset of a frequent itemset is frequent, so:
 *
 *   join    two frequent itemsets that differ only in their last item make a candidate, one item longer;
 *   prune   a candidate with any infrequent subset is dropped without being counted;
 *   count   the rest are kept if  baskets that hold them / all baskets ≥ minSupport.
 *
 * The cost is that of counting the candidates. It fails when frequent itemsets are long, since one of n items is reached
 * only through its 2ⁿ - 1 subsets.
 *
 * Agrawal and Srikant, "Fast Algorithms for Mining Association Rules", 1994.
 */
import type { Name } from "../../compute/numbering.js";
import { type Baskets, longestBasket, type RankedBaskets } from "./baskets.js";
import { Candidates } from "./fast/candidates.js";
import { supportCounter } from "./fast/counter.js";
import { type Mined, mine } from "./mine.js";
import type { Itemsets, Level } from "./model.js";
import { type ItemsetOptions, itemsetOptions, type Settings } from "./options.js";
import { ROOT, TreeBuilder } from "./prefix-tree.js";
import { levelByName } from "./working/levels.js";

interface Search {
  readonly baskets: RankedBaskets;
  readonly found: TreeBuilder;
  readonly candidates: Candidates;
  readonly counter: ReturnType<typeof supportCounter>;
}

function levelByLevel(baskets: RankedBaskets, { maxLength, maxItemsets, trace }: Settings): Mined {
  const { frequentItems, itemCounts } = baskets;
  const found = new TreeBuilder(maxItemsets);
  const candidates = new Candidates(found, frequentItems);
  const search = { baskets, found, candidates, counter: supportCounter(baskets, found, maxLength) };
  for (let item = 0; item < frequentItems; item++) candidates.keep(ROOT, item, itemCounts[item]);
  const levels: Level[] = [];
  const mostLevels = Math.min(maxLength, longestBasket(baskets)) + 1;
  let level: Level = { length: 1, candidates: baskets.items.length, pruned: 0, kept: frequentItems };
  for (;;) {
    const shown = trace.isWatched ? levelByName(baskets, found.view(), level) : undefined;
    level = shown?.level ?? level;
    if (level.candidates === 0) break;
    levels.push(level);
    if (shown) trace.step(() => shown.step);
    trace.progress(level.length / mostLevels);
    if (level.length === maxLength) break;
    level = level.length === 1 ? pairs(search) : nextLevel(search, level);
  }
  return { tree: found.take(), levels };
}

/** No pair can be pruned, and most never occur, so it counts those that do instead of listing all. */
function pairs({ baskets: { frequentItems }, found, candidates, counter }: Search): Level {
  let made = 0;
  for (let item = 0; item < frequentItems; item++) {
    made += candidates.join(item + 1);
    const { items, counts } = counter.frequentPartners(item);
    for (let at = 0; at < items.length; at++) candidates.keep(item + 1, items[at], counts[at]);
  }
  return { length: 2, candidates: made, pruned: 0, kept: found.size - 1 - frequentItems };
}

/** Single items and pairs meet the same `minCount` as they are counted, so a change to it belongs in baskets.ts. */
function nextLevel({ baskets: { minCount }, found, candidates, counter }: Search, { length, kept }: Level): Level {
  const end = found.size;
  let [made, pruned] = [0, 0];
  for (let itemset = end - kept; itemset < end; itemset++) {
    const joined = candidates.join(itemset);
    if (joined === 0) continue;
    const survivors = candidates.prune(itemset, joined, length);
    made += joined;
    pruned += joined - survivors;
    if (survivors === 0) continue;
    const counts = counter.count(itemset, length, candidates.items, survivors);
    for (let at = 0; at < survivors; at++) {
      if (counts[at] >= minCount) candidates.keep(itemset, candidates.items[at], counts[at]);
    }
  }
  return { length: length + 1, candidates: made, pruned, kept: found.size - end };
}

export const APRIORI = {
  summary: "Builds frequent sets of items level by level, since a set can be frequent only if all its subsets are.",
  options: itemsetOptions,
};

/** The sets of items that occur together in many baskets, found one length at a time. */
export function apriori<I extends Name>(baskets: Baskets<I>, options?: ItemsetOptions): Itemsets<I> {
  return mine("apriori", baskets, options, levelByLevel);
}
