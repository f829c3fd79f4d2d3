/** What is known about each column before its cells are read. */

import { hasDoubtfulPoint } from "../../data/cells.js";
import { quote, quoteList } from "../../data/errors.js";
import { type ColumnSchema, columnAt, columnsOf, matchName, type Schema } from "../../data/schema.js";
import { gapMarkers } from "../cells/gaps.js";
import { provenMark } from "../cells/numbers.js";
import type { Row, Sheet, SheetColumn } from "../formats/sheet.js";
import type { DateOrder, DecimalMark, ReadTableOptions } from "../options.js";
import type { Reading } from "../reading.js";
import { doubtfulPointError, type Misfit } from "./messages.js";

export interface ColumnPlan extends SheetColumn {
  /** Undefined when nothing in the file proves it: a point is assumed, and 1,234 is in doubt. */
  readonly mark?: DecimalMark;
  /** The mark is only that of a model's file, so a later cell may prove another. */
  readonly isMarkHinted?: boolean;
  /** The type was told from earlier rows, not declared. */
  readonly isGuessed?: boolean;
  readonly dateOrder?: DateOrder;
  /** The order in a model's file, which holds unless some date contradicts it. */
  readonly hintedOrder?: DateOrder;
  /** The date that did, in an earlier batch. */
  readonly contraryDate?: Misfit;
  readonly gaps: ReadonlySet<string>;
  /** The user's own among the `gaps`. */
  readonly missing?: readonly string[];
  /** NA is a gap only by default, so the column's other values may show it to be a value. */
  readonly mayKeepNA?: boolean;
  readonly verbatim?: boolean;
  readonly hasBooleans?: boolean;
}

/** A plan for each of the sheet's columns from `start` on. `sample` is some of its first rows. */
export function planColumns(sheet: Sheet, sample: readonly Row[], reading: Reading, start = 0): ColumnPlan[] {
  const { options } = reading;
  const { columns, verbatim, hasBooleans } = sheet;
  const names = columns.map(({ name }) => name);
  const [hinted, given] = [options.hints?.types, options.types].map((types) =>
    byOwnName(Object.entries(types ?? {}), names),
  );
  const trained = trainedColumns(options.schema, names);
  const fixedMark = sheet.decimal ?? options.decimal;
  const marks = columns.map((_, at) => fixedMark ?? provenMark(sample.map((row) => row[at] ?? "")));
  const trainedMarks = marksOf(options.schema);
  const hadCommas = trainedMarks.has(",");
  // The points of a column that the model has no use for, such as its own predictions, do not undo its commas.
  const isUnused = (at: number) => hadCommas && marks[at] === "." && hinted.get(names[at]) === "text";
  const proven = new Set(marks.filter((mark, at) => mark !== undefined && !isUnused(at)));
  const [fileMark] = proven.size === 1 ? proven : [];
  const hadBothMarks = trainedMarks.size > 1;
  // A column outside the schema, such as the target, was written as the others were.
  const [sharedMark] = hadBothMarks ? [] : trainedMarks;
  const usualGaps = gapsOf(options, verbatim);
  return columns.slice(start).map((column, at) => {
    const known = trained.get(column.name);
    const type = given.get(column.name) ?? hinted.get(column.name) ?? known?.type ?? column.type;
    const levels = type === "category" ? column.levels : undefined;
    // Where the training file had both marks, one column proves nothing about another.
    const provenHere = marks[start + at] ?? (known && hadBothMarks ? undefined : fileMark);
    const mark = provenHere ?? known?.decimal ?? options.hints?.decimal ?? sharedMark;
    if (mark === undefined && (type ?? "number") === "number") checkPoints(sample, start + at, column.name, reading);
    const { gaps, missing } = known?.missing || known?.levels ? gapsOf(options, verbatim, known) : usualGaps;
    return {
      ...column,
      type,
      isGuessed: type === undefined,
      levels,
      mark,
      isMarkHinted: mark !== provenHere,
      dateOrder: options.dateOrder,
      hintedOrder: known?.dateOrder,
      gaps,
      missing,
      mayKeepNA: !known && gaps.has("NA") && !missing?.includes("NA"),
      verbatim,
      hasBooleans,
    };
  });
}

function marksOf(schema: Schema | undefined): Set<DecimalMark | undefined> {
  return new Set(schema?.columns?.filter(({ type }) => type === "number").map(({ decimal }) => decimal));
}

/** A model's markers are gaps again, and its levels are not, unless the user now says so. */
function gapsOf(options: ReadTableOptions, verbatim: boolean | undefined, known?: ColumnSchema) {
  const own = [...(known?.missing ?? []), ...(options.missing ?? [])];
  const missing = [...new Set(own.map((marker) => (verbatim ? marker : marker.trim())))];
  const usual = verbatim ? [] : [...gapMarkers(options)].filter((gap) => gap === "" || !known?.levels?.includes(gap));
  return { gaps: new Set([...usual, ...missing]), missing: missing.length > 0 ? missing : undefined };
}

/** The schema's column for each of the file's: by name, or by position if it has no names. */
function trainedColumns(schema: Schema | undefined, names: readonly string[]): Map<string | undefined, ColumnSchema> {
  if (!schema) return new Map();
  if (!schema.named)
    return new Map(names.length === schema.width ? names.map((name, at) => [name, columnAt(schema, at)]) : []);
  return byOwnName(
    columnsOf(schema).map((column) => [column.name, column]),
    names,
  );
}

/** Semicolons are how spreadsheets save where the decimal mark is a comma, and there 1.234 is above a thousand. */
function checkPoints(sample: readonly Row[], column: number, name: string, reading: Reading): void {
  if (reading.delimiter !== ";") return;
  const cell = sample.map((row) => row[column]?.trim() ?? "").find(hasDoubtfulPoint);
  if (cell !== undefined) throw doubtfulPointError(name, cell, reading);
}

/** What is said of the columns that are present, under the file's own spelling of their names. */
function byOwnName<T>(entries: readonly (readonly [string, T])[], names: readonly string[]) {
  const wanted = entries.map(([name]) => name);
  const exact = new Set(names);
  return new Map(entries.map(([name, said]) => [exact.has(name) ? name : matchName(name, names, wanted), said]));
}

/** The position of the column that an option names, in any letter case. */
export function findColumn(name: string, columns: readonly SheetColumn[], reading: Reading): number {
  const names = columns.map((column) => column.name);
  const match = matchName(name, names);
  if (match !== undefined) return names.indexOf(match);
  throw reading.error(`There is no column ${quote(name)}. The columns are ${quoteList(names)}.`);
}
