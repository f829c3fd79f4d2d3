/** LIBSVM's sparse text format: a label, then `index:value` for each cell that is not 0, with indices from 1. */

import { withRoom } from "../compute/growing.js";
import { quote } from "../data/errors.js";
import { say, setting, type Wording } from "../data/message.js";
import type { SparseMatrix } from "../data/sparse.js";
import { plainNumber, writtenNumber } from "./cells/numbers.js";
import type { Chunks } from "./input/bytes.js";
import { type Passage, passages } from "./input/text.js";
import type { Reading } from "./reading.js";

export interface SparseData {
  readonly X: SparseMatrix;
  readonly y: Float64Array;
}

export interface LibsvmOptions {
  /** The width of X; cells beyond it are left out. By default, the highest index met so far. */
  readonly cols?: number;
  /** The first column has the index 0, as scikit-learn writes by default. */
  readonly zeroBased?: boolean;
}

const [SPACE, HASH, POINT, COLON] = [32, 35, 46, 58];
/** A model's figures, such as its centres, have a number for each column once they are asked for. */
const MOST_COLUMNS = 2 ** 27;

class SparseRows {
  rows = 0;
  readonly #reading: Reading;
  readonly #options: LibsvmOptions;
  #cols = 0;
  #count = 0;
  #labels = new Float64Array(0);
  #indptr = new Int32Array(1);
  #indices = new Int32Array(0);
  #values = new Float64Array(0);

  constructor(options: LibsvmOptions, reading: Reading) {
    this.#options = options;
    this.#reading = reading;
  }

  /** Reads the line that begins at `start`, and returns where the next one begins. */
  addLine(text: string, start: number, line: number): number {
    const end = text.indexOf("\n", start);
    let previous = -1;
    let hasLabel = false;
    for (let from = start, to = start; from < end && text.charCodeAt(from) !== HASH; from = ++to) {
      let colon = -1;
      for (let code = text.charCodeAt(to); code > SPACE; code = text.charCodeAt(++to)) if (code === COLON) colon = to;
      if (to === from) continue;
      if (!hasLabel) this.#startRow(numberIn(text, from, to), text.slice(from, to), line, end - start);
      else if (!text.startsWith("qid:", from)) previous = this.#addCell(text, from, colon, to, previous, line);
      hasLabel = true;
    }
    if (hasLabel) this.#indptr[++this.rows] = this.#count;
    return end + 1;
  }

  /** The rows since the last call. */
  take(): SparseData {
    const { rows } = this;
    const [indices, values] = [this.#indices.slice(0, this.#count), this.#values.slice(0, this.#count)];
    const X = {
      rows,
      cols: this.#options.cols ?? this.#cols,
      indptr: this.#indptr.slice(0, rows + 1),
      indices,
      values,
    };
    this.rows = 0;
    this.#count = 0;
    return { X, y: this.#labels.slice(0, rows) };
  }

  #startRow(label: number, written: string, line: number, length: number): void {
    if (!Number.isFinite(label)) {
      const remedy = say`If this is no LIBSVM file, pass ${setting("format", "csv")}.`;
      throw this.#reading.error(say`A row starts with one number, its label, not ${quote(written)}. ${remedy}`, line);
    }
    this.#labels = withRoom(this.#labels, this.rows + 1);
    this.#indptr = withRoom(this.#indptr, this.rows + 2);
    this.#indices = withRoom(this.#indices, this.#count + length);
    this.#values = withRoom(this.#values, this.#count + length);
    this.#labels[this.rows] = label;
  }

  #addCell(text: string, from: number, colon: number, to: number, previous: number, line: number): number {
    const { cols = MOST_COLUMNS, zeroBased } = this.#options;
    const column = colon < 0 ? Number.NaN : numberIn(text, from, colon) - (zeroBased ? 0 : 1);
    const value = colon < 0 ? Number.NaN : numberIn(text, colon + 1, to);
    if (!(Number.isInteger(column) && column > previous && column < MOST_COLUMNS && Number.isFinite(value))) {
      const cell = quote(text.slice(from, to));
      if (column >= MOST_COLUMNS)
        throw this.#reading.beyondLimit(`${cell} has an index beyond the limit of ${MOST_COLUMNS}.`, line);
      throw this.#reading.error(say`${cell} ${cellFault(column, value)}`, line);
    }
    if (column >= cols) this.#reading.note(`Left out cells beyond column ${cols}, as on line ${line}.`, "wide");
    else this.#cols = Math.max(this.#cols, column + 1);
    if (column >= cols || value === 0) return column;
    this.#indices[this.#count] = column;
    this.#values[this.#count++] = value;
    return column;
  }
}

function numberIn(text: string, start: number, end: number): number {
  const plain = plainNumber(text, start, end, POINT);
  if (!Number.isNaN(plain)) return plain;
  const cell = text.slice(start, end);
  return /^[\d.eE+-]+$/.test(cell) ? writtenNumber(cell, ".") : Number.NaN;
}

function cellFault(column: number, value: number): Wording {
  if (!Number.isInteger(column) || !Number.isFinite(value)) return "is not a whole index, a colon and a finite number.";
  if (column === -1) return say`has the index 0, but they start at 1. Pass ${setting("zeroBased", true)}.`;
  return "is out of order: the indices of a row must rise.";
}

/** Batches of `batchRows` rows; with Infinity, the whole file as one. A file with no rows gives none. */
export async function* libsvmBatches(
  chunks: Chunks,
  reading: Reading,
  options: LibsvmOptions,
  batchRows: number,
): AsyncGenerator<SparseData> {
  const collected = new SparseRows(options, reading);
  for await (const passage of passages(chunks, reading)) yield* fullBatches(passage, collected, batchRows);
  if (collected.rows > 0) yield collected.take();
}

function* fullBatches({ text, line }: Passage, collected: SparseRows, batchRows: number): Generator<SparseData> {
  for (let start = 0; start < text.length; line++) {
    start = collected.addLine(text, start, line);
    if (collected.rows === batchRows) yield collected.take();
  }
}
