/** What a threshold is chosen for. Each goal is a function of four counts, so one sweep tries every threshold. */

/** The rows of each kind, or their weight. */
export interface Confusion {
  readonly truePositives: number;
  readonly falsePositives: number;
  readonly falseNegatives: number;
  readonly trueNegatives: number;
}

export interface Costs {
  readonly falsePositive: number;
  readonly falseNegative: number;
}

/** Higher is better. */
export type ThresholdScore = (counts: Confusion) => number;

type Formula = (tp: number, fp: number, fn: number, tn: number) => number;

const ratio = (above: number, below: number) => (below > 0 ? above / below : 0);
const f1 = (found: number, mistakes: number) => ratio(2 * found, 2 * found + mistakes);

/** Precision and recall are not here, since either alone is best at an extreme that is of no use. */
const FORMULAS = {
  accuracy: (tp, fp, fn, tn) => (tp + tn) / (tp + fp + fn + tn),
  balanced_accuracy: (tp, fp, fn, tn) => (ratio(tp, tp + fn) + ratio(tn, tn + fp)) / 2,
  f1: (tp, fp, fn) => f1(tp, fp + fn),
  f1_macro: (tp, fp, fn, tn) => (f1(tp, fp + fn) + f1(tn, fp + fn)) / 2,
  f1_weighted: (tp, fp, fn, tn) => ((tp + fn) * f1(tp, fp + fn) + (tn + fp) * f1(tn, fp + fn)) / (tp + fp + fn + tn),
  matthews_corrcoef: (tp, fp, fn, tn) =>
    ratio(tp * tn - fp * fn, Math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
  cohen_kappa: (tp, fp, fn, tn) => ratio(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
} satisfies Record<string, Formula>;

export type ThresholdScoreName = keyof typeof FORMULAS;

export function thresholdScoreNames(): ThresholdScoreName[] {
  return Object.keys(FORMULAS) as ThresholdScoreName[];
}

export interface Goal {
  readonly name: string;
  /** The figure as it is shown. */
  readonly measure: ThresholdScore;
  /** 1 if more is better, and -1 if less is. */
  readonly sense: 1 | -1;
}

export interface GoalOptions {
  readonly costs?: Costs;
  readonly scoring?: ThresholdScoreName | ThresholdScore;
}

export function goalOf({ costs, scoring = "balanced_accuracy" }: GoalOptions): Goal {
  if (typeof scoring === "function") return { name: "score", measure: scoring, sense: 1 };
  const formula: Formula = costs
    ? (tp, fp, fn, tn) => (fp * costs.falsePositive + fn * costs.falseNegative) / (tp + fp + fn + tn)
    : FORMULAS[scoring];
  const measure = (counts: Confusion) =>
    formula(counts.truePositives, counts.falsePositives, counts.falseNegatives, counts.trueNegatives);
  return costs ? { name: "cost per row", measure, sense: -1 } : { name: scoring, measure, sense: 1 };
}

/** Whether it does not matter which of two classes is the positive one. */
export function isSymmetric({ costs, scoring }: GoalOptions): boolean {
  return costs ? costs.falsePositive === costs.falseNegative : typeof scoring !== "function" && scoring !== "f1";
}
