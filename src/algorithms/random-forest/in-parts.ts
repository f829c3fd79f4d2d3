/** A forest grown in batches, on any machines. However the trees are batched, the model is the one that `fit` gives. */
import { defineLearner, makerOf } from "../../data/define-learner.js";
import type { Features } from "../../data/frame.js";
import type { Labels } from "../../data/labels.js";
import type { FitOptions, Fitted, Learner } from "../../data/learner.js";
import { rankColumns } from "../trees/fast/ranked-columns.js";
import { growMembers } from "./fast/members.js";
import type { ForestSettings } from "./options.js";
import { type Member, type Plan, planForest } from "./plan.js";
import { assemble, growMember, randomForest, randomForestRegressor } from "./random-forest.js";

type Input = [X: Features, y: Labels, options?: FitOptions];

export interface FitInParts {
  readonly count: number;
  /** Checks the input and prepares it once, and returns what fits parts `first` to `end - 1` as plain data. */
  prepare(...input: Input): (first: number, end: number) => Member[];
  /** The batches must be in order. */
  assemble(batches: readonly Member[][], ...input: Input): Fitted;
}

/** Undefined unless the learner can be fitted in parts. */
export function partsOf(learner: Learner): FitInParts | undefined {
  const make = [randomForest, randomForestRegressor].find((forest) => forest === makerOf(learner));
  if (!make) return undefined;
  const settings = learner.options as ForestSettings;
  // The same learner, stopping at the plan, lets the input in by the same checks.
  const planner = defineLearner({ ...make.definition, fit: planForest as never })(settings);
  const planOf = (...input: Input) => (planner as Learner<unknown>).fit(...input) as Plan;
  return {
    count: settings.nEstimators,
    prepare(...input) {
      const plan = planOf(...input);
      const ranked = rankColumns(plan.X);
      return (first, end) => growMembers(growMember, { ...plan, streams: plan.streams.slice(first, end) }, ranked);
    },
    assemble: (batches, ...input) => assemble(planOf(...input), batches.flat()),
  };
}
