/** The form that every format is brought to before its cells get types. */

import type { ColumnRole, ColumnType } from "../../data/column.js";
import { isoDate } from "../../data/column.js";
import { isA } from "../../data/realms.js";
import { hasDecimalCommas } from "../../data/schema.js";
import type { DecimalMark } from "../options.js";
import type { Reading } from "../reading.js";

/** Cells as written. One that is undefined, or beyond the end of its row, is a gap. */
export type Row = readonly (string | undefined)[];

/** A row without its padding, and with "" for a gap. */
export type Cells = readonly string[];

/** Some rows that follow one another, and the line on which each starts. */
export interface Block {
  readonly rows: Row[];
  readonly lines: number[];
  /** One cell, if the block makes its `rows` only when they are asked for. */
  cell?(row: number, column: number): string | undefined;
}

export interface SheetColumn {
  readonly name: string;
  /** The type and the categories, where the file declares them. */
  readonly type?: ColumnType;
  readonly levels?: readonly string[];
  readonly role?: ColumnRole;
  /** Has no name and may be the mere margin of a spreadsheet: it is dropped if it stays empty. */
  readonly spare?: boolean;
}

export interface Sheet {
  /** Grows while the blocks are read, if later records bring new keys. */
  readonly columns: readonly SheetColumn[];
  /** The positions of the columns as the table shows them, if a later key may belong before an earlier one. */
  readonly order?: readonly number[];
  readonly blocks: AsyncIterable<Block>;
  /** The format has its own quoting and gaps, so padding and "NA" are part of a value. */
  readonly verbatim?: boolean;
  /** The format has true and false, apart from text. */
  readonly hasBooleans?: boolean;
  /** The decimal mark, where the format fixes it. */
  readonly decimal?: DecimalMark;
}

export function emptyBlock(): Block {
  return { rows: [], lines: [] };
}

export function addRow(block: Block, row: Row, line: number): void {
  block.rows.push(row);
  block.lines.push(line);
}

export function isBlank(cell: string | undefined): boolean {
  return !cell?.trim();
}

export function trimmed(row: Row): string[] {
  return [...row].map((cell) => tidy(cell ?? ""));
}

export function filledCells(row: Row): string[] {
  return trimmed(row).filter((cell) => cell !== "");
}

/**
 * A comment among the rows, or a Markdown fence. A full row that starts with #, such as a colour, is data. So is a
 * lone "# 1 in town" if the first column is known to hold words.
 */
export function isRemark(row: Row, width: number, startsWithWords = false): boolean {
  if (!row[0]?.startsWith("#")) return row.length === 1 && width > 1 && row[0]?.trim() === "```";
  return row.length !== width || (!startsWithWords && row[0].startsWith("# ") && filledCells(row).length === 1);
}

/** Without padding, and with accents composed: macOS writes é as two characters, which look the same. */
export function tidy(cell: string): string {
  return /[^ -~]/.test(cell) ? cell.trim().normalize() : cell.trim();
}

/** Values from a typed format. Their numbers are mostly taken as they are, and so never written out. */
export class TypedBlock implements Block {
  #rows: Row[] | undefined;

  constructor(
    readonly values: readonly (readonly unknown[])[],
    readonly lines: number[],
    private readonly reading: Reading,
  ) {}

  get rows(): Row[] {
    this.#rows ??= this.values.map((values) => rowOf(values, this.reading));
    return this.#rows;
  }

  cell(row: number, column: number): string | undefined {
    return cellText(this.values[row][column], this.reading.options.decimal);
  }
}

/** Values from a typed format as cells. A number that is respelled for the reader's sake is still copied plainly. */
export function rowOf(values: readonly unknown[], reading: Reading): (string | undefined)[] {
  const { decimal, schema } = reading.options;
  const row = Array.from(values, (value) => cellText(value, decimal));
  // A model that had decimal commas could take a plain 3.125 in the copy for thousands.
  if (!reading.keepsText || hasDecimalCommas(schema)) return row;
  const plain: string[] = [];
  for (const [column, value] of values.entries()) {
    if (typeof value === "number" && row[column] !== String(value)) plain[column] = String(value);
  }
  if (plain.length > 0) reading.plainNumbers.set(row, plain);
  return row;
}

/** The row as its file has it, undoing what `rowOf` respelled. */
export function asWritten(row: Row, { plainNumbers }: Reading): Row {
  const plain = plainNumbers.get(row);
  return plain ? row.map((cell, column) => plain[column] ?? cell) : row;
}

/** A value from a typed format as a cell that reads back to the same value. */
export function cellText(value: unknown, mark: DecimalMark = "."): string | undefined {
  if (value === null || value === undefined) return undefined;
  if (isA(value, Date)) return isoDate(value.getTime()) || undefined;
  if (typeof value !== "number") return typeof value === "object" ? JSON.stringify(value) : String(value);
  // Written out in full, a huge measurement would pass for an id.
  const text = Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
  // With a fourth decimal, 1.234 cannot be taken for grouped thousands.
  const point = text.indexOf(".");
  const plain = point >= 0 && point === text.length - 4 ? `${text}0` : text;
  return mark === "." ? plain : plain.replace(".", mark);
}

export async function forEachRow(blocks: AsyncIterable<Block>, visit: (row: Row, line: number) => void): Promise<void> {
  for await (const { rows, lines } of blocks) for (let at = 0; at < rows.length; at++) visit(rows[at], lines[at]);
}
