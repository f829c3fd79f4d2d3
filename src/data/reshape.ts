/** Changes to a frame's columns, for steps and learners that need them. */
import { buildColumn, type CodedColumn, departures, isCoded } from "./column.js";
import { codeOfLevel, conform } from "./conform.js";
import { DataError, quote, quoteList } from "./errors.js";
import { type Features, type Frame, frame, frameOfTable, toFrame, toTable } from "./frame.js";
import { matrix } from "./matrix.js";
import { type ColumnSchema, columnAt, columnNames, columnsOf, type Schema, schemaOf } from "./schema.js";
import { isSparse } from "./sparse.js";
import { Table } from "./table.js";

/** A column by its name, or by its position from 0. */
export type ColumnKey = string | number;

export function columnPositions(schema: Schema, keys: readonly ColumnKey[]): number[] {
  const names = columnNames(schema);
  return keys.map((key) => {
    const position = typeof key === "number" ? key : names.indexOf(key);
    if (position >= 0 && position < schema.width) return position;
    throw new DataError(`There is no column ${quote(key)}. The columns are ${quoteList(names)}.`, { column: `${key}` });
  });
}

export function isAmong(keys: readonly ColumnKey[], name: string, position: number): boolean {
  return keys.includes(name) || keys.includes(position);
}

export function subSchema(schema: Schema, positions: ArrayLike<number>): Schema {
  return schemaOf(
    Array.from(positions, (position) => columnAt(schema, position)),
    schema.named,
  );
}

export function takeColumns(
  source: Frame,
  positions: ArrayLike<number>,
  schema = subSchema(source.schema, positions),
): Frame {
  const { rows, cols, data } = source;
  const taken = matrix(rows, positions.length);
  for (let row = 0, to = 0; row < rows; row++) {
    for (let at = 0; at < positions.length; at++) taken.data[to++] = data[row * cols + positions[at]];
  }
  return frame(taken, schema, source.texts);
}

/** X with the columns that `shouldChange` picks read as categories or as text. */
export function retype(X: Features, type: CodedColumn["type"], shouldChange: (column: ColumnSchema) => boolean): Frame {
  const source = toFrame(X);
  const changes = columnsOf(source.schema).map((column) => column.type !== type && shouldChange(column));
  if (!changes.includes(true)) return source;
  const table = toTable(source);
  const columns = table.columns.map((column, at) => {
    if (!changes[at]) return column;
    if (isCoded(column)) return { ...column, type };
    return { ...buildColumn(column.name, column.values, type), ...departures(column) };
  });
  return frameOfTable(new Table(columns, table.rows), source.schema.named);
}

/**
 * The schema after one more batch: new categories are appended, so that earlier codes keep their meaning. They count
 * as declared, since no one batch need hold them all.
 */
export function growSchema(schema: Schema, batch: Features): Schema {
  if (isSparse(batch) || !schema.columns?.some(({ levels }) => levels)) return schema;
  const { rows, cols, data, texts = [] } = conform(batch, levelsAsText(schema));
  const columns = schema.columns.map((column, at) => {
    if (!column.levels) return column;
    const known = new Set(column.levels.map(String));
    const levels = [...column.levels];
    for (let row = 0; row < rows; row++) {
      const text = texts[data[row * cols + at]];
      if (text === undefined || known.has(text)) continue;
      known.add(text);
      // As in a whole fit, strings that differ at all are different levels. A number or a boolean has many spellings.
      if (typeof levels[0] !== "string" && codeOfLevel(column.levels, text) !== undefined) continue;
      levels.push(typeof levels[0] === "number" && String(Number(text)) === text ? Number(text) : text);
    }
    return { ...column, levels, declared: true };
  });
  return schemaOf(columns, schema.named);
}

/** Under this schema, `conform` keeps each category as it is written. */
export function levelsAsText(schema: Schema): Schema {
  const asText = ({ levels, ...column }: ColumnSchema): ColumnSchema => (levels ? { ...column, type: "text" } : column);
  return schemaOf(columnsOf(schema).map(asText), schema.named);
}
