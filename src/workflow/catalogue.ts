/** Every built-in learner, saved-model format and thread task. Only loading, workers and the automatic paths need them all. */
import * as v from "valibot";
import * as algorithms from "../algorithms/catalogue.js";
import type { Parts } from "../compute/parts.js";
import type { Task } from "../compute/threads/team.js";
import type { LearnerFunction } from "../data/define-learner.js";
import { DefinedModel } from "../data/defined-model.js";
import { OptionError, quote } from "../data/errors.js";
import type { Learner } from "../data/learner.js";
import { type ModelFormat, modelFormat } from "../data/model.js";
import { savedClasses, savedSchema } from "../data/saved-parts.js";
import * as baseline from "./baseline/index.js";
import * as leafSteps from "./preprocessing/leaf-steps.js";
import { parts as preprocessing } from "./preprocessing/parts.js";
import * as text from "./text/index.js";
import { parts as validation } from "./validation/parts.js";

/** What a folder's index.ts exports: any number of learners, and these. */
interface Folder {
  formats?(): readonly ModelFormat[];
  readonly tasks?: readonly Task[];
  readonly parts?: Parts;
}

function folders(): Folder[] {
  const steps = [preprocessing, validation].map((parts) => ({ parts }));
  return [...([...Object.values(algorithms), baseline, leafSteps, text] as Folder[]), ...steps];
}

export function allLearners(): LearnerFunction[] {
  return folders().flatMap((folder) =>
    Object.values(folder).filter((value) => typeof value === "function" && "definition" in value),
  );
}

export function allTasks(): Task[] {
  return folders().flatMap(({ tasks, parts }) => tasks ?? parts?.tasks ?? []);
}

export function allFormats(): ModelFormat[] {
  return [
    ...folders().flatMap(({ formats, parts }) => formats?.() ?? parts?.formats ?? []),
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

let byKind: Map<string, (options: never) => Learner> | undefined;

function makers(): Map<string, (options: never) => Learner> {
  if (byKind) return byKind;
  const listed = folders().flatMap(({ parts }) => Object.entries(parts?.learners ?? {}));
  byKind = new Map([...listed, ...allLearners().map((make) => [make.definition.kind, make] as const)]);
  return byKind;
}

export function learnerKinds(): string[] {
  return [...makers().keys()];
}

/** The built-in learner with this `kind` and these `options`. */
export function buildLearner(kind: string, options: unknown = {}): Learner {
  const make = makers().get(kind);
  if (make) return make(options as never);
  throw new OptionError(`There is no built-in learner ${quote(kind)}. Choose from ${learnerKinds().join(", ")}.`);
}
