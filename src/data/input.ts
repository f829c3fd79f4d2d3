/** The door: every learner and model converts and checks its input here, once. */

import { checkWidth, conform } from "./conform.js";
import { cellError, DataError, OptionError, quote, quoteList } from "./errors.js";
import { dropUnusedLevels, type Features, type Frame, toFrame } from "./frame.js";
import { type EncodedLabels, encodeLabels, encodeTargets, type Label, type Labels } from "./labels.js";
import type { FitOptions, Traits } from "./learner.js";
import { inputSchema, type Narrowing, narrow, schemaFor } from "./narrowing.js";
import { isPlainObject } from "./realms.js";
import { columnAt, type Schema } from "./schema.js";
import { checkSparse, isSparse, type SparseMatrix, toSparse } from "./sparse.js";
import { allFinite } from "./vector.js";

/** Who is asking: `kind` goes into messages, and `traits` decide what is let in. */
export interface Consumer {
  readonly kind: string;
  readonly traits: Traits;
  /** Skips the pass over the cells. The algorithm calls `checkCells` if its own first pass meets NaN or Infinity. */
  readonly checksCellsItself?: boolean;
  /** Very wide sparse rows come with only the columns in use. Pass the state's schema to `predictionRows`. */
  readonly narrowing?: Narrowing;
}

export type SparseFrame = SparseMatrix & { readonly schema: Schema };

/** Dense or sparse rows with their schema. They may share the caller's memory: never write to them or keep them. */
export type Rows = Frame | SparseFrame;

const unowned = /* @__PURE__ */ new WeakSet<Float64Array>();

/** For cells that were made for one fit, and that nothing will write to. A model may then keep them as they are. */
export function handOver({ data }: Frame): void {
  unowned.add(data);
}

/** Cells that a model may keep. */
export function cellsToKeep(data: Float64Array): Float64Array {
  return unowned.has(data) ? data : data.slice();
}

export function trainingFrame(X: Features, consumer: Consumer): Frame {
  refuseSparse(X, consumer);
  const source = dropUnusedLevels(toFrame(X));
  checkNotEmpty(source, consumer);
  checkColumnTypes(source.schema, consumer);
  if (!consumer.checksCellsItself) checkCells(source, consumer);
  return source;
}

export function predictionFrame(X: Features, schema: Schema, consumer: Consumer): Frame {
  refuseSparse(X, consumer);
  const source = conform(X, schema);
  if (!consumer.checksCellsItself) checkCells(source, consumer);
  return source;
}

/** As `trainingFrame`, for a learner that takes sparse rows too. */
export function trainingRows(X: Features, consumer: Consumer): Rows {
  if (!isSparse(X) || !consumer.traits.sparse) return trainingFrame(X, consumer);
  checkNotEmpty(checkSparse(X), consumer);
  const schema = schemaFor(X, consumer.narrowing);
  return schema === X.schema ? { ...X, schema } : narrow(X, schema, consumer.narrowing?.fold);
}

export function predictionRows(X: Features, schema: Schema, consumer: Consumer): Rows {
  if (schema.narrowed) {
    const wide = predictionRows(X, inputSchema(schema), { ...consumer, checksCellsItself: false });
    return narrow(wide, schema, consumer.narrowing?.fold);
  }
  if (!isSparse(X) || !consumer.traits.sparse) return predictionFrame(X, schema, consumer);
  checkWidth(checkSparse(X).cols, schema);
  return { ...X, schema };
}

export function trainingLabels<L extends Label>(y: Labels<L>, rows: number): EncodedLabels<L> {
  const encoded = encodeLabels(y);
  checkLength("y", y.length, rows);
  return encoded;
}

export function trainingTargets(y: Labels, rows: number): Float64Array {
  const targets = encodeTargets(y);
  checkLength("y", y.length, rows);
  return targets;
}

const FIT_OPTIONS = ["sampleWeight", "onProgress", "onStep"];

