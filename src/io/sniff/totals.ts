/** Tells whether the last rows of a table sum up the others. */

import { isPlaceholder } from "../../data/cells.js";
import { quote } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { say, setting } from "../../data/message.js";
import { sum } from "../../data/vector.js";
import { isNumber, writtenNumber } from "../cells/numbers.js";
import { type Block, type Cells, filledCells, trimmed } from "../formats/sheet.js";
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

/** A cell, read with one decimal mark, that may sum up its column in the `blocks`. */
interface Claim {
  readonly cell: string;
  readonly column: number;
  readonly mark: DecimalMark;
  readonly blocks: readonly Block[];
}

/**
 * How many rows at the end of `last` are totals. None are if their name is a category, or nothing is above. In a large
 * table, some `unseenRows` lie between `above` and `last`.
 */
export function sniffTotals(above: readonly Block[], last: Block, unseenRows: number): Finding<number> {
  const start = last.rows.findLastIndex((row) => !isSummary(trimmed(row))) + 1;
  const summaries = last.rows.slice(start).map(trimmed);
  if (summaries.length === 0) return sniffBareTotal(above, last, unseenRows);
  const blocks = [...above, sliceBlock(last, 0, start)];
  const rows = blocks.flatMap((block) => block.rows);
  const [name] = filledCells(summaries[0]);
  const column = summaries[0].indexOf(name);
  const recurs = [...rows, ...summaries.slice(1)].some((row) => row[column]?.trim() === name);
  if (rows.length < 2 || recurs) return { found: 0 };
  const line = last.lines[start];
  if (!summaries.every((summary) => bearsOutName(summary, blocks)))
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
  if (!total.every((cell) => cell === "" || isNumber(cell))) return { found: 0 };
  // The latest come first, since their cells are still at hand.
  const blocks = [...above, sliceBlock(last, 0, last.rows.length - 1)].reverse();
  const cells = claimsOf(total, blocks);
  const unseenShare = unseenRows / sum(blocks.map(({ lines }) => lines.length));
  const isSum = (claim: Claim) => addsUp(claim, "sum", unseenShare);
  const areSums =
    cells.flat().some((claim) => dwarfsItsTerms(claim) && isSum(claim)) && cells.every((claims) => claims.some(isSum));
  if (!areSums) return { found: 0 };
  const line = last.lines[last.lines.length - 1];
  if (unseenRows > 0) return inDoubt("The last row", 1, line);
  return { found: 1, notes: [`Skipped the last row, on line ${line}, which holds the sums of the others.`] };
}

/** Asks for a sum that cannot be chance, which an ordinary row fails at once. */
function dwarfsItsTerms({ cell, column, mark, blocks }: Claim): boolean {
  const size = Math.abs(writtenNumber(cell, mark));
  let [total, terms] = [0, 0];
  for (const above of cellsOf(blocks, column)) {
    const value = writtenNumber(above, mark) || 0;
    total += value;
    terms += Number(value !== 0);
    if (!(Math.abs(value) < size && Math.abs(total) < 2 * size)) return false;
  }
  return terms >= LEAST_TERMS;
}

/** A name such as "Total", and after it nothing but numbers. */
function isSummary(row: Cells): boolean {
  const [name = "", ...rest] = filledCells(row);
  return (SUM.test(name) || MEAN.test(name)) && rest.every((cell) => isNumber(cell) || isPlaceholder(cell));
}

/** Whether one of its numbers is the sum or the mean that its name promises. */
function bearsOutName(summary: Cells, blocks: readonly Block[]): boolean {
  const kind = MEAN.test(filledCells(summary)[0]) ? "mean" : "sum";
  const claims = claimsOf(summary, blocks).flat();
  return claims.some((claim) => writtenNumber(claim.cell, claim.mark) && addsUp(claim, kind));
}

/** For each filled cell, its readings. */
function claimsOf(row: Cells, blocks: readonly Block[]): Claim[][] {
  return row.flatMap((cell, column) => (cell ? [MARKS.map((mark) => ({ cell, column, mark, blocks }))] : []));
}

function* cellsOf(blocks: readonly Block[], column: number): Generator<string> {
  for (const block of blocks) {
    for (let row = 0; row < block.lines.length; row++) yield cellAt(block, row, column)?.trim() ?? "";
  }
}

/** Adds the column up. The claim holds as far as its last written digit, and the rounding of any fractions above. */
function addsUp({ cell, column, mark, blocks }: Claim, kind: "sum" | "mean", unseenShare = 0): boolean {
  const stated = writtenNumber(cell, mark);
  const values = Array.from(cellsOf(blocks, column), (above) => writtenNumber(above, mark)).filter(Number.isFinite);
  const actual = kind === "mean" ? sum(values) / values.length : sum(values) * (1 + unseenShare);
  const decimals = (cell.split(mark)[1]?.replace(/\D/g, "").length ?? 0) + (cell.includes("%") ? 2 : 0);
  const rounding = values.every(Number.isInteger) ? values.length * Number.EPSILON : DISPLAY_ERROR;
  const slack = 0.5 * 10 ** -decimals + Math.abs(stated) * (unseenShare > 0 ? ESTIMATE_ERROR : rounding);
  return Number.isFinite(stated) && Math.abs(actual - stated) <= slack;
}
