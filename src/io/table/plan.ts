/** What is known about each column before its cells are read. */

import type { ColumnType } from "../../data/column.js";
import { quote, quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { matchName } from "../../data/schema.js";
import { gapMarkers } from "../cells/gaps.js";
import { provenMark } from "../cells/numbers.js";
import type { Row, Sheet, SheetColumn } from "../formats/sheet.js";
import type { DateOrder, DecimalMark } from "../options.js";
import type { Reading } from "../reading.js";

export interface ColumnPlan extends SheetColumn {
  /** Undefined when nothing in the file proves it: a point is assumed, and 1,234 is in doubt. */
  readonly mark?: DecimalMark;
  /** The type was told from earlier rows, not declared. */
  readonly isGuessed?: boolean;
  readonly dateOrder?: DateOrder;
  readonly gaps: ReadonlySet<string>;
  readonly verbatim?: boolean;
  readonly hasBooleans?: boolean;
}

/** A plan for each of the sheet's columns from `start` on. `sample` is some of its first rows. */
export function planColumns(sheet: Sheet, sample: readonly Row[], reading: Reading, start = 0): ColumnPlan[] {
  const { options } = reading;
  const { columns, verbatim, hasBooleans } = sheet;
  const names = columns.map(({ name }) => name);
  const [hinted, given] = [options.hints?.types, options.types].map((types) => byOwnName(types, names));
  const gaps = verbatim ? new Set(options.missing) : gapMarkers(options);
  const fixedMark = sheet.decimal ?? options.decimal;
  const marks = columns.map((_, at) => fixedMark ?? provenMark(sample.map((row) => row[at] ?? "")));
  const proven = new Set(marks.filter((mark) => mark !== undefined));
  const [fileMark] = proven.size === 1 ? proven : [];
  return columns.slice(start).map((column, at) => {
    const type = given.get(column.name) ?? hinted.get(column.name) ?? column.type;
    const levels = type === "category" ? column.levels : undefined;
    const mark = marks[start + at] ?? fileMark;
    if (mark === undefined && (type ?? "number") === "number") checkPoints(sample, start + at, column.name, reading);
    return {
      ...column,
      type,
      isGuessed: type === undefined,
      levels,
      mark,
      dateOrder: options.dateOrder,
      gaps,
      verbatim,
      hasBooleans,
    };
  });
}

/** Semicolons are how spreadsheets save where the decimal mark is a comma, and there 1.234 is above a thousand. */
function checkPoints(sample: readonly Row[], column: number, name: string, reading: Reading): void {
  if (reading.delimiter !== ";") return;
  const cell = sample.map((row) => row[column]?.trim()).find((cell = "") => /^-?[1-9]\d{0,2}\.\d{3}$/.test(cell));
  if (cell === undefined) return;
  const problem = `In column ${quote(name)}, the point in ${quote(cell)} may mark decimals or thousands.`;
  throw reading.error(say`${problem} Pass ${setting("decimal", ".")} for decimals, or ${setting("decimal", ",")}.`);
}

/** The types of the columns that are present, under the file's own spelling of their names. */
function byOwnName(types: Readonly<Record<string, ColumnType>> | undefined, names: readonly string[]) {
  const wanted = Object.keys(types ?? {});
  const exact = new Set(names);
  const entries = Object.entries(types ?? {});
  return new Map(entries.map(([name, type]) => [exact.has(name) ? name : matchName(name, names, wanted), type]));
}

/** The position of the column that an option names, in any letter case. */
export function findColumn(name: string, columns: readonly SheetColumn[], reading: Reading): number {
  const names = columns.map((column) => column.name);
  const match = matchName(name, names);
  if (match !== undefined) return names.indexOf(match);
  throw reading.error(`There is no column ${quote(name)}. The columns are ${quoteList(names)}.`);
}
