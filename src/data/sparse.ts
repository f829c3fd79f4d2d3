import { DataError } from "./errors.js";
import { type Matrix, matrix } from "./matrix.js";
import { isA } from "./realms.js";
import type { Schema } from "./schema.js";
import { placesAmong } from "./used-columns.js";
import { allFinite } from "./vector.js";

/**
 * Compressed rows, as in SciPy: row i holds `values[k]` in column `indices[k]` for k from `indptr[i]` up to
 * `indptr[i + 1]`, with columns rising. Every other cell is 0.
 */
export interface SparseMatrix {
  readonly rows: number;
  readonly cols: number;
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
  /** Names the columns, when a vectoriser made them. */
  readonly schema?: Schema;
}

export function isSparse(value: unknown): value is SparseMatrix {
  return typeof value === "object" && value !== null && "indptr" in value;
}

/** What is wrong with the layout or the values, if anything. */
export function sparseFault({ rows, cols, indptr, indices, values }: SparseMatrix): string | undefined {
  if (!(isA(indptr, Int32Array) && isA(indices, Int32Array) && isA(values, Float64Array))) {
    return "indptr and indices must be Int32Arrays, and values a Float64Array";
  }
  if (!Number.isInteger(cols) || cols < 0) return "cols must be a whole number";
  if (indptr.length !== rows + 1 || indptr[0] !== 0 || indptr[rows] !== values.length) {
    return "indptr must have rows + 1 entries, from 0 to the number of values";
  }
  if (indices.length !== values.length) return "indices and values must be equally long";
  for (let row = 0; row < rows; row++) if (indptr[row] > indptr[row + 1]) return `indptr falls at row index ${row}`;
  for (let row = 0; row < rows; row++) {
    if (risesBelow(cols, indices, indptr[row], indptr[row + 1])) continue;
    return `the columns of row index ${row} must rise and stay below ${cols}`;
  }
  if (allFinite(values)) return undefined;
  const at = values.findIndex((value) => !Number.isFinite(value));
  return `row index ${rowHolding(indptr, at)}, column index ${indices[at]} is ${values[at]}`;
}

/** The row of the value at this position. */
export function rowHolding(indptr: Int32Array, position: number): number {
  return indptr.findIndex((start) => start > position) - 1;
}

/** Four at a step, since every sparse input pays for this pass. */
function risesBelow(limit: number, indices: Int32Array, start: number, end: number): boolean {
  let previous = -1;
  let at = start;
  for (; at < end - 3; at += 4) {
    const first = indices[at];
    const second = indices[at + 1];
    const third = indices[at + 2];
    const fourth = indices[at + 3];
    if (first <= previous || second <= first || third <= second || fourth <= third) return false;
    previous = fourth;
  }
  for (; at < end; previous = indices[at++]) if (indices[at] <= previous) return false;
  return previous < limit;
}

export function checkSparse(source: SparseMatrix): SparseMatrix {
  const fault = sparseFault(source);
  if (fault) throw new DataError(`The sparse matrix is not valid: ${fault}.`);
  return source;
}

export function toSparse({ rows, cols, data }: Matrix): SparseMatrix {
  let count = 0;
  for (let at = 0; at < data.length; at++) if (data[at] !== 0) count++;
  const sparse = emptySparse(rows, cols, count);
  for (let row = 0, to = 0; row < rows; row++) {
    for (let column = 0; column < cols; column++) {
      const value = data[row * cols + column];
      if (value === 0) continue;
      sparse.indices[to] = column;
      sparse.values[to++] = value;
    }
    sparse.indptr[row + 1] = to;
  }
  return sparse;
}

/** A SparseMatrix as a Matrix, with its zeros written out. */
export function toDense({ rows, cols, indptr, indices, values }: SparseMatrix): Matrix {
  const dense = matrix(rows, cols);
  for (let row = 0; row < rows; row++) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++) dense.data[row * cols + indices[at]] = values[at];
  }
  return dense;
}

export function takeSparseRows(source: SparseMatrix, rows: ArrayLike<number>): SparseMatrix {
  const { indptr, indices, values } = source;
  let count = 0;
  for (let at = 0; at < rows.length; at++) count += indptr[rows[at] + 1] - indptr[rows[at]];
  const taken = emptySparse(rows.length, source.cols, count);
  for (let at = 0, to = 0; at < rows.length; at++) {
    for (let from = indptr[rows[at]]; from < indptr[rows[at] + 1]; from++, to++) {
      taken.indices[to] = indices[from];
      taken.values[to] = values[from];
    }
    taken.indptr[at + 1] = to;
  }
  return source.schema ? { ...taken, schema: source.schema } : taken;
}

/** Takes one more of a row's values into a total, which starts at 0. */
export type Fold = (total: number, value: number) => number;

/** The columns at these rising positions and, with `fold`, a last one that sums up each row's others. */
export function takeSparseColumns(source: SparseMatrix, columns: Int32Array, fold?: Fold): SparseMatrix {
  const { rows, indptr, indices, values } = source;
  const places = placesAmong(columns, indices);
  let count = 0;
  for (let at = 0; at < places.length; at++) if (fold || places[at] >= 0) count++;
  const taken = emptySparse(rows, columns.length + (fold ? 1 : 0), count);
  let to = 0;
  for (let row = 0; row < rows; row++) {
    let rest = 0;
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      if (places[at] >= 0) {
        taken.indices[to] = places[at];
        taken.values[to++] = values[at];
      } else if (fold) rest = fold(rest, values[at]);
    }
    if (rest !== 0) {
      taken.indices[to] = columns.length;
      taken.values[to++] = rest;
    }
    taken.indptr[row + 1] = to;
  }
  return { ...taken, indices: taken.indices.subarray(0, to), values: taken.values.subarray(0, to) };
}

/** The rows with this many columns: empty ones are added, or the last ones left out. */
export function withWidth(source: SparseMatrix, cols: number): SparseMatrix {
  if (source.cols <= cols) return { ...source, cols };
  const columns = Int32Array.from(new Set(source.indices.filter((column) => column < cols))).sort();
  const taken = takeSparseColumns(source, columns);
  return { ...taken, cols, indices: taken.indices.map((at) => columns[at]) };
}

/** Room for `count` values, for the caller to fill. */
export function emptySparse(rows: number, cols: number, count: number): SparseMatrix {
  const indptr = new Int32Array(rows + 1);
  return { rows, cols, indptr, indices: new Int32Array(count), values: new Float64Array(count) };
}
