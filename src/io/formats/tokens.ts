/** The one tokeniser of delimited text. Its kernel finds the cells, quoted or not, and reads the plain numbers. */
import { addressOf } from "../../compute/kernels/copy.js";
import { tokensKernel } from "../../compute/kernels/generated/tokens.js";
import { scratch } from "../../compute/kernels/workspace.js";
import { countLines, type Passage } from "../input/text.js";
import { CELL_WORDS, TextBlock } from "./text-block.js";

/** The most that UTF-8 needs for one unit of a string. */
const BYTES_PER_UNIT = 3;
const RECENT_CELLS = 2048;
const POWERS_OF_TEN = /* @__PURE__ */ Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export interface Tokens {
  /** Blank rows are among its rows. */
  readonly block: TextBlock;
  /** The first line whose quotes do not pair up, and so were taken as ordinary characters. */
  readonly strayLine?: number;
  /** Where a row starts whose quote is still open. It is not in the block. */
  readonly openLine?: number;
}

/** Unless the passage `isLast`, an open quote may yet close. */
export function tokenise(passage: Passage, delimiter: string, isLast: boolean): Tokens {
  const text = passage.text.endsWith("\n") ? passage.text : `${passage.text}\n`;
  const { kernel, outcome, rows, cells, ...space } = scratch(tokensKernel, {
    outcome: [Int32Array, 4],
    powers: [Float64Array, 2 * POWERS_OF_TEN.length],
    recent: [Int32Array, RECENT_CELLS], // By hash, the last cell that was no number.
    delimiter: [Uint8Array, BYTES_PER_UNIT * delimiter.length],
    text: [Uint8Array, BYTES_PER_UNIT * text.length],
    rows: [Int32Array, 2 * countLines(text)], // Where each row's cells end, and its line.
    cells: [Int32Array, CELL_WORDS * text.length],
  });
  const encoder = new TextEncoder();
  const bytes = encoder.encodeInto(text, space.text).written;
  space.powers.set(POWERS_OF_TEN);
  new Int32Array(rows.buffer, addressOf(space.powers, POWERS_OF_TEN.length)).set(POWERS_OF_TEN);
  space.recent.fill(0);
  kernel.split(bytes, encoder.encodeInto(delimiter, space.delimiter).written, Number(isLast));

  const [rowCount, spellings, stray, open] = outcome;
  const [firsts, widths, lines] = [new Int32Array(rowCount), new Int32Array(rowCount), new Array<number>(rowCount)];
  let cellCount = 0;
  for (let row = 0; row < rowCount; cellCount = rows[2 * row++]) {
    firsts[row] = cellCount;
    widths[row] = rows[2 * row] - cellCount;
    lines[row] = passage.line + rows[2 * row + 1];
  }
  if (bytes > text.length) kernel.countUnits(cellCount);
  const block = TextBlock.of(text, cells.slice(0, CELL_WORDS * cellCount), spellings, { firsts, widths, lines });
  const lineAt = (offset: number) => (offset < 0 ? undefined : passage.line + offset);
  return { block, strayLine: lineAt(stray), openLine: lineAt(open) };
}
