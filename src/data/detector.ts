/**
 * What every outlier detector answers, in scikit-learn's convention: `scoreSamples` is lower for a more unusual row, and
 * a row that scores below the model's `offset` is an outlier.
 */
import type { Features } from "./frame.js";
import type { Fitted } from "./learner.js";
import { choice, either, option, real } from "./options.js";
import type { Figure, Step } from "./working.js";

export const INLIER = 1;
export const OUTLIER = -1;

export interface Detector extends Fitted {
  readonly offset: number;
  /** The training rows' scores, where `scoreSamples` would give others because each row would find itself. */
  readonly trainingScores?: Float64Array;
  scoreSamples(X: Features): Float64Array;
  /** The scores less `offset`, so negative for outliers. */
  decisionFunction(X: Features): Float64Array;
  /** -1 for an outlier and 1 for any other row. */
  predict(X: Features): Int32Array;
}

/** A mixture has `scoreSamples` too, but no `offset`. */
export function isDetector(model: Fitted): model is Detector {
  return "scoreSamples" in model && "offset" in model;
}

export function contaminationOption() {
  return option(
    'The share of the training rows to call outliers, or "auto" for the paper\'s threshold.',
    either(real({ above: 0, max: 0.5 }), choice(["auto"])),
    "auto",
  );
}

export function decisionsOf(scores: ArrayLike<number>, offset: number): Float64Array {
  return new Float64Array(scores).map((score) => score - offset);
}

export function verdictsOf(scores: ArrayLike<number>, offset: number): Int32Array {
  const verdicts = new Int32Array(scores.length);
  for (let row = 0; row < scores.length; row++) verdicts[row] = scores[row] < offset ? OUTLIER : INLIER;
  return verdicts;
}

export function verdictText(verdict: Figure): string {
  return verdict === OUTLIER ? "an outlier" : "no outlier";
}

/** The last step of an explanation. The books' figure, called `measure`, is the score with its sign changed. */
export function verdictStep(measure: string, score: number, offset: number): Step {
  const verdict =
    score < offset ? "above the threshold, so it is an outlier" : "not above the threshold, so it is no outlier";
  return { kind: "verdict", title: `Its ${measure} is ${verdict}`, facts: { [measure]: -score, threshold: -offset } };
}

/** The last step of a fit's working. */
export function thresholdStep(measure: string, scores: Float64Array, offset: number): Step {
  const outliers = scores.filter((score) => score < offset).length;
  const title = `A row whose ${measure} is above the threshold is an outlier`;
  return { kind: "threshold", title, facts: { threshold: -offset, outliers } };
}
