/**
 * Every validation is a procedure that plans trials, has them run, and combines their outcomes. A trial fits one
 * learner on one fold. The procedure does not know whether this thread, the pool or other machines ran them, which
 * is why all three give the same result to the bit.
 */
import { type ErrorRecord, restoreError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Fitted, Learner } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import { isA } from "../../data/realms.js";
import type { ScoreFunction } from "../../evaluation/scorers.js";
import type { Fold } from "../../evaluation/splits.js";
import type { Dataset } from "./dataset.js";

/** What a trial hands back beside its score. "answers" is every kind of prediction that the model offers. */
export const KEEPS = ["predict", "predictProba", "decisionFunction", "answers", "model", "trainScore"] as const;

export interface Trial {
  readonly learner: Learner;
  /** A position in the plan's folds. */
  readonly fold: number;
  readonly scoring?: string | ScoreFunction;
  readonly posLabel?: Label;
  readonly keep?: (typeof KEEPS)[number];
}

export interface Plan {
  readonly data: Dataset;
  /** X in the form that it was given, which is what a user's own learner or score expects. */
  readonly givenX?: Features;
  readonly folds: readonly Fold[];
  readonly trials: readonly Trial[];
  readonly onProgress?: (share: number) => void;
}

export interface Outcome {
  readonly seconds: number;
  readonly score?: number;
  /** Where the score is a mean over the classes, each one's own. NaN for those that the test rows lack. */
  readonly byClass?: Float64Array;
  /** The same score on the rows that the model was fitted on. */
  readonly trainScore?: number;
  /** Why the test rows have no such score. */
  readonly unscored?: string;
  /** A class among such rows that the training rows lack. */
  readonly unlearnt?: Label;
  readonly predictions?: ArrayLike<Label>;
  readonly probabilities?: Matrix;
  readonly decisions?: Matrix;
  readonly intervals?: Matrix;
  readonly model?: Fitted;
  /** A record when it came from elsewhere. */
  readonly error?: Error | ErrorRecord;
}

/** Yields plans, and is resumed with an outcome for each trial. */
export type Procedure<Result> = Generator<Plan, Result, Outcome[]>;

/** Every learner on every fold, fold by fold, so that one copy of a fold's rows serves all the learners. */
export function crossTrials(
  learners: readonly Learner[],
  folds: number,
  rest: Pick<Trial, "scoring" | "posLabel" | "keep">,
): Trial[] {
  return Array.from({ length: folds }, (_, fold) => learners.map((learner) => ({ learner, fold, ...rest }))).flat();
}

/** The outcomes of `crossTrials`, as a list of folds for each learner. */
export function byLearner(outcomes: readonly Outcome[], learners: number): Outcome[][] {
  return Array.from({ length: learners }, (_, at) =>
    Array.from({ length: outcomes.length / learners }, (_, fold) => outcomes[fold * learners + at]),
  );
}

export function throwFirstError(outcomes: readonly Outcome[]): void {
  const error = outcomes.find((outcome) => outcome.error)?.error;
  if (error) throw isA(error, Error) ? error : restoreError(error);
}

/** Runs a procedure whose plans are carried out elsewhere. */
export async function conduct<Result>(
  procedure: Procedure<Result>,
  run: (plan: Plan) => Promise<Outcome[]>,
): Promise<Result> {
  let step = procedure.next([]);
  while (!step.done) step = procedure.next(await run(step.value));
  return step.value;
}
