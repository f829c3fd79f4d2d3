/**
 * Moves a value between threads without holding either for long. Cloning it in one message would block for as long as
 * its size demands, and transferring its buffers would slow every typed array in the process, so its long arrays
 * travel in pieces, with a turn of the event loop after every few milliseconds.
 */

import type { MessagePort } from "node:worker_threads";
import { nodeModules } from "../../../compute/threads/settings.js";
import type { TypedArray } from "../../../compute/typed-array.js";
import { isA, isPlainObject } from "../../../data/realms.js";

type Bulk = TypedArray | unknown[];
type Path = readonly (string | number)[];

interface Head {
  /** The value with each long array emptied. */
  readonly outline: { value: unknown };
  readonly parts: readonly { readonly path: Path; readonly length: number }[];
}

const TURN_MS = 3;
/** Shorter arrays stay in the outline. */
const MIN_BULK_LENGTH = 128;
/** About a millisecond of copying. */
const PIECE_BYTES = 2 ** 19;
/** About a millisecond of cloning, counted in array items or record fields. */
const PIECE_VALUES = 4096;

/** `rows` is an array inside `value` whose items are a user's, and are sent without looking into them. */
export async function sendParcel(
  port: MessagePort,
  value: unknown,
  rows?: unknown,
  signal?: AbortSignal,
): Promise<void> {
  const bulks: { path: Path; bulk: Bulk }[] = [];
  const outlineOf = (item: unknown, path: Path): unknown => {
    if (isBulk(item, rows)) {
      bulks.push({ path, bulk: item });
      return copyOf(item, 0, 0);
    }
    if (isUnsharedArray(item)) return copyOf(item, 0, item.length);
    if (Array.isArray(item)) return item.map((inner, at) => outlineOf(inner, [...path, at]));
    if (!isPlainObject(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [key, outlineOf(inner, [...path, key])]));
  };
  const outline = { value: outlineOf(value, ["value"]) };
  port.postMessage({ outline, parts: bulks.map(({ path, bulk }) => ({ path, length: bulk.length })) } satisfies Head);
  const pace = pacer(signal);
  for (const { bulk } of bulks) {
    const size = pieceLength(bulk);
    for (let start = 0; start < bulk.length; start += size) {
      await pace();
      port.postMessage(copyOf(bulk, start, start + size));
    }
  }
}

/** Call it once the parcel is on its way. */
export async function receiveParcel(port: MessagePort, signal?: AbortSignal): Promise<unknown> {
  const pace = pacer(signal);
  const { outline, parts }: Head = await nextMessage(port);
  for (const { path, length } of parts) {
    const [owner, key] = [path.slice(0, -1).reduce((item, step) => item[step], Object(outline)), path[path.length - 1]];
    const whole: Bulk = Reflect.construct(owner[key].constructor, [length]);
    for (let filled = 0; filled < length; ) {
      await pace();
      const piece: Bulk = await nextMessage(port);
      if (Array.isArray(whole)) for (let at = 0; at < piece.length; at++) whole[filled + at] = piece[at];
      else whole.set(piece as TypedArray, filled);
      filled += piece.length;
    }
    owner[key] = whole;
  }
  return outline.value;
}

function isUnsharedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && "length" in value && !isA(value.buffer, SharedArrayBuffer);
}

function isBulk(value: unknown, rows: unknown): value is Bulk {
  if (!Array.isArray(value)) return isUnsharedArray(value) && value.length >= MIN_BULK_LENGTH;
  return value === rows || (value.length >= MIN_BULK_LENGTH && !holdsTypedArray(value[0]));
}

function holdsTypedArray(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return ArrayBuffer.isView(value) || Object.values(value).some(holdsTypedArray);
}

function pieceLength(bulk: Bulk): number {
  if (!Array.isArray(bulk)) return PIECE_BYTES / bulk.BYTES_PER_ELEMENT;
  const width = typeof bulk[0] === "object" ? Object.keys(bulk[0] ?? {}).length : 1;
  return Math.ceil(PIECE_VALUES / Math.max(width, 1));
}

/** A copy, since cloning a view would take along the whole buffer behind it. A Buffer's own `slice` is a view. */
function copyOf(bulk: Bulk, start: number, end: number): Bulk {
  if (!Array.isArray(bulk)) return Uint8Array.prototype.slice.call(bulk, start, end);
  return bulk.slice(start, end).map((row) => (isUnsharedArray(row) ? copyOf(row, 0, row.length) : row));
}

/** Reads one message at a time, where a listener would be handed all that are waiting in a single turn. */
async function nextMessage(port: MessagePort) {
  for (;;) {
    const received = nodeModules()?.threads.receiveMessageOnPort(port);
    if (received) return received.message;
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
}

function pacer(signal?: AbortSignal): () => Promise<void> {
  let turnStart = performance.now();
  return async () => {
    if (performance.now() - turnStart < TURN_MS) return;
    await new Promise((resolve) => setImmediate(resolve));
    signal?.throwIfAborted();
    turnStart = performance.now();
  };
}
