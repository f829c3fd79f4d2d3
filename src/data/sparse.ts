import { DataError } from "./errors.js";
import { type Matrix, matrix } from "./matrix.js";
import { isA } from "./realms.js";
import type { Schema } from "./schema.js";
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

/** The columns at these rising positions. */
export function takeSparseColumns(source: SparseMatrix, columns: Int32Array): SparseMatrix {
  const { rows, indptr, indices, values } = source;
  const renumbered = new Int32Array(source.cols).fill(-1);
  for (let at = 0; at < columns.length; at++) renumbered[columns[at]] = at;
  const taken = emptySparse(
    rows,
    columns.length,
    indices.reduce((count, column) => count + Number(renumbered[column] >= 0), 0),
  );
  for (let row = 0, to = 0; row < rows; row++) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      if (renumbered[indices[at]] < 0) continue;
      taken.indices[to] = renumbered[indices[at]];
      taken.values[to++] = values[at];
    }
    taken.indptr[row + 1] = to;
  }
  return taken;
}

/** Room for `count` values, for the caller to fill. */
export function emptySparse(rows: number, cols: number, count: number): SparseMatrix {
  const indptr = new Int32Array(rows + 1);
  return { rows, cols, indptr, indices: new Int32Array(count), values: new Float64Array(count) };
}
