/**
 * Is one learner really better than another, or were the folds kind to it? Folds share most of their training rows, so
 * their scores go up and down together, and a plain paired t-test finds wins that are not there. The corrected
 * resampled t-test (Nadeau and Bengio, 2003) widens the variance to allow for that. For n differences d:
 *
 *   t = mean(d) / √((1/n + test rows / training rows) · variance(d)),  with n − 1 degrees of freedom
 *
 * However often the folds are repeated, the second term stays: repeats are no substitute for more rows.
 */
import * as v from "valibot";
import { DataError } from "../data/errors.js";
import { parseOptions, real } from "../data/options.js";
import { allFinite, mean, sum } from "../data/vector.js";

export interface TTest {
  /** Above 0 if the first scores are the higher. Infinite if they differ by the same amount in every fold, with no `step`. */
  readonly statistic: number;
  /** The chance of a difference as large, either way, between learners that are equally good. */
  readonly pValue: number;
  readonly df: number;
}

/** Differences that are this share of their mean apart are equal but for rounding. */
const ROUNDING = 1e-9;

/**
 * Tests whether two learners' scores differ by more than chance, allowing for folds that overlap. The scores are of
 * the same folds, in the same order. For k folds, `testToTrain` is 1 / (k − 1).
 * Scores that move in steps, as accuracy does by 1 / test rows, can differ alike in every fold by luck. `step` then
 * stands in for the deviation of 0.
 */
export function correctedTTest(
  scores: ArrayLike<number>,
  others: ArrayLike<number>,
  options: { readonly testToTrain: number; readonly step?: number },
): TTest {
  const schema = v.strictObject({ testToTrain: real({ min: 0 }), step: v.optional(real({ min: 0 }), 0) });
  const { testToTrain, step } = parseOptions("correctedTTest", schema, options);
  const differences = Float64Array.from(scores, (score, fold) => score - others[fold]);
  const df = differences.length - 1;
  if (df < 1 || scores.length !== others.length || !allFinite(differences))
    throw new DataError("A t-test needs two lists of finite scores, for the same two or more folds.");
  const lead = mean(differences);
  const measured = sum(differences.map((difference) => (difference - lead) ** 2)) / df;
  const variance = measured > (ROUNDING * lead) ** 2 ? measured : step ** 2;
  const statistic = lead === 0 ? 0 : lead / Math.sqrt((1 / differences.length + testToTrain) * variance);
  return { statistic, pValue: studentTails(statistic, df), df };
}

/** P(|T| ≥ |t|), to about 1e-15. For whole degrees of freedom it is a finite sum of powers of cos θ, where tan θ = t / √df. */
function studentTails(t: number, df: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(df));
  const cos = Math.cos(angle);
  const isOdd = df % 2 === 1;
  let series = 0;
  for (let power = df % 2, term = isOdd ? cos : 1; power < df; power += 2) {
    series += term;
    term *= (cos * cos * (power + 1)) / (power + 2);
  }
  const within = Math.sin(angle) * series;
  return Math.max(0, 1 - (isOdd ? (angle + within) / (Math.PI / 2) : within));
}
