/**
 * Fitting, validation and search that leave the event loop free. The synchronous call runs whole on a background
 * thread, which uses the pool as any caller does, so the result is the same.
 *
 * A function cannot cross threads, and a browser has none of Node's. There the work stays on the calling thread,
 * which it gives up between fits, so that progress is drawn and an abort is heard.
 */

import * as v from "valibot";
import { OptionError, quote } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Label, Labels } from "../../data/labels.js";
import type { FitOptions, Fitted, Learner, ModelFor } from "../../data/learner.js";
import { described, parseOptions } from "../../data/options.js";
import { layoutOf } from "../../data/row-layout.js";
import { type Call, fitOf, packCall, procedureOf, reviveResult } from "./background/calls.js";
import { withBackgroundThread } from "./background/lend-thread.js";
import type { Controls } from "./background/thread.js";
import { type Comparison, namedLearners } from "./compare-learners.js";
import type {
  CrossPredictions,
  CrossValidateOptions,
  CrossValidation,
  CrossValPredictOptions,
  PredictMethod,
} from "./cross-validate.js";
import type { Curve, LearningCurveOptions, ValidationCurveOptions } from "./curves.js";
import type { RepeatedSearch, RepeatOptions } from "./experiment.js";
import { describeFolds, type FoldSettings } from "./folds.js";
import { conduct, type Outcome, type Plan } from "./plan.js";
import { isPortable } from "./portable.js";
import type { RandomSearchOptions, Searchable, SearchOptions, SearchResult } from "./search.js";
import type { Grid, SearchSpace } from "./search-space.js";
import type { KnownOptions, SearchedModel } from "./search-types.js";
import { checkLearner, progressOption } from "./settings.js";
import { trialRunner } from "./trial.js";

export type AsyncOptions<Options> = Options & Controls;

/** As a learner's `fit`, without blocking the caller. */
export async function fitAsync<M extends Fitted, L extends Label = Label>(
  learner: Learner<M>,
  X: Features,
  y?: Labels<L>,
  options?: AsyncOptions<FitOptions>,
): Promise<ModelFor<M, L>> {
  checkLearner("fitAsync", learner);
  // The other thread gets a copy of X, which would have forgotten its layout.
  const laidOut = learner.traits?.innerFolds ? { ...options, ...layoutOf(X, options) } : options;
  return inBackground("fit", [learner], X, y, laidOut);
}

/** As `crossValidate`, without blocking the caller. */
export function crossValidateAsync<M extends Fitted>(
  learner: Learner<M>,
  X: Features,
  y?: Labels,
  options?: AsyncOptions<CrossValidateOptions<M>>,
): Promise<CrossValidation> {
  return inBackground("crossValidation", [learner], X, y, options);
}

/** As `crossValPredict`, without blocking the caller. */
export function crossValPredictAsync<M extends Fitted, L extends Label, Method extends PredictMethod = "predict">(
  learner: Learner<M>,
  X: Features,
  y: Labels<L>,
  options?: AsyncOptions<CrossValPredictOptions<Method>>,
): Promise<CrossPredictions<M, L, Method>> {
  return inBackground("crossPrediction", [learner], X, y, options);
}

/** As `compareLearners`, without blocking the caller. */
export async function compareLearnersAsync<Name extends string>(
  learners: Readonly<Record<Name, Learner>>,
  X: Features,
  y: Labels,
  options?: AsyncOptions<CrossValidateOptions>,
): Promise<Comparison<Name>> {
  return inBackground("comparison", [namedLearners(learners)], X, y, options);
}

/** As `learningCurve`, without blocking the caller. */
export function learningCurveAsync<M extends Fitted>(
  learner: Learner<M>,
  X: Features,
  y: Labels,
  options?: AsyncOptions<LearningCurveOptions<M>>,
): Promise<Curve<number>> {
  return inBackground("learningCurving", [learner], X, y, options);
}

/** As `validationCurve`, without blocking the caller. */
export function validationCurveAsync<M extends Fitted, Value>(
  learner: Learner<M>,
  X: Features,
  y: Labels,
  options: AsyncOptions<ValidationCurveOptions<Value, M>>,
): Promise<Curve<Value>> {
  return inBackground("validationCurving", [learner], X, y, options);
}

/** As `gridSearch`, without blocking the caller. */
export function gridSearchAsync<
  S extends Searchable,
  const Space extends Grid | readonly Grid[],
  L extends Label = Label,
>(
  learner: S,
  grid: Space & KnownOptions<S, Space>,
  X: Features,
  y?: Labels<L>,
  options?: AsyncOptions<SearchOptions<SearchedModel<S>>>,
): Promise<SearchResult<ModelFor<SearchedModel<S>, L>>> {
  return inBackground("searching", ["gridSearch", learner, grid], X, y, options);
}

/** As `randomSearch`, without blocking the caller. */
export function randomSearchAsync<S extends Searchable, const Space extends SearchSpace, L extends Label = Label>(
  learner: S,
  space: Space & KnownOptions<S, Space>,
  X: Features,
  y?: Labels<L>,
  options?: AsyncOptions<RandomSearchOptions<SearchedModel<S>>>,
): Promise<SearchResult<ModelFor<SearchedModel<S>, L>>> {
  return inBackground("searching", ["randomSearch", learner, space], X, y, options);
}

/** As `repeatExperiment`, without blocking the caller. */
export function repeatExperimentAsync(
  note: string,
  X: Features,
  y?: Labels,
  options?: AsyncOptions<RepeatOptions>,
): Promise<RepeatedSearch> {
  return inBackground("repeating", [note], X, y, options);
}

/** Takes `signal` and `onProgress` out of the options. Throws if the signal has already aborted. */
export function splitControls(given: object = {}): Controls & { readonly options: FoldSettings } {
  if (typeof given !== "object" || given === null) throw new OptionError(`Options are an object, not ${quote(given)}.`);
  const { signal, onProgress, ...options }: Controls = given;
  const schema = v.strictObject({
    signal: v.optional(described(v.instance(AbortSignal), "an AbortSignal")),
    onProgress: progressOption(),
  });
  parseOptions("An async call", schema, { signal, onProgress });
  signal?.throwIfAborted();
  return { signal, onProgress, options };
}

async function inBackground<Result>(
  name: Call["name"],
  subject: readonly unknown[],
  X: Features,
  y: Labels | undefined,
  given?: object,
): Promise<Result> {
  const { options, ...controls } = splitControls(given);
  const call = { name, subject, X, y, options: options.cv ? { ...options, cv: describeFolds(options.cv) } : options };
  const canLeave = isPortable([subject, { ...call.options, groups: null, sampleWeight: null }]);
  if (!canLeave) return inTurns(call, controls) as Result;
  return withBackgroundThread(controls.signal, async (thread) => {
    if (!thread) return inTurns(call, controls) as Result;
    return reviveResult(call, await thread.call(packCall(call), { ...controls, rows: X })) as Result;
  });
}

async function inTurns(call: Call, { signal, onProgress }: Controls): Promise<unknown> {
  const nextTurn = async () => {
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
  };
  const runPlan = async (plan: Plan) => {
    const run = trialRunner(plan);
    const outcomes: Outcome[] = [];
    for (const trial of plan.trials) {
      await nextTurn();
      outcomes.push(run(trial));
      plan.onProgress?.(outcomes.length / plan.trials.length);
    }
    return outcomes;
  };
  await nextTurn();
  return call.name === "fit" ? fitOf(call, onProgress) : conduct(procedureOf(call, onProgress), runPlan);
}
