/** Combines the outcomes of a learner's folds. */
import { DataError, type ErrorRecord, quote, recordError } from "../../data/errors.js";
import { mean, sum } from "../../data/vector.js";
import { type Outcome, throwFirstError } from "./plan.js";

export interface FoldScores {
  /** In fold order, without any fold whose rows have no such score. */
  readonly scores: Float64Array;
  readonly mean: number;
  /** The deviation of `scores`, dividing by their number. */
  readonly std: number;
  /** The time spent fitting and scoring, added over the folds. */
  readonly seconds: number;
  /** Says which folds were left out, and why. */
  readonly warnings: readonly string[];
}

export interface Failure {
  readonly error: ErrorRecord;
}

export function foldScores(outcomes: readonly Outcome[]): FoldScores {
  throwFirstError(outcomes);
  const scores = Float64Array.from(overAllClasses(outcomes).flatMap((score) => score ?? []));
  if (scores.length === 0) throw new DataError(`No fold could be scored. ${whyUnscored(outcomes)}`);
  const warnings = outcomes.flatMap(({ unscored }, fold) =>
    unscored ? `Fold ${fold + 1} of ${outcomes.length} is left out of the mean. ${unscored}` : [],
  );
  const seconds = sum(outcomes.map((outcome) => outcome.seconds));
  return { scores, mean: mean(scores), std: deviation(scores), seconds, warnings };
}

/**
 * Each fold's score. One that lacks a class takes that class's mean over the folds that have it, or a rare class,
 * which is usually the hardest, would count for less than the others.
 */
export function overAllClasses(outcomes: readonly Outcome[]): (number | undefined)[] {
  const known = (values: Float64Array) => values.filter((value) => !Number.isNaN(value));
  const folds = outcomes.flatMap(({ byClass }) => (byClass ? [byClass] : []));
  const usual = folds.at(0)?.map((_, at) => mean(known(Float64Array.from(folds, (fold) => fold[at]))));
  return outcomes.map(({ score, byClass }) => {
    if (!byClass || !usual) return score;
    const filled = known(byClass.map((own, at) => (Number.isNaN(own) ? usual[at] : own)));
    return filled.length > known(byClass).length ? mean(filled) : score;
  });
}

function whyUnscored(outcomes: readonly Outcome[]): string {
  const unlearnt = outcomes.find((outcome) => outcome.unlearnt !== undefined)?.unlearnt;
  if (unlearnt === undefined) return `${outcomes[0].unscored} Use fewer folds or another score.`;
  const cause = `The fold that tests ${quote(unlearnt)} has no such row to train on, as when they are all of one subject`;
  return `${cause}. That class needs examples in at least two folds.`;
}

export function deviation(values: Float64Array): number {
  // Their mean may round to another number.
  if (values.every((value) => value === values[0])) return 0;
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

export interface Ranking<Tag> {
  /** Best first. Of equal means, the one listed first. */
  readonly results: readonly (Tag & FoldScores)[];
  readonly failures: readonly (Tag & Failure)[];
}

/** Throws the first learner's error only if they all failed. */
export function rankLearners<Tag extends object>(tags: readonly Tag[], outcomes: readonly Outcome[][]): Ranking<Tag> {
  const results: (Tag & FoldScores)[] = [];
  const failures: (Tag & Failure)[] = [];
  for (const [at, tag] of tags.entries()) {
    try {
      results.push({ ...tag, ...foldScores(outcomes[at]) });
    } catch (error) {
      failures.push({ ...tag, error: recordError(error) });
    }
  }
  if (results.length === 0) foldScores(outcomes[0]);
  return { results: results.sort((a, b) => b.mean - a.mean), failures };
}
