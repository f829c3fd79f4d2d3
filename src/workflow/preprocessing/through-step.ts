/** Following the user's columns through fitted steps. */
import type { Features } from "../../data/frame.js";
import type { Transformer } from "../../data/learner.js";
import {
  commonSource,
  type OriginOf,
  type Origins,
  type TellsOrigins,
  unscaled,
  type WithOrigins,
} from "../../data/origins.js";
import { columnNames, type Schema } from "../../data/schema.js";
import { schemaOfBlock } from "./stack-columns.js";

/** What the steps make of X, with its columns and the origin of each. */
export function throughSteps(steps: readonly Transformer[], X: Features, given: Origins) {
  let [features, columns] = [X, given];
  for (const step of steps) {
    const { output, originOf } = throughStep(step, features, columns);
    [features, columns] = [output, { schema: schemaOfBlock(output), originOf }];
  }
  return { features, columns };
}

/** A step that does not say what it does may have used all its columns in each one that it gives. */
export function throughStep(step: Transformer & Partial<TellsOrigins>, X: Features, columns: Origins): WithOrigins {
  const originOf = matchedTo(step.schema, columns);
  if (step.withOrigins) return step.withOrigins(X, originOf);
  const origins = Array.from({ length: (step.schema ?? columns.schema).width }, (_, column) => originOf(column));
  const origin = unscaled(commonSource(origins, Reflect.get(step, "kind") ?? "a step of your own"));
  return { output: step.transform(X), originOf: () => origin };
}

/** The origins by position in `wanted`. A model with named columns asks only for those that it reads. */
export function matchedTo(wanted: Schema | undefined, { schema, originOf }: Origins): OriginOf {
  if (!wanted?.named || !schema.named || wanted === schema) return originOf;
  const positions = new Map(columnNames(schema).map((name, column) => [name, column]));
  const sources = columnNames(wanted).map((name, column) => positions.get(name) ?? column);
  return (column) => originOf(sources[column]);
}
