/**
 * Models and learners as plain values. Plain JSON turns Infinity into null and typed arrays into objects, so
 * those are wrapped in objects with a `$` key. The keys of a state are therefore ours, never a user's.
 */

import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { ModelFileError, OrebodyError, quote } from "./errors.js";
import { isLearner } from "./learner.js";
import { profileOf } from "./profiling.js";
import { isA, isPlainObject } from "./realms.js";

export const PACK_AS_MODEL = Symbol.for("orebody.model");

/** Far beyond a pipeline of ensembles of pipelines, and far short of the stack's limit. */
const MAX_NESTING = 64;

export const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i8: Int8Array,
  u8: Uint8Array,
};

export type ArrayType = keyof typeof ARRAY_TYPES;

/** A model, or anything else that `loadModel` can rebuild. */
export interface Saveable {
  /** The models in its state, where a user may have supplied them. */
  readonly held?: readonly object[];
  readonly kind: string;
  readonly state: object;
}

/** The state, with the profile of the training rows if it has one. */
export function wholeState(model: Saveable): object {
  if (model.held?.some((part) => !(PACK_AS_MODEL in part))) throw plainModelError(`The ${model.kind}`);
  const profile = profileOf(model);
  return profile ? { ...model.state, $profile: profile } : model.state;
}

/** Models, learners and their data as JSON values, or for a "thread" with the typed arrays left as they are. */
export function pack(value: unknown, medium: "json" | "thread" = "json", path = "model"): unknown {
  if (typeof value === "number") {
    if (Object.is(value, -0)) return { $number: "-0" };
    return Number.isFinite(value) ? value : { $number: String(value) };
  }
  if (typeof value === "function") {
    if (value.name) return { $function: value.name };
    throw new OrebodyError(
      `${quote(path)} is a function with no name, so a saved model could not ask for it. Name it.`,
    );
  }
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return medium === "json" ? packArray(value) : value;
  if (Array.isArray(value)) return value.map((item) => pack(item, medium, path) ?? null);
  if (isLearner(value)) return { $learner: value.kind, options: pack(value.options, medium, path) };
  if (PACK_AS_MODEL in value) {
    return { $model: Reflect.get(value, "kind"), state: pack(wholeState(value as never), medium, path) };
  }
  if (!isPlainObject(value)) {
    throw new OrebodyError(`${quote(path)} is a ${value.constructor.name}, which cannot be saved. Extend Model.`);
  }
  if (["transform", "predict"].some((method) => typeof Reflect.get(value, method) === "function"))
    throw plainModelError(quote(path));
  const present = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(present.map(([key, item]) => [key, pack(item, medium, key)]));
}

/** A plain object that stands for a model has no kind to be rebuilt by, and its methods may close over what was learnt. */
function plainModelError(holder: string): Error {
  return new OrebodyError(
    `${holder} holds a plain object, which cannot be saved. Use defineLearner, with a \`model\`.`,
  );
}

export interface Revivers {
  model(kind: string, state: unknown): unknown;
  learner(kind: string, options: unknown): unknown;
  function(name: string): unknown;
}

export function unpack(value: unknown, revive: Revivers, depth = 0): unknown {
  checkNesting(depth);
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const inner = (item: unknown) => unpack(item, revive, depth + 1);
  if (Array.isArray(value)) return value.map(inner);
  const fields = value as Record<string, unknown>;
  if ("$number" in fields) return Number(fields.$number);
  if ("$array" in fields) return unpackArray(String(fields.$array), String(fields.base64));
  if ("$model" in fields) return revive.model(String(fields.$model), inner(fields.state));
  if ("$function" in fields) return revive.function(String(fields.$function));
  if ("$learner" in fields) return revive.learner(String(fields.$learner), inner(fields.options));
  return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key, inner(item)]));
}

export function arrayTypeOf(array: ArrayBufferView): ArrayType {
  const [type] = Object.entries(ARRAY_TYPES).find(([, ArrayType]) => isA(array, ArrayType)) ?? [];
  if (!type) throw new OrebodyError(`A ${array.constructor.name} cannot be saved.`);
  return type as ArrayType;
}

function packArray(array: ArrayBufferView): object {
  const bytes = new Uint8Array(array.buffer as ArrayBuffer, array.byteOffset, array.byteLength);
  return { $array: arrayTypeOf(array), base64: toBase64(bytes) };
}

function unpackArray(type: string, base64: string): ArrayBufferView {
  try {
    return new ARRAY_TYPES[type as ArrayType](fromBase64(base64, { format: "arraybuffer" }));
  } catch {
    throw new ModelFileError(`The saved model holds a damaged ${quote(type)} array.`);
  }
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new ModelFileError(`The saved model is nested more than ${MAX_NESTING} levels deep.`);
}
