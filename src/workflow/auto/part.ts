/** The user's data in the one form that the decisions look at. */
import { buildColumn, type Column } from "../../data/column.js";
import { DataError, LimitError, OptionError, quote, quoteList } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Labels } from "../../data/labels.js";
import { columnOf } from "../../data/matrix.js";
import { matchName } from "../../data/schema.js";
import { isSparse, type SparseMatrix, takeSparseRows, toDense } from "../../data/sparse.js";
import { Table } from "../../data/table.js";
import { tableFor, tableLike, type Uses } from "./given-columns.js";

/** Rows with all their columns, the target among them; or what `readDataset` gives. */
export type Data = Features | Part | { readonly X: SparseMatrix; readonly y: Labels };

/** All of a file or a batch of it. Beside `sparse` features, `table` holds only the label. */
export interface Part {
  readonly table: Table;
  readonly sparse?: SparseMatrix;
  /** The table's cells as the file has them, if they are to be copied. */
  readonly written?: Table;
}

export const SPARSE_LABEL = "label";
/** 1 GB of numbers. */
const MAX_DENSE_CELLS = 2 ** 27;
/** Each column of a table has a cost of its own, however few its rows. */
const MAX_DENSE_COLUMNS = 100_000;

export function partOf(data: Data, uses: Uses = {}): Part {
  return typedBy((X) => tableFor(X, uses), data);
}

/** More data, such as the next batch, whose columns are typed as the `earlier` ones were. */
export function partLike(data: Data, earlier: Table): Part {
  return typedBy((X) => tableLike(X, earlier), data);
}

function typedBy(tableOf: (X: Features) => Table, data: Data): Part {
  if (isSparse(data)) return { table: new Table([], data.rows), sparse: data };
  if ("table" in Object(data)) return { ...(data as Part), table: tableOf((data as Part).table) };
  if (!("X" in Object(data))) return { table: tableOf(data as Features) };
  const { X, y } = data as { X: SparseMatrix; y: Labels };
  if (!isSparse(X)) throw new DataError("Pass dense rows as one table or list of records, with the target among them.");
  return { table: tableOf(new Table([buildColumn(SPARSE_LABEL, y)], X.rows)), sparse: X };
}

export function takePart({ table, sparse }: Part, rows: Int32Array): Part {
  return { table: table.take(rows), sparse: sparse && takeSparseRows(sparse, rows) };
}

/** The column that an option names, however loosely it is spelt. */
export function findColumn({ names }: Table, given: string, option: string): string {
  const name = matchName(given, names);
  if (name !== undefined) return name;
  throw new OptionError(
    `There is no column ${quote(given)} for ${option}. The columns are ${quoteList(names)}.`,
    option,
  );
}

export function canBeDense({ rows, cols }: SparseMatrix, mostCells = MAX_DENSE_CELLS): boolean {
  return rows * cols <= mostCells && cols <= MAX_DENSE_COLUMNS;
}

/** Sparse features as columns named by their indices, for a learner that takes no sparse rows. */
export function densify(X: SparseMatrix): Table {
  if (!canBeDense(X)) {
    throw new LimitError(
      `This algorithm needs dense rows, and ${X.rows} x ${X.cols} is too many cells. Use a linear model, svm, knn or naive-bayes.`,
    );
  }
  const dense = toDense(X);
  const columnFor = (at: number): Column => ({ name: String(at + 1), type: "number", values: columnOf(dense, at) });
  return new Table(
    Array.from({ length: X.cols }, (_, at) => columnFor(at)),
    X.rows,
  );
}
