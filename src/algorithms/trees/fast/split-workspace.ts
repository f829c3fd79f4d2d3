/** The memory of the kernel that searches for splits, kernels/assembly/splits.ts. */
import { splitsKernel } from "../../../compute/kernels/generated/splits.js";
import { resident } from "../../../compute/kernels/workspace.js";
import { KERNEL_IMPURITIES, type Targets } from "../growth.js";
import { blockRowsOf, GAP, isSmallTable, mostLevels, type RankedTable } from "./ranked-columns.js";

/** The kernel reads whole vectors, and so past the last rank. */
const RANK_PADDING = 32;

// The slots of `found`.
export const COST = 0;
export const LEFT_WEIGHT = 1;
export const RANK_BELOW = 2;
/** Infinity if only gaps are above the cut. */
export const RANK_ABOVE = 3;
/** GAP if the node has no gaps in the column. */
export const GAP_BRANCH = 4;
/** What the rows of the rank below the cut add to the cost, if they are several; then those above. For bins only. */
export const ADDED_BELOW = 5;
export const ADDED_ABOVE = 6;
/** Of the ranks that were offered last, whether or not they won. Both are GAP if there are only gaps. */
export const LOWEST = 7;
export const HIGHEST = 8;
/** How many different ranks they were. Unless they were bins or categories, it only tells one from several. */
export const OCCUPIED = 9;

// These match the kernel.
const MOMENTS = 3;
const REMEMBERED_LOGS = 4096;
const FEW_KEYS = 2 * (32 + 4);
const NARROW_RANKS = 256;
const RECORD_HEADER = 3;
/** Opening a bucket takes a record for at most 2ᵇ more, and b bits from the range of ranks; b is at most 8. */
const MAX_RECORDS = 5 * 258;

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
  /** Whether a cut of these ranks is the new best. */
  offerCuts(ranks: ColumnRanks): boolean;
}

export type SplitWorkspace = ReturnType<typeof splitWorkspace>;

export function splitWorkspace(ranked: RankedTable, { impurity, classCount }: Targets) {
  const { rows, cols } = ranked;
  const width = classCount || MOMENTS;
  const levels = mostLevels(ranked) - GAP;
  const binCount = ranked.binned?.bins.length ?? 0;
  const space = resident(splitsKernel, {
    found: [Float64Array, OCCUPIED + 1], // The kernel needs this to be first.
    slotOfClass: [Int32Array, width],
    fewKeys: [Int32Array, FEW_KEYS],
    marks: [Int8Array, NARROW_RANKS],
    totals: [Float64Array, 2 * width],
    nodeSums: [Float64Array, width],
    leftSums: [Float64Array, width],
    cases: [Float64Array, 2 * rows],
    rows: [Int32Array, rows],
    block: [Int32Array, blockRowsOf(ranked) * cols],
    bins: [Uint8Array, binCount],
    binsByRow: [Uint8Array, isSmallTable(ranked) ? 0 : binCount],
    // By position in the node.
    lists: [Int32Array, 3 * rows],
    positions: [Int32Array, rows],
    spareCases: [Float64Array, 2 * rows],
    ranks: [Int32Array, rows + RANK_PADDING],
    otherRanks: [Int32Array, rows + RANK_PADDING],
    // By a category's level.
    levelCounts: [Int32Array, levels],
    levelStarts: [Int32Array, levels],
    presentLevels: [Int32Array, levels],
    levelSums: [Float64Array, Math.min(levels, rows) * width],
    logs: [Float64Array, impurity === "entropy" ? REMEMBERED_LOGS : 0],
    tallies: [Float64Array, NARROW_RANKS * (RECORD_HEADER + width)],
    records: [Float64Array, MAX_RECORDS * (RECORD_HEADER + width)],
  });
  // Reading a `byteOffset` is slow enough to matter in small nodes.
  const { kernel, ...arrays } = space;
  const addresses = Object.entries(arrays).map(([name, { byteOffset }]) => [name, byteOffset]);
  const at: Readonly<Record<keyof typeof arrays, number>> = Object.fromEntries(addresses);
  // For a function, the kernel only sums the rows up and moves them, and scores no split.
  const name = typeof impurity === "string" ? impurity : classCount > 0 ? "gini" : "squared_error";
  kernel.useCriterion(KERNEL_IMPURITIES[name], at.logs);
  kernel.useCases(at.cases, at.rows, at.totals, classCount);
  kernel.useLists(at.lists, rows, at.spareCases, at.fewKeys, at.records);
  kernel.useTallies(at.tallies, at.marks, at.records, at.positions);
  return { ...space, at };
}
