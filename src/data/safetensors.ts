/**
 * Named arrays in the safetensors layout: the header's length in 8 bytes, a JSON header that gives each array's type
 * and place, and then the arrays' own bytes. No step holds them all in one string or buffer, so only memory limits it.
 */
import * as v from "valibot";
import { ModelFileError } from "./errors.js";
import { ARRAY_TYPES, type ArrayType, arrayTypeOf } from "./packing.js";
import { savedCount } from "./saved-parts.js";

export interface Tensors {
  readonly metadata: Readonly<Record<string, string>>;
  /** In the file's order. */
  readonly arrays: ReadonlyMap<string, ArrayBufferView>;
}

/** Bytes that are read once, from start to end. */
export interface ByteSource {
  readonly size: number;
  fill(target: Uint8Array): void;
  /** For the arrays, which are not looked at here, and so may be filled later. */
  fillLater?(target: Uint8Array): void;
}

const LENGTH_BYTES = 8;
const OPENING_BRACE = 0x7b;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100e6;
/** Well within what one view or one system call can span. */
const PIECE_BYTES = 2 ** 30;

/** Whether a file starts as this layout does. No text has the run of zeros. */
export function isSafetensors(start: Uint8Array): boolean {
  return start[LENGTH_BYTES] === OPENING_BRACE && start.subarray(4, LENGTH_BYTES).every((byte) => byte === 0);
}

/** The array's own memory, as views of bytes. */
export function piecesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array[] {
  return Array.from({ length: Math.ceil(byteLength / PIECE_BYTES) }, (_, at) => {
    const start = at * PIECE_BYTES;
    return new Uint8Array(buffer, byteOffset + start, Math.min(PIECE_BYTES, byteLength - start));
  });
}

/** The file, in pieces that share the arrays' memory. */
export function writeTensors({ metadata, arrays }: Tensors): Uint8Array[] {
  let end = 0;
  const entries = [...arrays].map(([name, array]) => {
    const type = arrayTypeOf(array);
    const shape = [array.byteLength / ARRAY_TYPES[type].BYTES_PER_ELEMENT];
    end += array.byteLength;
    return [name, { dtype: type.toUpperCase(), shape, data_offsets: [end - array.byteLength, end] }];
  });
  const json = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  // Padded with spaces, so that the first array is aligned.
  const header = new Uint8Array(LENGTH_BYTES + Math.ceil(json.length / LENGTH_BYTES) * LENGTH_BYTES).fill(0x20);
  new DataView(header.buffer).setBigUint64(0, BigInt(header.length - LENGTH_BYTES), true);
  header.set(json, LENGTH_BYTES);
  return [header, ...[...arrays.values()].flatMap(piecesOf)];
}

/** `checkMetadata` may refuse the file before any array is read. */
export function readTensors(source: ByteSource, checkMetadata: (metadata: Tensors["metadata"]) => void): Tensors {
  const { header, dataBytes } = readHeader(source);
  const { __metadata__: given = {}, ...described } = header;
  const metadata = v.is(v.record(v.string(), v.string()), given) ? given : damaged();
  checkMetadata(metadata);
  const entry = v.object({
    dtype: v.pipe(v.string(), v.toLowerCase(), v.picklist(Object.keys(ARRAY_TYPES) as ArrayType[])),
    data_offsets: v.tuple([savedCount, savedCount]),
  });
  const parsed = v.safeParse(v.array(v.tuple([v.string(), entry])), Object.entries(described));
  const entries = parsed.success ? parsed.output : damaged();
  entries.sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0] || a.data_offsets[1] - b.data_offsets[1]);
  const arrays = new Map<string, ArrayBufferView>();
  let place = 0;
  for (const [name, { dtype, data_offsets: offsets }] of entries) {
    const length = (offsets[1] - offsets[0]) / ARRAY_TYPES[dtype].BYTES_PER_ELEMENT;
    if (offsets[0] !== place || offsets[1] > dataBytes || !v.is(savedCount, length)) damaged();
    const array = new ARRAY_TYPES[dtype](length);
    for (const piece of piecesOf(array)) (source.fillLater ?? source.fill)(piece);
    arrays.set(name, array);
    place = offsets[1];
  }
  return place === dataBytes ? { metadata, arrays } : damaged();
}

function readHeader(source: ByteSource): { header: Record<string, unknown>; dataBytes: number } {
  const start = new Uint8Array(LENGTH_BYTES);
  source.fill(start);
  const length = Number(new DataView(start.buffer).getBigUint64(0, true));
  const dataBytes = source.size - LENGTH_BYTES - length;
  const bytes = new Uint8Array(dataBytes >= 0 && length <= MAX_HEADER_BYTES ? length : damaged());
  source.fill(bytes);
  try {
    return { header: JSON.parse(new TextDecoder().decode(bytes)), dataBytes };
  } catch {
    return damaged();
  }
}

export function damaged(): never {
  throw new ModelFileError("The saved model is cut short or damaged: its arrays are not where its header says.");
}

export function sourceOf(chunks: readonly Uint8Array[]): ByteSource {
  let [at, taken] = [0, 0];
  const fill = (target: Uint8Array) => {
    for (let filled = 0; filled < target.length; ) {
      const part = chunks[at].subarray(taken, taken + target.length - filled);
      target.set(part, filled);
      filled += part.length;
      taken += part.length;
      if (taken === chunks[at].length) [at, taken] = [at + 1, 0];
    }
  };
  return { size: chunks.reduce((size, { length }) => size + length, 0), fill };
}
