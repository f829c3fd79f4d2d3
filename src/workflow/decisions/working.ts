/** The steps that the decisions show: one as each is fitted, and one for a row. */
import { quote } from "../../data/errors.js";
import type { Label } from "../../data/labels.js";
import { stepTable } from "../../data/trace.js";
import { indices } from "../../data/vector.js";
import type { Step } from "../../data/working.js";
import type { Sweep } from "../../evaluation/ranking.js";
import { type Curve, curveAt, type Sample } from "./curves.js";
import type { Confusion, Goal } from "./goals.js";
import type { HeldOut } from "./held-out.js";
import { reliabilityBands } from "./reliability.js";
import { SCORE_WORDS, type ScoreKind } from "./scores.js";

/** Beside the best and the plain one. */
const OTHER_CUTS_SHOWN = 7;

export function curveStep(label: Label, reads: ScoreKind, curve: Curve, sample: Sample): Step {
  const word = SCORE_WORDS[reads];
  const shape: Pick<Step, "title" | "facts"> =
    "scores" in curve
      ? { title: `a rising curve through its held-out ${word}`, facts: { points: curve.scores.length } }
      : {
          title: `1 / (1 + exp(−(slope × ${curve.ofLogOdds ? "log odds" : word} + offset)))`,
          facts: { slope: curve.slope, offset: curve.offset },
        };
  const columns = ["rows", `mean ${word}`, "share in the class", "curve there"];
  return {
    kind: "curve",
    title: `Calibrate ${quote(label)} by ${shape.title}`,
    facts: shape.facts,
    table: stepTable(columns, reliabilityBands(sample), ({ rows, score, share }) => [
      rows,
      score,
      share,
      curveAt(curve, score),
    ]),
  };
}

export function calibrationStep(
  classes: readonly Label[],
  reads: ScoreKind,
  curves: readonly Curve[],
  scores: Float64Array,
  probabilities: Float64Array,
): Step {
  const isScaled = curves.length > 1;
  const columns = ["class", SCORE_WORDS[reads], ...(isScaled ? ["on its curve"] : []), "calibrated"];
  return {
    kind: "calibration",
    title: `Calibrate the ${SCORE_WORDS[reads]}${isScaled ? ", and scale the results to add up to 1" : ""}`,
    table: stepTable(columns, classes, (label, code) => [
      label,
      scores[code],
      ...(isScaled ? [curveAt(curves[code], scores[code])] : []),
      probabilities[code],
    ]),
  };
}

export function cutsStep(
  label: Label,
  reads: ScoreKind,
  goal: Goal,
  { threshold, plain }: { threshold: number; plain: number },
  { thresholds }: Sweep,
  countsFrom: (cut: number) => Confusion,
): Step {
  const others = Array.from(
    indices(OTHER_CUTS_SHOWN),
    (at) => thresholds[Math.ceil(((at + 0.5) / OTHER_CUTS_SHOWN) * (thresholds.length - 1))],
  );
  const cuts = [...new Set([threshold, plain, ...others])].sort((a, b) => a - b);
  return {
    kind: "threshold",
    title: `Try every cut in the held-out ${SCORE_WORDS[reads]} of ${quote(label)}, for the best ${goal.name}`,
    facts: { cuts: thresholds.length, threshold },
    table: stepTable(
      ["threshold", "true positives", "false positives", "false negatives", goal.name, ""],
      cuts,
      (cut) => {
        const counts = countsFrom(cut);
        const remark = cut === threshold ? "best" : cut === plain ? "plain" : "";
        return [cut, counts.truePositives, counts.falsePositives, counts.falseNegatives, goal.measure(counts), remark];
      },
    ),
  };
}

export function thresholdStep(label: Label, reads: ScoreKind, score: number, threshold: number): Step {
  const verdict = score >= threshold ? "reaches the threshold, so it is" : "is below the threshold, so it is not";
  return {
    kind: "threshold",
    title: `The ${SCORE_WORDS[reads]} of ${quote(label)} ${verdict} predicted`,
    facts: { [SCORE_WORDS[reads]]: score, threshold },
  };
}

interface Scale {
  readonly coverage: number;
  readonly multiplier: number;
}

/** `places` are the positions, among the held-out rows, of those that `spreads` and `ratios` are for. */
export function multiplierStep(
  { answers: { rows, predictions }, truth }: HeldOut,
  places: Int32Array,
  spreads: Float64Array,
  ratios: Float64Array,
  { coverage, multiplier }: Scale,
): Step {
  return {
    kind: "multiplier",
    title: "Divide each held-out error by the spread expected of its row, and take the ratio that covers enough rows",
    facts: { rows: places.length, coverage, multiplier },
    table: stepTable(["row", "target", "prediction", "spread", "|error| / spread"], places, (place, at) => [
      rows[place] + 1,
      truth[place],
      predictions[place],
      spreads[at],
      ratios[at],
    ]),
  };
}

export function intervalStep(
  { coverage, multiplier }: Scale,
  prediction: number,
  spread: number,
  ends: Float64Array,
): Step {
  return {
    kind: "interval",
    title: "The interval is the prediction ± multiplier × spread",
    facts: { coverage, prediction, multiplier, spread, low: ends[0], high: ends[1] },
  };
}
