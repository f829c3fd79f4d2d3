/** The one tokeniser of delimited text. Its kernel finds the cells, quoted or not, and reads the plain numbers. */
import { addressOf } from "../../compute/kernels/copy.js";
import { tokensKernel } from "../../compute/kernels/generated/tokens.js";
import { reusedMemory, scratch } from "../../compute/kernels/workspace.js";
import { POWERS_OF_TEN } from "../cells/numbers.js";
import type { Passage } from "../input/text.js";
import { mayHaveGuards } from "./guard.js";
import { CELL_WORDS, type Cells, TextBlock } from "./text-block.js";

/** The most that UTF-8 needs for one unit of a string. */
const BYTES_PER_UNIT = 3;
const RECENT_CELLS = 2048;
const WHOLE_POWERS = /* @__PURE__ */ POWERS_OF_TEN.slice(0, 9).map(BigInt);

export interface Tokens {
  /** Blank rows are among its rows. */
  readonly block: TextBlock;
  /** The first line whose quotes do not pair up, and so were taken as ordinary characters. */
  readonly strayLine?: number;
  /** Where a row starts whose quote is still open. It is not in the block. */
  readonly openLine?: number;
}

/**
 * A block is nearly always used before two more are split, so its records stay in the kernel's memory, of which there
 * are several in turn. One that is asked for after its turn is split again, and then copied.
 */
const memories = /* @__PURE__ */ [0, 1, 2].map(() => ({ allocate: reusedMemory(), turn: 0 }));
let turns = 0;

/** Unless the passage `isLast`, an open quote may yet close. */
export function tokenise(passage: Passage, delimiter: string, isLast: boolean): Tokens {
  const text = passage.text.endsWith("\n") ? passage.text : `${passage.text}\n`;
  const turn = ++turns;
  const memory = memories[turn % memories.length];
  memory.turn = turn;
  const { outcome, rows, cells } = split(text, delimiter, isLast, memory.allocate);
  const [rowCount, spellings, stray, open] = outcome;
  const [firsts, widths, lines] = [new Int32Array(rowCount), new Int32Array(rowCount), new Array<number>(rowCount)];
  for (let row = 0, first = 0; row < rowCount; first = rows[2 * row++]) {
    firsts[row] = first;
    widths[row] = rows[2 * row] - first;
    lines[row] = passage.line + rows[2 * row + 1];
  }
  let copy: Cells | undefined;
  const cellsNow = () => {
    if (memory.turn === turn) return cells;
    copy ??= cellsIn(split(text, delimiter, isLast, scratch).cells.words.slice());
    return copy;
  };
  const [codes, calls] = [new Int32Array(spellings), new Int32Array(spellings)];
  const records = { text, cells: cellsNow, hasGuards: mayHaveGuards(text), codes, calls, lastCall: 0 };
  const block = new TextBlock(records, { firsts, widths, lines });
  const lineAt = (offset: number) => (offset < 0 ? undefined : passage.line + offset);
  return { block, strayLine: lineAt(stray), openLine: lineAt(open) };
}

function split(text: string, delimiter: string, isLast: boolean, allocate: typeof scratch) {
  const { kernel, outcome, rows, cells, ...space } = allocate(tokensKernel, {
    outcome: [Int32Array, 4],
    powers: [Float64Array, POWERS_OF_TEN.length + WHOLE_POWERS.length],
    recent: [Int32Array, RECENT_CELLS], // By hash, the last cell that was no number.
    delimiter: [Uint8Array, BYTES_PER_UNIT * delimiter.length],
    text: [Uint8Array, BYTES_PER_UNIT * text.length],
    rows: [Int32Array, 2 * text.length], // Where each row's cells end, and its line.
    cells: [Int32Array, CELL_WORDS * text.length],
  });
  const encoder = new TextEncoder();
  const bytes = encoder.encodeInto(text, space.text).written;
  space.powers.set(POWERS_OF_TEN);
  new BigInt64Array(rows.buffer, addressOf(space.powers, POWERS_OF_TEN.length)).set(WHOLE_POWERS);
  space.recent.fill(0);
  kernel.split(bytes, encoder.encodeInto(delimiter, space.delimiter).written, Number(isLast));
  const count = outcome[0] > 0 ? rows[2 * outcome[0] - 2] : 0;
  if (bytes > text.length) kernel.countUnits(count);
  return { outcome, rows, cells: cellsIn(cells.subarray(0, CELL_WORDS * count)) };
}

function cellsIn(words: Int32Array): Cells {
  return { words, numbers: new Float64Array(words.buffer, words.byteOffset, words.length / 2) };
}
