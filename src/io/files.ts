/** Opening a source: a file, standard input or bytes. */
import { open } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { FileError, OptionError, quote } from "../data/errors.js";
import { isA } from "../data/realms.js";
import { type Chunks, type Content, startsWith } from "./input/bytes.js";
import { peek, streamOf } from "./input/streams.js";

/** A path, a file URL, "-" for standard input, or bytes. */
export type Source = string | URL | Content;

const GZIP = [0x1f, 0x8b];
const READ_BYTES = 2 ** 18;

const REASONS = new Map([
  ["ENOENT", "there is no such file or folder"],
  ["ENOTDIR", "part of its path is not a folder"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "permission is denied"],
  ["EPERM", "permission is denied"],
  ["EROFS", "its disk is read-only"],
  ["ENAMETOOLONG", "its name is too long"],
  ["ENOSPC", "the disk is full"],
  ["Z_BUF_ERROR", "its gzip data is cut short"],
  ["Z_DATA_ERROR", "its gzip data is damaged"],
]);

/** The system's errors become FileErrors; any other, such as one from the caller's own stream, stays as it is. */
export function explained(error: unknown, action: string): unknown {
  if (!(isA(error, Error) && "errno" in error && "code" in error)) return error;
  return new FileError(`Cannot ${action}: ${REASONS.get(String(error.code)) ?? error.message}.`, { cause: error });
}

export function pathOf(place: string | URL): string {
  const isUrl = isA(place, URL) || /^(file|https?):\/\//.test(place);
  if (!isUrl && !place.includes("\0")) return place;
  try {
    return fileURLToPath(place);
  } catch {
    throw new FileError(`${quote(String(place))} is not a local file. Download it, or pass its bytes as a stream.`);
  }
}

/** The source's bytes, unzipped if need be, and its name. Nothing is opened until the bytes are asked for. */
export function openSource(source: Source): [Chunks, string] {
  if (source === "-") return [unzipped(process.stdin, "standard input"), "standard input"];
  if (typeof source === "string" || isA(source, URL)) {
    const path = pathOf(source);
    return [unzipped(fileChunks(path), path), path];
  }
  if (isA(source, Uint8Array)) return [unzipped(streamOf([source]), "input"), "input"];
  if (Symbol.asyncIterator in Object(source)) return [unzipped(source, "input"), "input"];
  throw new OptionError(`The source must be a path, a file URL, "-" or a stream of bytes, not ${quote(source)}.`);
}

async function* fileChunks(path: string): Chunks {
  const file = await open(path);
  const readNext = () => file.read(Buffer.allocUnsafe(READ_BYTES), 0, READ_BYTES, null);
  try {
    for (let read = await readNext(); read.bytesRead > 0; ) {
      // A file is read while its last bytes are in use. A pipe seldom fills the buffer, and might never answer.
      const ahead = read.bytesRead === READ_BYTES ? readNext() : undefined;
      ahead?.catch(() => undefined);
      yield read.buffer.subarray(0, read.bytesRead);
      read = await (ahead ?? readNext());
    }
  } finally {
    await file.close();
  }
}

async function* unzipped(chunks: Chunks, name: string): Chunks {
  try {
    const start: number[] = [];
    const { all } = await peek(chunks, (chunk) => start.push(...chunk.slice(0, 2)) >= GZIP.length);
    if (!startsWith(Uint8Array.from(start), GZIP)) return yield* all;
    const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
    // A failure anywhere in the pipeline surfaces from its last stream.
    yield* pipeline(all, createGunzip({ chunkSize: READ_BYTES }), () => undefined);
  } catch (error) {
    throw explained(error, `read ${name}`);
  }
}
