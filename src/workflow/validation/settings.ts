/** The options that cross-validation, comparison and search have in common. */
import * as v from "valibot";
import { OptionError, quote } from "../../data/errors.js";
import type { Label } from "../../data/labels.js";
import { type Fitted, isLearner, type Learner } from "../../data/learner.js";
import { described } from "../../data/options.js";
import { labelOption } from "../../evaluation/score-input.js";
import { type Scoring, scoringOption } from "../../evaluation/scorers.js";
import { perRowOption } from "../../evaluation/train-test-split.js";
import { type FoldSettings, foldEntries } from "./folds.js";

export interface FoldFitOptions extends FoldSettings {
  /** Used both to fit and to score. */
  readonly sampleWeight?: ArrayLike<number>;
  /** Called with the share of the fits that are done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
}

export interface ValidationOptions<M = Fitted> extends FoldFitOptions {
  /** Accuracy or r2 by default. */
  readonly scoring?: Scoring<M>;
  /** The class that precision, recall, F1 and average precision are about. One of many is set against the rest. */
  readonly posLabel?: Label;
}

/** What a validation decided from the data. */
export interface Decisions {
  /** The class that the score is about, if it depends on one. */
  readonly posLabel?: Label;
  /** The number of rows that repeat an earlier one and were kept with it. Absent if none were. */
  readonly copies?: number;
}

export function progressOption() {
  const isFunction = (value: unknown) => typeof value === "function";
  return v.optional(described(v.custom<(share: number) => void>(isFunction), "a function"));
}

export function foldFitEntries() {
  return { ...foldEntries(), sampleWeight: perRowOption<ArrayLike<number>>(), onProgress: progressOption() };
}

export function validationEntries() {
  return { ...foldFitEntries(), scoring: scoringOption(), posLabel: v.optional(labelOption()) };
}

export function checkLearner(owner: string, learner: unknown): asserts learner is Learner {
  if (isLearner(learner) && typeof learner.task === "string") return;
  const hint = typeof learner === "function" ? " Call the function to make one." : "";
  throw new OptionError(`${owner} takes a learner such as cart(), not ${quote(learner)}.${hint}`);
}
