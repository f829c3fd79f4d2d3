/** Checks the rows below a header, and leaves out those that are no data. */

import { quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { count, type Reading } from "../reading.js";
import type { Layout } from "../sniff/layout.js";
import { EvenBlock } from "./even-block.js";
import { addRow, type Block, emptyBlock, isBlank, isRemark, type Row, trimmed } from "./sheet.js";

/** The block without comments and repeats of the header. A row of the wrong width is an error. */
export function dataRows(block: Block, layout: Layout, reading: Reading): Block {
  return isAllData(block, layout) ? block : siftedRows(block, layout, reading);
}

function isAllData(block: Block, { firstLine, columns, header }: Layout): boolean {
  if (!(block instanceof EvenBlock) || block.width !== columns.length || block.lines[0] < firstLine) return false;
  const { text } = block;
  const mayRepeatHeader = header?.every((name) => text.includes(name));
  return !mayRepeatHeader && !(text.includes("#") && /^#/m.test(text));
}

function siftedRows({ rows, lines }: Block, layout: Layout, reading: Reading): Block {
  const { firstLine, fewestCells, header } = layout;
  const width = layout.columns.length;
  const kept = emptyBlock();
  for (let at = 0; at < rows.length; at++) {
    const [row, line] = [rows[at], lines[at]];
    if (line < firstLine) continue;
    if (isRemark(row, width, layout.startsWithWords)) {
      reading.note(`Skipped comments among the rows, as on line ${line}.`, "comments");
    } else if (header && width > 1 && header.every((name, column) => name === row[column]?.trim())) {
      reading.note(`Skipped repeats of the header, as on line ${line}.`, "repeated header");
    } else if (row.length < fewestCells || (row.length > width && !row.slice(width).every(isBlank))) {
      throw raggedRow(row, line, layout, reading);
    } else addRow(kept, row, line);
  }
  return kept;
}

function raggedRow(row: Row, line: number, { columns, header }: Layout, reading: Reading): Error {
  const width = columns.length;
  const found = `The row ${quoteList(trimmed(row).slice(0, 3))}${row.length > 3 ? ", ..." : ""}`;
  const problem = `${found} has ${count(row.length, "cell")}, but the ${header ? "header" : "first row"} has ${width}.`;
  const repair = row.length > width ? "Quote any cell that holds the delimiter" : "Complete or delete the row";
  const settings = say`${setting("delimiter")}, ${setting("skipRows")} or ${setting("skipFooter")}`;
  return reading.error(say`${problem} ${repair}; if the table itself was misread, pass ${settings}.`, line);
}
