/** What a saved linear model must hold. */
import * as v from "valibot";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import { savedAnyFloats, savedClasses, savedCount, savedFloats, savedMatrix } from "../../data/saved-parts.js";
import { type LinearClassifierState, type LinearState, planeClasses } from "./model.js";

export function linearEntries() {
  const schema = savedNarrowable({ withRest: false });
  return {
    schema,
    coef: savedMatrix,
    intercept: savedAnyFloats,
    means: v.optional(savedFloats),
    nIter: savedCount,
    converged: v.boolean(),
  };
}

export function classifierEntries() {
  return { ...linearEntries(), classes: savedClasses };
}

export function hasPlanes({ schema, coef, intercept, means }: LinearState, planes: number): boolean {
  const hasColumns = coef.cols === schema.width && (!means || means.length === schema.width);
  return hasColumns && coef.rows === planes && intercept.length === planes;
}

export const PLANES_MISMATCH = "the hyperplanes do not match the columns and classes";

/** A classifier's state, with a hyperplane for each class and some class to predict. */
export function withPlanes<State extends LinearClassifierState>(state: v.GenericSchema<unknown, State>) {
  return v.pipe(
    state,
    v.check((saved) => hasPlanes(saved, planeClasses(saved.classes.length).length), PLANES_MISMATCH),
    v.check(
      ({ classes, intercept }) =>
        !intercept.some(Number.isNaN) && (classes.length === 2 || intercept.some((value) => value > -Infinity)),
      "the intercepts leave no class to predict",
    ),
  );
}
