import { cellError, quote } from "./errors.js";
import { isLabel, isMissing, type Label, sortLevels } from "./labels.js";
import { isA } from "./realms.js";
import { gather } from "./vector.js";

export type ColumnType = "number" | "category" | "text" | "date";
/** What a file declares a column to be: the one to predict, or one that describes the rows but is no feature. */
export type ColumnRole = "target" | "meta";
export type Cell = Label | Date | null | undefined;

/** Gaps are NaN. Dates are milliseconds since 1970, in UTC. */
export interface NumericColumn {
  readonly name: string;
  readonly type: "number" | "date";
  readonly values: Float64Array;
  readonly role?: ColumnRole;
}

/** Each code is a position in `levels`, or -1 for a gap. */
export interface CodedColumn {
  readonly name: string;
  readonly type: "category" | "text";
  readonly codes: Int32Array;
  readonly levels: readonly Label[];
  /** The levels come from a header: they keep its order and count even where no row uses them. */
  readonly declared?: boolean;
  readonly role?: ColumnRole;
}

export type Column = NumericColumn | CodedColumn;

export function isCoded(column: Column): column is CodedColumn {
  return "codes" in column;
}

export function columnLength(column: Column): number {
  return isCoded(column) ? column.codes.length : column.values.length;
}

/** The cell as a user would write it in a record; a gap is null. */
export function cellOf(column: Column, row: number): Label | Date | null {
  if (isCoded(column)) return column.codes[row] < 0 ? null : column.levels[column.codes[row]];
  const value = column.values[row];
  if (Number.isNaN(value)) return null;
  return column.type === "date" ? new Date(value) : value;
}

export function takeColumnRows(column: Column, rows: ArrayLike<number>): Column {
  if (isCoded(column)) return { ...column, codes: gather(column.codes, rows) };
  return { ...column, values: gather(column.values, rows) };
}

/** A column of `type`, or else of the type of its first value: strings and booleans are categories. */
export function buildColumn(name: string, cells: ArrayLike<unknown>, type?: ColumnType): Column {
  const chosen = type ?? inferType(cells);
  if (chosen === "category" || chosen === "text") return codedColumn(name, cells, chosen, type === undefined);
  const values = new Float64Array(cells.length);
  for (let row = 0; row < values.length; row++) values[row] = numericCell(cells[row], chosen, row, name);
  return { name, type: chosen, values };
}

/** A cell of a number or date column. Numbers are never parsed from text, which would hide a caller's mistake. */
export function numericCell(cell: unknown, type: NumericColumn["type"], row: number, name: string): number {
  if (typeof cell === "number") return cell;
  if (isMissing(cell)) return Number.NaN;
  if (type === "number") throw cellError(row, name, `is ${quote(cell)}, but the column holds numbers.`);
  const time = isA(cell, Date) ? cell.getTime() : parseIsoDate(String(cell));
  if (!Number.isNaN(time)) return time;
  throw cellError(row, name, `is ${quote(cell)}, but the column holds dates. Pass a Date or text like "2024-01-31".`);
}

/** A cell of a category or text column that is not a gap. */
export function labelCell(cell: unknown, row: number, name: string): Label {
  if (isLabel(cell)) return cell;
  throw cellError(row, name, `is ${quote(cell)}. Use a number, string, boolean, Date or null.`);
}

/** ISO 8601, without the time if that is midnight. Empty beyond the range of dates. */
export function isoDate(time: number): string {
  return new Date(time).toJSON()?.replace("T00:00:00.000Z", "") ?? "";
}

const ISO_DATE = /^(\d{4}-\d\d-(\d\d))(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** Milliseconds since 1970, or NaN. A time with no zone is UTC, so that a model means the same on every machine. */
export function parseIsoDate(text: string): number {
  const match = ISO_DATE.exec(text);
  if (!match) return Number.NaN;
  const [, date, day, time = "00:00", zone = "Z"] = match;
  const dayExists = new Date(date).getUTCDate() === Number(day);
  return dayExists ? Date.parse(`${date}T${time}${zone}`) : Number.NaN;
}

function inferType(cells: ArrayLike<unknown>): ColumnType {
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (isMissing(cell)) continue;
    if (isA(cell, Date)) return "date";
    return typeof cell === "number" ? "number" : "category";
  }
  return "number";
}

function codedColumn(name: string, cells: ArrayLike<unknown>, type: CodedColumn["type"], inferred: boolean): Column {
  const codes = new Int32Array(cells.length).fill(-1);
  const codeOf = new Map<string, number>();
  let seen: Label[] = [];
  let mixed = false;
  for (let row = 0; row < codes.length; row++) {
    if (isMissing(cells[row])) continue;
    const cell = labelCell(cells[row], row, name);
    if (seen.length > 0 && typeof cell !== typeof seen[0]) mixed = true;
    if (mixed && inferred) {
      const remedy = "Give the column one type, or declare it a category with `types`.";
      throw cellError(row, name, `is ${quote(cell)}, but an earlier cell is ${quote(seen[0])}. ${remedy}`);
    }
    const key = String(cell);
    codes[row] = codeOf.get(key) ?? seen.length;
    if (codes[row] === seen.length) codeOf.set(key, seen.push(cell) - 1);
  }
  if (mixed) seen = seen.map(String);
  return { name, type, codes, levels: sortLevels(seen, codes) };
}
