/** Every built-in learner, saved-model format and thread task. Only loading, workers and the automatic paths need them all. */

import * as v from "valibot";
import * as algorithms from "../algorithms/catalogue.js";
import type { Task } from "../compute/threads/team.js";
import type { LearnerFunction } from "../data/define-learner.js";
import { DefinedModel } from "../data/defined-model.js";
import { OptionError, quote } from "../data/errors.js";
import type { Learner } from "../data/learner.js";
import { type ModelFormat, modelFormat } from "../data/model.js";
import { savedClasses, savedSchema } from "../data/saved-parts.js";
import * as baseline from "./baseline/index.js";
import { calibrated, calibratedFormat } from "./decisions/calibrated.js";
import { intervalsFormat, withIntervals } from "./decisions/intervals.js";
import { thresholdFormat, withThreshold } from "./decisions/threshold.js";
import { autoPipeline } from "./preprocessing/auto-pipeline.js";
import { type ColumnGroup, columnTransformer, columnTransformerFormat } from "./preprocessing/column-transformer.js";
import * as leafSteps from "./preprocessing/leaf-steps.js";
import { pipeline, pipelineFormat } from "./preprocessing/pipeline.js";
import * as text from "./text/index.js";

/** What a folder's index.ts exports: any number of learners, and these. */
interface Folder {
  formats?(): readonly ModelFormat[];
  readonly tasks?: readonly Task[];
}

function folders(): Folder[] {
  return [...Object.values(algorithms), baseline, leafSteps, text] as Folder[];
}

export function allLearners(): LearnerFunction[] {
  return folders().flatMap((folder) =>
    Object.values(folder).filter((value) => typeof value === "function" && "definition" in value),
  );
}

export function algorithmTasks(): Task[] {
  return folders().flatMap(({ tasks }) => tasks ?? []);
}

export function allFormats(): ModelFormat[] {
  return [
    ...folders().flatMap(({ formats }) => formats?.() ?? []),
    pipelineFormat(),
    columnTransformerFormat(),
    calibratedFormat(),
    thresholdFormat(),
    intervalsFormat(),
    ...definedFormats(allLearners()),
  ];
}

/** The formats of those learners whose definitions give a `model`. */
export function definedFormats(learners: readonly Pick<LearnerFunction, "definition">[]): ModelFormat[] {
  return learners.flatMap(({ definition }) => {
    if (!definition.model) return [];
    const own = definition.model.saved?.() ?? v.unknown();
    const classes = definition.task === "classification" ? savedClasses : v.optional(savedClasses);
    const state = v.pipe(
      v.looseObject({ schema: savedSchema, classes }),
      v.check((saved) => v.is(own, saved), "it is not what its learner gives"),
    );
    return [
      modelFormat(definition.kind, state, (checked) => new DefinedModel(definition, checked as DefinedModel["state"])),
    ];
  });
}

type Maker = (options: never) => Learner;

function around(wrap: (inner: never, options: never) => unknown): Maker {
  return ({ learner, ...options }: { learner: never }) => wrap(learner, options as never) as Learner;
}

/** The learners that hold others take them as arguments, but keep them among their options. */
const HOLDERS: Readonly<Record<string, Maker>> = {
  autoPipeline: /* @__PURE__ */ around(autoPipeline),
  calibrated: /* @__PURE__ */ around(calibrated),
  withThreshold: /* @__PURE__ */ around(withThreshold),
  withIntervals: /* @__PURE__ */ around(withIntervals),
  columnTransformer: ({ groups, ...options }: { groups: ColumnGroup[] }) => columnTransformer(groups, options),
  pipeline({ steps, ...others }: { steps: [...Learner[], Learner] }) {
    if (Array.isArray(steps) && Object.keys(others).length === 0) return pipeline(...steps);
    throw new OptionError("A pipeline's only option is its list of steps.");
  },
};

let makers: Map<string, Maker> | undefined;

/** The built-in learner with this `kind` and these `options`. */
export function buildLearner(kind: string, options: unknown = {}): Learner {
  makers ??= new Map([
    ...Object.entries(HOLDERS),
    ...allLearners().map((make) => [make.definition.kind, make] as const),
  ]);
  const make = makers.get(kind);
  if (make) return make(options as never);
  throw new OptionError(`There is no built-in learner ${quote(kind)}. Choose from ${[...makers.keys()].join(", ")}.`);
}
