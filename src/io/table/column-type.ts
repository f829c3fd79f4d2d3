/** Decides what a column that is not all numbers holds: dates, free text, categories, or numbers with a mistake. */

import { isCode, isPlaceholder } from "../../data/cells.js";
import type { Column } from "../../data/column.js";
import { quote, quoteList } from "../../data/errors.js";
import { sortLevels } from "../../data/labels.js";
import { say, setting } from "../../data/message.js";
import { isProse } from "../../data/prose.js";
import {
  areCodes,
  countValues,
  type DistinctStrings,
  FEWEST_VALUES,
  fitsButForStrays,
  type Tally,
  tally,
} from "../../data/strays.js";
import { sum } from "../../data/vector.js";
import { isDate, isDotted, writtenDate } from "../cells/dates.js";
import { meaningOfNA } from "../cells/gaps.js";
import { noteLookAlikes } from "../cells/look-alikes.js";
import { isNumber, unitOf, writtenNumber } from "../cells/numbers.js";
import type { DateOrder } from "../options.js";
import type { Reading } from "../reading.js";
import { categoricalSetting, type Misfit, misfitError, reportStray } from "./messages.js";
import type { ColumnPlan } from "./plan.js";

export interface DistinctCells extends DistinctStrings {
  readonly firstLines: readonly number[];
}

const UNIT_SAMPLE = 200;

interface Typed {
  readonly column: Column;
  /** Under this plan, later batches are read the same way. */
  readonly plan: ColumnPlan;
}

export function typedColumn(given: DistinctCells, plan: ColumnPlan, reading: Reading): Typed {
  const { cells, settled, isDoubtful } = settleNA(given, plan, reading);
  const typed = columnOf(cells, settled, reading);
  const { missing } = plan;
  const column = { ...typed.column, ...(missing && { missing }), ...(isDoubtful && { doubtfulGap: "NA" }) };
  return { ...typed, column };
}

/** NA has been collected as a value, since only the others can tell whether it is one. */
function settleNA(cells: DistinctCells, plan: ColumnPlan, reading: Reading) {
  if (!plan.mayKeepNA) return { cells, settled: plan };
  const at = cells.values.indexOf("NA");
  const values = at < 0 ? cells.values : cells.values.toSpliced(at, 1);
  const meaning = (plan.type ?? "category") === "category" ? meaningOfNA(values) : "gap";
  if (meaning === "value") {
    const kept = `Kept "NA" in column ${quote(plan.name)} as a value, since the others are two-letter codes too.`;
    if (at >= 0) reading.note(say`${kept} If it is a missing value, pass ${setting("missing", ["NA"])}.`);
    const gaps = new Set([...plan.gaps].filter((gap) => gap !== "NA"));
    return { cells, settled: { ...plan, gaps, mayKeepNA: false } };
  }
  const settled = { ...plan, mayKeepNA: false };
  if (at < 0) return { cells, settled };
  const codes = cells.codes.map((code) => (code === at ? -1 : code - Number(code > at)));
  const firstLines = cells.firstLines.toSpliced(at, 1);
  return { cells: { codes, values, firstLines }, settled, isDoubtful: meaning === "doubtful" };
}

