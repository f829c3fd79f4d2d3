import { isBuiltIn } from "../../data/define-learner.js";
import type { Learner } from "../../data/learner.js";
import { rewrappers } from "./inner-folds.js";

/** The learner that makes the predictions. */
export function lastLearner(learner: Learner): Learner {
  const inner = innerLearner(learner);
  return inner ? lastLearner(inner) : learner;
}

export type Wrapping = { readonly steps?: readonly Learner[]; readonly learner?: Learner };

export function innerLearner(learner: Learner): Learner | undefined {
  const isPipeline = isBuiltIn(learner) && ["pipeline", "autoPipeline"].includes(learner.kind);
  if (!isPipeline && !rewrappers.has(learner)) return undefined;
  const { steps, learner: wrapped }: Wrapping = learner.options;
  return steps?.at(-1) ?? wrapped;
}
