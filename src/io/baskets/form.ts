/** Tells how a file keeps its baskets, where only one reading makes sense. */

import { quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { gapMarkers } from "../cells/gaps.js";
import { isNumber, writtenNumber } from "../cells/numbers.js";
import { WHITE_SPACE } from "../formats/delimited.js";
import { DELIMITERS, usualWidth } from "../formats/delimiter.js";
import type { Grid } from "../formats/grid.js";
import { byTypes, isValue } from "../formats/header.js";
import { type Cells, filledCells } from "../formats/sheet.js";
import type { Reading } from "../reading.js";

export const BASKET_FORMS = ["lines", "long", "onehot", "table"] as const;
export type BasketForm = (typeof BASKET_FORMS)[number];

export const PRESENT = /^(?:true|t|yes|y|x)$/i;
export const ABSENT = /^(?:false|f|no|n)$/i;

/** Fewer rows than this may be equally long by chance. */
const FEWEST_TABLE_ROWS = 4;
/** A mark on so few of the lines that have spaces may belong to a title. */
const STRAY_MARK_SHARE = 0.2;

/** Baskets differ in length, so the delimiter is the mark that the most lines have. */
export function basketDelimiter(sample: string): string {
  const lines = sample.split("\n");
  const counts = DELIMITERS.map((mark) => lines.filter((line) => line.includes(mark)).length);
  const most = Math.max(...counts);
  const spaced = lines.filter((line) => /\S \S/.test(line)).length;
  return most > STRAY_MARK_SHARE * spaced ? DELIMITERS[counts.indexOf(most)] : WHITE_SPACE;
}

/** Item1, Item2, ... above baskets that are padded to one length. */
export function isItemHeader(row: Cells): boolean {
  const [, stem] = /^(\D+)1$/.exec(row[0]) ?? [];
  return /item|product/i.test(stem ?? "") && row.length > 1 && row.every((cell, at) => cell === `${stem}${at + 1}`);
}

export function guessForm({ sample }: Grid, reading: Reading): BasketForm {
  const width = usualWidth(sample);
  // Titles and comments may stand above a table, and a remark below it.
  const top = sample.findIndex((row) => row.length === width && filledCells(row).length > 1);
  const rows = sample.slice(top, sample.at(-1)?.length === 1 ? -1 : undefined);
  const isRectangle = top >= 0 && rows.length > sample.length / 2 && rows.every((row) => row.length === width);
  if (!isRectangle || isItemHeader(rows[0])) return "lines";
  const [first, ...body] = rows;
  const gaps = gapMarkers(reading.options);
  const isFlag = (cell: string) =>
    gaps.has(cell) || [0, 1].includes(writtenNumber(cell, ".")) || PRESENT.test(cell) || ABSENT.test(cell);
  const isOneHot = body.length > 0 && body.every((row) => row.every(isFlag)) && !first.every(isFlag);
  if (isOneHot) {
    reading.note("Read it as a table with a column for each item.");
    return "onehot";
  }
  if (isPadded(rows) || !looksLikeTable(first, body, reading)) return "lines";
  throw formInDoubt(first, reading);
}

/** A spreadsheet pads short baskets with blanks, which are then all at the ends of rows. */
function isPadded(rows: readonly Cells[]): boolean {
  const sizes = rows.map((row) => filledCells(row).length);
  return new Set(sizes.slice(1)).size > 2 && rows.every((row, at) => row.slice(sizes[at]).every((cell) => cell === ""));
}

/** The items of baskets are all of one kind, differ within a row, and turn up in any position. */
function looksLikeTable(first: Cells, body: readonly Cells[], { options }: Reading): boolean {
  if (options.header || (options.header === undefined && byTypes(first, body, options))) return true;
  if (body.length < FEWEST_TABLE_ROWS) return false;
  const filled = body.map(filledCells);
  if (filled.filter((row) => new Set(row).size < row.length).length > body.length / 2) return true;
  const numberColumns = first.filter((_, at) => body.every((row) => isValue(row[at]))).length;
  if (numberColumns > 0 && numberColumns < first.length) return true;
  // Pairs of numbers whose first repeats row after row are an order and an item.
  const repeats = body.filter((row, at) => at > 0 && row[0] === body[at - 1][0]).length;
  if (first.length === 2 && isNumber(first[0]) && repeats >= body.length / 3) return true;
  const cells = new Set(filled.flat());
  return options.header === undefined && numberColumns === 0 && !first.some((cell) => cells.has(cell));
}

export function formInDoubt(firstRow: Cells, reading: Reading): Error {
  return reading.error(say`It looks like a table, starting with ${quoteList(firstRow)}. Say how it holds its baskets:
  a row for each order and item: ${setting("order")} and ${setting("item")}; several columns may make an order
  a 0/1 column for each item: ${setting("form", "onehot")}
  each cell an item column=value: ${setting("form", "table")}
  a basket on each line: ${setting("form", "lines")}`);
}
