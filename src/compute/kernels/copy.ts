/** Moving numbers into and out of a kernel's memory. */
import { isA } from "../../data/realms.js";
import type { TypedArray } from "../typed-array.js";

/** From this length on, a call to `set` is quicker than a loop. */
const LONG_RUN = 48;

/** Between these sizes, it pays to go round `set` for shared memory. A Buffer cannot be longer. */
const LONG_BYTES = 4096;
const MAX_BUFFER_BYTES = 2 ** 32;

/**
 * As `target.set(source, at)`, for arrays that do not overlap. V8 copies shared memory a word or even a byte at a time,
 * and Node's `fill` does not.
 */
export function copyInto<A extends TypedArray>(target: A, source: A, at = 0): A {
  const bytes = source.byteLength;
  const isLong = bytes >= LONG_BYTES && bytes < MAX_BUFFER_BYTES;
  const fits = isLong && target.constructor === source.constructor && at + source.length <= target.length;
  const isShared = fits && !(isA(target.buffer, ArrayBuffer) && isA(source.buffer, ArrayBuffer));
  const from = isShared ? globalThis.Buffer?.from(source.buffer, source.byteOffset, bytes) : undefined;
  if (from) globalThis.Buffer.from(target.buffer, addressOf(target, at), bytes).fill(from);
  else target.set(source, at);
  return target;
}

export function copyRun(source: Float64Array, start: number, end: number, target: Float64Array, at: number): void {
  if (end - start >= LONG_RUN) copyInto(target, source.subarray(start, end), at);
  else for (let from = start, to = at; from < end; from++) target[to++] = source[from];
}

/** Copies the listed rows, which are `width` values long, to the start of `target`. */
export function gatherRows(source: Float64Array, width: number, rows: Int32Array, target: Float64Array): void {
  if (isRange(rows)) copyRun(source, rows[0] * width, (rows[0] + rows.length) * width, target, 0);
  else if (width >= LONG_RUN) {
    for (let at = 0; at < rows.length; at++)
      copyRun(source, rows[at] * width, (rows[at] + 1) * width, target, at * width);
  } else {
    // Column by column, the rows' cache misses overlap instead of following one another.
    for (let column = 0; column < width; column++) {
      for (let at = 0; at < rows.length; at++) target[at * width + column] = source[rows[at] * width + column];
    }
  }
}

/** Whether each row is the one after the last. */
function isRange(rows: Int32Array): boolean {
  for (let at = 1; at < rows.length; at++) if (rows[at] !== rows[0] + at) return false;
  return rows.length > 0;
}

/** Of an element of an array in a kernel's memory. */
export function addressOf(array: TypedArray, at: number): number {
  return array.byteOffset + at * array.BYTES_PER_ELEMENT;
}
