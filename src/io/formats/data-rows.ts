/** Checks the rows below a header, and leaves out those that are no data. */

import { quoteList } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { say, setting } from "../../data/message.js";
import type { Reading } from "../reading.js";
import type { Layout } from "../sniff/layout.js";
import { type Block, isBlank, isRemark, type Row, trimmed } from "./sheet.js";
import { rowAt, rowsWhere, TextBlock } from "./text-block.js";

/** The block without comments and repeats of the header. A row of the wrong width is an error. */
export function dataRows(block: Block, layout: Layout, reading: Reading): Block {
  const { lines } = block;
  const isSurelyData = quickTest(block, layout);
  return rowsWhere(
    block,
    (at) => lines[at] >= layout.firstLine && (isSurelyData(at) || isData(rowAt(block, at), lines[at], layout, reading)),
  );
}

/** Spares nearly every row of delimited text being cut into strings. */
function quickTest(block: Block, { columns, header }: Layout): (row: number) => boolean {
  if (!(block instanceof TextBlock)) return () => false;
  const mayRepeatHeader = header !== undefined && block.mentions(header);
  const mayHaveRemarks = block.mentions(["#"]);
  return (row) =>
    block.widths[row] === columns.length &&
    !(mayRepeatHeader && block.cell(row, 0)?.trim() === header[0]) &&
    !(mayHaveRemarks && block.cell(row, 0)?.startsWith("#"));
}

function isData(row: Row, line: number, layout: Layout, reading: Reading): boolean {
  const { fewestCells, header } = layout;
  const width = layout.columns.length;
  if (isRemark(row, width, layout.startsWithWords)) {
    reading.note(`Skipped comments among the rows, as on line ${line}.`, "comments");
  } else if (header && width > 1 && header.every((name, column) => name === row[column]?.trim())) {
    reading.note(`Skipped repeats of the header, as on line ${line}.`, "repeated header");
  } else if (row.length < fewestCells || (row.length > width && !row.slice(width).every(isBlank))) {
    throw raggedRow(row, line, layout, reading);
  } else return true;
  return false;
}

function raggedRow(row: Row, line: number, { columns, header }: Layout, reading: Reading): Error {
  const width = columns.length;
  const found = `The row ${quoteList(trimmed(row).slice(0, 3))}${row.length > 3 ? ", ..." : ""}`;
  const problem = `${found} has ${counted(row.length, "cell")}, but the ${header ? "header" : "first row"} has ${width}.`;
  const repair = row.length > width ? "Quote any cell that holds the delimiter" : "Complete or delete the row";
  const settings = say`${setting("delimiter")}, ${setting("skipRows")} or ${setting("skipFooter")}`;
  return reading.error(say`${problem} ${repair}; if the table itself was misread, pass ${settings}.`, line);
}
