/** Tells whether the last rows of a table sum up the others. */

import { isPlaceholder } from "../../data/cells.js";
import { quote } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { say, setting } from "../../data/message.js";
import { isNumber, writtenNumber } from "../cells/numbers.js";
import { type Block, type Cells, filledCells, type Row, trimmed } from "../formats/sheet.js";
import type { Finding } from "./finding.js";

const SUM = /^(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计)\s*:?$/i;
const MEAN = /^(?:average|mean|平均)\s*:?$/i;

/** How many rows at the end of `last` are totals. None are if their name is a category, or nothing is above. */
export function sniffTotals(above: readonly Block[], last: Block): Finding<number> {
  const start = last.rows.findLastIndex((row) => !isSummary(trimmed(row))) + 1;
  const summaries = last.rows.slice(start).map(trimmed);
  if (summaries.length === 0) return { found: 0 };
  const rows = [...above.flatMap((block) => block.rows), ...last.rows.slice(0, start)];
  const [name] = filledCells(summaries[0]);
  const column = summaries[0].indexOf(name);
  const recurs = [...rows, ...summaries.slice(1)].some((row) => row[column]?.trim() === name);
  if (rows.length < 2 || recurs) return { found: 0 };
  const line = last.lines[start];
  if (!summaries.every((summary) => sumsUp(summary, rows))) {
    const remedy = say`Pass ${setting("skipFooter", summaries.length)} to leave it out, or ${setting("skipFooter", 0)} to keep it.`;
    return { problem: say`The row ${quote(name)} may be data, or may sum up the others. ${remedy}`, line };
  }
  const note = `Skipped ${counted(summaries.length, "row")} of totals, from ${quote(name)} on line ${line}.`;
  return { found: summaries.length, notes: [note] };
}

/** A name such as "Total", and after it nothing but numbers. */
function isSummary(row: Cells): boolean {
  const [name = "", ...rest] = filledCells(row);
  return (SUM.test(name) || MEAN.test(name)) && rest.every((cell) => isNumber(cell) || isPlaceholder(cell));
}

/** Whether one of its numbers is the sum or the mean of its column, as far as its last written digit. */
function sumsUp(summary: Cells, rows: readonly Row[]): boolean {
  const isMean = MEAN.test(filledCells(summary)[0]);
  return summary.some((cell, column) =>
    ([".", ","] as const).some((mark) => {
      const stated = writtenNumber(cell, mark);
      if (!stated) return false;
      const values = rows.map((row) => writtenNumber(row[column]?.trim() ?? "", mark)).filter(Number.isFinite);
      const actual = values.reduce((total, value) => total + value, 0) / (isMean ? values.length : 1);
      const decimals = (cell.split(mark)[1]?.replace(/\D/g, "").length ?? 0) + (cell.includes("%") ? 2 : 0);
      return Math.abs(actual - stated) <= 0.5 * 10 ** -decimals + Math.abs(stated) * values.length * Number.EPSILON;
    }),
  );
}
