/** Tells whether the last rows of a table sum up the others. */

import { isPlaceholder } from "../../data/cells.js";
import { quote } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { say, setting } from "../../data/message.js";
import { sum } from "../../data/vector.js";
import { isNumber, writtenNumber } from "../cells/numbers.js";
import { type Block, type Cells, filledCells, type Row, trimmed } from "../formats/sheet.js";
import { cellAt, sliceBlock } from "../formats/text-block.js";
import type { DecimalMark } from "../options.js";
import type { Finding } from "./finding.js";

const SUM = /^(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计)\s*:?$/i;
const MEAN = /^(?:average|mean|平均)\s*:?$/i;
const MARKS = [".", ","] as const;
/** Among fewer numbers, one can be the sum of the others by chance. */
const LEAST_TERMS = 8;
/** The share by which a sum may be off: from the rounding of what is shown, and from adding only the first rows. */
const DISPLAY_ERROR = 1e-4;
const ESTIMATE_ERROR = 0.25;

/**
 * How many rows at the end of `last` are totals. None are if their name is a category, or nothing is above. In a large
 * table, some `unseenRows` lie between `above` and `last`.
 */
export function sniffTotals(above: readonly Block[], last: Block, unseenRows: number): Finding<number> {
  const start = last.rows.findLastIndex((row) => !isSummary(trimmed(row))) + 1;
  const summaries = last.rows.slice(start).map(trimmed);
  if (summaries.length === 0) return sniffBareTotal(above, last, unseenRows);
  const rows = [...above.flatMap((block) => block.rows), ...last.rows.slice(0, start)];
  const [name] = filledCells(summaries[0]);
  const column = summaries[0].indexOf(name);
  const recurs = [...rows, ...summaries.slice(1)].some((row) => row[column]?.trim() === name);
  if (rows.length < 2 || recurs) return { found: 0 };
  const line = last.lines[start];
  if (!summaries.every((summary) => sumsUp(summary, rows)))
    return inDoubt(`The row ${quote(name)}`, summaries.length, line);
  const note = `Skipped ${counted(summaries.length, "row")} of totals, from ${quote(name)} on line ${line}.`;
  return { found: summaries.length, notes: [note] };
}

function inDoubt(row: string, count: number, line: number): Finding<number> {
  const remedy = say`Pass ${setting("skipFooter", count)} to leave it out, or ${setting("skipFooter", 0)} to keep it.`;
  return { problem: say`${row} may be data, or may sum up the others. ${remedy}`, line };
}

/** A last row with no name, as AutoSum leaves it: each of its cells is the sum of its column. */
function sniffBareTotal(above: readonly Block[], last: Block, unseenRows: number): Finding<number> {
  const total = trimmed(last.rows.at(-1) ?? []);
  // The latest come first, since their cells are still at hand.
  const blocks = [...above, sliceBlock(last, 0, last.rows.length - 1)].reverse();
  const seenRows = sum(blocks.map(({ lines }) => lines.length));
  /** `isAnchor` asks for a sum that cannot be chance, which an ordinary row fails at once. */
  const isSum = (column: number, mark: DecimalMark, isAnchor: boolean) => {
    const stated = writtenNumber(total[column], mark);
    let [actual, terms, areWhole] = [0, 0, Number.isInteger(stated)];
    for (const block of blocks) {
      for (let row = 0; row < block.lines.length; row++) {
        const value = writtenNumber(cellAt(block, row, column)?.trim() ?? "", mark) || 0;
        actual += value;
        terms += Number(value !== 0);
        areWhole &&= Number.isInteger(value);
        if (isAnchor && !(Math.abs(value) < Math.abs(stated) && Math.abs(actual) < 2 * Math.abs(stated))) return false;
      }
    }
    const error = unseenRows > 0 ? ESTIMATE_ERROR : areWhole ? 0 : DISPLAY_ERROR;
    const isNear = Math.abs(actual * (1 + unseenRows / seenRows) - stated) <= error * Math.abs(stated);
    return isNear && (!isAnchor || terms >= LEAST_TERMS);
  };
  const filled = [...total.keys()].filter((column) => total[column] !== "");
  const sums = (isAnchor: boolean) => (column: number) => MARKS.some((mark) => isSum(column, mark, isAnchor));
  const isTotal =
    filled.every((column) => isNumber(total[column])) && filled.some(sums(true)) && filled.every(sums(false));
  if (!isTotal) return { found: 0 };
  const line = last.lines[last.lines.length - 1];
  if (unseenRows > 0) return inDoubt("The last row", 1, line);
  return { found: 1, notes: [`Skipped the last row, on line ${line}, which holds the sums of the others.`] };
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
    MARKS.some((mark) => {
      const stated = writtenNumber(cell, mark);
      if (!stated) return false;
      const values = rows.map((row) => writtenNumber(row[column]?.trim() ?? "", mark)).filter(Number.isFinite);
      const actual = values.reduce((total, value) => total + value, 0) / (isMean ? values.length : 1);
      const decimals = (cell.split(mark)[1]?.replace(/\D/g, "").length ?? 0) + (cell.includes("%") ? 2 : 0);
      return Math.abs(actual - stated) <= 0.5 * 10 ** -decimals + Math.abs(stated) * values.length * Number.EPSILON;
    }),
  );
}
