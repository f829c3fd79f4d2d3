/** The memory of the kernel that searches for splits, kernels/assembly/splits.ts. */
import { splitsKernel } from "../../../compute/kernels/generated/splits.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { KERNEL_IMPURITIES, type Targets } from "../growth.js";
import { hasManyCategories } from "../many-categories.js";
import { mostLevels, type RankedColumns } from "./ranked-columns.js";
import { GAP } from "./ranker.js";

/** The kernel reads whole vectors, and so past the last rank. */
const RANK_PADDING = 32;

// The slots of `found`: the best split so far, and then the node.
export const COST = 0;
/** Ranks up to this go left. */
export const CUT = 2;
/** Until the split is settled, GAP if the node has no gaps in the column. */
export const GAP_BRANCH = 3;
/** The node's ranks on either side of the cut. The second is GAP if only gaps are above it. */
export const RANK_BELOW = 4;
export const RANK_ABOVE = 5;
export const COLUMN = 6;
export const SAW_GAPS = 7;
/** The part of a subset's gain that does not hold for held-out rows. */
export const OPTIMISM = 8;
export const NODE_WEIGHT = 9;
export const NODE_COST = 10;
/** Costs closer than this are tied. */
export const TOLERANCE = 11;

/** What came of trying a column: it has the new best split, or not, or it has one value in the node. */
export const [LOST, WON, CONSTANT] = [0, 1, 2];

// These match the kernel.
const MOMENTS = 3;
const REMEMBERED_LOGS = 4096;
const BUCKETS = 64;
const CUT_HEADER = 4;
const EXACT = 2 ** 31 - 1;
/** Opening buckets takes a record for each new one and one more, and at least three bits from the range of ranks. */
const MAX_CUTS = 12 * (BUCKETS + 1);

/** Each thread keeps a copy of a table with so many cells, by the size of its ranks. It then stays in the cache. */
const WHOLE_TABLE_CELLS = { short: 2 ** 23, long: 2 ** 20 };
/** With no more values in any column, a block holds ranks in 16 bits, and GAP as the highest. */
const MAX_SHORT_RANKS = 2 ** 16 - 1;
/** Of a larger table's rows, it keeps this share at a time: see node-ranks.ts. */
const BLOCK_SHARE = 1 / 4;

export interface SearchSetting {
  readonly ranked: RankedColumns;
  readonly targets: Targets;
  readonly isBoosted?: boolean;
  /** Without it, every threshold is tried. */
  readonly maxBins?: number;
}

export type SplitWorkspace = ReturnType<typeof splitWorkspace>;

/** It is scratch memory, so a thread has one at a time. */
export function splitWorkspace({ ranked, targets, isBoosted, maxBins = EXACT }: SearchSetting) {
  const { rows, cols, sizes, isCategory } = ranked;
  const { impurity, classCount } = targets;
  // A set of sums fills whole vectors.
  const width = (classCount || MOMENTS) + 1;
  const levels = mostLevels(ranked) - GAP;
  const buckets = Math.max(BUCKETS, levels);
  const isShort = sizes.every((size) => size <= MAX_SHORT_RANKS);
  const rankType = isShort ? Uint16Array : Int32Array;
  const share = rows * cols <= WHOLE_TABLE_CELLS[isShort ? "short" : "long"] ? 1 : BLOCK_SHARE;
  // A custom criterion is searched outside the kernel, and so needs no block.
  const blockRows = typeof impurity === "string" ? Math.ceil(rows * share) : 0;
  const space = scratch(splitsKernel, {
    found: [Float64Array, TOLERANCE + 1], // The kernel needs this to be first.
    value: [Float64Array, classCount || 1],
    nodeSums: [Float64Array, classCount || MOMENTS],
    // Only the classes present in a node get a slot in these, so deep nodes stay cheap among many classes.
    slotOfClass: [Int32Array, width],
    totals: [Float64Array, 2 * width],
    leftSums: [Float64Array, width],
    directions: [Float64Array, 2 * width],
    logs: [Float64Array, impurity === "entropy" ? REMEMBERED_LOGS : 0],
    bucketCounts: [Int32Array, buckets],
    bucketSums: [Float64Array, buckets * width],
    // By column: a category's levels, with the gaps'; and the start and end of the last node in which it had one value.
    levelCounts: [Int32Array, cols],
    mayFitNoise: [Uint8Array, cols],
    constantIn: [Int32Array, 2 * cols],
    // By a category's level. The best subset is its count and then its levels.
    presentLevels: [Int32Array, levels],
    levelKeys: [Float64Array, levels],
    isListed: [Uint8Array, levels],
    subset: [Int32Array, 1 + levels],
    // The layout of a case is in kernels/assembly/splits/cases.ts, and the block's in node-ranks.ts.
    allCases: [Float64Array, 2 * rows],
    allRows: [Int32Array, rows],
    block: [rankType, blockRows * cols],
    cuts: [Float64Array, MAX_CUTS * (CUT_HEADER + width)],
    // By position in the node.
    spareCases: [Float64Array, 2 * rows],
    spareRanks: [Int32Array, rows + RANK_PADDING],
    someRanks: [Int32Array, rows + RANK_PADDING],
    otherRanks: [Int32Array, rows + RANK_PADDING],
  });
  // The arrays from `allCases` on are written before they are read.
  new Uint8Array(space.found.buffer, 0, space.allCases.byteOffset).fill(0);
  for (let column = 0; column < cols; column++) {
    if (!isCategory[column]) continue;
    space.levelCounts[column] = sizes[column] - GAP;
    space.mayFitNoise[column] = Number(hasManyCategories(sizes[column], rows));
  }
  // Reading a `byteOffset` is slow enough to matter in small nodes.
  const { kernel, ...arrays } = space;
  const addresses = Object.entries(arrays).map(([name, { byteOffset }]) => [name, byteOffset]);
  const at: Readonly<Record<keyof typeof arrays, number>> = Object.fromEntries(addresses);
  // For a function, the kernel only sums the rows up and moves them, and scores no split.
  const name = typeof impurity === "string" ? impurity : classCount > 0 ? "gini" : "squared_error";
  kernel.useCriterion(KERNEL_IMPURITIES[name], maxBins, Number(isBoosted === true));
  kernel.useClasses(classCount);
  kernel.useRanks(rankType.BYTES_PER_ELEMENT);
  return { ...space, at };
}
