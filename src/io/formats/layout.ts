/** Finds the table in a grid of cells: below any title or comment, with or without a header. */

import { quote, quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { mapStream } from "../input/streams.js";
import { count, type Reading } from "../reading.js";
import { dataRows, isRemark, type Shape } from "./data-rows.js";
import { usualWidth } from "./delimiter.js";
import { withoutTotals } from "./footer.js";
import type { Grid } from "./grid.js";
import { byTypes, hintedNames, looksLikeHeader } from "./header.js";
import { type Cells, filledCells, type Sheet, type SheetColumn } from "./sheet.js";
import { tableTop } from "./title.js";

/** How a kind of file differs from an ordinary table. */
export interface LayoutRules {
  readonly guessHeader?: (first: Cells, below: readonly Cells[]) => boolean;
  /** Rows may end after this many cells. */
  readonly fewestCells?: number;
}

export function layOut({ sample, sampleLines, blocks }: Grid, reading: Reading, rules: LayoutRules = {}): Sheet {
  if (sample.length === 0) throw reading.error("It is empty.");
  const top = tableTop(sample, reading.options);
  const title = sample.slice(0, top).find((row) => !row[0].startsWith("#"));
  if (title)
    reading.note(`Skipped ${count(top, "line")} above the table, such as ${quote(filledCells(title).join(" "))}.`);
  const below = sample.slice(top + 1).filter((row) => !isRemark(row, sample[top].length));
  const first = alignHeader(sample[top], below);
  const hasHeader = reading.options.header ?? (rules.guessHeader ?? guessHeader)(first, below, reading);
  const columns = hasHeader
    ? namedColumns(first, reading)
    : numberedColumns([rules.fewestCells ? longest([sample[top], ...below]) : sample[top], ...below], reading);
  const lastSkipped = hasHeader && isRule(sample[top + 1]) ? top + 1 : top;
  if (lastSkipped > top) reading.note("Skipped the row of dashes below the header.");
  const shape: Shape = {
    firstLine: sampleLines[lastSkipped] + Number(hasHeader),
    width: columns.length,
    fewestCells: Math.min(rules.fewestCells ?? Infinity, columns.findLastIndex(({ spare }) => !spare) + 1),
    header: hasHeader ? sample[top] : undefined,
  };
  const rows = mapStream(blocks, (block) => dataRows(block, shape, reading));
  return { columns, blocks: withoutTotals(rows, shape.width, reading) };
}

/** A line under the header, or a row of units that are all "-". */
function isRule(row: Cells = []): boolean {
  return filledCells(row).length > 1 && row.every((cell) => /^[-=]*$/.test(cell));
}

function longest(rows: readonly Cells[]): Cells {
  return rows.reduce((best, row) => (row.length > best.length ? row : best));
}

/** NumPy writes "# " before its header, and R leaves out the name of its column of row names. */
function alignHeader(first: Cells, below: readonly Cells[]): Cells {
  const width = usualWidth(below);
  if (first[0] === "#" && first.length === width + 1) return first.slice(1);
  const names = first.with(0, first[0].replace(/^# (?!of )/, ""));
  const hasRowNames =
    first.length === width - 1 &&
    below.some((row) => row[width - 1]) &&
    new Set(below.map((row) => row[0])).size === below.length &&
    below.every((row) => row.length === width && !/\d\.\d/.test(row[0])) &&
    below.length > 1;
  return hasRowNames ? ["", ...names] : names;
}

function guessHeader(first: Cells, below: readonly Cells[], reading: Reading): boolean {
  const hasHeader = looksLikeHeader(first, below, reading.options);
  if (!hasHeader) {
    reading.note(
      say`Found no header, so the columns are called 1, 2, ... If there is one, pass ${setting("header", true)}.`,
    );
  } else if (!reading.options.hints && byTypes(first, below, reading.options) === undefined) {
    reading.note(
      say`Took ${quoteList(first.slice(0, 3))} for column names. If they are data, pass ${setting("header", false)}.`,
    );
  }
  return hasHeader;
}

/** A column with no name is called by its position, and a repeated name gets a number. */
function namedColumns(header: Cells, reading: Reading): SheetColumn[] {
  const taken = new Set(header);
  const uses = new Map<string, number>();
  return header.map((written, at) => {
    const base = written || String(at + 1);
    let name = base;
    let use = uses.get(base) ?? (written ? 0 : Number(taken.has(base)));
    while (use > 0 && taken.has(name)) name = `${base}_${++use}`;
    uses.set(base, Math.max(use, 1));
    taken.add(name);
    if (written && name !== written) reading.note(`A second column ${quote(written)} is called ${quote(name)}.`, base);
    return { name, spare: !written };
  });
}

function numberedColumns(rows: readonly Cells[], { options }: Reading): SheetColumn[] {
  const expected = new Set(hintedNames(options.hints));
  const used = Math.max(...rows.map((row) => row.findLastIndex((cell) => cell !== "") + 1));
  return rows[0].map((_, at) => ({ name: String(at + 1), spare: at >= used && !expected.has(String(at + 1)) }));
}
