/** Rows of delimited text that are not cut into strings, which would take most of the time. */
import { copyRun } from "../../compute/kernels/copy.js";
import { gather } from "../../data/vector.js";
import type { DecimalMark } from "../options.js";
import { unguarded } from "./guard.js";
import { type Block, isBlank, type Row } from "./sheet.js";
import type { Tokens } from "./tokens.js";

/** By what the kernel has met in a column: 1 for a decimal mark, plus 2 for a cell that is no plain number. */
const KINDS = ["whole", "plain", "unusual", "unusual"] as const;

/** Of a column's cells: all plain numbers without a decimal mark, all plain numbers, or not. */
export type NumberKind = "whole" | "plain" | "unusual";

/** By row: its first cell, its number of cells and its line. */
interface Places {
  readonly firsts: Int32Array;
  readonly widths: Int32Array;
  readonly lines: number[];
}

export class TextBlock implements Block {
  readonly lines: number[];
  readonly widths: Int32Array;
  readonly #firsts: Int32Array;
  readonly #tokens: Tokens;
  #rows: Row[] | undefined;

  constructor(tokens: Tokens, { firsts, widths, lines }: Places) {
    this.#tokens = tokens;
    this.#firsts = firsts;
    this.widths = widths;
    this.lines = lines;
  }

  /** All the rows, blank ones too, of text that starts on `line`. */
  static of(tokens: Tokens, line: number): TextBlock {
    const space = tokens.space();
    const [rows] = space.outcome;
    const lines = new Array<number>(rows);
    for (let row = 0; row < rows; row++) lines[row] = line + space.lines[row];
    return new TextBlock(tokens, { firsts: space.firsts.slice(0, rows), widths: space.widths.slice(0, rows), lines });
  }

  get rows(): Row[] {
    this.#rows ??= this.lines.map((_, row) => this.row(row));
    return this.#rows;
  }

  row(row: number): Row {
    const { places } = this.#tokens.space();
    const first = this.#firsts[row];
    const cells = new Array<string>(this.widths[row]);
    for (let column = 0; column < cells.length; column++) cells[column] = this.#textOf(places, first + column);
    // A quoted cell is no comment. Padding says so to `isRemark`, and is gone from the value.
    if (cells[0][0] === "#" && this.#tokens.text[places[2 * first] - 1] === '"') cells[0] = ` ${cells[0]}`;
    return cells;
  }

  cell(row: number, column: number): string | undefined {
    return column < this.widths[row]
      ? this.#textOf(this.#tokens.space().places, this.#firsts[row] + column)
      : undefined;
  }

  isBlank(row: number): boolean {
    const { places } = this.#tokens.space();
    const at = 2 * this.#firsts[row];
    const first = places[at] < places[at + 1] >> 1 ? this.#tokens.text.charCodeAt(places[at]) : 0;
    if (first > 32 && first < 127) return false;
    for (let column = 0; column < this.widths[row]; column++) if (!isBlank(this.cell(row, column))) return false;
    return true;
  }

  /** Whether its text has all of these, as it must if a row is to have them. */
  mentions(cells: readonly string[]): boolean {
    return cells.every((cell) => cell.includes('"') || this.#tokens.text.includes(cell));
  }

  take(rows: readonly number[]): TextBlock {
    const [firsts, widths] = [gather(this.#firsts, rows), gather(this.widths, rows)];
    return new TextBlock(this.#tokens, { firsts, widths, lines: rows.map((row) => this.lines[row]) });
  }

  /** Writes NaN for each cell that is no plain number under this mark. */
  readNumbers(column: number, mark: DecimalMark, values: Float64Array): NumberKind {
    const { kernel, numbers } = this.#listed();
    const found = kernel.readNumbers(column, values.length, mark.charCodeAt(0));
    copyRun(numbers, 0, values.length, values, 0);
    return KINDS[found];
  }

  /** Writes each cell's code. `codeOf` is seldom asked twice for equal cells. */
  encode(column: number, codeOf: (cell: string | undefined, row: number) => number, out: Int32Array): void {
    const { kernel, equals } = this.#listed();
    kernel.findEquals(column, out.length);
    for (let row = 0; row < out.length; row++) {
      out[row] = equals[row] < row ? out[equals[row]] : codeOf(this.cell(row, column), row);
    }
  }

  /** The kernel's arrays, with this block's rows in them. */
  #listed() {
    const space = this.#tokens.space();
    if (space.listed !== this) {
      space.firsts.set(this.#firsts);
      space.widths.set(this.widths);
      space.listed = this;
    }
    return space;
  }

  #textOf(places: Int32Array, cell: number): string {
    const { text, hasGuards } = this.#tokens;
    const end = places[2 * cell + 1];
    const written = text.slice(places[2 * cell], end >> 1);
    const value = end & 1 ? written.replaceAll('""', '"') : written;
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

/** The rows that pass. Nearly every block keeps all, so nothing is listed until one fails. */
export function rowsWhere(block: Block, passes: (row: number) => boolean): Block {
  const { length } = block.lines;
  let row = 0;
  while (row < length && passes(row)) row++;
  if (row === length) return block;
  const kept = Array.from({ length: row }, (_, at) => at);
  while (++row < length) if (passes(row)) kept.push(row);
  return takeRowsOf(block, kept);
}

export function sliceBlock(block: Block, start: number, end: number): Block {
  const length = Math.max(0, Math.min(end, block.lines.length) - start);
  if (length === block.lines.length) return block;
  return takeRowsOf(
    block,
    Array.from({ length }, (_, at) => start + at),
  );
}

function takeRowsOf(block: Block, rows: readonly number[]): Block {
  if (block instanceof TextBlock) return block.take(rows);
  return { rows: rows.map((row) => block.rows[row]), lines: rows.map((row) => block.lines[row]) };
}
