/** What both miners share: the door, the searches for closed, maximal and top itemsets, and the form of the result. */
import { largest } from "../../compute/largest.js";
import type { Name } from "../../compute/numbering.js";
import { Trace } from "../../data/trace.js";
import { type Baskets, longestBasket, type RankedBaskets, rankBaskets } from "./baskets.js";
import { closedItemsets, condenseCapped, maximalItemsets } from "./condensed.js";
import { FpTree } from "./fast/fp-tree.js";
import { Itemsets, type Level, type Subsets } from "./model.js";
import { type ItemsetOptions, minCountOf, type Settings, settingsFor } from "./options.js";
import { itemsUsed, lengthsOf, type PrefixTree } from "./prefix-tree.js";
import { topItemsets } from "./top-k.js";
import { resultStep, thresholdStep } from "./working/shared.js";

export interface Mined {
  readonly tree: PrefixTree;
  readonly levels?: readonly Level[];
}

/** Finds every frequent itemset up to `maxLength`. */
type Miner = (baskets: RankedBaskets, settings: Settings) => Mined;

/** On dense baskets a slightly lower threshold gives many more itemsets, so it comes down in small steps. */
const THRESHOLD_STEP = 0.9;

export function mine<I extends Name>(
  owner: string,
  given: Baskets<I>,
  options: ItemsetOptions | undefined,
  findAll: Miner,
): Itemsets<I> {
  const settings = settingsFor(owner, options);
  const baskets = rankBaskets(given, (basketCount) => minCountOf(settings, basketCount));
  settings.trace.step(() => thresholdStep(baskets));
  const { tree, levels = [] } = search(baskets, settings, findAll);
  const itemsets = new Itemsets({
    basketCount: baskets.basketCount,
    items: baskets.items.slice(0, itemsUsed(tree)),
    tree,
    listed: select(tree, settings),
    subsets: subsetsKnown(settings),
    levels,
  });
  settings.trace.step(() => resultStep(itemsets, settings));
  settings.trace.progress(1);
  return itemsets;
}

function search(baskets: RankedBaskets, settings: Settings, findAll: Miner): Mined {
  const { closed, maximal, topK, maxLength, maxItemsets } = settings;
  const { minCount } = baskets;
  if (!closed && !maximal) {
    if (topK === undefined) return findAll(baskets, settings);
    return { tree: topItemsets(FpTree.of(baskets), topK, minCount, settings) };
  }
  const whole = maxLength < longestBasket(baskets) ? undefined : FpTree.of(baskets);
  const condense = (threshold: number, watched: Settings): Mined => {
    if (whole) return { tree: (maximal ? maximalItemsets : closedItemsets)(whole, threshold, maxItemsets) };
    const { tree, levels } = findAll(withThreshold(baskets, threshold), watched);
    return { tree: condenseCapped(tree, maximal), levels };
  };
  if (maximal || topK === undefined) return condense(minCount, settings);

  // Whether an itemset is closed does not depend on the threshold, so that can come down until there are enough.
  const unwatched = { ...settings, trace: new Trace() };
  for (let threshold = baskets.basketCount; ; threshold = Math.floor(threshold * THRESHOLD_STEP)) {
    const { tree } = condense(Math.max(threshold, minCount), unwatched);
    if (threshold <= minCount || select(tree, settings)?.length === topK) return { tree };
  }
}

function withThreshold(baskets: RankedBaskets, minCount: number): RankedBaskets {
  return { ...baskets, minCount, frequentItems: baskets.itemCounts.findLastIndex((count) => count >= minCount) + 1 };
}

/** The nodes to report, in order. Undefined if that is all of them. */
function select({ parents, counts }: PrefixTree, settings: Settings): Int32Array | undefined {
  const { closed, maximal, topK, minLength } = settings;
  if (!closed && !maximal && topK === undefined && minLength === 1) return undefined;
  const lengths = lengthsOf(parents);
  const nodes: number[] = [];
  for (let node = 1; node < counts.length; node++) if (counts[node] > 0 && lengths[node] >= minLength) nodes.push(node);
  if (topK === undefined) return new Int32Array(nodes);
  const nodeCounts = nodes.map((node) => counts[node]);
  return Int32Array.from(largest(nodeCounts, topK), (at) => nodes[at]);
}

function subsetsKnown({ closed, maximal, topK, minLength }: Settings): Subsets {
  if (maximal) return "lost";
  if (closed) return "implied";
  return topK !== undefined && minLength > 1 ? "lost" : "stored";
}
