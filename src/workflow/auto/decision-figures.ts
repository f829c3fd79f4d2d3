/** What a problem's decisions are worth, on rows that neither they nor the model were fitted on. */
import type { Label } from "../../data/labels.js";
import { columnOf } from "../../data/matrix.js";
import { bestClasses } from "../../data/model.js";
import { mean } from "../../data/vector.js";
import { brierScoreLoss, logLoss } from "../../evaluation/probability.js";
import { type Confusion, goalOf } from "../decisions/goals.js";
import type { OutOfFold } from "../validation/out-of-fold.js";
import type { Problem } from "./problem.js";

export interface ProbabilityLosses {
  readonly logLoss: number;
  readonly brier: number;
}

/** Each is pooled over the folds. */
export interface DecisionFigures {
  readonly calibration?: ProbabilityLosses & { readonly uncalibrated?: ProbabilityLosses };
  readonly threshold?: Confusion & {
    /** "cost per row", or the score's name. */
    readonly measure: string;
    readonly value: number;
    /** The same for predicting the likeliest class. */
    readonly plain: number;
  };
  readonly intervals?: { readonly coverage: number; readonly meanWidth: number };
}

/** `bare` are the answers of the learner without its decisions, on the same folds. */
export function decisionFigures(
  problem: Pick<Problem, "decisions" | "posLabel" | "y">,
  answers: OutOfFold,
  bare?: OutOfFold,
): DecisionFigures {
  const { method, goal } = problem.decisions ?? {};
  const { rows, classes, predictions, probabilities, decisions, intervals } = answers;
  const truth = Array.from(rows, (row) => problem.y[row] as Label);
  if (intervals) {
    const [lows, highs] = [columnOf(intervals, 0), columnOf(intervals, 1)];
    const inside = truth.map((target, at) => Number(lows[at] <= Number(target) && Number(target) <= highs[at]));
    return { intervals: { coverage: mean(inside), meanWidth: mean(highs.map((high, at) => high - lows[at])) } };
  }
  const lossesOf = (given: OutOfFold["probabilities"]) =>
    given && {
      logLoss: logLoss(truth, given, { labels: classes }),
      brier: brierScoreLoss(truth, given, { labels: classes }),
    };
  const losses = method && lossesOf(probabilities);
  const figures = losses ? { calibration: { ...losses, uncalibrated: lossesOf(bare?.probabilities) } } : {};
  const scores = probabilities ?? decisions;
  if (!goal || !scores) return figures;
  const { name, measure } = goalOf(goal);
  const { posLabel = classes[1] } = problem;
  const counts = confusionOf(truth, predictions, posLabel);
  const plain = measure(confusionOf(truth, bestClasses(classes, scores), posLabel));
  return { ...figures, threshold: { measure: name, value: measure(counts), plain, ...counts } };
}

function confusionOf(truth: readonly Label[], predictions: ArrayLike<Label>, posLabel: Label): Confusion {
  const counts = [0, 0, 0, 0];
  for (const [at, label] of truth.entries())
    counts[2 * Number(label === posLabel) + Number(predictions[at] === posLabel)]++;
  const [trueNegatives, falsePositives, falseNegatives, truePositives] = counts;
  return { truePositives, falsePositives, falseNegatives, trueNegatives };
}
