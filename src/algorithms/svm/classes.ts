/** What both classifiers make of their input. */

import { withClassWeights } from "../../data/class-weights.js";
import type { Training } from "../../data/define-learner.js";
import { LimitError } from "../../data/errors.js";
import type { ClassifierSettings } from "./options.js";
import { calibrationFolds } from "./probability.js";

/** Each row's cost, each class's rows without those of no weight, and the folds if probabilities are wanted. */
export function weighClasses(
  training: Training<"classification">,
  { C, classWeight, probability, seed }: ClassifierSettings,
) {
  const { X, classes, codes, weights } = training;
  const costs = rowCosts(C, X.rows, withClassWeights(classWeight, training, weights));
  const members = classes.map((): number[] => []);
  for (let row = 0; row < X.rows; row++) if (costs[row] > 0) members[codes[row]].push(row);
  const groups = members.map((rows) => new Int32Array(rows));
  return {
    costs,
    groups,
    calibration: probability ? { folds: calibrationFolds(X, groups, seed), weights } : undefined,
  };
}

/** What each row pays for a unit of slack. */
export function rowCosts(C: number, rows: number, weights: Float64Array | undefined): Float64Array {
  const costs = weights ? weights.map((weight) => C * weight) : new Float64Array(rows).fill(C);
  if (costs.includes(Infinity) || !costs.some((cost) => cost > 0)) {
    throw new LimitError("C times the weights is beyond the range of numbers. Bring them nearer to 1.");
  }
  return costs;
}

/** Every pair of the given classes, in the order of their machines. The second of a pair is the positive one. */
export function classPairs(codes: Int32Array): [first: number, second: number][] {
  return Array.from(codes).flatMap((first, at) =>
    Array.from(codes.subarray(at + 1), (second): [number, number] => [first, second]),
  );
}
