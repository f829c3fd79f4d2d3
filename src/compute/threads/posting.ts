/** A task's input on its way to the workers. It is plain data, with typed arrays and kernel memories as its leaves. */
import { isA } from "../../data/realms.js";
import type { ArrayType, TypedArray } from "../typed-array.js";

/** V8 can post a shared buffer of this size or more, but no view of it. */
const HUGE_BYTES = 2 ** 32;

interface HugeView {
  readonly hugeBuffer: SharedArrayBuffer;
  readonly byteOffset: number;
  readonly length: number;
  /** An empty array of its type. */
  readonly sample: TypedArray;
}

/** A copy of the objects and lists in it, with `change` applied to each array. */
export function mapArrays(value: unknown, change: (array: TypedArray) => unknown): unknown {
  if (typeof value !== "object" || value === null || value instanceof WebAssembly.Memory) return value;
  if (ArrayBuffer.isView(value)) return change(value as TypedArray);
  if ("hugeBuffer" in value && isA(value.hugeBuffer, SharedArrayBuffer)) return change(viewOf(value as HugeView));
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, change));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapArrays(item, change)]));
}

export function toPost(input: unknown): unknown {
  return mapArrays(input, (array) => {
    const { buffer, byteOffset, length, constructor: type } = array;
    return buffer.byteLength < HUGE_BYTES
      ? array
      : { hugeBuffer: buffer, byteOffset, length, sample: new (type as ArrayType)(0) };
  });
}

export const fromPost = (posted: unknown): unknown => mapArrays(posted, (array) => array);

function viewOf({ hugeBuffer, byteOffset, length, sample }: HugeView): TypedArray {
  return new (sample.constructor as ArrayType)(hugeBuffer, byteOffset, length);
}
