/** Has the kernel grow a whole tree by itself, where it can: kernels/assembly/splits/whole-tree.ts. */
import type { GrowthRules, NodeRows } from "../growth.js";
import { THRESHOLD, type Tree } from "../tree.js";
import { type RankedColumns, thresholdBetween } from "./ranked-columns.js";
import { RECORDS_BYTES, type SplitWorkspace } from "./split-workspace.js";

/** A generator's state has the high word of each half first, and the kernel has it last. */
const swapWords = (words: ArrayLike<number>) => [words[1], words[0], words[3], words[2]];

/** On rows that have been taken. It lies in the workspace, until the next. Undefined if it outgrows the room there. */
export function wholeTree(space: SplitWorkspace, ranked: RankedColumns, rules: GrowthRules, all: NodeRows) {
  const { kernel, at, randomState, value } = space;
  const { random, maxFeatures, maxDepth, minRowsToSplit, minGain } = rules;
  const within = (limit: number) => Math.min(limit, ranked.rows + 1);
  if (random) randomState.set(swapWords(random.state));
  kernel.useRules(
    ranked.rows,
    ranked.cols,
    random ? maxFeatures : 0,
    within(maxDepth),
    within(minRowsToSplit),
    minGain,
  );
  const count = kernel.growTree(all.start, all.end, all.depth, at.records + RECORDS_BYTES);
  if (count === 0) return undefined;
  if (random) random.state = swapWords(randomState);
  const tree: Tree = {
    kinds: space.kinds.subarray(0, count),
    columns: space.columns.subarray(0, count),
    thresholds: space.thresholds.subarray(0, count),
    gapBranches: space.gapBranches.subarray(0, count),
    sawGaps: space.sawGaps.subarray(0, count),
    weights: space.weights.subarray(0, count),
    impurities: space.impurities.subarray(0, count),
    values: space.values.subarray(0, count * value.length),
    firstChild: space.firstChild.subarray(0, count + 1),
    subsets: space.subsets.subarray(0, kernel.subsetCells()),
  };
  findThresholds(tree, ranked);
  return tree;
}

function findThresholds({ kinds, columns, thresholds }: Tree, ranked: RankedColumns): void {
  const ranks = new Int32Array(thresholds.buffer, thresholds.byteOffset, 2 * kinds.length);
  for (let node = 0; node < kinds.length; node++) {
    if (kinds[node] !== THRESHOLD) continue;
    thresholds[node] = thresholdBetween(ranked, columns[node], ranks[2 * node], ranks[2 * node + 1]);
  }
}
