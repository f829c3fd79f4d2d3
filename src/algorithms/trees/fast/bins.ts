/** How a column's values are shared out among bins, for binned-columns.ts. */
import { sum } from "../../../data/vector.js";

/** With the bin for gaps, these fill a byte. */
export const MAX_BINS = 255;
/** Each column's room in a table by bin. */
export const BIN_SLOTS = MAX_BINS + 1;

/**
 * The rank of each bin's least value, given how many rows have each distinct value. A value goes in the bin of its
 * middle row, so one that fills several bins' worth of rows is left by itself.
 */
export function binStarts(counts: Int32Array, maxBins: number, leastRows = 1): number[] {
  const rows = sum(counts);
  const starts = [0];
  for (let rank = 0, start = 0, last = -1, binStart = 0; rank < counts.length; start += counts[rank++]) {
    const bin = counts.length <= maxBins ? rank : Math.floor(((2 * start + counts[rank]) * maxBins) / (2 * rows));
    if (rank > 0 && bin !== last && Math.max(start - binStart, counts[rank]) >= leastRows) {
      starts.push(rank);
      binStart = start;
    }
    last = bin;
  }
  return starts;
}

/** At least `low` and below `high`, even if they are neighbouring floats or their sum overflows. */
export function midpoint(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  return middle >= low && middle < high ? middle : low;
}
