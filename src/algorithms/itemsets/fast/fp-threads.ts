/** What grows from one item of the whole FP-tree does not depend on any other, so threads take runs of items. */
import { COST } from "../../../compute/threads/costs.js";
import { byRows } from "../../../compute/threads/share.js";
import { rowTask } from "../../../compute/threads/team.js";
import type { Settings } from "../options.js";
import { type PrefixTree, ROOT, TreeBuilder, tooManyItemsets } from "../prefix-tree.js";
import type { Nodes } from "./fp-nodes.js";
import { FpTree } from "./fp-tree.js";

export interface Growth {
  readonly minCount: number;
  readonly found: TreeBuilder;
}

type Grow = (growth: Growth, tree: FpTree, item: number, prefix: number, room: number) => void;

/** `total` counts the itemsets that all threads have found, so that they stop together at the limit. */
type Input = Record<"minCount" | "maxLength" | "maxItemsets", number> & {
  nodes: Nodes;
  totals: Int32Array;
  total: Int32Array;
};

/** Items differ widely in what grows from them, so there are many more runs than threads. */
const RUNS = 64;

export function growthTask(grow: Grow) {
  return rowTask("fpGrowth.grow", ({ nodes, totals, minCount, maxLength, maxItemsets, total }: Input) => {
    const whole = new FpTree(nodes, totals);
    const found = new TreeBuilder(maxItemsets);
    return (start, end) => {
      for (let item = start; item < end; item++) grow({ minCount, found }, whole, item, ROOT, maxLength - 1);
      const added = found.size - 1;
      if (Atomics.add(total, 0, added) + added > maxItemsets) throw tooManyItemsets(maxItemsets);
      return found.take();
    };
  });
}

/** The itemsets of all items, depth first and in order of item, on any number of threads. */
export function growEach(grow: Grow, { nodes, totals }: FpTree, minCount: number, settings: Settings): PrefixTree {
  const { maxLength, maxItemsets, trace } = settings;
  const input = { nodes, totals: Int32Array.from(totals), minCount, maxLength, maxItemsets };
  const { results } = byRows(growthTask(grow), input, {
    rows: totals.length,
    chunkRows: Math.ceil(totals.length / RUNS) || 1,
    ms: nodes.members.length * COST.basketItem,
    outputs: { total: [Int32Array, 1] },
    onProgress: trace.progress,
  });
  const nodeCount = results.reduce((size, { counts }) => size + counts.length - 1, 1);
  const found = new TreeBuilder(Infinity, nodeCount);
  for (const { parents, lastItems, counts } of results) {
    const shift = found.size - 1;
    for (let node = 1; node < counts.length; node++) {
      found.add(parents[node] === ROOT ? ROOT : parents[node] + shift, lastItems[node], counts[node]);
    }
  }
  return found.view();
}
