/** A classifier's scores, of either kind, with a column for each class. */
import { OptionError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Fitted } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import { Answers } from "../../evaluation/answers.js";
import type { OutOfFold } from "../validation/out-of-fold.js";

export const SCORE_KINDS = ["probabilities", "decisions"] as const;
export type ScoreKind = (typeof SCORE_KINDS)[number];

export const SCORE_WORDS = { probabilities: "probability", decisions: "decision value" };

export function scoresOf(model: Fitted, X: Features, kind: ScoreKind): Matrix {
  return new Answers(model, X, model.classes)[kind]();
}

export function gives(model: Fitted, kind: ScoreKind): boolean {
  return (kind === "decisions" ? model.decisionFunction : model.predictProba) !== undefined;
}

/** The held-out scores of the kind that is preferred, or else of the other. */
export function heldOutScores(owner: string, answers: OutOfFold, preferred: ScoreKind) {
  for (const kind of [preferred, ...SCORE_KINDS]) {
    const scores = answers[kind];
    if (scores) return { kind, scores };
  }
  throw new OptionError(`${owner} needs a model with predictProba or decisionFunction, and this one has neither.`);
}

/** A fold that lacks a class scores it ±Infinity, which here becomes the furthest score that is finite. */
export function withinRange(scores: Float64Array): Float64Array {
  let [least, most] = [Infinity, -Infinity];
  for (const score of scores) {
    if (!Number.isFinite(score)) continue;
    least = Math.min(least, score);
    most = Math.max(most, score);
  }
  return scores.map((score) => (least > most ? 0 : Math.min(Math.max(score, least), most)));
}
