/** Baskets as people keep them: one a line, a row for each order and item, a 0/1 table, or any categorical table. */

import { OptionError, quote, quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { gapMarkers } from "../cells/gaps.js";
import { noteLookAlikes } from "../cells/look-alikes.js";
import { isNumber, writtenNumber } from "../cells/numbers.js";
import { WHITE_SPACE } from "../formats/delimited.js";
import type { Grid } from "../formats/grid.js";
import { asSheet, openRows } from "../formats/open.js";
import { forEachRow, type Row, type Sheet, tidy } from "../formats/sheet.js";
import type { Input } from "../input/format.js";
import { detached } from "../input/text.js";
import type { FileOptions } from "../options.js";
import { count, type Reading } from "../reading.js";
import { findColumn } from "../table/plan.js";
import { ABSENT, type BasketForm, basketDelimiter, formInDoubt, guessForm, isItemHeader, PRESENT } from "./form.js";
import { titleLength } from "./heading.js";

export interface ReadBasketsOptions extends FileOptions {
  readonly form?: BasketForm;
  /** The columns that together name an order. In the "onehot" and "table" forms, columns that are no items. */
  readonly order?: readonly string[];
  /** The column of items in the "long" form. */
  readonly item?: string;
}

/** A column with more different numbers than this is a measurement or an id, whose values make poor items. */
const MOST_NUMBER_ITEMS = 20;

/** The items of this many baskets are checked for look-alikes. */
const COMPARED_BASKETS = 2000;

export async function baskets(input: Input, reading: Reading, options: ReadBasketsOptions): Promise<string[][]> {
  const all = await inAnyForm(input, reading, options);
  noteLookAlikes([...new Set(all.slice(0, COMPARED_BASKETS).flat())], "items", reading);
  return all;
}

async function inAnyForm(input: Input, reading: Reading, options: ReadBasketsOptions): Promise<string[][]> {
  const given = options.form ?? (options.order?.length || options.item !== undefined ? "long" : undefined);
  if (given !== "long" && options.item !== undefined) {
    throw new OptionError(`item belongs to the form "long", not ${quote(given)}.`, "item");
  }
  let isSpaced = false;
  const guessDelimiter = (sample: string) => {
    const delimiter = basketDelimiter(sample);
    isSpaced = delimiter === WHITE_SPACE;
    return delimiter;
  };
  const opened = await openRows(input, reading, (given ?? "lines") === "lines" ? guessDelimiter : undefined);
  if ("columns" in opened) {
    const form = given ?? (input.format === "arff" ? "table" : undefined);
    if (form === undefined || form === "lines")
      throw formInDoubt(
        opened.columns.map(({ name }) => name),
        reading,
      );
    return fromSheet(opened, form, reading, options);
  }
  if (opened.sample.length === 0) throw reading.error("It is empty.");
  const form = given ?? guessForm(opened, reading);
  if (form === "lines") return fromLines(opened, isSpaced, reading);
  return fromSheet(asSheet(opened, reading), form, reading, options);
}

/** Gives each cell's item, or undefined for a gap. All mentions of an item share one string. */
function itemReader(reading: Reading, verbatim = false): (cell: string | undefined) => string | undefined {
  const gaps = verbatim ? new Set(reading.options.missing) : gapMarkers(reading.options);
  const items = new Map<string, string>();
  return (cell) => {
    if (cell === undefined) return undefined;
    let item = items.get(cell);
    if (item !== undefined) return item;
    item = detached(verbatim ? cell : tidy(cell));
    if (gaps.has(item)) return undefined;
    items.set(cell, item);
    return item;
  };
}

async function fromLines(
  { sample, sampleLines, blocks }: Grid,
  isSpaced: boolean,
  reading: Reading,
): Promise<string[][]> {
  const itemOf = itemReader(reading);
  const { options } = reading;
  const headerLine = (options.header ?? isItemHeader(sample[0])) ? sampleLines[0] : 0;
  const all: string[][] = [];
  const lines: number[] = [];
  await forEachRow(blocks, (row, line) => {
    if (line === headerLine || /^(?:#(?:\s|$)|```)/.test(row[0] ?? "")) return;
    const basket: string[] = [];
    for (const cell of row) {
      const item = itemOf(cell);
      if (item === undefined) continue;
      if (isSpaced && /[,;|]/.test(item)) throw strayMark(item, line, reading);
      basket.push(item);
    }
    all.push(basket);
    lines.push(line);
  });
  const isGuessing = headerLine === 0 && options.header === undefined && options.skipRows === undefined;
  return isGuessing ? all.slice(titleLength(all, lines, reading)) : all;
}

function strayMark(item: string, line: number, reading: Reading): Error {
  const [mark] = item.replace(/[^,;|]/g, "");
  const remedy = say`Pass ${setting("delimiter", mark)} or ${setting("delimiter", "space")}; for a title, ${setting("skipRows")}.`;
  return reading.error(
    say`This line has ${quote(mark)}, but most have only spaces between their items. ${remedy}`,
    line,
  );
}

function fromSheet(sheet: Sheet, form: BasketForm, reading: Reading, options: ReadBasketsOptions): Promise<string[][]> {
  const order = (options.order ?? []).map((name) => findColumn(name, sheet.columns, reading));
  if (form !== "long") return fromColumns(sheet, form === "onehot", order, reading);
  const item = options.item === undefined ? undefined : findColumn(options.item, sheet.columns, reading);
  const others = [...sheet.columns.keys()].filter(
    (at) => at !== item && !order.includes(at) && !sheet.columns[at].spare,
  );
  // What is not named must be the only column left; of two columns, the first is the order.
  if (
    others.length === Number(order.length === 0) + Number(item === undefined) ||
    (order.length > 0 && item !== undefined)
  ) {
    return fromOrders(sheet, order.length > 0 ? order : [others[0]], item ?? others[others.length - 1], reading);
  }
  const remedy = say`Pass ${setting("order")}, with each column of the order, and ${setting("item")}.`;
  const names = quoteList(sheet.columns.map(({ name }) => name));
  throw reading.error(say`Which of ${names} make an order, and which holds the item? ${remedy}`);
}

async function fromOrders(sheet: Sheet, order: readonly number[], item: number, reading: Reading): Promise<string[][]> {
  const cellOf = itemReader(reading, sheet.verbatim);
  const byOrder = new Map<string, Set<string>>();
  let skipped = 0;
  await forEachRow(sheet.blocks, (row) => {
    const parts = order.map((at) => cellOf(row[at]));
    const bought = cellOf(row[item]);
    if (bought === undefined || parts.includes(undefined)) skipped++;
    else {
      const key = parts.join("\0");
      byOrder.set(key, (byOrder.get(key) ?? new Set<string>()).add(bought));
    }
  });
  if (skipped > 0) reading.note(`Skipped ${count(skipped, "row")} with no order or no item.`);
  return Array.from(byOrder.values(), (basket) => [...basket]);
}

async function fromColumns(
  sheet: Sheet,
  isOneHot: boolean,
  ignored: readonly number[],
  reading: Reading,
): Promise<string[][]> {
  const cellOf = itemReader(reading, sheet.verbatim);
  // For each column, the item of each value, or null for none.
  const items: Map<string, string | null>[] = [];
  const itemAt = (row: Row, at: number, line: number) => {
    const value = cellOf(row[at]);
    if (value === undefined || ignored.includes(at)) return null;
    items[at] ??= new Map();
    let item = items[at].get(value);
    if (item === undefined) {
      const { name } = sheet.columns[at];
      item = isOneHot ? flaggedItem(name, value, line, reading) : `${name}=${value}`;
      items[at].set(value, item);
    }
    return item;
  };
  const all: string[][] = [];
  await forEachRow(sheet.blocks, (row, line) => {
    all.push(row.map((_, at) => itemAt(row, at, line)).filter((item) => item !== null));
  });
  const numeric = sheet.columns.filter(
    (_, at) => items[at]?.size > MOST_NUMBER_ITEMS && [...items[at].keys()].every(isNumber),
  );
  if (numeric.length > 0) {
    const names = quoteList(numeric.map(({ name }) => name));
    reading.note(say`Many different numbers are in ${names}. To leave a column out, pass ${setting("order")}.`);
  }
  return all;
}

/** A count above 0 is as good as a 1. */
function flaggedItem(name: string, value: string, line: number, reading: Reading): string | null {
  const amount = writtenNumber(value, ".");
  if (amount === 0 || ABSENT.test(value)) return null;
  if (amount > 0 || PRESENT.test(value)) return name;
  const remedy = say`Leave the column out with ${setting("order", [name])}, or pass ${setting("form", "table")}.`;
  throw reading.error(say`Column ${quote(name)} has ${quote(value)}, not 0, 1, true or false. ${remedy}`, line);
}
