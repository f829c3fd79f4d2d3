/**
 * A saved model in binary. Each typed array of its state is a tensor. The rest of the state is JSON in the tensor
 * "state", where `{ $tensor }` stands for an array and `{ $list }` for a list so long that it is kept in pieces.
 */
import CRC32 from "crc-32";
import { LimitError, ModelFileError } from "./errors.js";
import { ARRAY_TYPES, arrayTypeOf, pack, type Saveable, wholeState } from "./packing.js";
import { type ByteSource, damaged, piecesOf, readTensors, type Tensors, writeTensors } from "./safetensors.js";
import { CHECKSUM_FAULT, checkEnvelope, checkIsModel, FORMAT_VERSION } from "./saving.js";

/** CRC-32, continued from `crc`. Node has a quicker one than a page. */
export type Crc = (bytes: Uint8Array, crc: number) => number;

const STATE = "state";
const LIST_PIECE = 10_000;

/** What `writeModel` writes to a .safetensors file, and `loadModel` opens. */
export function modelToBytes(model: Saveable): Uint8Array {
  checkIsModel(model);
  const pieces = binaryForm(model, CRC32.buf);
  const size = pieces.reduce((total, { length }) => total + length, 0);
  if (size > 2 ** 32) throw new LimitError("The model is over 4 GiB, too large for one array. Use writeModel.");
  const bytes = new Uint8Array(size);
  let place = 0;
  for (const piece of pieces) {
    bytes.set(piece, place);
    place += piece.length;
  }
  return bytes;
}

/** `remarks` go into the header, beside the model. */
export function binaryForm(model: Saveable, crc: Crc, remarks?: object): Uint8Array[] {
  const { kind } = model;
  const found: [string, ArrayBufferView][] = [];
  const add = (key: string, array: ArrayBufferView) => found[found.push([`${key}.${found.length}`, array]) - 1][0];
  const encode = (value: unknown): Uint8Array =>
    new TextEncoder().encode(
      JSON.stringify(value, (key, item) => {
        if (ArrayBuffer.isView(item)) return { $tensor: add(key, item) };
        if (!Array.isArray(item) || item.length <= LIST_PIECE) return item;
        const pieceAt = (at: number) => add(key, encode(item.slice(at * LIST_PIECE, (at + 1) * LIST_PIECE)));
        return { $list: Array.from({ length: Math.ceil(item.length / LIST_PIECE) }, (_, at) => pieceAt(at)).join() };
      }),
    );
  const json = encode(pack(wholeState(model), "thread"));
  // The widest elements first, so that every array is aligned for a reader that maps the file.
  const width = ([, array]: (typeof found)[number]) => ARRAY_TYPES[arrayTypeOf(array)].BYTES_PER_ELEMENT;
  const arrays = new Map([...found.sort((a, b) => width(b) - width(a)), [STATE, json]]);
  const envelope = { format: "orebody", version: `${FORMAT_VERSION}`, kind, checksum: checksumOf(kind, arrays, crc) };
  return writeTensors({ metadata: { ...envelope, ...(remarks && { remarks: JSON.stringify(remarks) }) }, arrays });
}

/** The file's arrays, as yet unchecked. */
export function savedTensors(source: ByteSource): Tensors {
  return readTensors(source, (given) => checkEnvelope({ ...given, version: Number(given.version) }));
}

/** The state as `pack` gives it for a thread. */
export function readBinaryForm(
  { metadata, arrays }: Tensors,
  crc: Crc = CRC32.buf,
): { kind: string; state: unknown; remarks: unknown } {
  const { kind, checksum, remarks = "{}" } = metadata;
  if (checksum !== checksumOf(kind, arrays, crc)) throw new ModelFileError(CHECKSUM_FAULT);
  // Each is taken once, so that no list can hold itself.
  const unused = new Map(arrays);
  const take = (name: string) => {
    const array = unused.get(name) ?? damaged();
    unused.delete(name);
    return array;
  };
  const decode = (name: string): unknown =>
    JSON.parse(new TextDecoder().decode(take(name)), (_, item) => {
      if (typeof item?.$tensor === "string") return take(item.$tensor);
      return typeof item?.$list === "string" ? item.$list.split(",").flatMap(decode) : item;
    });
  try {
    return { kind, state: decode(STATE), remarks: JSON.parse(remarks) };
  } catch {
    return damaged();
  }
}

/** Of the arrays in the order of their names, since another program may write them back in any. */
function checksumOf(kind: string, arrays: Tensors["arrays"], crc: Crc): string {
  const sorted = [...arrays].sort(([a], [b]) => (a < b ? -1 : 1));
  const layout = JSON.stringify([kind, sorted.map(([name, array]) => [name, arrayTypeOf(array), array.byteLength])]);
  const pieces = [new TextEncoder().encode(layout), ...sorted.flatMap(([, array]) => piecesOf(array))];
  return pieces
    .reduce((sum, piece) => crc(piece, sum) >>> 0, 0)
    .toString(16)
    .padStart(8, "0");
}
