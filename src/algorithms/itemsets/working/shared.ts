/** The steps that both miners show, and how itemsets are written. */
import type { Name } from "../../../compute/numbering.js";
import { rowsShown, stepTable } from "../../../data/trace.js";
import type { Figure, Step, StepTable } from "../../../data/working.js";
import type { RankedBaskets } from "../baskets.js";
import type { Itemsets } from "../model.js";
import type { Settings } from "../options.js";

/** So few baskets can be worked by hand, so their tables are shown whole, up to this many rows. */
const FEW_BASKETS = 30;
const MOST_ROWS_OF_FEW = 500;

interface Counted {
  readonly basketCount: number;
}

export function mostRows({ basketCount }: Counted): number {
  return basketCount <= FEW_BASKETS ? MOST_ROWS_OF_FEW : rowsShown(Infinity);
}

/** `stepTable`, with room for all the working of a few baskets. */
export function tableFor<Item>(
  baskets: Counted,
  columns: readonly string[],
  items: ArrayLike<Item>,
  rowOf: (item: Item, at: number) => readonly Figure[],
): StepTable {
  return stepTable(columns, items, rowOf, mostRows(baskets));
}

export function braces(items: readonly Name[]): string {
  return `{${items.join(", ")}}`;
}

export function thresholdStep({ basketCount, items, frequentItems, minCount }: RankedBaskets): Step {
  const title = `An itemset is frequent in at least ${minCount} of ${basketCount} baskets`;
  return { kind: "threshold", title, facts: { items: items.length, "frequent items": frequentItems } };
}

export function resultStep(itemsets: Itemsets, { closed, maximal }: Settings): Step {
  const title = `${maximal ? "Maximal" : closed ? "Closed" : "Frequent"} itemsets`;
  const rows = itemsets.top(mostRows(itemsets)).map(({ items, count, support }) => [braces(items), count, support]);
  const table = tableFor(itemsets, ["itemset", "count", "support"], { length: itemsets.size }, (_, at) => rows[at]);
  return { kind: "itemsets", title, facts: { itemsets: itemsets.size }, table };
}

/** As a dictionary orders words. */
export function compareLists(a: readonly number[], b: readonly number[]): number {
  const fork = a.findIndex((item, at) => item !== b[at]);
  return fork < 0 ? a.length - b.length : a[fork] - (b[fork] ?? -1);
}
