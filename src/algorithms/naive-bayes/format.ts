import * as v from "valibot";
import type { Matrix } from "../../data/matrix.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { integer, real } from "../../data/options.js";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import {
  allWithin,
  savedClasses,
  savedCount,
  savedFloats,
  savedInts,
  savedMatrix,
  savedMatrixOf,
} from "../../data/saved-parts.js";
import { columnAt } from "../../data/schema.js";
import { sum } from "../../data/vector.js";
import { NaiveBayes } from "./naive-bayes.js";
import { MAX_PRIOR_ALPHA, VARIANTS, type Variant } from "./options.js";
import type { Tallies, Tally } from "./tallies.js";

export function formats(): ModelFormat[] {
  const amounts = v.pipe(
    savedFloats,
    v.check((values) => allWithin(values, 0, Infinity), "expected no negative count"),
  );
  const counts = savedMatrixOf(amounts);
  const tally = v.variant("type", [
    v.object({ type: v.literal("gaussian"), columns: savedInts, weights: counts, means: savedMatrix, squares: counts }),
    v.object({ type: v.literal("multinomial"), counts }),
    v.object({ type: v.literal("bernoulli"), present: counts, gaps: counts }),
    v.object({ type: v.literal("category"), column: savedCount, counts }),
    v.object({ type: v.literal("words"), column: savedCount, words: v.array(v.string()), counts }),
  ]);
  const settings = v.strictObject({
    alpha: real({ min: 0 }),
    varSmoothing: real({ above: 0 }),
    binarize: real(),
    fitPrior: v.boolean(),
    // The first format had neither.
    ddof: v.optional(integer({ min: 0, max: 1 }), 0),
    priorAlpha: v.optional(real({ min: 0, max: MAX_PRIOR_ALPHA }), 0),
    variant: v.picklist(Object.keys(VARIANTS) as Variant[]),
  });
  const state = v.pipe(
    v.strictObject({
      schema: savedNarrowable({ withRest: true }),
      settings,
      classes: savedClasses,
      classWeights: amounts,
      tallies: v.array(tally),
    }),
    v.check(
      ({ classes, classWeights }) => classWeights.length === classes.length && sum(classWeights) > 0,
      "the class weights do not suit the classes",
    ),
    v.check(
      (checked) => checked.tallies.every((counted) => fits(counted, checked)),
      "a tally does not suit the columns",
    ),
  );
  return [modelFormat("naiveBayes", state, (checked) => new NaiveBayes(checked))];
}

function fits(tally: Tally, { schema, classes, settings }: Tallies): boolean {
  const sized = (width: number | undefined, ...tables: Matrix[]) =>
    tables.every(({ rows, cols }) => rows === classes.length && cols === width);
  if (schema.narrowed && tally.type !== "multinomial" && tally.type !== "bernoulli") return false;
  switch (tally.type) {
    case "gaussian":
      return (
        allWithin(tally.columns, 0, schema.width) &&
        sized(tally.columns.length, tally.weights, tally.means, tally.squares)
      );
    case "multinomial":
      return sized(schema.width, tally.counts);
    case "bernoulli":
      return settings.alpha > 0 && sized(schema.width, tally.present, tally.gaps);
    case "category":
      return sized(columnAt(schema, tally.column).levels?.length, tally.counts);
    case "words":
      return columnAt(schema, tally.column).type === "text" && sized(tally.words.length, tally.counts);
  }
}
