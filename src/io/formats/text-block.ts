/**
 * Rows of delimited text that are not cut into strings, which would take most of the time. Each cell has a record, as
 * kernels/assembly/tokens.ts writes it: its place in the text, and its number or else its spelling. Cells that have the
 * same spelling are equal.
 */
import { gather } from "../../data/vector.js";
import type { DecimalMark } from "../options.js";
import { unguarded } from "./guard.js";
import { type Block, isBlank, type Row } from "./sheet.js";

export const CELL_WORDS = 4;
const [SPELLING, START, END] = [0, 2, 3];
/** The low bits of a cell's end. */
const [FLAG_BITS, FLAGS] = [2, 3];
const [POINT, COMMA, ESCAPED] = [1, 2, 3];

/** Of a column's cells: all plain numbers without a decimal mark, all plain numbers, or not. */
export type NumberKind = "whole" | "plain" | "unusual";

/** Two views of the same records. */
export interface Cells {
  readonly words: Int32Array;
  readonly numbers: Float64Array;
}

interface Records {
  readonly text: string;
  /** They are valid until more text is split. */
  cells(): Cells;
  readonly hasGuards: boolean;
  /** By spelling: its code, and the call of `encode` for which that holds. */
  readonly codes: Int32Array;
  readonly calls: Int32Array;
  lastCall: number;
}

/** By row: its first record, its number of cells and its line. */
interface Places {
  readonly firsts: Int32Array;
  readonly widths: Int32Array;
  readonly lines: number[];
}

export class TextBlock implements Block {
  readonly lines: number[];
  readonly widths: Int32Array;
  readonly #firsts: Int32Array;
  readonly #records: Records;
  #rows: Row[] | undefined;

  constructor(records: Records, { firsts, widths, lines }: Places) {
    this.#records = records;
    this.#firsts = firsts;
    this.widths = widths;
    this.lines = lines;
  }

  get rows(): Row[] {
    this.#rows ??= this.lines.map((_, row) => this.row(row));
    return this.#rows;
  }

  row(row: number): Row {
    const cells = new Array<string>(this.widths[row]);
    for (let column = 0; column < cells.length; column++) cells[column] = this.#textOf(this.#firsts[row] + column);
    // A quoted cell is no comment. Padding says so to `isRemark`, and is gone from the value.
    const { text } = this.#records;
    const { words } = this.#records.cells();
    if (cells[0][0] === "#" && text[words[CELL_WORDS * this.#firsts[row] + START] - 1] === '"')
      cells[0] = ` ${cells[0]}`;
    return cells;
  }

  cell(row: number, column: number): string | undefined {
    return column < this.widths[row] ? this.#textOf(this.#firsts[row] + column) : undefined;
  }

  isBlank(row: number): boolean {
    const { text } = this.#records;
    const { words } = this.#records.cells();
    const at = CELL_WORDS * this.#firsts[row];
    const first = words[at + START] < words[at + END] >> FLAG_BITS ? text.charCodeAt(words[at + START]) : 0;
    if (first > 32 && first < 127) return false;
    for (let column = 0; column < this.widths[row]; column++) if (!isBlank(this.cell(row, column))) return false;
    return true;
  }

  /** Whether its text has all of these, as it must if a row is to have them. */
  mentions(cells: readonly string[]): boolean {
    return cells.every((cell) => cell.includes('"') || this.#records.text.includes(cell));
  }

  take(rows: readonly number[]): TextBlock {
    const [firsts, widths] = [gather(this.#firsts, rows), gather(this.widths, rows)];
    return new TextBlock(this.#records, { firsts, widths, lines: rows.map((row) => this.lines[row]) });
  }

  /** Writes NaN for each cell that is no plain number under this mark. */
  readNumbers(column: number, mark: DecimalMark, values: Float64Array): NumberKind {
    const { words, numbers } = this.#records.cells();
    const firsts = this.#firsts;
    const { widths } = this;
    const foreign = mark === "." ? COMMA : POINT;
    let flags = 0;
    let total = 0;
    for (let row = 0; row < values.length; row++) {
      const cell = (firsts[row] + column) | 0;
      const flag = column < widths[row] ? words[(cell << 2) + END] & FLAGS : foreign;
      const value = flag === foreign ? Number.NaN : numbers[cell << 1];
      values[row] = value;
      flags |= flag;
      total += value;
    }
    return Number.isNaN(total) ? "unusual" : flags ? "plain" : "whole";
  }

  /** Writes each cell's code. `codeOf` is asked only once for each spelling. */
  encode(column: number, codeOf: (cell: string | undefined, row: number) => number, out: Int32Array): void {
    const { codes, calls } = this.#records;
    const { words, numbers } = this.#records.cells();
    const [firsts, widths, call] = [this.#firsts, this.widths, ++this.#records.lastCall];
    for (let row = 0; row < firsts.length; row++) {
      const cell = firsts[row] + column;
      if (column >= widths[row] || !Number.isNaN(numbers[2 * cell])) {
        out[row] = codeOf(this.cell(row, column), row);
        continue;
      }
      const spelling = words[CELL_WORDS * cell + SPELLING];
      if (calls[spelling] !== call) codes[spelling] = codeOf(this.#textOf(cell), row);
      calls[spelling] = call;
      out[row] = codes[spelling];
    }
  }

  #textOf(cell: number): string {
    const { text, hasGuards } = this.#records;
    const { words } = this.#records.cells();
    const end = words[CELL_WORDS * cell + END];
    const written = text.slice(words[CELL_WORDS * cell + START], end >> FLAG_BITS);
    const value = (end & FLAGS) === ESCAPED ? written.replaceAll('""', '"') : written;
    return hasGuards ? unguarded(value) : value;
  }
}

// These serve any block, without making all the rows of a TextBlock.

export function cellAt(block: Block, row: number, column: number): string | undefined {
  return block.cell ? block.cell(row, column) : block.rows[row][column];
}

export function rowAt(block: Block, row: number): Row {
  return block instanceof TextBlock ? block.row(row) : block.rows[row];
}

export function takeRowsOf(block: Block, rows: readonly number[]): Block {
  if (rows.length === block.lines.length) return block;
  if (block instanceof TextBlock) return block.take(rows);
  return { rows: rows.map((row) => block.rows[row]), lines: rows.map((row) => block.lines[row]) };
}

export function sliceBlock(block: Block, start: number, end: number): Block {
  const length = Math.max(0, Math.min(end, block.lines.length) - start);
  return takeRowsOf(
    block,
    Array.from({ length }, (_, at) => start + at),
  );
}
