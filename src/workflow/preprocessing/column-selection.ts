import * as v from "valibot";
import { DataError } from "../../data/errors.js";
import { type Features, type Frame, toFrame } from "../../data/frame.js";
import { predictionRows, trainingFrame, trainingWeights } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { FeatureModel, modelFormat } from "../../data/model.js";
import { widenVector } from "../../data/narrowing.js";
import { described, type OptionsOf, parseOptions } from "../../data/options.js";
import { columnPositions, retype, subSchema, takeColumns } from "../../data/reshape.js";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import { allWithin, savedAnyFloats, savedInts } from "../../data/saved-parts.js";
import { columnNames, type Schema } from "../../data/schema.js";
import { isSparse, type SparseMatrix, takeSparseColumns } from "../../data/sparse.js";
import { indices } from "../../data/vector.js";
import { ANY_COLUMNS } from "./step.js";

const KIND = "columnSelection";

export const columnKeys = () => described(v.array(v.union([v.string(), v.number()])), "a list of names or positions");

const selectOptions = () =>
  v.strictObject({
    keep: v.optional(columnKeys()),
    drop: v.optional(columnKeys(), []),
    text: v.optional(columnKeys(), []),
  });

/** Keeps the columns in `keep` (by default all) that are not in `drop`, and reads those in `text` as free text. */
export function selectColumns(given?: OptionsOf<typeof selectOptions>) {
  const options = parseOptions("selectColumns", selectOptions(), given);
  const consumer = { kind: "selectColumns", traits: ANY_COLUMNS };
  const fit = (X: Features, _y?: Labels, fitOptions?: FitOptions): ColumnSelection => {
    const all = toFrame(X);
    const names = columnNames(all.schema);
    const text = columnPositions(all.schema, options.text).map((at) => names[at]);
    const { schema, rows } = trainingFrame(
      retype(all, "text", ({ name }) => text.includes(name)),
      consumer,
    );
    trainingWeights(fitOptions, rows, consumer);
    const dropped = new Set(columnPositions(schema, options.drop));
    const wanted = options.keep ? new Set(columnPositions(schema, options.keep)) : indices(schema.width);
    const kept = Int32Array.from(wanted)
      .filter((at) => !dropped.has(at))
      .sort();
    // Named rows need not carry the dropped columns later.
    if (schema.named) return new ColumnSelection({ schema: subSchema(schema, kept), kept: indices(kept.length) });
    return new ColumnSelection({ schema, kept });
  };
  return learner({ kind: consumer.kind, task: "transform", options, traits: ANY_COLUMNS, fit });
}

interface SelectionState {
  readonly schema: Schema;
  /** Rising positions. */
  readonly kept: Int32Array;
  readonly scores?: Float64Array;
}

export class ColumnSelection extends FeatureModel<SelectionState> {
  readonly kind = KIND;
  readonly #outputSchema: Schema;
  #scores?: Float64Array;

  constructor(state: SelectionState) {
    super(state);
    if (state.kept.length === 0) throw new DataError("No column is left after the selection.");
    this.#outputSchema = subSchema(state.schema, state.kept);
  }

  /** The names of the columns that are kept. */
  get selected(): string[] {
    return columnNames(this.#outputSchema);
  }

  /** Each input column's score, where they were chosen by one. */
  get scores(): Float64Array | undefined {
    const { scores, schema } = this.state;
    this.#scores ??= scores && widenVector(scores, schema);
    return this.#scores;
  }

  transform(X: SparseMatrix): SparseMatrix;
  transform(X: Features): Frame;
  transform(X: Features): Frame | SparseMatrix {
    const consumer = { kind: KIND, traits: { ...ANY_COLUMNS, sparse: true } };
    const source = predictionRows(X, this.state.schema, consumer);
    if (isSparse(source)) return { ...takeSparseColumns(source, this.state.kept), schema: this.#outputSchema };
    return takeColumns(source, this.state.kept, this.#outputSchema);
  }
}

export function selectionFormat() {
  const state = v.pipe(
    v.strictObject({
      schema: savedNarrowable({ withRest: false }),
      kept: savedInts,
      scores: v.optional(savedAnyFloats),
    }),
    v.check(
      ({ schema, kept }) =>
        kept.length > 0 &&
        allWithin(kept, 0, schema.width) &&
        kept.every((column, at) => at === 0 || column > kept[at - 1]),
      "the kept columns are out of range or order",
    ),
  );
  return modelFormat(KIND, state, (checked) => new ColumnSelection(checked));
}
