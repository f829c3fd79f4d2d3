import * as v from "valibot";
import { defineLearner } from "../../data/define-learner.js";
import { DataError, quote, quoteList } from "../../data/errors.js";
import { type Features, type Frame, frame } from "../../data/frame.js";
import { predictionFrame } from "../../data/input.js";
import { matrix } from "../../data/matrix.js";
import { FeatureModel, modelFormat } from "../../data/model.js";
import { described, option } from "../../data/options.js";
import type { OriginOf, WithOrigins } from "../../data/origins.js";
import { columnPositions } from "../../data/reshape.js";
import { savedLabel, savedSchema } from "../../data/saved-parts.js";
import { type ColumnSchema, columnsOf, type Schema, schemaOf } from "../../data/schema.js";
import { ANY_COLUMNS } from "./step.js";

const KIND = "ordinalEncoder";
const CONSUMER = { kind: KIND, traits: ANY_COLUMNS };

const encoderOptions = () => {
  const order = v.strictObject({ column: v.union([v.string(), v.number()]), order: v.array(savedLabel) });
  const orders = described(v.array(order), "a list of { column, order }");
  return { categories: option("The order of some columns' categories. The others are sorted.", orders, []) };
};

/**
 * Replaces each category by its position, in the `order` given for its column or else in sorted order. An unseen
 * category becomes a missing value. The numbers mean something to a distance only if the categories really have that
 * order.
 */
export const ordinalEncoder = /* @__PURE__ */ defineLearner({
  kind: KIND,
  converts: ["category"],
  task: "transform",
  summary: "Replaces each category by its position in an order.",
  options: encoderOptions,
  traits: ANY_COLUMNS,
  fit({ X: { schema } }, options) {
    const columns = [...columnsOf(schema)];
    for (const { column, order } of options.categories) {
      const [at] = columnPositions(schema, [column]);
      const { name, levels } = columns[at];
      if (!levels) throw new DataError(`Column ${quote(name)} does not hold categories.`, { column: name });
      const listed = new Set(order.map(String));
      const unlisted = levels.filter((level) => !listed.has(String(level)));
      if (unlisted.length > 0) {
        throw new DataError(`The order of ${quote(name)} leaves out ${quoteList(unlisted)}.`, { column: name });
      }
      columns[at] = { name, type: "category", levels: order, declared: true };
    }
    return new OrdinalEncoder({ schema: schemaOf(columns, schema.named) });
  },
});

/** The order of each column's categories. */
export class OrdinalEncoder extends FeatureModel<{ readonly schema: Schema }> {
  readonly kind = CONSUMER.kind;
  readonly #columns = columnsOf(this.schema);
  readonly #outputSchema = schemaOf(this.#columns.map(asNumber), this.schema.named);

  /** @internal */
  withOrigins(X: Features, originOf: OriginOf): WithOrigins {
    return { output: this.transform(X), originOf };
  }

  transform(X: Features): Frame {
    const { rows, cols, data, texts } = predictionFrame(X, this.schema, CONSUMER);
    const codes = data.map((value, at) => (value < 0 && this.#columns[at % cols].levels ? Number.NaN : value));
    return frame(matrix(rows, cols, codes), this.#outputSchema, texts);
  }
}

function asNumber(column: ColumnSchema): ColumnSchema {
  return column.levels ? { name: column.name, type: "number" } : column;
}

export function ordinalFormat() {
  return modelFormat(CONSUMER.kind, v.strictObject({ schema: savedSchema }), (state) => new OrdinalEncoder(state));
}
