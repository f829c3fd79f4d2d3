/** All that touches the file system: opening a source, and replacing a file. */
import { rmSync } from "node:fs";
import { open, realpath, rename, stat, writeFile } from "node:fs/promises";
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
  ["ENOSPC", "the disk is full"],
  ["Z_BUF_ERROR", "its gzip data is cut short"],
  ["Z_DATA_ERROR", "its gzip data is damaged"],
]);

/** The system's errors become FileErrors; any other, such as one from the caller's own stream, stays as it is. */
function explained(error: unknown, action: string): unknown {
  if (!(isA(error, Error) && "errno" in error && "code" in error)) return error;
  return new FileError(`Cannot ${action}: ${REASONS.get(String(error.code)) ?? error.message}.`, { cause: error });
}

function pathOf(place: string | URL): string {
  const isUrl = isA(place, URL) || /^(file|https?):\/\//.test(place);
  if (!isUrl && !place.includes("\0")) return place;
  try {
    return fileURLToPath(place);
  } catch {
    throw new FileError(`${quote(String(place))} is not a local file. Download it, or pass its bytes as a stream.`);
  }
}

/** The source's bytes, unzipped if need be, and its name. Nothing is opened until the bytes are asked for. */
export function openSource(source: Source): [Content, string] {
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
    for (let read = await readNext(); read.bytesRead > 0; read = await readNext()) {
      yield read.buffer.subarray(0, read.bytesRead);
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

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Replaces a file whole or not at all: the text goes to a file beside it, which takes its name once complete. */
export async function replaceFile(
  place: string | URL,
  text: string | AsyncIterable<string> | Iterable<string>,
): Promise<void> {
  const given = pathOf(place);
  try {
    const existing = await stat(given).catch(() => undefined);
    // A device or a pipe, such as /dev/null, is written to and never replaced.
    if (existing && !existing.isFile()) return await writeFile(given, text);
    const path = existing ? await realpath(given) : given;
    const draft = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
    await removingAfter(draft, async () => {
      await writeDraft(draft, text, existing?.mode);
      await rename(draft, path);
    });
  } catch (error) {
    throw explained(error, `write ${given}`);
  }
}

async function writeDraft(
  path: string,
  text: string | AsyncIterable<string> | Iterable<string>,
  mode?: number,
): Promise<void> {
  const file = await open(path, "wx", mode);
  try {
    if (mode !== undefined) await file.chmod(mode);
    await writeFile(file, text);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Signal listeners that only tidy up, as opposed to the program's own. */
const tidiers = new WeakSet<object>();

/** Runs `work`, and removes the file at `path` when that ends, the process exits or a signal is about to kill it. */
async function removingAfter(path: string, work: () => Promise<void>): Promise<void> {
  const tidy = () => {
    process.off("exit", tidy);
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
    rmSync(path, { force: true });
  };
  const onSignal = (signal: NodeJS.Signals) => {
    // A program that handles the signal itself decides whether to stop.
    if (!process.listeners(signal).every((listener) => tidiers.has(listener))) return;
    tidy();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  tidiers.add(onSignal);
  process.on("exit", tidy);
  for (const signal of STOP_SIGNALS) process.prependListener(signal, onSignal);
  try {
    await work();
  } finally {
    tidy();
  }
}
