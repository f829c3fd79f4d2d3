/** What the trees' working has in common. */
import { largest } from "../../compute/largest.js";
import type { Figure, StepTable } from "../../data/working.js";

/** On a large input, nodes with a smaller share of the rows go unreported. */
export const MIN_REPORTED_SHARE = 1 / 200;

/** The positions of the positive amounts, largest first. */
export function largestFirst(amounts: ArrayLike<number>): number[] {
  return largest(amounts, Infinity).filter((at) => amounts[at] > 0);
}

/** A table of chosen rows out of `count`, for where the first rows are not the telling ones. */
export function excerpt(columns: readonly string[], rows: readonly (readonly Figure[])[], count: number): StepTable {
  return { columns, rows, ...(rows.length < count && { whole: { rows: count, columns: columns.length } }) };
}
