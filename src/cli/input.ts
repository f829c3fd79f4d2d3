/** The file, whole or in batches. */
import { statSync } from "node:fs";
import { buildColumn, type Column } from "../data/column.js";
import { DataError, LimitError, OptionError, quote, quoteList } from "../data/errors.js";
import { columnOf } from "../data/matrix.js";
import { distinctNames, matchName } from "../data/schema.js";
import { type SparseMatrix, toDense } from "../data/sparse.js";
import { Table } from "../data/table.js";
import { openSource } from "../io/files.js";
import type { Content } from "../io/input/bytes.js";
import type { FileOptions, ReadTableOptions } from "../io/options.js";
import { type Dataset, parseDatasetBatches, type ReadDatasetOptions } from "../io/parse.js";
import { readDataset } from "../io/read.js";
import type { BatchFlags, ColumnFlags, FileFlags } from "./flags.js";
import type { Session } from "./session.js";
import { defined } from "./settings.js";

/** Rows of a file. For LIBSVM, `table` holds only the label and `sparse` the features. */
export interface Part {
  readonly table: Table;
  readonly sparse?: SparseMatrix;
}

export interface Input {
  /** All of the file, or if it is streamed, the first rows, from which choices are made. */
  readonly first: Part;
  readonly streamed: boolean;
  /** Another pass over the file. */
  parts(): AsyncIterable<Part> | Iterable<Part>;
}

export const SPARSE_LABEL = "label";
const STREAMED_FROM_BYTES = 500e6;
/** 1 GB of numbers. */
const MAX_DENSE_CELLS = 2 ** 27;

export function fileOptions(flags: FileFlags, session: Session): FileOptions {
  const { format, encoding, delimiter, header, decimal, missing, defaultMissing, sheet, skipRows, skipFooter } = flags;
  return defined({
    format,
    encoding,
    delimiter,
    header,
    decimal,
    missing,
    defaultMissing,
    sheet,
    skipRows,
    skipFooter,
    onMessage: session.note,
  });
}

/** An ignored column is read as text, so that none of its cells can be refused. */
export function tableOptions(flags: ColumnFlags, session: Session): ReadTableOptions {
  const { ignore = [], categorical = [], dateOrder, zeroBased } = flags;
  const types = Object.fromEntries([
    ...ignore.map((name) => [name, "text"]),
    ...categorical.map((name) => [name, "category"]),
  ]);
  return { ...fileOptions(flags, session), ...defined({ types, dateOrder, zeroBased }) };
}

export function isLarge(file: string): boolean {
  return (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > STREAMED_FROM_BYTES;
}

export async function openInput(
  file: string,
  flags: ColumnFlags & BatchFlags,
  session: Session,
  streamed = false,
): Promise<Input> {
  const options = tableOptions(flags, session);
  if (!streamed) {
    const first = partOf(await readDataset(file, options));
    return { first, streamed, parts: () => [first] };
  }
  if (file === "-" || statSync(file, { throwIfNoEntry: false })?.isFIFO()) {
    throw new OptionError("Learning in batches reads the data more than once, so it needs a file, not a pipe.");
  }
  if (session.flags.explain) throw new OptionError("--explain needs all rows at once, so it does not work in batches.");
  const read = (more?: ReadDatasetOptions & BatchFlags) => readParts(openSource(file), { ...options, ...more });
  // However small --batch-rows is, choices are made from a batch of the usual size.
  const first = await firstOf(read(), file);
  const { batchRows } = flags;
  if (!first.sparse) return { first, streamed, parts: () => read({ batchRows }) };
  // The width of a LIBSVM file is known only at its end.
  let cols = 0;
  for await (const { sparse } of read()) cols = Math.max(cols, sparse?.cols ?? 0);
  return { first: await firstOf(read({ cols }), file), streamed, parts: () => read({ batchRows, cols }) };
}

export async function* readParts(
  [content, name]: [Content, string],
  options: ReadDatasetOptions & BatchFlags,
): AsyncGenerator<Part> {
  for await (const dataset of parseDatasetBatches(content, name, options)) yield partOf(dataset);
}

export async function firstOf(parts: AsyncIterable<Part>, file: string): Promise<Part> {
  for await (const part of parts) return part;
  throw new DataError(`${file} has no rows.`);
}

function partOf(dataset: Dataset): Part {
  return "table" in dataset ? dataset : { table: new Table([buildColumn(SPARSE_LABEL, dataset.y)]), sparse: dataset.X };
}

/** A column that a flag names, in any letter case. */
export function findColumn({ names }: Table, given: string, flag: string): string {
  const name = matchName(given, names);
  if (name !== undefined) return name;
  throw new OptionError(`${flag}: there is no column ${quote(given)}. The columns are ${quoteList(names)}.`);
}

/** A LIBSVM file's features as columns named by their indices, for a learner that takes no sparse rows. */
export function densify(X: SparseMatrix): Table {
  if (X.rows * X.cols > MAX_DENSE_CELLS) {
    throw new LimitError(
      `This algorithm needs dense rows, and ${X.rows} x ${X.cols} is too many cells. Use linear-svm, svm, knn or naive-bayes.`,
    );
  }
  const dense = toDense(X);
  const columnFor = (at: number): Column => ({ name: String(at + 1), type: "number", values: columnOf(dense, at) });
  return new Table(
    Array.from({ length: X.cols }, (_, at) => columnFor(at)),
    X.rows,
  );
}

/** The rows with more columns on their right. A name that is taken gets a number. */
export function withColumns(table: Table, added: readonly Column[]): Table {
  const names = distinctNames([...table.columns, ...added]).map(({ name }) => name);
  return new Table(
    [...table.columns, ...added].map((column, at) => ({ ...column, name: names[at] })),
    table.rows,
  );
}
