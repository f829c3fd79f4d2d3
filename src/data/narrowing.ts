/**
 * Sparse rows cost what they hold, not their highest index. Where training rows use few of very many columns, the door
 * renumbers those from 0, and the learner works with them alone. Its state's schema remembers which they were.
 *
 * A model treats alike all the columns that were empty in training. So one last column, the rest, can stand for them
 * all: new rows' values in them are folded into it, in the way that leaves the learner's distances or sums unchanged.
 */
import { type Frame, frame } from "./frame.js";
import { type Matrix, matrix } from "./matrix.js";
import { numericSchema, type Schema } from "./schema.js";
import { checkSparse, type Fold, isSparse, type SparseMatrix, takeSparseColumns, toDense, toSparse } from "./sparse.js";
import { columnFinder, fewColumnsInUse, placesAmong } from "./used-columns.js";
import { indices } from "./vector.js";

/** How a learner takes narrowed rows. */
export interface Narrowing {
  /** Without it there is no rest column, and values in columns that training never had are dropped. */
  readonly fold?: Fold;
  /** How many empty columns to keep, for a learner whose answer may have to name some. */
  readonly extra?: number;
}

/** Keeps a row's length, and so its Euclidean distance from anything that is 0 in those columns. */
export const KEEP_LENGTH: Narrowing = { fold: (length, value) => Math.hypot(length, value) };

/** The schema of a model that is fitted on these rows. Named columns cost by their number already. */
export function schemaFor(X: SparseMatrix, narrowing?: Narrowing): Schema {
  const columns = narrowing && !X.schema?.columns && !X.schema?.narrowed && fewColumnsInUse(X, narrowing.extra);
  if (!columns) return X.schema ?? numericSchema(X.cols);
  return { ...numericSchema(columns.length + (narrowing.fold ? 1 : 0)), narrowed: { width: X.cols, columns } };
}

/** The schema that also covers one more batch. A dense batch has every column. */
export function schemaWith(schema: Schema, batch: unknown): Schema {
  const { narrowed } = schema;
  if (!narrowed || !isSparse(batch)) return inputSchema(schema);
  const find = columnFinder(narrowed.columns);
  const added = new Set(checkSparse(batch).indices.filter((column) => find(column) < 0));
  if (added.size === 0) return schema;
  const columns = new Int32Array(narrowed.columns.length + added.size);
  columns.set(narrowed.columns);
  columns.set([...added], narrowed.columns.length);
  return { ...numericSchema(schema.width + added.size), narrowed: { ...narrowed, columns: columns.sort() } };
}

/** The columns as the user gives them. */
export function inputSchema(schema: Schema): Schema {
  return schema.narrowed ? numericSchema(schema.narrowed.width) : schema;
}

/** The input columns that a model with this schema has figures for. */
export function keptColumns({ width, narrowed }: Schema): Int32Array {
  return narrowed?.columns ?? indices(width);
}

/** Rows of the input's width, in the schema's columns. They stay dense or sparse. */
export function narrow(
  X: Frame | SparseMatrix,
  schema: Schema,
  fold?: Fold,
): Frame | (SparseMatrix & { schema: Schema }) {
  const { narrowed } = schema;
  if (!narrowed) return { ...X, schema };
  const rest = schema.width > narrowed.columns.length ? fold : undefined;
  const taken = { ...takeSparseColumns(isSparse(X) ? X : toSparse(X), narrowed.columns, rest), cols: schema.width };
  return isSparse(X) ? { ...taken, schema } : frame(toDense(taken), schema);
}

/** A table with a column for each of `from`, laid out for `to`, which has them all and more. New cells are 0. */
export function widen(table: Matrix, from: Schema, to = inputSchema(from)): Matrix {
  if (from === to || !from.narrowed) return table;
  const { columns } = from.narrowed;
  const places = to.narrowed ? placesAmong(to.narrowed.columns, columns) : columns;
  const wide = matrix(table.rows, to.width);
  for (let row = 0; row < table.rows; row++) {
    for (let at = 0; at < places.length; at++)
      wide.data[row * to.width + places[at]] = table.data[row * table.cols + at];
  }
  return wide;
}

export function widenVector(values: Float64Array, from: Schema, to?: Schema): Float64Array {
  return widen(matrix(1, values.length, values), from, to).data;
}

/** Narrowed training rows as they were given. */
export function widenSparse(X: SparseMatrix, { narrowed }: Schema): SparseMatrix {
  return narrowed ? { ...X, cols: narrowed.width, indices: X.indices.map((at) => narrowed.columns[at]) } : X;
}
