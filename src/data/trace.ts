/** How a fit shows its working and its progress. A step is worked out only if someone is watching. */
import { asCallback } from "./callbacks.js";
import type { FitOptions } from "./learner.js";
import { type Part, partsText } from "./part.js";
import type { Figure, Step, StepTable } from "./working.js";

export type Watchers = Pick<FitOptions, "onStep" | "onProgress">;

/** What a `fit` reports its working and its progress to. */
export class Trace {
  readonly #watchers: Watchers;

  constructor({ onStep, onProgress }: Watchers = {}) {
    this.#watchers = { onStep: onStep && asCallback(onStep), onProgress: onProgress && asCallback(onProgress) };
  }

  /** Whether steps are wanted. */
  get isWatched(): boolean {
    return this.#watchers.onStep !== undefined;
  }

  /** Reports a step. It is built only if someone is watching. */
  step(make: () => Step | readonly Step[]): void {
    const { onStep } = this.#watchers;
    if (onStep) for (const step of [make()].flat()) onStep(step);
  }

  /** The share of the work that is done, from 0 to 1. */
  readonly progress = (share: number): void => this.#watchers.onProgress?.(share);

  /** The trace of one of `count` equal parts of the work, such as a start. */
  part(index: number, count: number): Trace {
    return new Trace({ ...this.#watchers, onProgress: (share) => this.progress((index + share) / count) });
  }
}

/** What a reader can take in. Snapshots and models hold everything. */
export const MOST_ROWS = 20;
export const MOST_COLUMNS = 12;
/** The largest table that a textbook works through by hand, or a little more. */
const SMALL_ROWS = 40;
const SMALL_COLUMNS = 24;

/** A page that folds long tables away can take this much of each, to offer on request. */
const FOLDED = { rows: 400, columns: 100 };
let kept = { rows: MOST_ROWS, columns: MOST_COLUMNS };

/** For a thread that serves only such a page: all working from now on has longer tables. */
export function lengthenTables(): void {
  kept = FOLDED;
}

/** Whether so many rows can be checked by hand, so that the working should show everything. */
export function isSmall(rows: number): boolean {
  return rows <= SMALL_ROWS;
}

/** How many of `count` rows the working shows: all of a small table, and the start of a larger one. */
export function rowsShown(count: number): number {
  return isSmall(count) ? count : Math.min(count, kept.rows);
}

/** The first of `items`, a row each, with the whole table's size if any is left out. `rowOf` sees only those shown. */
export function stepTable<Item>(
  columns: readonly string[],
  items: ArrayLike<Item>,
  rowOf: (item: Item, at: number) => readonly Figure[],
  mostRows = rowsShown(items.length),
): StepTable {
  const shown = Math.min(items.length, mostRows);
  const width = columns.length <= SMALL_COLUMNS ? columns.length : Math.min(columns.length, kept.columns);
  const rows = Array.from({ length: shown }, (_, at) => rowOf(items[at], at).slice(0, width));
  const table = { columns: columns.slice(0, width), rows };
  const isWhole = shown === items.length && width === columns.length;
  return isWhole ? table : { ...table, whole: { rows: items.length, columns: columns.length } };
}

/** How much of it is here: down, and then across. */
export function tableParts({ columns, rows, whole }: StepTable): [Part, Part] {
  return [
    { shown: rows.length, all: whole?.rows ?? rows.length, noun: whole?.noun ?? "rows", picked: whole?.picked },
    { shown: columns.length, all: whole?.columns ?? columns.length, noun: "columns" },
  ];
}

/** Such as "20 of 59 rows", for under a table that is not whole. */
export function shownOf(table: StepTable): string | undefined {
  return partsText(...tableParts(table));
}
