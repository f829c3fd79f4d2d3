/**
 * The rows that a learner keeps from itself, to see when it should stop. They must be as new to it as later rows will
 * be: a row takes its copies and its group with it, and in time order they are the last.
 */
import type { Rows } from "../data/input.js";
import { gapOf, type RowLayout } from "../data/row-layout.js";
import { indices } from "../data/vector.js";
import { copiesWithin } from "./copies.js";
import { encodeGroups } from "./groups.js";
import { type Fold, stratifiedGroupKFold, stratifiedKFold } from "./splits.js";
import { holdOutRows } from "./train-test-split.js";

export class StoppingRows {
  /** How many sets of rows can be held out apart from each other. */
  readonly units: number;
  readonly #codes: Int32Array;
  readonly #layout: RowLayout;
  readonly #seed: number;
  /** For each row, a number that it shares with those that go where it goes. */
  readonly #together: Int32Array | undefined;

  /** For regression, the `codes` are all 0. */
  constructor(X: Rows, codes: Int32Array, layout: RowLayout, seed: number) {
    const encoded = layout.groups && encodeGroups(layout.groups, X.rows);
    // One group cannot be kept from itself.
    const groups = encoded && encoded.classes.length > 1 ? encoded.codes : undefined;
    this.#together = layout.timeOrdered ? groups : (copiesWithin(X, groups)?.groups ?? groups);
    this.units = this.#together ? new Set(this.#together).size : X.rows;
    this.#codes = codes;
    this.#layout = layout;
    this.#seed = seed;
  }

  /** Each class gives its share. */
  once(share: number): Fold {
    const rows = this.#codes.length;
    if (this.#layout.timeOrdered) return this.latest(share, 1)[0] ?? { train: indices(rows), test: new Int32Array(0) };
    return holdOutRows(rows, this.#codes, { testSize: share, seed: this.#seed, stratify: true }, this.#together);
  }

  /** Every row in turn, for a table too small to spare any. There are none if its rows are all alike. */
  inTurn(folds: number): Fold[] {
    const options = { nSplits: Math.min(folds, this.units), seed: this.#seed };
    if (options.nSplits < 2) return [];
    const splitter = (this.#together ? stratifiedGroupKFold : stratifiedKFold)(options);
    return splitter.split(this.#codes.length, this.#codes, this.#together);
  }

  /** Up to `folds` stretches from the end, each of this share of the rows, with the rows before it to train on. */
  latest(share: number, folds: number): Fold[] {
    const [all, together, gap] = [indices(this.#codes.length), this.#together, gapOf(this.#layout)];
    const found: Fold[] = [];
    for (let end = all.length; found.length < folds; ) {
      let start = end - Math.ceil(share * all.length);
      while (together && start > 0 && together[start - 1] === together[start]) start--;
      if (start <= gap) break;
      found.push({ train: all.slice(0, start - gap), test: all.slice(start, end) });
      end = start;
    }
    return found;
  }
}
