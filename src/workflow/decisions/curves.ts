/** The curves from one class's score to its probability. */
import * as v from "valibot";
import { fitSigmoid, probabilityOf, type Sigmoid } from "../../compute/sigmoid.js";
import { savedFloats, savedNumber } from "../../data/saved-parts.js";
import { sum } from "../../data/vector.js";
import { sweep } from "../../evaluation/ranking.js";
import { fitIsotonic, type Isotonic, isotonicAt } from "./isotonic.js";
import type { ScoreKind } from "./scores.js";

export type Curve = Isotonic | (Sigmoid & { readonly ofLogOdds: boolean });

/** Held-out rows, leaving out those with no weight. */
export interface Sample {
  readonly scores: Float64Array;
  /** 1 for a row of the class, and 0 for any other. */
  readonly hits: Int32Array;
  readonly weights: Float64Array;
}

export const CURVE_FITS = {
  /**
   * A sigmoid of the log odds can leave good probabilities as they are, and tame those of naive Bayes. One of the
   * probabilities themselves suits votes, which are often exactly 0 or 1. The better fit is kept.
   */
  sigmoid(sample: Sample, kind: ScoreKind): Curve {
    const { scores, hits, weights } = sample;
    const signs = Float64Array.from(hits, (hit) => 2 * hit - 1);
    const plain = { ...fitSigmoid(scores, signs, weights), ofLogOdds: false };
    if (kind === "decisions") return plain;
    const ofLogOdds = { ...fitSigmoid(scores.map(logOdds), signs, weights), ofLogOdds: true };
    return lossOf(ofLogOdds, sample) < lossOf(plain, sample) ? ofLogOdds : plain;
  },
  isotonic: ({ scores, hits, weights }: Sample): Curve => fitIsotonic(sweep(hits, 1, scores, weights), scores.length),
};

export function curveAt(curve: Curve, score: number): number {
  return "scores" in curve ? isotonicAt(curve, score) : probabilityOf(curve, curve.ofLogOdds ? logOdds(score) : score);
}

/** Nearer to 0 or 1 than this, a probability is mostly rounding error. */
const NEAREST_TO_CERTAIN = 1e-12;

function logOdds(probability: number): number {
  const bounded = Math.min(Math.max(probability, NEAREST_TO_CERTAIN), 1 - NEAREST_TO_CERTAIN);
  return Math.log(bounded / (1 - bounded));
}

function lossOf(curve: Curve, { scores, hits, weights }: Sample): number {
  return -sum(scores.map((score, row) => weights[row] * Math.log(Math.abs(1 - hits[row] - curveAt(curve, score)))));
}

export function savedCurve() {
  const isotonic = v.pipe(
    v.strictObject({ scores: savedFloats, probabilities: savedFloats }),
    v.check(
      ({ scores, probabilities }) =>
        scores.length > 0 &&
        scores.length === probabilities.length &&
        scores.every((score, at) => at === 0 || (score > scores[at - 1] && score - scores[at - 1] < Infinity)) &&
        probabilities.every((probability) => probability > 0 && probability < 1),
      "the curve is not valid",
    ),
  );
  return v.union([isotonic, v.strictObject({ slope: savedNumber, offset: savedNumber, ofLogOdds: v.boolean() })]);
}
