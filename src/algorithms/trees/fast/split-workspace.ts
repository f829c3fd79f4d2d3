/** The memory of the kernel that searches for splits, kernels/assembly/splits.ts. */
import { splitsKernel } from "../../../compute/kernels/generated/splits.js";
import { resident } from "../../../compute/kernels/workspace.js";
import { KERNEL_IMPURITIES, type Targets } from "../growth.js";
import { GAP, mostLevels, type RankedColumns } from "./ranked-columns.js";

/** The kernel reads whole vectors, and so past the last rank. */
const RANK_PADDING = 32;

// The slots of `found`.
export const COST = 0;
export const LEFT_WEIGHT = 1;
/** Ranks up to this go left. */
export const CUT = 2;
/** GAP if the node has no gaps in the column. */
export const GAP_BRANCH = 3;
/** From `findNeighbours`. The second is GAP if only gaps are above the cut. */
export const RANK_BELOW = 4;
export const RANK_ABOVE = 5;

/** What came of trying a column: it has the new best split, or not, or it has one value in the node. */
export const [LOST, WON, CONSTANT] = [0, 1, 2];

// These match the kernel.
const MOMENTS = 3;
const REMEMBERED_LOGS = 4096;
const BUCKETS = 64;
const CUT_HEADER = 4;
const EXACT = 2 ** 31 - 1;
/** Opening a bucket takes a record for each of its own and one more, and six bits from the range of ranks. */
const MAX_CUTS = 7 * (BUCKETS + 1);

/** Each thread keeps a copy of a table this small (4 MB), which stays in the cache. */
const WHOLE_TABLE_CELLS = 2 ** 20;
/** Of a larger table's rows, it keeps this share at a time: see node-ranks.ts. */
const BLOCK_SHARE = 1 / 12;

/** A column's ranks by position in the node, and their address in the workspace. */
export interface ColumnRanks {
  readonly ranks: Int32Array;
  readonly at: number;
}

/** How splits are scored: by the kernel, or by plain-search.ts. Either way the best is kept in `found`. */
export interface SplitSearch {
  /** Of the split that has `leftSums` on its left. */
  cost(): number;
  /** No subset of the levels that have just been tallied costs less than this. */
  leastCost(levels: number): number;
  /** Tries the thresholds of a column, whose ranks it fetches into these. */
  tryCuts(column: number, ranks: ColumnRanks): number;
}

export type SplitWorkspace = ReturnType<typeof splitWorkspace>;

export function splitWorkspace(ranked: RankedColumns, { impurity, classCount }: Targets, maxBins = EXACT) {
  const { rows, cols } = ranked;
  const width = classCount || MOMENTS;
  const levels = mostLevels(ranked) - GAP;
  const blockRows = rows * cols <= WHOLE_TABLE_CELLS ? rows : Math.ceil(rows * BLOCK_SHARE);
  const space = resident(splitsKernel, {
    found: [Float64Array, RANK_ABOVE + 1], // The kernel needs this to be first.
    slotOfClass: [Int32Array, width],
    totals: [Float64Array, 2 * (width + 1)],
    nodeSums: [Float64Array, width],
    leftSums: [Float64Array, width],
    bucketCounts: [Int32Array, BUCKETS],
    bucketSums: [Float64Array, BUCKETS * (width + 1)],
    cuts: [Float64Array, MAX_CUTS * (CUT_HEADER + width + 1)],
    allCases: [Float64Array, 2 * rows],
    allRows: [Int32Array, rows],
    block: [Int32Array, blockRows * cols],
    // By position in the node.
    spareCases: [Float64Array, 2 * rows],
    spareRanks: [Int32Array, rows + RANK_PADDING],
    ranks: [Int32Array, rows + RANK_PADDING],
    otherRanks: [Int32Array, rows + RANK_PADDING],
    // By a category's level.
    levelCounts: [Int32Array, levels],
    levelStarts: [Int32Array, levels],
    presentLevels: [Int32Array, levels],
    levelSums: [Float64Array, Math.min(levels, rows) * width],
    logs: [Float64Array, impurity === "entropy" ? REMEMBERED_LOGS : 0],
  });
  // Reading a `byteOffset` is slow enough to matter in small nodes.
  const { kernel, ...arrays } = space;
  const addresses = Object.entries(arrays).map(([name, { byteOffset }]) => [name, byteOffset]);
  const at: Readonly<Record<keyof typeof arrays, number>> = Object.fromEntries(addresses);
  // For a function, the kernel only sums the rows up and moves them, and scores no split.
  const name = typeof impurity === "string" ? impurity : classCount > 0 ? "gini" : "squared_error";
  kernel.useCriterion(KERNEL_IMPURITIES[name], maxBins);
  kernel.useClasses(classCount);
  return { ...space, at };
}
