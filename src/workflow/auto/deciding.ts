/** From the user's wishes to the wrappers that calibrate a learner, choose its threshold or give it intervals. */
import * as v from "valibot";
import { OptionError, quote } from "../../data/errors.js";
import type { Learner } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { choice, either, flag, real } from "../../data/options.js";
import { CALIBRATION_METHODS, calibrated } from "../decisions/calibrated.js";
import { type GoalOptions, isSymmetric, type ThresholdScoreName, thresholdScoreNames } from "../decisions/goals.js";
import { coverageSchema, withIntervals } from "../decisions/intervals.js";
import { withThreshold } from "../decisions/threshold.js";
import type { Note } from "./notes.js";
import type { Target } from "./target.js";

export interface DecisionOptions {
  /** True chooses the method by the number of rows. */
  readonly calibrate?: boolean | (typeof CALIBRATION_METHODS)[number];
  /** Either cost asks for a threshold. The other is then 1 by default. */
  readonly falsePositiveCost?: number;
  /** What it costs to miss a row of the positive class. */
  readonly falseNegativeCost?: number;
  /** The score that a threshold is to make greatest. */
  readonly thresholdFor?: ThresholdScoreName;
  /** The share of targets that the intervals should hold. */
  readonly coverage?: number;
}

export const decisionEntries = () => ({
  calibrate: v.optional(either(flag(), choice(CALIBRATION_METHODS))),
  falsePositiveCost: v.optional(real({ above: 0 })),
  falseNegativeCost: v.optional(real({ above: 0 })),
  thresholdFor: v.optional(choice(thresholdScoreNames())),
  coverage: v.optional(coverageSchema()),
});

/** Absent parts were not asked for. */
export interface DecisionPlan {
  readonly method?: (typeof CALIBRATION_METHODS)[number];
  readonly goal?: GoalOptions;
  readonly coverage?: number;
}

/** With fewer rows of any class, an isotonic curve follows their luck. */
const ISOTONIC_FROM_ROWS = 1000;

/** Undefined if none was asked for. */
export function planDecisions(
  { task, classSizes, posLabel }: Target,
  options: DecisionOptions & { readonly firstRows?: boolean },
  note: Note,
): DecisionPlan | undefined {
  const asked = (Object.keys(decisionEntries()) as (keyof DecisionOptions)[]).filter((name) => options[name]);
  if (asked.length === 0) return undefined;
  for (const name of asked) {
    const needed = name === "coverage" ? "regression" : "classification";
    const remedy = setting(name, options[name]);
    if (task !== needed) throw new OptionError(say`${remedy} is for ${needed}, and this is ${task}.`, name);
    if (options.firstRows) throw new OptionError(say`${remedy} needs all the rows at once, not in batches.`, name);
  }
  const { calibrate, coverage } = options;
  const goal = goalFrom(options);
  if (goal && posLabel === undefined && !(classSizes.size === 2 && isSymmetric(goal))) {
    const problem = "A threshold is for one class, and it is not clear which";
    throw new OptionError(say`${problem}. Name it with ${setting("posLabel")}.`, "posLabel");
  }
  if (goal?.costs && posLabel !== undefined) {
    const { falsePositive, falseNegative } = goal.costs;
    const costs = `Predicting ${quote(posLabel)} wrongly costs ${falsePositive}, and missing it costs ${falseNegative}`;
    note(say`${costs}. For another class, add ${setting("posLabel")}.`);
  }
  if (calibrate !== true) return { method: calibrate || undefined, goal, coverage };
  const hasPlenty = [...classSizes.values()].every((size) => size >= ISOTONIC_FROM_ROWS);
  const [method, other] = hasPlenty ? (["isotonic", "sigmoid"] as const) : (["sigmoid", "isotonic"] as const);
  const reason = `${hasPlenty ? "every class has at least" : "a class has under"} ${ISOTONIC_FROM_ROWS} rows`;
  note(say`Calibration is ${method}, since ${reason}. For the other, add ${setting("calibrate", other)}.`);
  return { method, goal };
}

function goalFrom({ falsePositiveCost, falseNegativeCost, thresholdFor }: DecisionOptions): GoalOptions | undefined {
  if ((falsePositiveCost ?? falseNegativeCost) === undefined) return thresholdFor && { scoring: thresholdFor };
  if (!thresholdFor) return { costs: { falsePositive: falsePositiveCost ?? 1, falseNegative: falseNegativeCost ?? 1 } };
  const problem = say`A threshold follows the costs or ${setting("thresholdFor", thresholdFor)}, not both.`;
  throw new OptionError(problem, "thresholdFor");
}

/** The threshold goes outermost, so that it is a calibrated probability. */
export function withDecisions(
  learner: Learner,
  { method, goal, coverage }: DecisionPlan,
  { posLabel, seed }: Pick<Target, "posLabel"> & { readonly seed?: number },
): Learner {
  if (coverage) return withIntervals(learner, { coverage, seed });
  const scorer = method ? calibrated(learner, { method, seed }) : learner;
  return goal ? withThreshold(scorer, { ...goal, posLabel, seed }) : scorer;
}
