/**
 * The saved form of models and learners. Plain JSON turns Infinity into null and typed arrays into objects, so
 * those are wrapped in objects with a `$` key. The keys of a state are therefore ours, never a user's.
 */
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import CRC32 from "crc-32";
import { ModelFileError, OrebodyError, quote } from "./errors.js";
import { isLearner } from "./learner.js";
import { isA } from "./realms.js";

export const FORMAT_VERSION = 2;
export const PACK_AS_MODEL = Symbol.for("orebody.model");

/** Far beyond a pipeline of ensembles of pipelines, and far short of the stack's limit. */
const MAX_NESTING = 64;

const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i8: Int8Array,
  u8: Uint8Array,
};

export interface SavedModel {
  readonly format: "orebody";
  readonly version: number;
  readonly kind: string;
  readonly checksum: string;
  readonly state: unknown;
}

export function saveModel({ kind, state }: { kind: string; state: object }): SavedModel {
  const packed = pack(state);
  return { format: "orebody", version: FORMAT_VERSION, kind, checksum: checksumOf(kind, packed), state: packed };
}

/** Catches damage and edits, though not forgery. Key order is ignored, since databases reorder JSON. */
export function checksumOf(kind: string, packed: unknown): string {
  const encoder = new TextEncoder();
  let crc = 0;
  const add = (text: string) => {
    crc = CRC32.buf(encoder.encode(text), crc);
  };
  const visit = (value: unknown, depth: number): void => {
    checkNesting(depth);
    if (typeof value !== "object" || value === null) {
      add(`${typeof value}:${value};`);
    } else if (Array.isArray(value) && value.every((item) => typeof item !== "object")) {
      add(JSON.stringify(value));
    } else {
      for (const key of Object.keys(value).sort()) {
        add(`${key}{`);
        visit(Reflect.get(value, key), depth + 1);
        add("}");
      }
    }
  };
  visit([kind, packed], 0);
  return (crc >>> 0).toString(16).padStart(8, "0");
}

/** Models, learners and their data as JSON values, or for a "thread" with the typed arrays left as they are. */
export function pack(value: unknown, medium: "json" | "thread" = "json", path = "model"): unknown {
  if (typeof value === "number") {
    if (Object.is(value, -0)) return { $number: "-0" };
    return Number.isFinite(value) ? value : { $number: String(value) };
  }
  if (typeof value === "function") {
    throw new OrebodyError(`${quote(path)} is a function, which cannot be saved or sent. Use a built-in one.`);
  }
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return medium === "json" ? packArray(value) : value;
  if (Array.isArray(value)) return value.map((item) => pack(item, medium, path) ?? null);
  if (isLearner(value)) return { $learner: value.kind, options: pack(value.options, medium, path) };
  if (PACK_AS_MODEL in value) {
    return { $model: Reflect.get(value, "kind"), state: pack(Reflect.get(value, "state"), medium, path) };
  }
  if (Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) !== null) {
    throw new OrebodyError(`${quote(path)} is a ${value.constructor.name}, which cannot be saved. Extend Model.`);
  }
  const present = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(present.map(([key, item]) => [key, pack(item, medium, key)]));
}

export interface Revivers {
  model(kind: string, state: unknown): unknown;
  learner(kind: string, options: unknown): unknown;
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
  if ("$learner" in fields) return revive.learner(String(fields.$learner), inner(fields.options));
  return Object.fromEntries(Object.entries(fields).map(([key, item]) => [key, inner(item)]));
}

function packArray(array: ArrayBufferView): object {
  const [type] = Object.entries(ARRAY_TYPES).find(([, ArrayType]) => isA(array, ArrayType)) ?? [];
  if (!type) throw new OrebodyError(`A ${array.constructor.name} cannot be saved.`);
  const bytes = new Uint8Array(array.buffer as ArrayBuffer, array.byteOffset, array.byteLength);
  return { $array: type, base64: toBase64(bytes) };
}

function unpackArray(type: string, base64: string): ArrayBufferView {
  try {
    return new ARRAY_TYPES[type as keyof typeof ARRAY_TYPES](fromBase64(base64, { format: "arraybuffer" }));
  } catch {
    throw new ModelFileError(`The saved model holds a damaged ${quote(type)} array.`);
  }
}

function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new ModelFileError(`The saved model is nested more than ${MAX_NESTING} levels deep.`);
}
