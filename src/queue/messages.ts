/**
 * The forms of everything that crosses the queue, which each side checks on arrival. A job names a built-in learner
 * and a built-in score, so there is no place in it for code.
 */
import * as v from "valibot";
import type { Frame } from "../data/frame.js";
import type { Fitted } from "../data/learner.js";
import { Model } from "../data/model.js";
import { isA } from "../data/realms.js";
import {
  allWithin,
  savedAnyFloats,
  savedCount,
  savedFloats,
  savedInts,
  savedLabel,
  savedMatrixOf,
  savedNumber,
  savedSchema,
  savedSparse,
} from "../data/saved-parts.js";
import { isSparse } from "../data/sparse.js";
import type { Fold } from "../evaluation/splits.js";
import type { Dataset } from "../workflow/validation/dataset.js";
import { KEEPS, type Outcome } from "../workflow/validation/plan.js";
import { QueueError } from "./failures.js";
import type { Platform } from "./platform.js";

const hash = () => v.pipe(v.string(), v.regex(/^[\da-f]{64}$/));

/** A `learner` is packed, and is checked as it is rebuilt. */
function taskForm() {
  const trial = v.strictObject({
    kind: v.literal("trial"),
    learner: v.unknown(),
    data: hash(),
    folds: hash(),
    fold: savedCount,
    scoring: v.optional(v.string()),
    posLabel: v.optional(savedLabel),
    keep: v.optional(v.picklist(KEEPS)),
  });
  const trees = v.strictObject({
    kind: v.literal("trees"),
    learner: v.unknown(),
    data: hash(),
    first: savedCount,
    end: savedCount,
  });
  return v.variant("kind", [trial, trees]);
}

export type QueueTask = v.InferOutput<ReturnType<typeof taskForm>>;

export interface JobData {
  /** The caller's. */
  readonly platform: Platform;
  readonly run: string;
  /** The task's position in its run. */
  readonly index: number;
  readonly task: unknown;
}

const platformForm = () => v.object({ release: v.string(), runtime: v.string(), fingerprint: v.string() });

export function checkPlatform(platform: unknown): Platform {
  return checked("worker's entry", platformForm(), platform);
}

export function checkPiece(piece: unknown) {
  const bytes = v.custom<Uint8Array>(ArrayBuffer.isView);
  return checked("piece", v.strictObject({ id: v.string(), index: savedCount, count: savedCount, bytes }), piece);
}

export function checkJob(job: unknown): JobData {
  const run = v.pipe(v.string(), v.uuid());
  return checked("job", v.object({ platform: platformForm(), run, index: savedCount, task: v.unknown() }), job);
}

export function checkTask(task: unknown): QueueTask {
  return checked("task", taskForm(), task);
}

export function checkDataset(dataset: unknown): Dataset {
  const schema = v.optional(savedSchema);
  const dense = v.intersect([
    savedMatrixOf(savedAnyFloats),
    v.object({ schema: savedSchema, texts: v.optional(v.array(v.string())) }),
  ]);
  const form = v.strictObject({
    X: v.union([dense, v.intersect([savedSparse, v.object({ schema })])]),
    y: v.union([savedInts, savedFloats]),
    classes: v.array(savedLabel),
    weights: v.optional(savedFloats),
    groups: v.optional(savedInts),
    timeOrdered: v.optional(v.strictObject({ gap: savedCount })),
  });
  return checked(
    "dataset",
    v.pipe(
      form,
      v.check((data) => addsUp(data), "its parts do not fit together"),
    ),
    dataset,
  );
}

export function checkFolds(folds: unknown): Fold[] {
  return checked("list of folds", v.array(v.strictObject({ train: savedInts, test: savedInts })), folds);
}

const errorForm = () =>
  v.object({
    name: v.string(),
    message: v.string(),
    row: v.optional(savedCount),
    column: v.optional(v.string()),
    option: v.optional(v.string()),
    parts: v.optional(v.array(v.union([v.string(), v.looseObject({ option: v.string() })]))),
  });

export function checkReply(reply: unknown) {
  const form = v.strictObject({ index: savedCount, result: v.optional(v.unknown()), error: v.optional(errorForm()) });
  return checked("reply", form, reply);
}

export function checkOutcome(outcome: unknown): Outcome {
  const form = v.strictObject({
    seconds: savedNumber,
    score: v.optional(savedNumber),
    byClass: v.optional(savedAnyFloats),
    trainScore: v.optional(savedNumber),
    unscored: v.optional(v.string()),
    unlearnt: v.optional(savedLabel),
    predictions: v.optional(v.union([savedAnyFloats, savedInts, v.array(savedLabel)])),
    probabilities: v.optional(savedMatrixOf(savedAnyFloats)),
    decisions: v.optional(savedMatrixOf(savedAnyFloats)),
    intervals: v.optional(savedMatrixOf(savedAnyFloats)),
    model: v.optional(v.custom<Fitted>((model) => model instanceof Model)),
    error: v.optional(errorForm()),
  });
  return checked("outcome", form, outcome);
}

function checked<S extends v.GenericSchema>(what: string, form: S, value: unknown): v.InferOutput<S> {
  const result = v.safeParse(form, value, { abortEarly: true });
  if (result.success) return result.output;
  throw new QueueError(
    `The queue delivered a ${what} that is not valid at ${v.getDotPath(result.issues[0]) ?? "its top"}.`,
  );
}

function addsUp({ X, y, classes, weights, groups }: Dataset): boolean {
  const targetsFit = classes.length === 0 || (isA(y, Int32Array) && allWithin(y, 0, classes.length));
  const lengthsFit =
    (y.length === X.rows || y.length === 0) && [weights, groups].every((each) => !each || each.length === X.rows);
  return targetsFit && lengthsFit && (X.schema?.width ?? X.cols) === X.cols && (isSparse(X) || codesFit(X));
}

function codesFit({ cols, data, schema, texts = [] }: Frame): boolean {
  return (schema.columns ?? []).every(({ type, levels = texts }, column) => {
    if (type === "number" || type === "date") return true;
    for (let at = column; at < data.length; at += cols) {
      if (!Number.isNaN(data[at]) && !(Number.isInteger(data[at]) && data[at] < levels.length)) return false;
    }
    return true;
  });
}
