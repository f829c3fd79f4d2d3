/** What makes working fit to be checked with a pencil. */
import { isSmall } from "./trace.js";

/** A longer list would not fit its cell. */
const MOST_LISTED = 20;

/** Positions as rows counted from 1: "1 4 5 6", or in a long list "1 4-6". */
export function rowList(positions: readonly number[]): string {
  const listed = positions.map((row) => row + 1).join(" ");
  if (positions.length <= MOST_LISTED) return listed;
  const follows = (at: number) => positions[at] === positions[at - 1] + 1;
  const parts = positions.map((row, at) => (follows(at) ? (follows(at + 1) ? "" : `-${row + 1}`) : ` ${row + 1}`));
  return parts.join("").trim();
}

/** The rows that have this label, for a small table. */
export function membersOf(labels: Int32Array, label: number): string {
  return rowList([...labels.keys()].filter((row) => labels[row] === label));
}

/** More would crowd out the figures that are worked from them. */
const MOST_COLUMNS_BESIDE = 6;

/** Whether each row's own values are set beside its working. */
export function showsValues({ rows, cols }: { rows: number; cols: number }): boolean {
  return isSmall(rows) && cols <= MOST_COLUMNS_BESIDE;
}
