/** Which column says when each row happened. A file's own order is trusted only if no column contradicts it. */
import { isCoded, type NumericColumn } from "../../data/column.js";
import { DataError, OptionError, quote, quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import type { Table } from "../../data/table.js";
import { namesAMoment } from "./column-names.js";
import type { Note } from "./notes.js";
import { findColumn } from "./part.js";

export interface TimeOptions {
  /** Tests only on rows that are later than the training rows. */
  readonly timeOrdered?: boolean;
  /** The column that orders the rows, or false for the order that they are in. It implies `timeOrdered`. */
  readonly time?: string | false;
}

/** Undefined if the rows stay in their order. */
export function chooseTime(table: Table, { time }: TimeOptions, note: Note): string | undefined {
  if (time === false) return undefined;
  const name = time === undefined ? likelyTime(table) : findColumn(table, time, "time");
  if (name === undefined) {
    note(say`Took the rows to be in time order. If a column gives their order, add ${setting("time")}.`);
    return undefined;
  }
  if (isCoded(table.stored(name))) {
    throw new DataError(`Column ${quote(name)} holds words, and only dates or numbers can order the rows.`, {
      column: name,
    });
  }
  if (time === undefined) note(say`Ordered the rows by ${quote(name)}. For another order, add ${setting("time")}.`);
  return name;
}

function likelyTime({ columns }: Table): string | undefined {
  const numeric = columns.filter(
    (column): column is NumericColumn => !isCoded(column) && column.values.some(Number.isFinite),
  );
  const dates = numeric.filter(({ type }) => type === "date");
  if (dates.length === 1) return dates[0].name;
  // A number called "year" could as well be a car's as its sale's.
  const candidates = dates.length > 0 ? dates : numeric.filter(({ name }) => namesAMoment(name));
  if (candidates.every(neverFalls)) return undefined;
  const names = quoteList(candidates.map(({ name }) => name));
  const remedy = say`Name it with ${setting("time")}, or keep the rows' own order with ${setting("time", false)}.`;
  throw new OptionError(say`Which column says when each row happened? It may be ${names}. ${remedy}`, "time");
}

function neverFalls({ values }: NumericColumn): boolean {
  return values.filter(Number.isFinite).every((value, row, known) => row === 0 || value >= known[row - 1]);
}
