/** Several learners on the same folds, so that their differences do not come from the luck of the split. */
import * as v from "valibot";
import { OptionError, quote } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Labels } from "../../data/labels.js";
import { isLearner, type Learner } from "../../data/learner.js";
import { parseOptions } from "../../data/options.js";
import { chooseScoring, positiveFor, scoringName } from "../../evaluation/scorers.js";
import { foldedData } from "./cross-validate.js";
import { labelsOf } from "./dataset.js";
import { type Ranking, rankLearners } from "./fold-scores.js";
import { byLearner, crossTrials, type Procedure } from "./plan.js";
import { runHere } from "./run-here.js";
import { checkLearner, type Decisions, type ValidationOptions, validationEntries } from "./settings.js";

export interface Comparison<Name extends string = string> extends Ranking<{ readonly name: Name }>, Decisions {
  readonly scoring: string;
}

/** A learner that fails is listed under `failures`. Only if they all fail is the first one's error thrown. */
export function compareLearners<Name extends string>(
  learners: Readonly<Record<Name, Learner>>,
  X: Features,
  y: Labels,
  options?: ValidationOptions,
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
  const options = parseOptions("compareLearners", v.strictObject(validationEntries()), given);
  const learners = named.map(([, learner]) => learner);
  for (const [name, learner] of named) {
    checkLearner("compareLearners", learner);
    if (learner.task === learners[0].task) continue;
    const tasks = `${quote(named[0][0])} is for ${learners[0].task} and ${quote(name)} for ${learner.task}`;
    throw new OptionError(`${tasks}, so their scores cannot be compared.`);
  }
  const scoring = chooseScoring(learners[0].task, options.scoring);
  const { copies, ...setting } = foldedData(learners[0].task, X, y, options);
  const positive = positiveFor(learners[0].task, scoring, labelsOf(setting.data), options.posLabel);

  const outcomes = yield { ...setting, trials: crossTrials(learners, setting.folds.length, { scoring, ...positive }) };

  const tags = named.map(([name]) => ({ name }));
  return {
    scoring: scoringName(scoring),
    ...positive,
    ...(copies && { copies }),
    ...rankLearners(tags, byLearner(outcomes, learners.length)),
  };
}
