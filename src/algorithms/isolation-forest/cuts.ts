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

/** One tree's rows and columns. A node is a range of the rows. */
export class Sample {
  readonly #X: Frame;
  readonly #rows: Int32Array;
  readonly #columns: Int32Array;
  readonly #random: Random;
  /** The drawn column's value in each of the node's rows. */
  readonly #values: Float64Array;

  constructor(X: Frame, rows: Int32Array, columns: Int32Array, random: Random) {
    this.#X = X;
    this.#rows = rows;
    this.#columns = columns;
    this.#random = random;
    this.#values = new Float64Array(rows.length);
  }

  /** Draws among the columns that vary in the node. Undefined if none does. */
  cut(start: number, end: number): Cut | undefined {
    const { cols, data, schema } = this.#X;
    const columns = this.#columns;
    const rows = this.#rows;
    const values = this.#values;
    for (let left = columns.length; left > 0; left--) {
      const drawn = Math.floor(this.#random.uniform() * left);
      const column = columns[drawn];
      columns[drawn] = columns[left - 1];
      columns[left - 1] = column;
      for (let at = start; at < end; at++) values[at] = data[rows[at] * cols + column];
      const cut = schema.columns?.[column].levels
        ? this.#cutCategories(column, start, end)
        : this.#cutNumbers(column, start, end);
      if (cut) return cut;
    }
    return undefined;
  }

  /** At a place drawn evenly between the least value and the greatest. */
  #cutNumbers(column: number, start: number, end: number): Cut | undefined {
    const values = this.#values;
    let least = Infinity;
    let most = -Infinity;
    let gaps = 0;
    for (let at = start; at < end; at++) {
      const value = values[at];
      if (value < least) least = value;
      if (value > most) most = value;
      if (Number.isNaN(value)) gaps++;
    }
    if (!(least < most)) return undefined;
    const share = this.#random.uniform();
    const place = least * (1 - share) + most * share;
    const threshold = place > least && place < most ? place : least; // Rounding must not empty a branch.

    if (gaps > 0) this.#sideGaps(start, end, threshold);
    const middle = this.#part(start, end, threshold);
    return {
      test: { kind: THRESHOLD, column, threshold, gapBranch: 2 * (middle - start) >= end - start ? 0 : 1 },
      middle,
    };
  }

  /** Deals the categories that are present into two random groups. The test lists the group with more rows. */
  #cutCategories(column: number, start: number, end: number): Cut | undefined {
    const values = this.#values.subarray(start, end);
    const counts = new Map<number, number>();
    for (const code of values) if (code >= 0) counts.set(code, (counts.get(code) ?? 0) + 1);
    if (counts.size < 2) return undefined;
    const present = this.#random.shuffle([...counts.keys()]);
    const groups = [present.splice(1 + this.#random.below(present.length - 1)), present];
    const [first, second] = groups.map((codes) => codes.reduce((size, code) => size + (counts.get(code) ?? 0), 0));
    const [levels, others] = first >= second ? groups : groups.reverse();

    const unlisted = new Set(others);
    for (let at = 0; at < values.length; at++) values[at] = Number(unlisted.has(values[at]));
    const test = { kind: SUBSET, column, levels: levels.sort((a, b) => a - b), gapBranch: 0 } as const;
    return { test, middle: this.#part(start, end, 0) };
  }

  /** Puts the gaps on the side of the threshold that has more of the known values. */
  #sideGaps(start: number, end: number, threshold: number): void {
    const values = this.#values;
    let lead = 0;
    for (let at = start; at < end; at++) lead += +(values[at] > threshold) - +(values[at] <= threshold);
    for (let at = start; lead > 0 && at < end; at++) if (Number.isNaN(values[at])) values[at] = Infinity;
  }

  /** Moves the rows whose value is above the threshold to the back, and returns where they start. */
  #part(start: number, end: number, threshold: number): number {
    const rows = this.#rows;
    const values = this.#values;
    let front = start;
    for (let at = start; at < end; at++) {
      const row = rows[at];
      rows[at] = rows[front];
      rows[front] = row;
      front += 1 - +(values[at] > threshold);
    }
    return front;
  }
}
