/** Option schemas whose errors say what is valid. */
import * as v from "valibot";
import { OptionError, quote, quoteList } from "./errors.js";

export interface Range {
  readonly min?: number;
  readonly above?: number;
  readonly max?: number;
  readonly below?: number;
}

export interface NumberRange extends Range {
  readonly isWhole: boolean;
}

export function isInRange(value: unknown, range: NumberRange): value is number {
  const { isWhole, min = -Infinity, above = -Infinity, max = Infinity, below = Infinity } = range;
  if (typeof value !== "number" || (isWhole && !Number.isSafeInteger(value))) return false;
  return value >= min && value > above && value <= max && value < below;
}

/** Gives a schema the words that finish "must be ...". */
export function described<S extends v.GenericSchema>(schema: S, expected: string): S {
  return { ...schema, expects: expected };
}

/** The schema of an option that is a finite number in this range. */
export function real(range: Range = {}) {
  return bounded(range, false);
}

/** The schema of an option that is a whole number in this range. */
export function integer(range: Range = {}) {
  return bounded(range, true);
}

export function interval(range: Range = {}) {
  const ends = v.pipe(
    v.strictTuple([real(range), real(range)]),
    v.check(([low, high]) => low < high),
  );
  return described(ends, `[low, high], each ${real(range).expects}`);
}

/** The schema of an option that is one of these words. */
export function choice<const C extends readonly string[]>(choices: C) {
  return described(v.picklist(choices), `one of ${quoteList(choices)}`);
}

/** The schema of an option that is true or false. */
export function flag() {
  return described(v.boolean(), "true or false");
}

export function either<const S extends v.UnionOptions>(...schemas: S) {
  return described(v.union(schemas), schemas.map(({ expects }) => expects).join(" or "));
}

/** A schema that may be left out. Its type carries the description, for scripts/hover-text.js. */
export interface Option<
  Description extends string = string,
  Input = unknown,
  Output = Input,
  Fallback extends Input | undefined = Input,
> extends v.OptionalSchema<v.GenericSchema<Input, Output>, Fallback> {
  readonly description: Description;
}

/** An option with the one line that hover text, `--help` and the playground show. A `fallback` may be a function that makes it. */
export function option<const Description extends string, S extends v.GenericSchema>(
  description: Description,
  schema: S,
): Option<Description, v.InferInput<S>, v.InferOutput<S>, undefined>;
export function option<const Description extends string, S extends v.GenericSchema>(
  description: Description,
  schema: S,
  fallback: NoInfer<v.InferInput<S> | (() => v.InferInput<S>)>,
): Option<Description, v.InferInput<S>, v.InferOutput<S>>;
export function option(description: string, schema: v.GenericSchema, fallback?: unknown): Option {
  return { ...v.optional(schema, fallback), description };
}

/** Options by name. */
export type Entries = Readonly<Record<string, v.GenericSchema>>;
/** What a user may pass. */
export type Given<E extends Entries> = { readonly [Name in keyof E]?: v.InferInput<E[Name]> };
/** The same, checked and with the defaults filled in. */
export type Parsed<E extends Entries> = v.InferOutput<v.StrictObjectSchema<E, undefined>>;

/** The entries that are set. */
export function defined(settings: object): Readonly<Record<string, unknown>> {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

export const DEFAULT_SEED = 0;

export function seedOption() {
  return option("Fixes the random draws, so that a run repeats.", integer({ min: 0, max: 2 ** 32 - 1 }), DEFAULT_SEED);
}

type OptionsSchema = v.StrictObjectSchema<v.ObjectEntries, undefined>;

/** What a user may pass, given the function that builds the schema. */
export type OptionsOf<Build extends () => OptionsSchema> = v.InferInput<ReturnType<Build>>;

/** The options with their defaults filled in. `owner` is the function's name, for messages. */
export function parseOptions<S extends OptionsSchema>(owner: string, schema: S, given: unknown = {}): v.InferOutput<S> {
  checkIsOptions(owner, given);
  const known = Object.keys(schema.entries);
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const valid = known.length > 0 ? `Its options are ${known.join(", ")}.` : "It takes none.";
    throw new OptionError(`${owner} has no option ${quote(unknown)}. ${valid}`, unknown);
  }
  const result = v.safeParse(schema, given, { abortEarly: true });
  if (result.success) return result.output;
  const name = String(result.issues[0].path?.[0].key);
  const entry = schema.entries[name];
  const { expects } = "wrapped" in entry ? (entry.wrapped as v.GenericSchema) : entry;
  throw new OptionError(`${owner}: ${name} must be ${expects}, not ${quote(Reflect.get(given, name))}.`, name);
}

export function checkIsOptions(owner: string, given: unknown): asserts given is object {
  if (typeof given !== "object" || given === null || Array.isArray(given)) {
    throw new OptionError(`${owner} takes an object of options, not ${quote(given)}.`);
  }
}

/** The schema keeps its `range` for option-facts.ts. */
function bounded(ends: Range, isWhole: boolean) {
  const range = { ...ends, isWhole };
  const noun = isWhole ? "a whole number" : "a number";
  const words = { min: "at least", above: "above", max: "at most", below: "below" };
  const limits = Object.entries(ends).map(([end, limit]) => ` ${words[end as keyof Range]} ${limit}`);
  const schema = v.custom<number>((value) => isInRange(value, range));
  Object.assign(schema, { range });
  return described(schema, limits.length > 0 ? `${noun},${limits.join(" and")}` : noun);
}
