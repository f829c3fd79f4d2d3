import { asLimitError } from "./exhaustion.js";

/** A dense table of numbers, row by row: cell (i, j) is `data[i * cols + j]`. */
export interface Matrix {
  readonly rows: number;
  readonly cols: number;
  readonly data: Float64Array;
}

/** A matrix over `data`, or of zeros. */
export function matrix(rows: number, cols: number, data: Float64Array = zeros(rows, cols)): Matrix {
  return { rows, cols, data };
}

function zeros(rows: number, cols: number): Float64Array {
  try {
    return new Float64Array(rows * cols);
  } catch (error) {
    throw asLimitError(error, `A dense matrix of ${rows} x ${cols}`);
  }
}

export function isMatrix(value: unknown): value is Matrix {
  return typeof value === "object" && value !== null && "data" in value && "rows" in value && "cols" in value;
}

/** One row, sharing the matrix's memory. */
export function rowOf({ cols, data }: Matrix, row: number): Float64Array {
  return data.subarray(row * cols, (row + 1) * cols);
}

/** A copy of one column. */
export function columnOf({ rows, cols, data }: Matrix, column: number): Float64Array {
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) values[row] = data[row * cols + column];
  return values;
}

/** The matrix as nested arrays. */
export function toRows(source: Matrix): number[][] {
  return Array.from({ length: source.rows }, (_, row) => Array.from(rowOf(source, row)));
}

export function takeMatrixRows({ cols, data }: Matrix, rows: ArrayLike<number>): Matrix {
  const taken = zeros(rows.length, cols);
  for (let at = 0, to = 0; at < rows.length; at++) {
    for (let from = rows[at] * cols, end = from + cols; from < end; from++) taken[to++] = data[from];
  }
  return matrix(rows.length, cols, taken);
}

/** Transposing this many rows at a time keeps reads and writes in the cache. */
const BAND_ROWS = 64;

export function transpose({ rows, cols, data }: Matrix): Matrix {
  return matrix(cols, rows, transposeInto(zeros(cols, rows), data, rows, cols));
}

export function transposeInto<A extends Float64Array | Int32Array | Uint8Array>(
  to: A,
  from: A,
  rows: number,
  cols: number,
): A {
  for (let top = 0; top < rows; top += BAND_ROWS) {
    const bottom = Math.min(top + BAND_ROWS, rows);
    for (let column = 0; column < cols; column++) {
      for (let row = top; row < bottom; row++) to[column * rows + row] = from[row * cols + column];
    }
  }
  return to;
}
