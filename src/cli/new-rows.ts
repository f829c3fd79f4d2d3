/** Reads a file for a saved model, a batch at a time, with the column types that the model expects. */

import { buildColumn, type Column, type ColumnType, isCoded } from "../data/column.js";
import { DataError } from "../data/errors.js";
import type { Features } from "../data/frame.js";
import type { Fitted } from "../data/learner.js";
import { columnsOf, hasDecimalCommas, matchName, type Schema, schemaOf } from "../data/schema.js";
import { type SparseMatrix, withWidth } from "../data/sparse.js";
import { Table } from "../data/table.js";
import { cellText } from "../io/formats/sheet.js";
import type { Content } from "../io/input/bytes.js";
import type { Hints, ReadTableOptions } from "../io/options.js";
import { openSeekable } from "../io/seekable.js";
import { densify } from "../workflow/auto/part.js";
import type { BatchFlags, OutputFlags, TableFlags } from "./flags.js";
import { firstOf, readParts, tableOptions } from "./input.js";
import type { ModelFile, TrainedOn } from "./model-file.js";
import { readableTwice } from "./readable-twice.js";
import type { Session } from "./session.js";

export interface NewRows {
  readonly table: Table;
  readonly written?: Table;
  readonly X: Features;
  /** The target, if the file has it. */
  readonly truth?: ReturnType<Table["column"]>;
}

export async function* readNewRows(
  file: string,
  { model: { schema, classes }, trainedOn }: Omit<ModelFile, "model"> & { model: Pick<Fitted, "schema" | "classes"> },
  flags: TableFlags & BatchFlags & OutputFlags,
  session: Session,
): AsyncGenerator<NewRows> {
  if (!schema) throw new DataError("This saved model takes no rows.");
  const types = new Map<string, ColumnType>(
    schema.named ? columnsOf(schema).map(({ name, type }) => [name, type]) : [],
  );
  const features = [...types.keys()];
  const training = trainedOn ?? { columns: features };
  const { columns, target } = training;
  if (target !== undefined && classes && typeof classes[0] !== "number") types.set(target, "category");

  const options = tableOptions(withTrainingGaps(flags, training), session);
  const hadCommas = hasDecimalCommas(schema);
  const [content, name] = openSeekable(file);
  const { first: start, second: whole, close } = readableTwice(content);
  try {
    const header = schema.named ? await readHeader([start, name], columns, options) : undefined;
    const layout = header && trainedOn && isUnnamed(header) ? layoutOf(header.length, trainedOn, features) : undefined;
    if (layout && layout.length > 1 && types.get(features[0]) === "text" && features.length === 1 && !flags.delimiter) {
      session.note(`Split each line into ${layout.length} columns. If a whole line is one text, add --delimiter tab.`);
    }
    const hints = layout ? hintsByPosition(layout, types, target) : hintsByName(header ?? [], types, training);

    const asTrained = {
      schema: layout ? byPosition(schema, layout) : schema,
      hints: { ...hints, decimal: trainedOn?.decimal },
    };
    const reading = { ...options, ...asTrained, batchRows: flags.batchRows, keepWritten: flags.out !== undefined };

    for await (const { table, written, sparse } of readParts([whole, name], reading)) {
      const named = layout && isUnnamed(table.names) ? rename(table, layout) : table;
      const truthName = target === undefined ? undefined : matchName(target, named.names, features);
      const X = sparse ? sparseFeatures(sparse, schema) : named;
      const copy = written && hadCommas ? new Table(written.columns.map(withProvenPoint), written.rows) : written;
      yield { table, written: copy, X, truth: truthName === undefined ? undefined : named.column(truthName) };
    }
  } finally {
    await close();
  }
}

/** Writes a Parquet file's 1.125 as 1.1250, which a model that had decimal commas cannot take for thousands. */
function withProvenPoint(column: Column): Column {
  if (isCoded(column) || column.type !== "number") return column;
  const cells = Array.from(column.values, (value) => (Number.isNaN(value) ? null : cellText(value)));
  return buildColumn(column.name, cells, "text");
}

/** What meant a gap in the training file, such as -999, still does. */
function withTrainingGaps(flags: TableFlags, { missing = [], defaultMissing = true }: TrainedOn): TableFlags {
  return {
    ...flags,
    missing: [...missing, ...(flags.missing ?? [])],
    defaultMissing: defaultMissing && flags.defaultMissing,
  };
}

/** The file's column names, or undefined for LIBSVM. Cells are read as text, so that none can be refused. */
async function readHeader(source: [Content, string], columns: readonly string[], options: ReadTableOptions) {
  const types = Object.fromEntries([...columns, ...positionsOf(columns)].map((name) => [name, "text"] as const));
  const parts = readParts(source, { ...options, onMessage: undefined, batchRows: 1, hints: { names: columns, types } });
  const { table, sparse } = await firstOf(parts, source[1]);
  return sparse ? undefined : table.names;
}

/** Columns that the model does not use are read as text: they cannot stop a prediction, and --out copies them. */
function hintsByName(header: readonly string[], types: ReadonlyMap<string, ColumnType>, training: TrainedOn): Hints {
  const wanted = [...types.keys(), ...(training.target === undefined ? [] : [training.target])];
  const used = new Set(wanted.map((name) => matchName(name, header, wanted)));
  const unused = header.filter((name) => !used.has(name)).map((name) => [name, "text"] as const);
  return { names: training.columns, types: Object.fromEntries([...unused, ...types]) };
}

function hintsByPosition(layout: readonly string[], types: ReadonlyMap<string, ColumnType>, target?: string): Hints {
  const names = positionsOf(layout);
  const hinted = layout.flatMap((name, at) =>
    name === target && !types.has(name) ? [] : [[names[at], types.get(name) ?? "text"] as const],
  );
  return { names, types: Object.fromEntries(hinted) };
}

/** The schema under the names that a file with no header gives its columns. */
function byPosition(schema: Schema, layout: readonly string[]): Schema {
  return schemaOf(columnsOf(schema).map((column) => ({ ...column, name: String(layout.indexOf(column.name) + 1) })));
}

function positionsOf(names: readonly string[]): string[] {
  return names.map((_, at) => String(at + 1));
}

function isUnnamed(names: readonly string[]): boolean {
  return positionsOf(names).every((position, at) => names[at] === position);
}

/**
 * Which training column each column of a file with no header stands for. It may have them all, all but the target, or
 * only the features; guessing at any other number could pair the wrong columns without a sign.
 */
function layoutOf(width: number, { columns, target }: TrainedOn, features: readonly string[]): readonly string[] {
  const layout = [columns, columns.filter((name) => name !== target), features].find(({ length }) => length === width);
  if (layout) return layout;
  throw new DataError(
    `The file has ${width} columns and no header, but the model was trained on a file of ${columns.length}. Give the same columns, or add a header; if it has one, add --header.`,
  );
}

function rename(table: Table, layout: readonly string[]): Table {
  return new Table(
    table.columns.map((column, at) => ({ ...column, name: layout[at] })),
    table.rows,
  );
}

/** A LIBSVM file does not state its width, and an index that training never had is skipped as an unseen word is. */
function sparseFeatures(X: SparseMatrix, { width, named: wasDensified }: Schema): Features {
  const sized = withWidth(X, width);
  return wasDensified ? densify(sized) : sized;
}