/** A learner that needs no `y` would pass over options in its place. */
export function refuseOptionsAsY(y: unknown): void {
  const [name] = isPlainObject(y) && !("length" in y) ? Object.keys(y) : [];
  if (name) throw new OptionError(`fit takes its options third: fit(X, undefined, { ${name} }).`, name);
}

/** Checks `fit`'s third argument, and returns a copy of the weights if it has any. */
export function trainingWeights(
  options: FitOptions | undefined,
  rows: number,
  { kind, traits }: Consumer,
): Float64Array | undefined {
  const known = traits.innerFolds ? [...FIT_OPTIONS, "groups", "timeOrdered"] : FIT_OPTIONS;
  const unknown = Object.keys(options ?? {}).find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new OptionError(`fit has no option ${quote(unknown)}. Its options are ${quoteList(known)}.`, unknown);
  }
  const given = options?.sampleWeight;
  if (given === undefined) return undefined;
  if (!traits.weights) throw new OptionError(`${kind} does not take sampleWeight.`, "sampleWeight");
  checkLength("sampleWeight", given.length, rows);
  const weights = new Float64Array(rows);
  let total = 0;
  for (let row = 0; row < rows; row++) {
    if (!(Number.isFinite(given[row]) && given[row] >= 0)) {
      const problem = `The weight at row index ${row} is ${quote(given[row])}. Weights are finite and not negative.`;
      throw new DataError(problem, { row });
    }
    weights[row] = given[row];
    total += given[row];
  }
  if (total === 0) throw new DataError("Every sample weight is 0; at least one must be positive.");
  return weights;
}

export function checkLength(name: string, length: number, rows: number): void {
  if (length !== rows) throw new DataError(`${name} has ${length} values, but X has ${rows} rows.`);
}

/** Refuses infinite cells, and gaps unless the consumer takes them. */
export function checkCells({ cols, data, schema }: Frame, { kind, traits }: Consumer): void {
  if (allFinite(data)) return;
  for (let at = 0; at < data.length; at++) {
    const value = data[at];
    if (value - value === 0 || (traits.gaps && Number.isNaN(value))) continue;
    const problem = Number.isNaN(value)
      ? `is missing, and ${kind} needs every value. Wrap it in autoPipeline, or add a simpleImputer.`
      : `is ${value}. Replace it with a finite number or a missing value.`;
    throw cellError(Math.floor(at / cols), columnAt(schema, at % cols).name, problem);
  }
}

function checkColumnTypes({ columns = [] }: Schema, { kind, traits }: Consumer): void {
  for (const { name, type } of columns) {
    const fail = (problem: string) => new DataError(`Column ${quote(name)} holds ${problem}`, { column: name });
    if (type === "category" && !traits.categories) {
      throw fail(`categories, and ${kind} needs numbers. Wrap it in autoPipeline, which encodes them.`);
    }
    if (type === "text" && !traits.text) {
      throw fail(`free text, which ${kind} cannot use. Drop it, declare it a category, or use autoPipeline.`);
    }
  }
}

function refuseSparse(X: Features, { kind }: Consumer): void {
  if (isSparse(X)) throw new DataError(`${kind} needs dense features. Convert the SparseMatrix with toDense.`);
}

function checkNotEmpty({ rows, cols }: { rows: number; cols: number }, { kind }: Consumer): void {
  if (rows === 0 || cols === 0) throw new DataError(`X has no ${rows === 0 ? "rows" : "columns"} to fit ${kind} on.`);
}

/** Dense numbers as a SparseMatrix. Categories and missing values are refused, since it could not mark them. */
export function sparseOf(X: Features): SparseMatrix {
  if (isSparse(X)) return X;
  const [source, consumer] = [toFrame(X), { kind: "a SparseMatrix", traits: {} }];
  checkColumnTypes(source.schema, consumer);
  checkCells(source, consumer);
  return toSparse(source);
}
