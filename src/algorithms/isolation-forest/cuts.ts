/**
 * A random cut of a node's rows. A missing value is no sign of an outlier, so it follows the larger branch. A category
 * that the node never saw is one, so it follows the smaller.
 */
import type { Frame } from "../../data/frame.js";
import type { Random } from "../../data/random.js";
import { SUBSET, type Test, THRESHOLD } from "../trees/tree.js";

/** What each tree is grown from. */
export interface Recipe {
  readonly X: Frame;
  readonly maxSamples: number;
  readonly maxFeatures: number;
  readonly bootstrap: boolean;
}

interface Cut {
  readonly test: Test;
  /** The rows have been reordered, and those of the second branch start here. */
  readonly middle: number;
}

/** Draws among the `columns` that vary in `rows[start]` to `rows[end - 1]`. Undefined if none does. */
export function randomCut(
  X: Frame,
  rows: Int32Array,
  start: number,
  end: number,
  columns: Int32Array,
  random: Random,
): Cut | undefined {
  for (let left = columns.length; left > 0; left--) {
    const drawn = Math.floor(random.uniform() * left);
    const column = columns[drawn];
    columns[drawn] = columns[left - 1];
    columns[left - 1] = column;
    const cut = (X.schema.columns?.[column].levels ? cutCategories : cutNumbers)(X, rows, start, end, column, random);
    if (cut) return cut;
  }
  return undefined;
}

/** At a place drawn evenly between the least value and the greatest. */
function cutNumbers(
  { cols, data }: Frame,
  rows: Int32Array,
  start: number,
  end: number,
  column: number,
  random: Random,
): Cut | undefined {
  let least = Infinity;
  let most = -Infinity;
  let known = 0;
  for (let at = start; at < end; at++) {
    const value = data[rows[at] * cols + column];
    if (value < least) least = value;
    if (value > most) most = value;
    if (!Number.isNaN(value)) known++;
  }
  if (!(least < most)) return undefined;
  const share = random.uniform();
  const place = least * (1 - share) + most * share;
  const threshold = place > least && place < most ? place : least; // Rounding must not empty a branch.

  let middle = moveToFront(rows, start, end, (row) => data[row * cols + column] <= threshold);
  const gapBranch = 2 * (middle - start) >= known ? 0 : 1;
  if (gapBranch === 0 && known < end - start)
    middle = moveToFront(rows, middle, end, (row) => Number.isNaN(data[row * cols + column]));
  return { test: { kind: THRESHOLD, column, threshold, gapBranch }, middle };
}

/** Deals the categories that are present into two random groups. The test lists the group with more rows. */
function cutCategories(
  { cols, data }: Frame,
  rows: Int32Array,
  start: number,
  end: number,
  column: number,
  random: Random,
): Cut | undefined {
  const counts = new Map<number, number>();
  for (let at = start; at < end; at++) {
    const code = data[rows[at] * cols + column];
    if (code >= 0) counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  if (counts.size < 2) return undefined;
  const present = random.shuffle([...counts.keys()]);
  const groups = [present.splice(1 + random.below(present.length - 1)), present];
  const [first, second] = groups.map((codes) => codes.reduce((size, code) => size + (counts.get(code) ?? 0), 0));
  const [levels, others] = first >= second ? groups : groups.reverse();

  const unlisted = new Set(others);
  const middle = moveToFront(rows, start, end, (row) => !unlisted.has(data[row * cols + column]));
  return { test: { kind: SUBSET, column, levels: levels.sort((a, b) => a - b), gapBranch: 0 }, middle };
}

/** Returns where the rows that were moved end. */
function moveToFront(rows: Int32Array, start: number, end: number, belongs: (row: number) => boolean): number {
  let front = start;
  for (let at = start; at < end; at++) {
    const row = rows[at];
    rows[at] = rows[front];
    rows[front] = row;
    front += +belongs(row);
  }
  return front;
}
