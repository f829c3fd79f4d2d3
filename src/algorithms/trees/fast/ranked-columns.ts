/**
 * A tree only ever asks which of two values is larger, so each column is sorted once and its values are replaced by
 * small whole numbers. Every node, tree, fold and boosting round then works from those.
 */

import { copyInto } from "../../../compute/kernels/copy.js";
import { type Task, Team } from "../../../compute/threads/team.js";
import type { Frame } from "../../../data/frame.js";
import { transposeInto } from "../../../data/matrix.js";
import { columnsOf } from "../../../data/schema.js";
import { midpoint } from "./bins.js";
import { GAP, ranker } from "./ranker.js";

export interface RankedColumns {
  readonly rows: number;
  readonly cols: number;
  /** A number's position among its column's distinct values, a category's code, or GAP; at `column * rows + row`. */
  readonly ranks: Int32Array;
  /** A numeric column's distinct values, at `column * rows + rank`. */
  readonly values: Float64Array;
  /** By column: how many distinct values or levels it has. */
  readonly sizes: Int32Array;
  readonly isCategory: Uint8Array;
  readonly hasGaps: Uint8Array;
}

/** Midway between two ranks' values; or above every value, if `above` is GAP. */
export function thresholdBetween(
  { values, rows }: RankedColumns,
  column: number,
  below: number,
  above: number,
): number {
  return above === GAP ? Infinity : midpoint(values[column * rows + below], values[column * rows + above]);
}

/** Of any category. */
export function mostLevels({ sizes, isCategory }: RankedColumns): number {
  return sizes.reduce((most, size, column) => Math.max(most, size * isCategory[column]), 0);
}

/** With a team, the columns are ranked on its threads, and last only as long as it does. */
export function rankColumns(frame: Frame, team = new Team()): RankedColumns {
  const { rows, cols, data } = frame;
  const ranked: RankedColumns = {
    rows,
    cols,
    ranks: team.reserve(Int32Array, rows * cols),
    values: team.reserve(Float64Array, rows * cols),
    sizes: team.allocate(Int32Array, cols),
    isCategory: team.allocate(Uint8Array, cols),
    hasGaps: team.allocate(Uint8Array, cols),
  };
  for (const [column, { levels }] of columnsOf(frame.schema).entries()) {
    ranked.isCategory[column] = Number(levels !== undefined);
    ranked.sizes[column] = levels?.length ?? 0;
  }
  transposeInto(ranked.values, data, rows, cols);
  team.byJobs(rankingTask, ranked)(cols);
  return ranked;
}

export const rankingTask: Task<RankedColumns, void> = {
  name: "trees/rank",
  start(ranked) {
    const { rows, sizes, isCategory, hasGaps } = ranked;
    const rank = ranker(rows);
    return (column) => {
      const ranks = ranked.ranks.subarray(column * rows, (column + 1) * rows);
      const values = ranked.values.subarray(column * rows, (column + 1) * rows);
      if (isCategory[column]) copyCodes(values, ranks);
      else {
        const found = rank(values);
        sizes[column] = found.values.length;
        copyInto(ranks, found.ranks);
        copyInto(values, found.values);
      }
      hasGaps[column] = Number(ranks.includes(GAP));
    };
  },
};

function copyCodes(cells: Float64Array, ranks: Int32Array): void {
  for (let row = 0; row < cells.length; row++) ranks[row] = cells[row] >= 0 ? cells[row] : GAP;
}
