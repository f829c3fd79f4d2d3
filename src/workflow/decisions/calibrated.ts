/**
 * Calibration: of the rows that are given 0.8, eight in ten should be of that class. A curve is fitted from held-out
 * scores to how often they were right: a sigmoid (Platt, 1999), which needs few rows but has one shape, or any rising
 * curve (Zadrozny and Elkan, 2002), which needs a thousand or so. With many classes, each has a curve against the
 * rest, and a row's probabilities are scaled to add up to 1.
 *
 * It cannot mend a bad ranking, and it holds only while the classes are as common as they were in training.
 */

import * as v from "valibot";
import { normalised } from "../../compute/sigmoid.js";
import type { Scale } from "../../data/contributions.js";
import type { Features } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Fitted, Learner, LearnerOf } from "../../data/learner.js";
import { columnOf, type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { bestClasses, modelFormat } from "../../data/model.js";
import { choice, type Given, option, type Parsed, parseOptions } from "../../data/options.js";
import { gather, indices } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import type { ModelOf } from "../preprocessing/pipeline.js";
import { CURVE_FITS, type Curve, curveAt, savedCurve } from "./curves.js";
import { DecisionModel, type Passed, savedInner } from "./model.js";
import { gives, heldOutScores, SCORE_KINDS, type ScoreKind, scoresOf, withinRange } from "./scores.js";
import { calibrationStep, curveStep } from "./working.js";
import { type Decision, type ForTask, foldOptions, wrap } from "./wrapper.js";

const KIND = "calibrated";
export const CALIBRATION_METHODS = ["sigmoid", "isotonic"] as const;

const calibratedOptions = () => ({
  method: option('The curve: "isotonic" takes any shape, but needs more rows.', choice(CALIBRATION_METHODS), "sigmoid"),
  ...foldOptions(),
});

export type CalibratedOptions = Given<ReturnType<typeof calibratedOptions>>;
type Settings = Parsed<ReturnType<typeof calibratedOptions>>;
export type Calibrated<M extends Fitted = Fitted> = CalibratedModel<M> &
  Passed<M, "predict" | "predictProba" | "decisionFunction">;

const CALIBRATION: Decision<Settings, CalibratedModel> = {
  kind: KIND,
  task: "classification",
  decide({ inner, heldOut: { answers, truth, weights }, trace }, { method }) {
    const { kind: reads, scores } = heldOutScores(KIND, answers, "decisions");
    const counted = indices(weights.length).filter((row) => weights[row] > 0);
    const curves = curvedClasses(scores.cols).map((code) => {
      const sample = {
        scores: withinRange(gather(columnOf(scores, code), counted)),
        hits: counted.map((row) => Number(truth[row] === code)),
        weights: gather(weights, counted),
      };
      const curve = CURVE_FITS[method](sample, reads);
      trace.step(() => curveStep(answers.classes[code], reads, curve, sample));
      return curve;
    });
    return new CalibratedModel({ inner, reads, curves });
  },
  revise: ({ state: { reads, curves } }, { rows, classes, ...given }) => {
    const probabilities = probabilitiesBy(curves, given[reads] as Matrix);
    return { rows, classes, probabilities, predictions: bestClasses(classes, probabilities) };
  },
};

/** Any classifier, with probabilities that mean what they say. */
export function calibrated<Inner extends Learner>(
  learner: Inner & NoInfer<ForTask<Inner, "classification">>,
  options?: CalibratedOptions,
): LearnerOf<"classification", Calibrated<ModelOf<Inner>>, Settings & { readonly learner: Inner }> {
  return wrap(CALIBRATION, learner, parseOptions(KIND, v.strictObject(calibratedOptions()), options)) as never;
}

/** Of two classes only the second needs a curve. */
function curvedClasses(classes: number): number[] {
  return classes === 2 ? [1] : [...indices(classes)];
}

function probabilitiesBy(curves: readonly Curve[], scores: Matrix): Matrix {
  const { rows, cols, data } = scores;
  const result = matrix(rows, cols);
  for (let row = 0; row < rows; row++) {
    if (cols === 2) {
      result.data[2 * row + 1] = curveAt(curves[0], data[2 * row + 1]);
      result.data[2 * row] = 1 - result.data[2 * row + 1];
    } else
      result.data.set(normalised(rowOf(scores, row).map((score, code) => curveAt(curves[code], score))), row * cols);
  }
  return result;
}

interface State<M> {
  readonly inner: M;
  readonly reads: ScoreKind;
  readonly curves: readonly Curve[];
}

export class CalibratedModel<M extends Fitted = Fitted> extends DecisionModel<M, State<M>> {
  readonly kind = KIND;

  constructor(state: State<M>) {
    // Its sign would not agree with these probabilities.
    super(state, ["decisionFunction", "contributions"]);
    const contributions = state.inner.contributions?.bind(state.inner);
    if (!contributions) return;
    // They add up to what the curves are given, and must not pass for these probabilities.
    const value: typeof contributions = (X, options) => {
      const inner = contributions(X, options);
      return { ...inner, scale: `uncalibrated ${inner.scale.replace("uncalibrated ", "") as Scale}` };
    };
    Object.defineProperty(this, "contributions", { value });
  }

  get classes(): readonly Label[] {
    return this.inner.classes ?? [];
  }

  /** The curve that turns scores into probabilities. */
  get method(): Settings["method"] {
    return "scores" in this.state.curves[0] ? "isotonic" : "sigmoid";
  }

  predictProba(X: Features): Matrix {
    return probabilitiesBy(this.state.curves, scoresOf(this.inner, X, this.state.reads));
  }

  /** The most probable class, unless a threshold inside has been chosen to decide that. */
  predict(X: Features): Label[] {
    const decided = "threshold" in this.inner ? this.inner.predict?.(X) : undefined;
    return decided ? Array.from(decided) : bestClasses(this.classes, this.predictProba(X));
  }

  explain(X: Features): Explanation[] {
    const { inner, reads, curves } = this.state;
    const scores = scoresOf(inner, X, reads);
    const probabilities = probabilitiesBy(curves, scores);
    return this.explained(X, this.predict(X), (row) =>
      calibrationStep(this.classes, reads, curves, rowOf(scores, row), rowOf(probabilities, row)),
    );
  }
}

export function calibratedFormat() {
  const state = v.pipe(
    v.strictObject({ inner: savedInner("classification"), reads: choice(SCORE_KINDS), curves: v.array(savedCurve()) }),
    v.check(
      ({ inner, reads, curves }) =>
        gives(inner, reads) && curves.length === curvedClasses(inner.classes?.length ?? 0).length,
      "the curves do not suit the model",
    ),
  );
  return modelFormat(KIND, state, (checked) => new CalibratedModel(checked));
}