function columnOf(cells: DistinctCells, plan: ColumnPlan, reading: Reading): Typed {
  const { name } = plan;
  const type = plan.type ?? inferType(cells, plan, reading);
  if (type === "date") {
    const { hintedOrder, contraryDate = findContrary(cells, plan) } = plan;
    const dateOrder =
      contraryDate && hintedOrder
        ? contraryOrder(cells, contraryDate, hintedOrder, reading)
        : (plan.dateOrder ?? hintedOrder ?? provenOrder(cells, name, reading));
    const values = dateValues(cells, name, dateOrder ?? "dmy", reading);
    const column = { name, type, values, ...(dateOrder && { dateOrder }) };
    return { column, plan: { ...plan, type, dateOrder, contraryDate } };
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
  const counts = countValues(cells);
  const numbers = tally(cells, counts, isNumber, isPlaceholder);
  if (numbers.rows > 0) checkNumbers(cells, numbers, plan, reading);
  const dates = tally(cells, counts, isDate, isPlaceholder);
  if (fitsButForStrays(dates)) {
    if (dates.otherRows === 0) return "date";
    reportStray(misfitAt(cells, dates.firstOther, plan), "dates", reading);
    return "category";
  }
  if (isProse(cells.values, sum(counts))) return "text";
  noteLookAlikes(cells.values, `categories in column ${quote(plan.name)}`, reading);
  noteUnit(cells.values, plan.name, reading);
  return "category";
}

function misfitAt({ values, firstLines }: DistinctCells, code: number, { name }: ColumnPlan): Misfit {
  return { name, cell: values[code], line: firstLines[code] };
}

function noteUnit(values: readonly string[], name: string, reading: Reading): void {
  const units = new Set(
    values.slice(0, UNIT_SAMPLE).map((value) => /^-?\d[\d.,]* ?([^\d\s.,]{1,8})$/.exec(value)?.[1]),
  );
  const [unit] = units;
  if (units.size > 1 || unit === undefined || values.length < FEWEST_VALUES) return;
  reading.note(
    `Read column ${quote(name)} as categories, since its numbers end in ${quote(unit)}. Remove that to get numbers.`,
  );
}

/** Numbers never turn into categories silently: a stray word is an error, and any other cause gets a note. */
function checkNumbers(cells: DistinctCells, numbers: Tally, plan: ColumnPlan, reading: Reading): void {
  const { name, mark } = plan;
  const { values, firstLines } = cells;
  const asCategories = (reason: string) => reading.note(`Read column ${quote(name)} as categories, since ${reason}.`);
  if (numbers.otherRows > 0) {
    const other = misfitAt(cells, numbers.firstOther, plan);
    if (fitsButForStrays(numbers) && !areCodes(values)) reportStray(other, "numbers", reading);
    else if (numbers.rows >= numbers.otherRows)
      asCategories(`it has ${quote(other.cell)} among its numbers, at ${reading.lineName(other.line)}`);
    return;
  }
  const code = values.find(isCode);
  const units = [...new Set(values.map(unitOf))].filter((unit) => unit !== undefined);
  if (units.length > 1) asCategories(`it mixes ${quoteList(units)}`);
  else if (code === undefined) {
    const inDoubt = (value: string) =>
      mark ? isNumber(value) && Number.isNaN(writtenNumber(value, mark)) : value.includes(",");
    throw misfitError(misfitAt(cells, Math.max(values.findIndex(inDoubt), 0), plan), "numbers", reading);
  } else if (areCodes(values)) asCategories(`${quote(code)} would lose digits as a number`);
  else if (reading.options.strays === "note")
    reportStray(misfitAt(cells, values.indexOf(code), plan), "numbers", reading);
  else {
    const remedy = say`Correct it, or pass ${categoricalSetting(name)}.`;
    const line = firstLines[values.indexOf(code)];
    throw reading.error(say`Column ${quote(name)} has ${quote(code)}, a code, among its decimals. ${remedy}`, line);
  }
}

/** A date that only reads in another order than that of the model's file. */
function findContrary(cells: DistinctCells, plan: ColumnPlan): Misfit | undefined {
  const { hintedOrder: order, dateOrder } = plan;
  if (!order || dateOrder) return undefined;
  const code = cells.values.findIndex((value) => Number.isNaN(writtenDate(value, order)) && isDate(value));
  return code < 0 ? undefined : misfitAt(cells, code, plan);
}

/** The order of the contrary date. It may be a slip, so it cannot decide for dates that read both ways. */
function contraryOrder({ values }: DistinctCells, contrary: Misfit, trained: DateOrder, reading: Reading): DateOrder {
  const { name, cell, line } = contrary;
  const order = Number.isNaN(writtenDate(cell, "dmy")) ? "mdy" : "dmy";
  const open = values.find((value) => Math.abs(writtenDate(value, order) - writtenDate(value, trained)) > 0);
  if (open === undefined) return order;
  const problem = `In column ${quote(name)}, ${quote(cell)} is not in ${trained} order, as the model's file was, so ${quote(open)} is in doubt.`;
  const remedy = say`Correct it, or pass ${setting("dateOrder", order)} if all the dates are in that order.`;
  throw reading.error(say`${problem} ${remedy}`, line);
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
