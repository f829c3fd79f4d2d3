/** Types the columns of a query's rows, which may hold anything, by what is to be done with each. */

import * as v from "valibot";
import { isCode, isWholeNumber, parseIsoDate, USUAL_GAPS } from "../../data/cells.js";
import { buildColumn, type Column, isCoded } from "../../data/column.js";
import { DataError } from "../../data/errors.js";
import { checkIsRows, type Features, hasArrayRows, isTexts, toTable } from "../../data/frame.js";
import { guessTask, isMissing, type Labels } from "../../data/labels.js";
import { described } from "../../data/options.js";
import { isA, isPlainObject } from "../../data/realms.js";
import { matchName } from "../../data/schema.js";
import { cellsOfRecords, Table } from "../../data/table.js";
import { namesAnIdentifier } from "./column-names.js";

export const columnName = () => described(v.string(), "a column's name");
export const columnList = () => v.optional(described(v.array(v.string()), "a list of column names"));

/** The options that name columns. */
export interface Uses {
  readonly ignore?: readonly string[];
  readonly keep?: readonly string[];
  readonly target?: string | false;
  readonly group?: string;
  readonly time?: string | false;
  readonly timeOrdered?: boolean;
}

/** A column that is ignored or nested, and so will be left out, is no error. It holds gaps. */
export function tableFor(X: Features, { ignore = [], keep = [], target, group, time, timeOrdered }: Uses): Table {
  if (!isRecords(X)) return toTable(X);
  const given = cellsOfRecords(X);
  const names = given.map(([name]) => name);
  const matching = (list: readonly unknown[]) =>
    list.map((name) => (typeof name === "string" ? matchName(name, names) : undefined));
  const [ignored, wanted] = [matching(ignore), matching([...keep, target, group, time])];
  const ordering = matching([group, time]);
  const isFree = ([name, cells]: (typeof given)[number]) =>
    ![...ignored, ...ordering].includes(name) && !cells.some(isNested);
  const [predicted] = matching([target ?? given.findLast(isFree)?.[0]]);
  const columns = given.map(([name, cells]): Column => {
    // Whole numbers in strings may be amounts or codes, but some uses settle that, and it matters little for an identifier.
    const areWhole = () => cells.every(isWholeString);
    const asNumbers = () => buildColumn(name, cells, "number");
    if (name === predicted && areWhole() && guessTask(cells as Labels) === "regression") return asNumbers();
    try {
      return buildColumn(name, cells);
    } catch (error) {
      if ((name === predicted || ordering.includes(name)) && areWhole()) return asNumbers();
      if (!(error instanceof DataError) || wanted.includes(name)) throw error;
      if (namesAnIdentifier(name) && areWhole()) return asNumbers();
      const known = cells.filter((cell) => !isMissing(cell));
      if (known.every(isNested)) return { ...gaps(name, X.length), role: "nested" };
      // Dates put the rows in order even if they are ignored.
      if (!ignored.includes(name) || (timeOrdered && known.some(isDate))) throw error;
      return gaps(name, X.length);
    }
  });
  return new Table(columns, X.length);
}

/** More rows, with the types that the `earlier` columns have. The others are not read. */
export function tableLike(X: Features, earlier: Table): Table {
  const like = new Map(earlier.columns.map((column) => [column.name, column]));
  if (isRecords(X)) {
    const columns = cellsOfRecords(X).map(([name, cells]) => {
      const known = like.get(name);
      return known ? columnLike(known, cells) : gaps(name, X.length);
    });
    return new Table(columns, X.length);
  }
  const table = toTable(X);
  const columns = table.columns.map((column) => {
    const known = like.get(column.name);
    if (!known || isCoded(known) === isCoded(column) || [known.type, column.type].includes("date")) return column;
    const cells = table.column(column.name);
    const areStrings = isCoded(known) && typeof known.levels[0] === "string";
    return columnLike(known, areStrings ? Array.from(cells, (cell) => (isMissing(cell) ? null : String(cell))) : cells);
  });
  return new Table(columns, table.rows);
}

/** As at prediction, "NA" is a gap unless it is a level. */
function columnLike(earlier: Column, cells: ArrayLike<unknown>): Column {
  const usual = isCoded(earlier) ? [...USUAL_GAPS].filter((gap) => !earlier.levels.includes(gap)) : [];
  const markers = new Set([...usual, ...(earlier.missing ?? [])]);
  const known = Array.from(cells, (cell) => (typeof cell === "string" && markers.has(cell.trim()) ? null : cell));
  return buildColumn(earlier.name, known, earlier.type);
}

function isRecords(X: Features): X is readonly object[] {
  if (!Array.isArray(X)) return false;
  checkIsRows(X);
  return !isTexts(X) && !hasArrayRows(X);
}

function gaps(name: string, rows: number): Column {
  return { name, type: "number", values: new Float64Array(rows).fill(Number.NaN) };
}

/** JSON, a list or bytes. An instance of a class, such as a Decimal, may be a value that the user wants. */
function isNested(cell: unknown): boolean {
  return isPlainObject(cell) || Array.isArray(cell) || ArrayBuffer.isView(cell);
}

function isDate(cell: unknown): boolean {
  return isA(cell, Date) || (typeof cell === "string" && !Number.isNaN(parseIsoDate(cell)));
}

function isWholeString(cell: unknown): boolean {
  return isMissing(cell) || (typeof cell === "string" && isWholeNumber(cell) && !isCode(cell));
}
