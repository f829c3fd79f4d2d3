/** Tells whether the row below a header belongs to it: dashes, units, or a second row of names. */

import { isPlaceholder } from "../../data/cells.js";
import { quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { gapMarkers } from "../cells/gaps.js";
import { type Cells, filledCells } from "../formats/sheet.js";
import type { ReadTableOptions } from "../options.js";
import type { Finding } from "./finding.js";
import { isValue } from "./header.js";

/** With fewer values below it, a word says little about its column. */
const FEWEST_VALUES = 2;

/** Whether to skip `row`, which is on `line`. */
export function sniffUnits(
  row: Cells,
  below: readonly Cells[],
  line: number,
  options: ReadTableOptions,
): Finding<boolean> {
  // A model's new rows are never dropped on a guess: there, a lone dash is a gap and a word among numbers an error.
  const isForModel = Boolean(options.hints || options.schema);
  const isDashes = filledCells(row).length > 1 && row.every((cell) => /^[-=]*$/.test(cell));
  if (isDashes && (!isForModel || row.some((cell) => cell.length > 1))) {
    return { found: true, notes: ["Skipped the row of dashes below the header."] };
  }
  if (row.length < 2 || row.some(isValue)) return { found: false };
  const gaps = gapMarkers(options);
  const isGap = (cell = "") => gaps.has(cell) || isPlaceholder(cell);
  const labels = row.filter((cell, at) => {
    if (cell !== "-" && isGap(cell)) return false;
    const column = below.map((other) => other[at]);
    const values = column.filter((other) => !isGap(other));
    return values.length >= FEWEST_VALUES && values.every(isValue) && !column.includes(cell);
  });
  const words = labels.filter((cell) => cell !== "-");
  const mayBeNames = words.length === row.length;
  const hasNoData = labels.length > 0 && row.filter((cell) => cell !== "" && cell !== "-").length === words.length;
  if (hasNoData && !mayBeNames && !isForModel) {
    return { found: true, notes: [`Skipped the row of units below the header: ${quoteList(labels)}.`] };
  }
  // One word, however often, is a stray. Declared categories may hold any.
  if (new Set(words).size < 2 || Object.keys(options.types ?? {}).length > 0) return { found: false };
  const problem = `The header seems to have a second row, with ${quoteList(words)} above numbers or dates.`;
  const remedy = say`If these are the names, pass ${setting("skipRows", line - 1)}; if they are units, delete the row.`;
  return { problem: say`${problem} ${remedy}`, line };
}
