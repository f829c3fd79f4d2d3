/** Following the user's columns through fitted steps. */
import type { Features } from "../../data/frame.js";
import type { Transformer } from "../../data/learner.js";
import { commonOrigin, type OriginOf, type TellsOrigins, type WithOrigins } from "../../data/origins.js";
import { columnNames, type Schema } from "../../data/schema.js";

/** The columns of some rows, and the origin of each. */
interface Columns {
  readonly schema: Schema;
  readonly originOf: OriginOf;
}

/** A step that does not say what it does may have used all its columns in each one that it gives. */
export function throughStep(step: Transformer & Partial<TellsOrigins>, X: Features, columns: Columns): WithOrigins {
  const originOf = matchedTo(step.schema, columns);
  if (step.withOrigins) return step.withOrigins(X, originOf);
  const origins = Array.from({ length: (step.schema ?? columns.schema).width }, (_, column) => originOf(column));
  const origin = commonOrigin(origins, Reflect.get(step, "kind") ?? "a step of your own");
  return { output: step.transform(X), originOf: () => origin };
}

/** The origins by position in `wanted`. A model with named columns asks only for those that it reads. */
export function matchedTo(wanted: Schema | undefined, { schema, originOf }: Columns): OriginOf {
  if (!wanted?.named || !schema.named || wanted === schema) return originOf;
  const positions = new Map(columnNames(schema).map((name, column) => [name, column]));
  const sources = columnNames(wanted).map((name, column) => positions.get(name) ?? column);
  return (column) => originOf(sources[column]);
}
