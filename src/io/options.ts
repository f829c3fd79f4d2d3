import * as v from "valibot";
import type { ColumnType, DateOrder, DecimalMark } from "../data/column.js";
import type { Message } from "../data/message.js";
import { choice, described, either, flag, integer } from "../data/options.js";
import { savedSchema } from "../data/saved-parts.js";
import type { Schema } from "../data/schema.js";

export const FORMATS = [
  "csv",
  "tsv",
  "arff",
  "json",
  "jsonl",
  "xlsx",
  "parquet",
  "arrow",
  "libsvm",
  "mtx",
  "pajek",
] as const;
const COLUMN_TYPES = ["number", "category", "text", "date"] as const;

export type FileFormat = (typeof FORMATS)[number];
export type { DateOrder, DecimalMark };

/** What a model expects of a file. Unlike `types`, a hint about a column that the file lacks is ignored. */
export interface Hints {
  readonly names?: readonly string[];
  readonly types?: Readonly<Record<string, ColumnType>>;
  /** The decimal mark, unless the file proves another. */
  readonly decimal?: DecimalMark;
}

/** The options of every reader. What is left out is told from the file. */
export interface FileOptions {
  /** For a file whose name and content do not tell. */
  readonly format?: FileFormat;
  /** Any WHATWG label, such as "gbk" or "windows-1252". A byte-order mark overrules it. The default is UTF-8. */
  readonly encoding?: string;
  /** What separates cells. "tab" and "space" may be spelled out; a space stands for any run of white space. */
  readonly delimiter?: string;
  /** Whether the first row names the columns. By default it is guessed. */
  readonly header?: boolean;
  /** The decimal mark. By default it is guessed. */
  readonly decimal?: DecimalMark;
  /** Cells that mean a missing value, besides the usual ones. */
  readonly missing?: readonly string[];
  /** False keeps NA, ? and the like as ordinary text. A blank cell is always a missing value. */
  readonly defaultMissing?: boolean;
  /** A workbook's sheet, by name or counted from 1. */
  readonly sheet?: string | number;
  /** Lines at the top to leave out. */
  readonly skipRows?: number;
  /** Rows at the end to leave out. With 0, a row of totals is data. */
  readonly skipFooter?: number;
  /** Told what was guessed or skipped. */
  readonly onNote?: (text: string) => void;
  /** Told the same, with the remedies as data. */
  readonly onMessage?: (message: Message) => void;
}

export interface ReadTableOptions extends FileOptions {
  /** Columns' types by name, in place of the guesses. */
  readonly types?: Readonly<Record<string, ColumnType>>;
  /** How to read a date such as 01/02/2024. */
  readonly dateOrder?: DateOrder;
  /** How another file was read, to follow unless this one proves otherwise. */
  readonly hints?: Hints;
  /** A model's `schema`: the file is read as its training file was, unless it proves another notation. */
  readonly schema?: Schema;
  /** With "note", a stray word among numbers or dates makes the column categories and is no error. */
  readonly strays?: "error" | "note";
}

export interface BatchOptions {
  /** Rows in every batch but the last. */
  readonly batchRows?: number;
}

export function text() {
  return described(v.string(), "text");
}

export function textList() {
  return described(v.array(v.string()), "an array of strings");
}

export function fileEntries() {
  const delimiter = v.pipe(v.string(), v.regex(/^[^"\r\n]+$/));
  const callback = <T>() =>
    described(
      v.custom<(note: T) => void>((value) => typeof value === "function"),
      "a function",
    );
  return {
    format: v.optional(choice(FORMATS)),
    encoding: v.optional(text()),
    delimiter: v.optional(described(delimiter, 'text such as ";" or "tab", with no quote or line break')),
    header: v.optional(flag()),
    decimal: v.optional(choice([".", ","])),
    missing: v.optional(textList()),
    defaultMissing: v.optional(flag()),
    sheet: v.optional(either(text(), integer({ min: 1 }))),
    skipRows: v.optional(integer({ min: 0 })),
    skipFooter: v.optional(integer({ min: 0 })),
    onNote: v.optional(callback<string>()),
    onMessage: v.optional(callback<Message>()),
  };
}

export function tableEntries() {
  // valibot's record would drop a column called "constructor".
  const isType = (type: unknown) => v.is(v.picklist(COLUMN_TYPES), type);
  const types = v.custom<Record<string, ColumnType>>(
    (value) => typeof value === "object" && value !== null && Object.values(value).every(isType),
  );
  const hints = v.strictObject({
    names: v.optional(textList()),
    types: v.optional(types),
    decimal: fileEntries().decimal,
  });
  const schema = v.custom<Schema>((value) => v.is(savedSchema, value));
  return {
    ...fileEntries(),
    types: v.optional(described(types, `an object that gives columns one of the types ${COLUMN_TYPES.join(", ")}`)),
    dateOrder: v.optional(choice(["dmy", "mdy", "ymd"])),
    hints: v.optional(described(hints, "an object with names, types or decimal")),
    schema: v.optional(described(schema, "a model's schema")),
    strays: v.optional(choice(["error", "note"])),
  };
}

/** The options with the schema's names and types among the hints, which overrule it. */
export function withSchemaHints(options: ReadTableOptions): ReadTableOptions {
  const { schema, hints } = options;
  if (!schema?.named || !schema.columns) return options;
  const types = Object.fromEntries(schema.columns.map(({ name, type }) => [name, type]));
  return { ...options, hints: { ...hints, types: { ...types, ...hints?.types } } };
}

export function batchEntries() {
  return { batchRows: v.optional(integer({ min: 1 })) };
}
