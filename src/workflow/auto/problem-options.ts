/** What a user may say about a prediction problem. */
import * as v from "valibot";
import { OptionError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { choice, either, flag, integer, parseOptions, seedOption } from "../../data/options.js";
import { labelOption } from "../../evaluation/score-input.js";
import { type Scoring, scoringOption } from "../../evaluation/scorers.js";
import { repeatsOption } from "../../evaluation/splits.js";
import { type DecisionOptions, decisionEntries } from "./deciding.js";
import { columnEntries } from "./feature-plan.js";
import { columnName } from "./given-columns.js";
import type { TargetOptions } from "./target.js";
import type { TimeOptions } from "./time-order.js";

export interface ProblemOptions extends TargetOptions, TimeOptions, DecisionOptions {
  /** A column whose equal values, such as a patient's, stay in one fold. */
  readonly group?: string;
  /** The number of folds, 5 by default. */
  readonly cv?: number;
  /** How many times to shuffle the rows and cut the folds again. Once by default. */
  readonly nRepeats?: number;
  /** Accuracy or r2 by default. */
  readonly scoring?: Scoring;
  /** False leaves the columns in their own units. */
  readonly scale?: boolean;
  /** Seeds the folds and the learners. */
  readonly seed?: number;
}

const problemOptions = () =>
  v.strictObject({
    ...columnEntries(),
    ...decisionEntries(),
    target: v.optional(columnName()),
    task: v.optional(choice(["classification", "regression"])),
    posLabel: v.optional(labelOption()),
    group: v.optional(columnName()),
    timeOrdered: v.optional(flag()),
    time: v.optional(either(columnName(), v.literal(false))),
    cv: v.optional(integer({ min: 2 })),
    nRepeats: repeatsOption(),
    scoring: scoringOption(),
    scale: v.optional(flag(), true),
    seed: seedOption(),
  });

export function parseProblemOptions(given: ProblemOptions | undefined): ProblemOptions {
  const options = parseOptions("poseProblem", problemOptions(), given) as ProblemOptions;
  if (isTimeOrdered(options) && options.group !== undefined) {
    throw new OptionError(say`Folds follow ${setting("group")} or ${setting("timeOrdered", true)}, not both.`, "group");
  }
  if (isTimeOrdered(options) && (options.nRepeats ?? 1) > 1) {
    const problem = "Folds in time order can be cut only one way";
    throw new OptionError(say`${problem}, so leave out ${setting("nRepeats")}.`, "nRepeats");
  }
  return options;
}

export function isTimeOrdered({ timeOrdered, time }: ProblemOptions): boolean {
  return timeOrdered ?? time !== undefined;
}
