/** A learner's score, beside what makes it readable: the baseline's, and the detail of its mistakes. */
import * as v from "valibot";
import { OptionError, quote } from "../../data/errors.js";
import { type Features, toFrame } from "../../data/frame.js";
import type { Label, Labels } from "../../data/labels.js";
import type { Learner } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import { flag, parseOptions } from "../../data/options.js";
import { isSparse } from "../../data/sparse.js";
import { type Detail, detailOf } from "../../evaluation/detail.js";
import { takeValues } from "../../evaluation/train-test-split.js";
import { type CrossValidateOptions, type CrossValidation, crossValidation } from "../validation/cross-validate.js";
import type { FoldScores } from "../validation/fold-scores.js";
import { copiesToKeep, keepingTogether } from "../validation/folds.js";
import type { OutOfFold } from "../validation/out-of-fold.js";
import { runHere } from "../validation/run-here.js";
import { checkLearner, progressOption } from "../validation/settings.js";
import { findAlgorithm, learnerOf } from "./algorithms.js";
import { type DecisionFigures, decisionFigures } from "./decision-figures.js";
import { Problem } from "./problem.js";

export interface Assessment extends CrossValidation {
  /** The scores, on the same folds, of always predicting the commonest class or the mean. */
  readonly baseline: FoldScores;
  /** Of all the folds' test rows together, each counted once: of repeated folds, the first repeat's. */
  readonly pooled: Detail;
  /** If the problem asks for calibration, a threshold or intervals. */
  readonly decisions?: DecisionFigures;
}

export type AssessOptions = Pick<CrossValidateOptions, "predictions" | "onProgress">;

/** A class is rare if it has less than this part of an equal share. */
const RARE = 0.5;

/** Cross-validates a learner as the problem says. */
export function assess(problem: Problem, learner: Learner, options?: AssessOptions): Assessment {
  checkProblem("assess", problem);
  checkLearner("assess", learner);
  const schema = v.strictObject({ predictions: v.optional(flag()), onProgress: progressOption() });
  const input = assessmentInput(problem, learner, parseOptions("assess", schema, options));
  const result = runHere(crossValidation(learner, ...input));
  return inContext(problem, result);
}

/** The arguments of `crossValidate` after the learner. */
export function assessmentInput(
  problem: Problem,
  learner: Learner,
  { predictions, onProgress }: AssessOptions = {},
): [Features, Labels, CrossValidateOptions] {
  const needsAnswers = predictions || problem.decisions !== undefined;
  const options = { ...problem.validation(), onProgress, predictions: needsAnswers || ("predict" as const) };
  return [problem.featuresFor([learner]), problem.y, options];
}

/** `bare` are the answers of the learner without its decisions. */
export function inContext(problem: Problem, validated: CrossValidation, bare?: OutOfFold): Assessment {
  const decisions = problem.decisions && validated.outOfFold && decisionFigures(problem, validated.outOfFold, bare);
  const result = { ...validated, ...(decisions && { decisions }) };
  const { X, y, task } = problem;
  // The features decide the folds, but the baseline need not be handed them in each.
  const options = problem.validation();
  const sameFolds = keepingTogether(options, copiesToKeep(isSparse(X) ? X : toFrame(X), options)?.groups);
  const baseline = runHere(crossValidation(baselineFor(task), matrix(X.rows, 1), y, sameFolds));
  const { rows, predictions } = validated.outOfFold as OutOfFold;
  return { ...result, baseline, pooled: detailOf(task, takeValues(y, rows), predictions) };
}

export function rareLabels({ classSizes, y }: Problem): Label[] {
  return [...classSizes].flatMap(([label, size]) => (size < (RARE * y.length) / classSizes.size ? [label] : []));
}

export function baselineFor(task: Problem["task"]): Learner {
  return learnerOf(findAlgorithm("baseline", task));
}

export function checkProblem(owner: string, problem: unknown): void {
  if (!(problem instanceof Problem))
    throw new OptionError(`${owner} takes what poseProblem(data) gives, not ${quote(problem)}.`);
}
