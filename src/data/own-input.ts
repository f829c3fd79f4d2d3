/** A user's own learner has no schema to match rows with, so its pipeline does that, and keeps their form. */
import * as v from "valibot";
import { isArrowTable } from "./arrow.js";
import { isPlainNumber } from "./cells.js";
import { type Column, cellOf, isCoded } from "./column.js";
import { conform } from "./conform.js";
import { DataError } from "./errors.js";
import { type Features, type Frame, hasArrayRows, isTexts, standFor, toFrame, toTable, UNSEEN } from "./frame.js";
import { isMatrix } from "./matrix.js";
import { levelsAsText } from "./reshape.js";
import { savedSchema } from "./saved-parts.js";
import type { Schema } from "./schema.js";
import { isSparse } from "./sparse.js";
import { Table } from "./table.js";

const FORMS = ["frame", "table", "records", "arrays"] as const;

/** The columns and the form of the rows that the learner was fitted on. */
export interface OwnInput {
  readonly schema: Schema;
  readonly form: (typeof FORMS)[number];
}

export function savedOwnInput() {
  return v.strictObject({ schema: savedSchema, form: v.picklist(FORMS) });
}

/** Undefined where there is nothing to match: bare numbers, texts, or rows that only the user's step can read. */
export function ownInputOf(X: Features): OwnInput | undefined {
  if (isSparse(X) || (Array.isArray(X) && isTexts(X))) return undefined;
  try {
    const { schema } = toFrame(X);
    return schema.columns && { schema, form: formOf(X) };
  } catch (error) {
    if (error instanceof DataError) return undefined;
    throw error;
  }
}

function formOf(X: Features): OwnInput["form"] {
  if (X instanceof Table || isArrowTable(X)) return "table";
  if (isMatrix(X)) return "frame";
  return hasArrayRows(X as readonly object[]) ? "arrays" : "records";
}

export function asOwnInput(X: Features, input: OwnInput | undefined): Features {
  if (!input) return X;
  const source = conform(X, input.schema);
  if (input.form === "frame") return source;
  const table = tableWithUnseen(source, X);
  if (input.form === "table") return standFor(source, table);
  const rows =
    input.form === "records"
      ? table.toRecords()
      : Array.from({ length: table.rows }, (_, row) => table.columns.map((column) => cellOf(column, row)));
  // A change to the rows would not reach the frame that they stand for.
  return standFor(source, Object.freeze(rows.map((row) => Object.freeze(row))));
}

/** A frame has lost the names of its unseen categories, so they are read from X again. */
function tableWithUnseen(source: Frame, X: Features): Table {
  const { rows, cols, data, schema } = source;
  let written: Frame | undefined;
  const columns = toTable(source).columns.map((column, at): Column => {
    if (!isCoded(column) || !column.codes.includes(UNSEEN)) return column;
    const added = new Map<string, number>();
    const codes = column.codes.map((code, row) => {
      if (data[row * cols + at] !== UNSEEN) return code;
      written ??= conform(X, levelsAsText(schema));
      const text = written.texts?.[written.data[row * cols + at]];
      if (text === undefined) return code;
      if (!added.has(text)) added.set(text, column.levels.length + added.size);
      return added.get(text) ?? code;
    });
    const asLevel = (text: string) =>
      typeof column.levels[0] === "number" && isPlainNumber(text) ? Number(text) : text;
    return { ...column, codes, levels: [...column.levels, ...Array.from(added.keys(), asLevel)] };
  });
  return new Table(columns, rows);
}
