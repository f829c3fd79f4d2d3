import { copyInto } from "../../../compute/kernels/copy.js";
import { rankingKernel } from "../../../compute/kernels/generated/ranking.js";
import { scratch } from "../../../compute/kernels/workspace.js";

export const GAP = -1;
/** One for each digit in kernels/assembly/ranking.ts. */
const RADIX_COUNTERS = 2 ** 11;
const RECENT_CELLS = 2 ** 10;

/** A column's distinct `values`, rising, and each cell's position among them, or GAP. They last until the next column. */
export interface Ranking {
  readonly ranks: Int32Array;
  readonly values: Float64Array;
}

/** For columns of so many rows. A thread has one at a time. */
export function ranker(rows: number): (column: Float64Array) => Ranking {
  const { kernel, cells, ranks, spare } = scratch(rankingKernel, {
    cells: [Float64Array, rows],
    ranks: [Int32Array, rows],
    items: [Int32Array, 2 * rows],
    spare: [Float64Array, rows],
    starts: [Int32Array, RADIX_COUNTERS],
    recent: [Float64Array, 2 * RECENT_CELLS],
  });
  return (column) => {
    copyInto(cells, column);
    return { ranks, values: spare.subarray(0, kernel.rank(rows)) };
  };
}
