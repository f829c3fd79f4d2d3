import type { LearnerFunction } from "../../data/define-learner.js";
import type { Features, Frame } from "../../data/frame.js";
import type { Labels } from "../../data/labels.js";
import type { FitOptions, LearnerOf } from "../../data/learner.js";
import type { Entries, Parsed } from "../../data/options.js";

/** The traits of a step that lets the columns it does not change pass through. */
export const ANY_COLUMNS = { categories: true, gaps: true, text: true };

export type FitWithTargets<Result> = (X: Features, y: Labels, options?: FitOptions) => Result;

/** The function of a step whose `fit` does not compile without the targets. */
export type SupervisedStep<E extends Entries, M, More = unknown> = LearnerFunction<
  E,
  Omit<LearnerOf<"transform", M, Parsed<E>>, "fit"> & { readonly fit: FitWithTargets<M> } & More
>;

export function isEmpty({ cols, data }: Frame, column: number): boolean {
  for (let at = column; at < data.length; at += cols) if (!Number.isNaN(data[at])) return false;
  return true;
}

/** The total weight of each of a category column's levels. */
export function levelWeights(
  { rows, cols, data, schema }: Frame,
  column: number,
  weights?: Float64Array,
): Float64Array {
  const totals = new Float64Array(schema.columns?.[column].levels?.length ?? 0);
  for (let row = 0; row < rows; row++) {
    const code = data[row * cols + column];
    if (code >= 0) totals[code] += weights ? weights[row] : 1;
  }
  return totals;
}
