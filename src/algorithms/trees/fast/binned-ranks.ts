/** Runs of neighbouring ranks, numbered in one byte. Values that are few enough, and categories, have a bin each. */
import { type Task, Team } from "../../../compute/threads/team.js";
import type { Frame } from "../../../data/frame.js";
import { indices } from "../../../data/vector.js";
import { BIN_SLOTS, type BinnedRanks, binStarts, MAX_BINS } from "./bins.js";
import { GAP, type RankedColumns, type RankedTable, rankColumns } from "./ranked-columns.js";

/** With a team, the columns are binned on its threads, and last only as long as it does. */
export function binnedTable(frame: Frame, maxBins: number, team = new Team()): RankedTable {
  const ranked = rankColumns(frame, team);
  const { rows, cols } = ranked;
  const binned = {
    bins: team.reserve(Uint8Array, rows * cols),
    sizes: team.allocate(Int32Array, cols),
    starts: team.reserve(Int32Array, cols * BIN_SLOTS),
    ends: team.reserve(Float64Array, 2 * cols * BIN_SLOTS),
  };
  team.prepare(rankBinningTask, { ranked, binned, maxBins })(cols);
  return { ...ranked, ranksByRow: new Int32Array(0), binned };
}

export const rankBinningTask: Task<{ ranked: RankedColumns; binned: BinnedRanks; maxBins: number }, void> = {
  name: "trees/bin-ranks",
  start:
    ({ ranked, binned, maxBins }) =>
    (column) => {
      const [size, isCategory] = [ranked.sizes[column], ranked.isCategory[column]];
      if (isCategory && size > MAX_BINS) return;
      const [first, end] = [column * ranked.rows, (column + 1) * ranked.rows];
      const ranks = ranked.ranks.subarray(first, end);
      const starts = [...(isCategory ? indices(size) : binStarts(countsOf(ranks, size), maxBins)), size];
      binned.sizes[column] = starts.length - 1;
      binned.starts.set(starts, column * BIN_SLOTS);
      fillBins(ranks, starts, binned.bins.subarray(first, end));
      if (!isCategory)
        fillEnds(ranked.values.subarray(first, end), starts, binned.ends.subarray(2 * column * BIN_SLOTS));
    },
};

function countsOf(ranks: Int32Array, size: number): Int32Array {
  const counts = new Int32Array(size - GAP);
  for (let row = 0; row < ranks.length; row++) counts[ranks[row] - GAP]++;
  return counts.subarray(-GAP);
}

function fillBins(ranks: Int32Array, starts: number[], bins: Uint8Array): void {
  const byteOfRank = new Uint8Array(starts[starts.length - 1] - GAP);
  for (let bin = 0; bin + 1 < starts.length; bin++)
    byteOfRank.fill(bin - GAP, starts[bin] - GAP, starts[bin + 1] - GAP);
  for (let row = 0; row < ranks.length; row++) bins[row] = byteOfRank[ranks[row] - GAP];
}

function fillEnds(values: Float64Array, starts: number[], ends: Float64Array): void {
  for (let bin = 0; bin + 1 < starts.length; bin++) {
    ends[2 * bin] = values[starts[bin]];
    ends[2 * bin + 1] = values[starts[bin + 1] - 1];
  }
}
