/** Follows columns through fitted steps, to say how each that comes out stands to the one that went in. */
import { frame } from "../../data/frame.js";
import type { Fitted, Transformer } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import { keptColumns } from "../../data/narrowing.js";
import { subSchema } from "../../data/reshape.js";
import { type ColumnSchema, columnAt, columnsOf, numericSchema, type Schema } from "../../data/schema.js";
import { columnFinder } from "../../data/used-columns.js";
import { ColumnSelection } from "./column-selection.js";
import { ColumnTransformer } from "./column-transformer.js";
import { OneHotEncoder } from "./one-hot-encoder.js";
import { PipelineModel } from "./pipeline.js";
import { Scaler } from "./scaler-model.js";

/** The column holds (x - centre) / scale, for an x in the units that `note` names, or else in its own. */
export interface Unit {
  readonly centre: number;
  readonly scale: number;
  readonly note?: string;
  /** The column whose category this one marks with a 1. */
  readonly category?: string;
}

/** A function, since sparse rows may have millions of columns. */
type Units = (position: number, column: ColumnSchema) => Unit;

const OWN: Unit = { centre: 0, scale: 1 };
/** A date is held in milliseconds since 1970. */
const DAYS: Unit = { centre: 0, scale: 1 / 86_400_000, note: "days" };
const asGiven: Units = (_, { type }) => (type === "date" ? DAYS : OWN);

/** These add, fill or encode columns, and leave the numbers that they keep as they are, under the same names. */
const KEEP_NUMBERS = ["simpleImputer", "oneHotEncoder", "ordinalEncoder", "targetEncoder", "dateParts"];

export function unitsAfter(steps: readonly Fitted[], given: Units = asGiven): Units {
  return steps.reduce((units, step) => through(step as Transformer & { kind?: string }, units), given);
}

function through(step: Transformer & { kind?: string }, before: Units): Units {
  const { schema } = step;
  if (step instanceof PipelineModel) return unitsAfter([...step.steps, step.final], before);
  if (!schema) return asGiven;
  const entering = (position: number) => before(position, columnAt(schema, position));
  if (step instanceof Scaler) {
    // One that keeps few of very many columns is read as it is held, and leaves the others as they are.
    const { narrowed, width } = step.state.schema;
    const held = narrowed ? new Scaler({ ...step.state, schema: numericSchema(width) }) : step;
    const placeOf = narrowed ? columnFinder(narrowed.columns) : (position: number) => position;
    return (position) => {
      const [{ centre, scale, ...rest }, at] = [entering(position), placeOf(position)];
      return { centre: centre + scale * (held.center[at] ?? 0), scale: scale * (held.scale[at] ?? 1), ...rest };
    };
  }
  if (step instanceof ColumnSelection) {
    const all = keptColumns(step.state.schema);
    return (position) => entering(all[step.state.kept[position]]);
  }
  if (step instanceof ColumnTransformer) {
    const stacked = step.state.parts.flatMap(({ positions, step: inner, weight = 1 }) => {
      const units = unitsAfter(inner ? [inner] : [], (at) => entering(positions[at]));
      const columns = inner
        ? columnsOf(outputOf(inner, subSchema(schema, positions)))
        : Array.from(positions, (at) => columnAt(schema, at));
      return columns.map((column, at) => units(at, column)).map((unit) => ({ ...unit, scale: unit.scale / weight }));
    });
    return (position) => stacked[position];
  }
  if (!KEEP_NUMBERS.includes(step.kind ?? "")) return asGiven;
  const output = outputOf(step, schema);
  const places = new Map(columnsOf(schema).map(({ name }, position) => [name, position]));
  const categories =
    step instanceof OneHotEncoder
      ? columnsOf(schema).flatMap(({ name, levels }, at) =>
          levels ? Array.from(step.state.kept[at], () => name) : [undefined],
        )
      : [];
  return (position) => {
    if (categories[position] !== undefined) return { ...OWN, category: categories[position] };
    const from = places.get(columnAt(output, position).name);
    if (from !== undefined && !columnAt(schema, from).levels) return entering(from);
    return step.kind === "targetEncoder" ? { ...OWN, note: "mean target" } : OWN;
  };
}

function outputOf(step: Transformer, input: Schema): Schema {
  const { schema, cols }: { schema?: Schema; cols: number } = step.transform(frame(matrix(0, input.width), input));
  return schema ?? numericSchema(cols);
}
