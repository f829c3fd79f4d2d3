import * as v from "valibot";
import { columnMoments } from "../../compute/moments.js";
import { columnQuantiles, sortedKnown } from "../../compute/quantiles.js";
import { defineLearner } from "../../data/define-learner.js";
import { type Features, type Frame, frame } from "../../data/frame.js";
import { checkCells, predictionFrame } from "../../data/input.js";
import { matrix } from "../../data/matrix.js";
import { FeatureModel, modelFormat } from "../../data/model.js";
import { choice, flag, option, real } from "../../data/options.js";
import type { OriginOf, WithOrigins } from "../../data/origins.js";
import { savedAnyFloats, savedSchema } from "../../data/saved-parts.js";
import { columnsOf, isNumeric, type Schema } from "../../data/schema.js";
import { argMax } from "../../data/vector.js";
import { ANY_COLUMNS, levelWeights } from "./step.js";

const KIND = "simpleImputer";

/**
 * Fills missing values: in numbers by `strategy`, and in categories with the commonest one unless `fillCategories` is
 * off. A column with no value at all is filled with 0, so the width never changes.
 */
export const simpleImputer = /* @__PURE__ */ defineLearner({
  kind: KIND,
  converts: [],
  task: "transform",
  summary: "Fills each column's missing values with one typical value.",
  options: () => ({
    strategy: option(
      "What fills a missing value among numbers.",
      choice(["mean", "median", "most_frequent", "constant"]),
      "mean",
    ),
    fillValue: option('The number that the "constant" strategy fills in.', real(), 0),
    fillCategories: option("Fills a missing value among categories with the commonest one.", flag(), true),
  }),
  traits: ({ strategy }) => ({
    ...ANY_COLUMNS,
    weights: strategy === "mean" || strategy === "constant",
    needsOnlyColumns: strategy === "constant",
  }),
  fit({ X, weights }, { strategy, fillValue, fillCategories }) {
    const means = strategy === "mean" ? columnMoments(X, weights).means : undefined;
    const medians = strategy === "median" ? columnQuantiles(X, [0.5]) : undefined;
    const fills = Float64Array.from(columnsOf(X.schema), (column, at) => {
      if (!isNumeric(column))
        return fillCategories && column.levels?.length ? argMax(levelWeights(X, at, weights)) : Number.NaN;
      if (means || strategy === "constant") return means ? means[at] : fillValue;
      return (medians ? medians[at][0] : commonest(sortedKnown(X, at))) || 0;
    });
    return new Imputer({ schema: X.schema, fills });
  },
});

/** What fills each column's missing values. */
export class Imputer extends FeatureModel<{ readonly schema: Schema; readonly fills: Float64Array }> {
  readonly kind = KIND;

  /** What fills each column: a number, or a category's position among its `levels`. */
  get statistics(): Float64Array {
    return this.state.fills;
  }

  /** @internal */
  withOrigins(X: Features, originOf: OriginOf): WithOrigins {
    return { output: this.transform(X), originOf };
  }

  transform(X: Features): Frame {
    const { schema, fills } = this.state;
    const consumer = { kind: KIND, traits: ANY_COLUMNS, checksCellsItself: true };
    const source = predictionFrame(X, schema, consumer);
    const { rows, cols, data, texts } = source;
    const filled = data.slice();
    for (let at = 0; at < filled.length; at++) {
      if (Number.isFinite(filled[at])) continue;
      if (!Number.isNaN(filled[at])) checkCells(source, consumer);
      filled[at] = fills[at % cols];
    }
    return frame(matrix(rows, cols, filled), schema, texts);
  }
}

export function imputerFormat() {
  const fitsColumns = ({ schema, fills }: Imputer["state"]) =>
    fills.length === schema.width &&
    columnsOf(schema).every((column, at) =>
      isNumeric(column)
        ? Number.isFinite(fills[at])
        : Number.isNaN(fills[at]) || column.levels?.[fills[at]] !== undefined,
    );
  const state = v.pipe(
    v.strictObject({ schema: savedSchema, fills: savedAnyFloats }),
    v.check((checked) => fitsColumns(checked), "the fills do not suit the columns"),
  );
  return modelFormat(KIND, state, (checked) => new Imputer(checked));
}

/** The smallest of the commonest values. */
function commonest(sorted: Float64Array): number {
  let [best, longest] = [sorted[0], 0];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    while (sorted[end] === sorted[start]) end++;
    if (end - start > longest) [best, longest] = [sorted[start], end - start];
  }
  return best;
}
