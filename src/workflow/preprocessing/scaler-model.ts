import * as v from "valibot";
import { rescale } from "../../compute/scaling.js";
import { DataError } from "../../data/errors.js";
import { type Features, type Frame, frame } from "../../data/frame.js";
import { checkCells, predictionFrame, predictionRows, trainingWeights } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import type { FitOptions } from "../../data/learner.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { FeatureModel, modelFormat } from "../../data/model.js";
import { schemaWith, widenVector } from "../../data/narrowing.js";
import { type OriginOf, rescaledOrigin, type WithOrigins } from "../../data/origins.js";
import { growSchema } from "../../data/reshape.js";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import { savedFloats } from "../../data/saved-parts.js";
import { columnAt, isNumeric, type Schema, schemaOf } from "../../data/schema.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import { columnFinder, placesAmong } from "../../data/used-columns.js";
import { allFinite } from "../../data/vector.js";
import { addSummary, type Rule, type Summary, savedRule, scalingOf } from "./scaling-rules.js";
import { ANY_COLUMNS } from "./step.js";

interface ScalerState {
  readonly schema: Schema;
  readonly rule: Rule;
  readonly summary: Summary;
}

export function scalerConsumer({ kind }: Pick<Rule, "kind">) {
  const traits = { ...ANY_COLUMNS, scales: true, sparse: kind === "maxAbsScaler", weights: kind === "standardScaler" };
  return { kind, traits, narrowing: {} };
}

/** Maps each number x to (x - center) / scale. Missing values, categories and text pass through. */
export class Scaler extends FeatureModel<ScalerState> {
  readonly kind = "scaler";
  readonly #center: Float64Array;
  readonly #scale: Float64Array;
  readonly #outputSchema: Schema;
  /** NaN where training had no value: with nothing to scale it by, a later value would swamp the other columns. */
  readonly #shift: Float64Array;
  #wide?: Scaler;

  constructor(state: ScalerState) {
    super(state);
    const { schema } = state;
    const { center, scale } = scalingOf(state.rule, state.summary);
    const isScaled = (column: number) => !schema.columns || isNumeric(columnAt(schema, column));
    this.#center = center.map((value, column) => (isScaled(column) ? value : 0));
    this.#scale = scale.map((value, column) => (isScaled(column) && value > 0 ? value : 1));
    if (!allFinite(this.#center) || !allFinite(this.#scale)) {
      throw new DataError("Some column's values are too large to scale. Divide them by a constant first.");
    }
    const wasEmpty = (column: number) =>
      ["standardScaler", "minMaxScaler"].includes(state.rule.kind) && state.summary[0][column] === 0;
    this.#shift = this.#center.map((value, column) => (isScaled(column) && wasEmpty(column) ? Number.NaN : value));
    const columns = schema.columns?.map((column) =>
      column.type === "date" ? { ...column, type: "number" as const } : column,
    );
    this.#outputSchema = columns ? schemaOf(columns, schema.named) : this.schema;
  }

  /** What is subtracted from each column. */
  get center(): Float64Array {
    return this.#inFull.#center;
  }

  /** 1 for a constant column. */
  get scale(): Float64Array {
    return this.#inFull.#scale;
  }

  get #inFull(): Scaler {
    if (!this.state.schema.narrowed) return this;
    this.#wide ??= new Scaler({ ...this.state, schema: this.schema, summary: this.#summaryFor(this.schema) });
    return this.#wide;
  }

  #summaryFor(schema: Schema): Summary {
    const [first, second, third] = this.state.summary.map((values) => widenVector(values, this.state.schema, schema));
    return [first, second, third];
  }

  transform(X: SparseMatrix): SparseMatrix;
  transform(X: Features): Frame;
  transform(X: Features): Frame | SparseMatrix {
    const consumer = { ...scalerConsumer(this.state.rule), checksCellsItself: true };
    const source = predictionRows(X, this.schema, consumer);
    if (isSparse(source)) {
      const [scale, { narrowed }] = [this.#scale, this.state.schema];
      const places = narrowed ? placesAmong(narrowed.columns, source.indices) : source.indices;
      return {
        ...source,
        values: source.values.map((value, at) => (places[at] < 0 ? value : value / scale[places[at]])),
      };
    }
    const { scaled, mayHoldInfinity } = rescale(source, this.#inFull.#shift, this.scale);
    if (mayHoldInfinity) checkCells(source, consumer);
    return frame(matrix(source.rows, source.cols, scaled), this.#outputSchema, source.texts);
  }

  /** @internal */
  withOrigins(X: Features, originOf: OriginOf): WithOrigins {
    // One that keeps few of very many columns leaves the others as they are.
    const { narrowed } = this.state.schema;
    const placeOf = narrowed ? columnFinder(narrowed.columns) : (column: number) => column;
    const scaledOrigin = (column: number) => {
      const at = placeOf(column);
      return rescaledOrigin(originOf(column), this.#center[at] ?? 0, this.#scale[at] ?? 1);
    };
    return { output: this.transform(X), originOf: scaledOrigin };
  }

  /** Back to the original units. */
  inverseTransform(X: Features): Matrix {
    const { rows, cols, data, texts } = predictionFrame(X, this.#outputSchema, scalerConsumer(this.state.rule));
    const { center, scale } = this;
    const restored = data.map((value, at) => value * scale[at % cols] + center[at % cols]);
    return frame(matrix(rows, cols, restored), this.schema, texts);
  }

  /** The scaler that has also seen this batch. */
  partialFit(X: Features, _y?: Labels, options?: FitOptions): Scaler {
    const { rule } = this.state;
    const schema = growSchema(schemaWith(this.state.schema, X), X);
    const consumer = scalerConsumer(rule);
    const batch = predictionRows(X, schema, consumer);
    const weights = trainingWeights(options, batch.rows, consumer);
    return new Scaler({ schema, rule, summary: addSummary(rule, batch, weights, this.#summaryFor(schema)) });
  }
}

export function scalerFormat() {
  const state = v.pipe(
    v.strictObject({
      schema: savedNarrowable({ withRest: false }),
      rule: savedRule(),
      summary: v.tuple([savedFloats, savedFloats, savedFloats]),
    }),
    v.check(({ schema, summary }) => summary.every(({ length }) => length === schema.width), "the sizes do not match"),
  );
  return modelFormat("scaler", state, (checked) => new Scaler(checked));
}
