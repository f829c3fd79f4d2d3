import * as v from "valibot";
import { DataError, ModelFileError, OptionError, quote } from "../data/errors.js";
import type { Features } from "../data/frame.js";
import type { Label } from "../data/labels.js";
import type { Fitted } from "../data/learner.js";
import type { Model, ModelFormat } from "../data/model.js";
import { checksumOf, FORMAT_VERSION, type Revivers, type SavedModel, unpack } from "../data/saving.js";
import { allFormats, buildLearner } from "./catalogue.js";

/** A file could hold any kind of model, so the type lists what most offer. `loadModel<T>` names an exact one. */
export type LoadedModel = Model & Required<Omit<Fitted, "predict">> & { predict(X: Features): Label[] | Float64Array };

export interface LoadOptions {
  /** The formats of your own kinds of model or step. */
  readonly formats?: readonly ModelFormat[];
}

/** Rebuilds a model from `JSON.stringify(model)` or from `model.toJSON()`. */
export function loadModel<M = LoadedModel>(saved: string | object, { formats = [] }: LoadOptions = {}): M {
  const { kind, state } = checkEnvelope(typeof saved === "string" ? parse(saved) : saved);
  const known = [...formats, ...allFormats()];
  const revive: Revivers = { model: (kind, state) => buildModel(known, kind, state), learner: buildLearner };
  try {
    return revive.model(kind, unpack(state, revive)) as M;
  } catch (error) {
    throw error instanceof OptionError || error instanceof DataError
      ? new ModelFileError(`The saved model is not valid: ${error.message}`)
      : error;
  }
}

/** Undoes `pack`: rebuilds and checks the learners and models in a value from another thread or machine. */
export function revivePacked<T>(packed: unknown): T {
  return unpack(packed, { model: (kind, state) => buildModel(allFormats(), kind, state), learner: buildLearner }) as T;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.trimStart());
  } catch {
    throw new ModelFileError("The saved model is not complete JSON: it is cut short, damaged or another kind of file.");
  }
}

function checkEnvelope(saved: unknown): SavedModel {
  if (!v.is(v.looseObject({ format: v.literal("orebody"), version: v.pipe(v.number(), v.integer()) }), saved)) {
    throw new ModelFileError("This is not a saved Orebody model. Pass the text of JSON.stringify(model).");
  }
  if (saved.version > FORMAT_VERSION) {
    const versions = `format version ${saved.version}, and this release reads up to ${FORMAT_VERSION}`;
    throw new ModelFileError(`The saved model has ${versions}. Upgrade orebody.`);
  }
  // Each version so far has only added optional fields, so an older state needs no migration.
  const { version, kind, checksum, state } = saved;
  if (version < 1 || typeof kind !== "string" || checksum !== checksumOf(kind, state)) {
    throw new ModelFileError("The saved model was edited or damaged: its checksum does not match. Save it again.");
  }
  return { format: "orebody", version, kind, checksum, state };
}

function buildModel(formats: readonly ModelFormat[], kind: string, state: unknown): Model {
  const format = formats.find((known) => known.kind === kind);
  if (!format) {
    const remedy = "Upgrade orebody or, if the kind is your own, pass its format to loadModel.";
    throw new ModelFileError(`The saved model is of an unknown kind, ${quote(kind)}. ${remedy}`);
  }
  const result = v.safeParse(format.state, state, { abortEarly: true });
  if (result.success) return format.build(result.output);
  const [issue] = result.issues;
  throw new ModelFileError(
    `The saved ${kind} model is not valid at ${v.getDotPath(issue) ?? "its top"}: ${issue.message}.`,
  );
}
