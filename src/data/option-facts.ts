/** What a help text or a form needs to know of options, read from their schemas as plain data. */
import * as v from "valibot";
import type { Entries, NumberRange } from "./options.js";

export type Choice = string | number | boolean;

export interface OptionFacts {
  readonly name: string;
  /** Empty unless it was made by `option`. */
  readonly description: string;
  /** The words that finish "must be ...". */
  readonly expects: string;
  /** Undefined if there is none, or if it depends on the data or on other options. */
  readonly default?: unknown;
  /** The words, or true and false, that it takes. */
  readonly choices: readonly Choice[];
  /** The numbers that it takes: two ranges for "a count or a share". A list or a function has no choices or ranges. */
  readonly ranges: readonly NumberRange[];
}

type Schema = v.GenericSchema & { readonly description?: string; readonly range?: NumberRange };
/** The kinds of schema that hold other schemas or name their values. */
type Telling =
  | v.OptionalSchema<Schema, unknown>
  | v.UnionSchema<Schema[], undefined>
  | v.PicklistSchema<string[], undefined>
  | v.LiteralSchema<Choice, undefined>
  | v.BooleanSchema<undefined>;

export function optionFacts(entries: Entries = {}): OptionFacts[] {
  return Object.entries<Schema>(entries).map(([name, entry]) => {
    const taken = unwrapped(entry);
    const forms = formsOf(taken);
    return {
      name,
      description: entry.description ?? "",
      expects: taken.expects,
      default: v.getDefault(entry),
      choices: forms.flatMap(choicesOf),
      ranges: forms.flatMap(({ range }) => range ?? []),
    };
  });
}

function unwrapped(schema: Schema): Schema {
  const telling = schema as Telling;
  return telling.type === "optional" ? telling.wrapped : schema;
}

function formsOf(schema: Schema): Schema[] {
  const telling = schema as Telling;
  return telling.type === "union" ? telling.options.flatMap(formsOf) : [schema];
}

function choicesOf(schema: Schema): readonly Choice[] {
  const telling = schema as Telling;
  if (telling.type === "picklist") return telling.options;
  if (telling.type === "literal") return [telling.literal];
  return telling.type === "boolean" ? [false, true] : [];
}
