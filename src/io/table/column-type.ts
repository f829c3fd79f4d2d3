/** Decides what a column that is not all numbers holds: dates, free text, categories, or numbers with a mistake. */

import type { Column } from "../../data/column.js";
import { quote, quoteList } from "../../data/errors.js";
import { sortLevels } from "../../data/labels.js";
import { say, setting } from "../../data/message.js";
import { isDate, isDotted, writtenDate } from "../cells/dates.js";
import { isPlaceholder } from "../cells/gaps.js";
import { noteLookAlikes } from "../cells/look-alikes.js";
import { isCode, isNumber, unitOf, writtenNumber } from "../cells/numbers.js";
import type { DateOrder } from "../options.js";
import type { Reading } from "../reading.js";
import { categoricalSetting, misfitError } from "./messages.js";
import type { ColumnPlan } from "./plan.js";

export interface DistinctCells {
  /** Each row's position in `values`, or -1 for a gap. */
  readonly codes: Int32Array;
  readonly values: readonly string[];
  readonly firstLines: readonly number[];
}

/** Fewer numbers than this beside a word do not show that the column was meant to be numbers. */
const FEWEST_VALUES = 4;
/** Words in up to this share of the rows are mistakes. */
const STRAY_ROW_SHARE = 0.02;
/** So is one different word for this many different numbers, however often it occurs. "2, 3, 4, more" is not. */
const VALUES_PER_STRAY = 10;
/** Free text averages at least this many words, and seldom repeats. */
const TEXT_WORDS = 3;
const TEXT_SAMPLE = 200;

/** The column, and a plan under which later batches are read the same way. */
export function typedColumn(
  cells: DistinctCells,
  plan: ColumnPlan,
  reading: Reading,
): { column: Column; plan: ColumnPlan } {
  const { name } = plan;
  const type = plan.type ?? inferType(cells, plan, reading);
  if (type === "date") {
    const dateOrder = plan.dateOrder ?? provenOrder(cells, name, reading);
    const values = dateValues(cells, name, dateOrder ?? "dmy", reading);
    return { column: { name, type, values }, plan: { ...plan, type, dateOrder } };
  }
  const { codes, values } = cells;
  if (plan.levels) return { column: declaredColumn(cells, name, plan.levels, reading), plan };
  if (type === "text") return { column: { name, type, codes, levels: values }, plan: { ...plan, type } };
  const areBooleans = plan.hasBooleans && values.every((value) => value === "true" || value === "false");
  const levels = areBooleans
    ? sortLevels(
        values.map((value) => value === "true"),
        codes,
      )
    : sortLevels(values, codes);
  const column: Column = { name, type: "category", codes, levels };
  return { column, plan: { ...plan, type, hasBooleans: areBooleans } };
}

function inferType(cells: DistinctCells, plan: ColumnPlan, reading: Reading): "date" | "text" | "category" {
  const counts = new Int32Array(cells.values.length);
  const { codes } = cells;
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row]]++;
  const numbers = tally(cells, counts, isNumber);
  if (numbers.rows > 0) checkNumbers(cells, numbers, plan, reading);
  const dates = tally(cells, counts, isDate);
  if (dates.rows > 0 && (dates.otherRows === 0 || areStrays(dates))) return "date";
  if (isFreeText(cells.values, counts)) return "text";
  noteLookAlikes(cells.values, `categories in column ${quote(plan.name)}`, reading);
  noteUnit(cells.values, plan.name, reading);
  return "category";
}

function noteUnit(values: readonly string[], name: string, reading: Reading): void {
  const units = new Set(
    values.slice(0, TEXT_SAMPLE).map((value) => /^-?\d[\d.,]* ?([^\d\s.,]{1,8})$/.exec(value)?.[1]),
  );
  const [unit] = units;
  if (units.size > 1 || unit === undefined || values.length < FEWEST_VALUES) return;
  reading.note(
    `Read column ${quote(name)} as categories, since its numbers end in ${quote(unit)}. Remove that to get numbers.`,
  );
}

/** How many rows and different values fit a type, and how many do not. */
interface Tally {
  rows: number;
  values: number;
  otherRows: number;
  otherValues: number;
  firstOther: number;
}

/** All zeros once the misfits fill most of the column, which spares examining every name in a column of names. */
function tally({ values, codes }: DistinctCells, counts: Int32Array, fits: (cell: string) => boolean): Tally {
  const none = { rows: 0, values: 0, otherRows: 0, otherValues: 0, firstOther: -1 };
  const found = { ...none };
  for (const [code, value] of values.entries()) {
    if (fits(value)) {
      found.rows += counts[code];
      found.values++;
    } else if (!isPlaceholder(value)) {
      found.otherRows += counts[code];
      if (found.otherValues++ === 0) found.firstOther = code;
      if (found.otherValues > TEXT_SAMPLE + codes.length * STRAY_ROW_SHARE + found.values) return none;
    }
  }
  return found;
}

