/** Several learners on the same folds, so that their differences do not come from the luck of the split. */
import { OptionError, quote } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Labels } from "../../data/labels.js";
import { isLearner, type Learner } from "../../data/learner.js";
import { parseOptions } from "../../data/options.js";
import { sum } from "../../data/vector.js";
import { correctedTTest } from "../../evaluation/significance.js";
import type { Fold } from "../../evaluation/splits.js";
import { type CrossValidateOptions, crossing, crossValidateOptions } from "./cross-validate.js";
import { type FoldScores, overAllClasses, type Ranking, rankLearners } from "./fold-scores.js";
import type { OutOfFold } from "./out-of-fold.js";
import { byLearner, type Outcome, type Procedure } from "./plan.js";
import { runHere } from "./run-here.js";
import { checkLearner, type Decisions } from "./settings.js";

export interface Compared<Name extends string = string> extends FoldScores {
  readonly name: Name;
  /** Against the best, by the corrected resampled t-test. It is 1 for the best itself, and with only one fold. */
  readonly pValue: number;
  readonly outOfFold?: OutOfFold;
}

export interface Comparison<Name extends string = string> extends Ranking<{ readonly name: Name }>, Decisions {
  readonly scoring: string;
  /** Best first. Of equal means, the one listed first. */
  readonly results: readonly Compared<Name>[];
  /** The others that these folds cannot tell from the best: those whose `pValue` is at least 0.05. */
  readonly ties: readonly Name[];
}

/** The customary level. */
export const SIGNIFICANCE = 0.05;

/**
 * Cross-validates several learners on the same folds, and tests each against the best. A learner that fails is listed
 * under `failures`. Only if they all fail is the first one's error thrown.
 */
export function compareLearners<Name extends string>(
  learners: Readonly<Record<Name, Learner>>,
  X: Features,
  y: Labels,
  options?: CrossValidateOptions,
): Comparison<Name> {
  return runHere(comparison(namedLearners(learners), X, y, options));
}

/** As pairs, since a user's names must not be keys of what crosses a thread. */
export function namedLearners<Name extends string>(learners: Readonly<Record<Name, Learner>>): [Name, Learner][] {
  const entries = typeof learners === "object" && !isLearner(learners) ? Object.entries(learners ?? {}) : [];
  if (entries.length > 0) return entries as [Name, Learner][];
  throw new OptionError("compareLearners takes learners by name, such as { tree: cart(), neighbours: knn() }.");
}

export function* comparison<Name extends string>(
  named: readonly (readonly [Name, Learner])[],
  X: Features,
  y: Labels,
  given?: object,
): Procedure<Comparison<Name>> {
  const options = parseOptions("compareLearners", crossValidateOptions(), given);
  const learners = named.map(([, learner]) => learner);
  for (const [name, learner] of named) {
    checkLearner("compareLearners", learner);
    if (learner.task === learners[0].task) continue;
    const tasks = `${quote(named[0][0])} is for ${learners[0].task} and ${quote(name)} for ${learner.task}`;
    throw new OptionError(`${tasks}, so their scores cannot be compared.`);
  }
  const { trials, setting, facts, answersOf } = crossing(learners, X, y, options);

  const outcomes = byLearner(yield { ...setting, trials }, learners.length);

  const ranking = rankLearners(
    named.map(([name]) => ({ name })),
    outcomes,
  );
  const outcomesOf = new Map(named.map(([name], at) => [name, outcomes[at]]));
  const ranked = ranking.results.map(({ name }) => outcomesOf.get(name) ?? []);
  const results = ranking.results.map((result, at) => ({
    ...result,
    pValue: pValueBetween(ranked[0], ranked[at], setting.folds, learners[0].task === "classification"),
    ...answersOf(ranked[at]),
  }));
  const ties = results.slice(1).flatMap(({ name, pValue }) => (pValue >= SIGNIFICANCE ? [name] : []));
  return { ...facts, results, ties, failures: ranking.failures };
}

/** On the folds where both have a score. */
function pValueBetween(
  first: readonly Outcome[],
  second: readonly Outcome[],
  folds: readonly Fold[],
  isCounted: boolean,
): number {
  const paired = [...folds.keys()].filter((at) => first[at].score !== undefined && second[at].score !== undefined);
  if (paired.length < 2) return 1;
  const rowsIn = (side: keyof Fold) => sum(paired.map((at) => folds[at][side].length));
  const scoresOf = (outcomes: readonly Outcome[]) =>
    overAllClasses(outcomes)
      .filter((_, at) => paired.includes(at))
      .map(Number);
  const options = { testToTrain: rowsIn("test") / rowsIn("train") };
  // A score that counts rows moves in steps of about one row's share.
  const step = isCounted ? paired.length / rowsIn("test") : 0;
  return correctedTTest(scoresOf(first), scoresOf(second), { ...options, step }).pValue;
}
