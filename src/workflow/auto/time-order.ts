/** Which column says when each row happened. A file's own order is trusted only if no column contradicts it. */
import { type Column, isCoded } from "../../data/column.js";
import { DataError, OptionError, quote, quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { matchName } from "../../data/schema.js";
import type { Table } from "../../data/table.js";
import { gather, indices } from "../../data/vector.js";
import { namesABirth, namesAMoment, namesAnIdentifier, namesAPartOfTheYear } from "./column-names.js";
import type { Note } from "./notes.js";
import { findColumn } from "./part.js";
import { looksLikeTimestamps, timesOf } from "./times.js";

export interface TimeOptions {
  /** Tests only on rows that are later than the training rows. */
  readonly timeOrdered?: boolean;
  /** The column that orders the rows, or false for the order that they are in. It implies `timeOrdered`. */
  readonly time?: string | false;
}

interface Candidate {
  readonly name: string;
  readonly times: Float64Array;
  /** Enough to sort by unasked. A number called "year" is not: it could as well be a car's as its sale's. */
  readonly isDate: boolean;
}

/** Undefined if the rows stay in their order, and no column says which of them share a time. */
export function chooseTime(table: Table, options: TimeOptions & { target?: string }, note: Note): string | undefined {
  const { time, target } = options;
  if (time === false) return undefined;
  const name = time === undefined ? likelyTime(table, target) : findColumn(table, time, "time");
  if (name === undefined) {
    note(say`Took the rows to be in time order. If a column gives their order, add ${setting("time")}.`);
    return undefined;
  }
  if (time === undefined) note(say`Ordered the rows by ${quote(name)}. For another order, add ${setting("time")}.`);
  return name;
}

/** Refuses a column that has no order. */
export function timesIn(table: Table, name: string): Float64Array {
  const times = timesOf(table.stored(name));
  if (times) return times;
  const problem = "holds words, and only dates, numbers or periods such as 2023-04 can order the rows";
  throw new DataError(`Column ${quote(name)} ${problem}.`, { column: name });
}

function likelyTime(table: Table, target: string | undefined): string | undefined {
  const named = target === undefined ? undefined : matchName(target, table.names);
  const columns = table.columns.filter(({ name }) => name !== named);
  const candidates = columns.flatMap((column) => candidateOf(column) ?? []);
  if (candidates.length === 0) {
    const hints = columns.filter((column) => namesAMoment(column.name) || namesAPartOfTheYear(column.name));
    const varied = hints.filter((column) => varies(isCoded(column) ? column.codes : column.values));
    if (varied.length > 0) throw whichOf(varied);
    return undefined;
  }
  const dates = candidates.filter(({ isDate }) => isDate);
  // A lone date and the file's order bear each other out, whatever a "year" beside them does.
  if (dates.length === 1 && neverFalls(dates[0].times)) return dates[0].name;
  if (candidates.every(({ times }) => neverFalls(times))) {
    const mayBeTarget = target === undefined ? table.names.at(-1) : undefined;
    return finest(candidates.filter(({ name, times }) => name !== mayBeTarget && !times.includes(Number.NaN)));
  }
  const agreed = dates.filter((date) => {
    const order = rowsInOrder(date.times, indices(table.rows));
    const agrees = (other: Candidate) => other === date || neverFalls(gather(other.times, order));
    return (dates.length === 1 || order.length === table.rows) && candidates.every(agrees);
  });
  if (agreed.length === 0) throw whichOf(candidates);
  return finest(agreed);
}

function candidateOf(column: Column): Candidate | undefined {
  const { name, type } = column;
  const times = timesOf(column);
  if (!times || !varies(times)) return undefined;
  const isStamped = looksLikeTimestamps(times) && !namesAnIdentifier(name);
  const isNamed = namesAMoment(name) || namesAPartOfTheYear(name);
  if (type !== "number" || (isStamped && isNamed)) return { name, times, isDate: !namesABirth(name) };
  // Weeks and months start again each year, so one that falls contradicts nothing.
  const mayBeTime = isStamped || namesAMoment(name) || (isNamed && neverFalls(times));
  return mayBeTime ? { name, times, isDate: false } : undefined;
}

/** Those of `rows` that have a time, earliest first. Rows of one time keep their order. */
export function rowsInOrder(times: Float64Array, rows: Int32Array): Int32Array {
  return rows.filter((row) => !Number.isNaN(times[row])).sort((a, b) => times[a] - times[b] || a - b);
}

/** For times in order, a number that each row shares with those of its time. Undefined if all differ, or none do. */
export function sharedTimes(times: Float64Array): Int32Array | undefined {
  let moment = 0;
  const moments = indices(times.length).map((row) => (row > 0 && times[row] !== times[row - 1] ? ++moment : moment));
  return moment > 0 && moment < times.length - 1 ? moments : undefined;
}

function finest(candidates: readonly Candidate[]): string | undefined {
  if (candidates.length === 1) return candidates[0].name;
  const counted = candidates.map(({ name, times }) => ({ name, count: new Set(times).size }));
  return counted.sort((a, b) => b.count - a.count)[0]?.name;
}

function whichOf(columns: readonly { name: string }[]): OptionError {
  const names = quoteList(columns.map(({ name }) => name));
  const remedy = say`Name it with ${setting("time")}, or keep the rows' own order with ${setting("time", false)}.`;
  return new OptionError(say`Which column says when each row happened? It may be ${names}. ${remedy}`, "time");
}

function varies(values: Float64Array | Int32Array): boolean {
  const first = values.find(Number.isFinite);
  return values.some((value) => Number.isFinite(value) && value !== first);
}

function neverFalls(times: Float64Array): boolean {
  return times.filter(Number.isFinite).every((time, row, known) => row === 0 || time >= known[row - 1]);
}