function areStrays({ rows, values, otherRows, otherValues }: Tally): boolean {
  if (rows < FEWEST_VALUES) return false;
  return otherRows <= Math.max(1, STRAY_ROW_SHARE * rows) || values >= VALUES_PER_STRAY * otherValues;
}

/** Numbers never turn into categories silently: a stray word is an error, and any other cause gets a note. */
function checkNumbers({ values, firstLines }: DistinctCells, numbers: Tally, plan: ColumnPlan, reading: Reading): void {
  const { name, mark } = plan;
  const misfit = (code: number) =>
    misfitError({ name, cell: values[code], line: firstLines[code] }, "numbers", reading);
  const asCategories = (reason: string) => reading.note(`Read column ${quote(name)} as categories, since ${reason}.`);
  const codes = values.filter(isCode);
  const areCodes = codes.length > 0 && !values.some((value) => /\d[.,]\d/.test(value));
  if (numbers.otherRows > 0) {
    if (!areCodes && areStrays(numbers)) throw misfit(numbers.firstOther);
    if (numbers.rows >= numbers.otherRows)
      asCategories(`it has ${quote(values[numbers.firstOther])} among its numbers`);
    return;
  }
  const units = [...new Set(values.map(unitOf))].filter((unit) => unit !== undefined);
  if (units.length > 1) asCategories(`it mixes ${quoteList(units)}`);
  else if (areCodes) asCategories(`${quote(codes[0])} would lose digits as a number`);
  else if (codes.length > 0) {
    const remedy = say`Correct it, or pass ${categoricalSetting(name)}.`;
    const line = firstLines[values.indexOf(codes[0])];
    throw reading.error(say`Column ${quote(name)} has ${quote(codes[0])}, a code, among its decimals. ${remedy}`, line);
  } else {
    const inDoubt = (value: string) =>
      mark ? isNumber(value) && Number.isNaN(writtenNumber(value, mark)) : value.includes(",");
    throw misfit(Math.max(values.findIndex(inDoubt), 0));
  }
}

function isFreeText(values: readonly string[], counts: Int32Array): boolean {
  if (2 * values.length <= counts.reduce((rows, count) => rows + count, 0)) return false;
  const sample = values.slice(0, TEXT_SAMPLE);
  // Chinese and Japanese have no spaces; a word is about two characters.
  const words = sample.join(" ").match(/[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+/g) ?? [];
  return words.filter((word) => /[\p{L}\d]/u.test(word)).length >= TEXT_WORDS * sample.length;
}

/** The order that some date proves, such as 31/01/2024. Undefined if no date depends on it. */
function provenOrder({ values, firstLines }: DistinctCells, name: string, reading: Reading): DateOrder | undefined {
  let doubtful = -1;
  for (const [code, value] of values.entries()) {
    if (/^\d{4}/.test(value)) continue;
    const [dayFirst, monthFirst] = [writtenDate(value, "dmy"), writtenDate(value, "mdy")];
    if (Number.isNaN(dayFirst) !== Number.isNaN(monthFirst)) return Number.isNaN(dayFirst) ? "mdy" : "dmy";
    if (doubtful < 0 && !Object.is(dayFirst, monthFirst) && !isDotted(value)) doubtful = code;
  }
  if (doubtful < 0) return undefined;
  const problem = `In column ${quote(name)}, ${quote(values[doubtful])} may have the day or the month first.`;
  const remedy = say`Pass ${setting("dateOrder", "dmy")} or ${setting("dateOrder", "mdy")}.`;
  throw reading.error(say`${problem} ${remedy}`, firstLines[doubtful]);
}

function dateValues(cells: DistinctCells, name: string, order: DateOrder, reading: Reading): Float64Array {
  const times = cells.values.map((cell, code) => {
    const time = writtenDate(cell, order);
    if (!Number.isNaN(time) || isPlaceholder(cell)) return time;
    const line = cells.firstLines[code];
    if (!isDate(cell)) throw misfitError({ name, cell, line }, "dates", reading);
    const remedy = say`Write all dates one way, or pass ${setting("dateOrder", order === "mdy" ? "dmy" : "mdy")}.`;
    throw reading.error(say`In column ${quote(name)}, ${quote(cell)} is not a date in ${order} order. ${remedy}`, line);
  });
  return Float64Array.from(cells.codes, (code) => (code < 0 ? Number.NaN : times[code]));
}

function declaredColumn(cells: DistinctCells, name: string, levels: readonly string[], reading: Reading): Column {
  const positions = new Map(levels.map((level, code) => [level, code]));
  const recoded = cells.values.map((value, code) => {
    const position = positions.get(value);
    if (position !== undefined) return position;
    const problem = `${quote(value)} is not among the values declared for ${quote(name)}: ${quoteList(levels)}.`;
    throw reading.error(`${problem} Correct it, or add it to the @attribute line.`, cells.firstLines[code]);
  });
  const codes = cells.codes.map((code) => (code < 0 ? code : recoded[code]));
  return { name, type: "category", codes, levels, declared: true };
}
