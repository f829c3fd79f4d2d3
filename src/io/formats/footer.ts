/** The rows that end a file without being data: as many as `skipFooter` says, or else the totals. */

import { quote } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { isPlaceholder } from "../cells/gaps.js";
import { isNumber, writtenNumber } from "../cells/numbers.js";
import { count, type Reading } from "../reading.js";
import { sliceBlock } from "./even-block.js";
import { type Block, type Cells, filledCells, type Row, trimmed } from "./sheet.js";

const SUM = /^(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计)\s*:?$/i;
const MEAN = /^(?:average|mean|平均)\s*:?$/i;
/** A sum, a mean and so on may follow one another. */
const MOST_SUMMARIES = 4;
/** The rows are kept for adding up until they have this many cells, so that memory stays bounded. */
const MOST_CHECKED_CELLS = 250_000;

/** Passes all but the last `rows` rows on, and returns those. */
async function* allButLast(blocks: AsyncIterable<Block>, rows: number): AsyncGenerator<Block, Block> {
  const held: Block[] = [];
  let heldRows = 0;
  for await (const block of blocks) {
    held.push(block);
    heldRows += block.lines.length;
    while (held.length > 1 && heldRows - held[0].lines.length >= rows) {
      heldRows -= held[0].lines.length;
      yield* held.splice(0, 1);
    }
  }
  if (heldRows > rows) {
    yield sliceBlock(held[0], 0, heldRows - rows);
    held[0] = sliceBlock(held[0], heldRows - rows, held[0].lines.length);
  }
  return { rows: held.flatMap((block) => block.rows), lines: held.flatMap((block) => block.lines) };
}

export function withoutFooter(blocks: AsyncIterable<Block>, { options }: Reading): AsyncIterable<Block> {
  return options.skipFooter ? allButLast(blocks, options.skipFooter) : blocks;
}

/** Leaves out last rows such as "Total" whose numbers bear the name out. One whose numbers do not is an error. */
export async function* withoutTotals(blocks: AsyncIterable<Block>, width: number, reading: Reading) {
  if (width === 1 || reading.options.skipFooter !== undefined) return yield* blocks;
  const above: Block[] = [];
  let cells = 0;
  let last: Block = { rows: [], lines: [] };
  async function* body() {
    last = yield* allButLast(blocks, MOST_SUMMARIES);
  }
  for await (const block of body()) {
    cells += block.lines.length * width;
    if (above.length === 0 || cells <= MOST_CHECKED_CELLS) above.push(block);
    yield block;
  }
  const end = last.rows.findLastIndex((row) => !isSummary(trimmed(row))) + 1;
  const areTotals = end < last.rows.length && checkTotals([...above, sliceBlock(last, 0, end)], last, end, reading);
  yield areTotals ? sliceBlock(last, 0, end) : last;
}

/** A name such as "Total", and after it nothing but numbers. */
function isSummary(row: Cells): boolean {
  const [name = "", ...rest] = filledCells(row);
  return (SUM.test(name) || MEAN.test(name)) && rest.every((cell) => isNumber(cell) || isPlaceholder(cell));
}

/** False if the rows of `last` from `start` on are data after all: their name is a category, or nothing is above. */
function checkTotals(above: readonly Block[], last: Block, start: number, reading: Reading): boolean {
  const rows = above.flatMap((block) => block.rows);
  const summaries = last.rows.slice(start).map(trimmed);
  const [name] = filledCells(summaries[0]);
  const column = summaries[0].indexOf(name);
  const recurs = [...rows, ...summaries.slice(1)].some((row) => row[column]?.trim() === name);
  if (rows.length < 2 || recurs) return false;
  const line = last.lines[start];
  if (!summaries.every((summary) => sumsUp(summary, rows))) {
    const remedy = say`Pass ${setting("skipFooter", summaries.length)} to leave it out, or ${setting("skipFooter", 0)} to keep it.`;
    throw reading.error(say`The row ${quote(name)} may be data, or may sum up the others. ${remedy}`, line);
  }
  reading.note(`Skipped ${count(summaries.length, "row")} of totals, from ${quote(name)} on line ${line}.`);
  return true;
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
