/** Replaces a file whole or not at all: the content goes to a draft beside it, which takes its name once complete. */
import { rmSync, type Stats } from "node:fs";
import {
  access,
  constants,
  type FileHandle,
  open,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { FileError } from "../data/errors.js";
import { explained, pathOf } from "./files.js";

type Piece = string | Uint8Array;
export type FileContent = Piece | Iterable<Piece> | AsyncIterable<Piece>;

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const WRITE_PERMISSIONS = 0o222;
const BUFFER_BYTES = 2 ** 22;

/** Writes a file whole or not at all, so that a failure leaves the old one. */
export async function replaceFile(place: string | URL, content: FileContent): Promise<void> {
  const given = pathOf(place);
  try {
    const { path, existing } = await destination(given);
    // A device or a pipe, such as /dev/null, is written to and never replaced.
    if (existing && !existing.isFile()) return await writeFile(path, content);
    const isAtHand = typeof content === "string" || Array.isArray(content) || ArrayBuffer.isView(content);
    if (isAtHand) await install(path, content, existing);
    else await spooled(path, content, (bytes) => install(path, bytes, existing));
  } catch (error) {
    throw explained(error, `write ${given}`);
  }
}

/** Throws what `replaceFile` would before it had written anything. */
export async function checkWritable(given: string): Promise<void> {
  try {
    const { path, existing } = await destination(given);
    if (existing?.isDirectory()) throw new FileError(`Cannot write ${given}: it is a folder.`);
    if (!existing && !(await stat(dirname(path)).catch(() => undefined)))
      throw new FileError(`Cannot write ${given}: there is no such folder.`);
    if (!existing || existing.isFile()) await (await nameless(path)).close();
  } catch (error) {
    throw explained(error, `write ${given}`);
  }
}

/** Where a path leads, through any links. Renaming over a file asks no permission of it, so that is asked here. */
async function destination(given: string): Promise<{ path: string; existing?: Stats }> {
  const existing = await stat(given).catch((error) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
  if (!existing) {
    const linked = await readlink(given).catch(() => undefined);
    return linked === undefined ? { path: given } : destination(resolve(dirname(given), linked));
  }
  // The superuser may write to anything, but a file is made read-only to keep it.
  if (!(existing.mode & WRITE_PERMISSIONS)) throw new FileError(`Cannot write ${given}: it is read-only.`);
  await access(given, constants.W_OK);
  return { path: existing.isFile() ? await realpath(given) : given, existing };
}

function draftBeside(path: string): string {
  return join(dirname(path), `.orebody-${crypto.randomUUID().slice(0, 8)}.tmp`);
}

/** A file with no name, which the system removes however the process ends. */
async function nameless(beside: string): Promise<FileHandle> {
  const path = draftBeside(beside);
  const file = await open(path, "wx+", 0o600);
  await rm(path);
  return file;
}

/**
 * Content that is worked out as it is written waits in a nameless file. A named one would need a signal handler to
 * remove it, and a handler cannot run until the work pauses, so Ctrl-C would go unheard.
 */
async function spooled(path: string, content: FileContent, use: (bytes: FileContent) => Promise<void>): Promise<void> {
  const spool = await nameless(path);
  try {
    await write(spool, content);
    await use(bytesOf(spool));
  } finally {
    await spool.close();
  }
}

async function* bytesOf(file: FileHandle): AsyncGenerator<Uint8Array> {
  for (let place = 0; ; ) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(BUFFER_BYTES), 0, BUFFER_BYTES, place);
    if (bytesRead === 0) return;
    yield buffer.subarray(0, bytesRead);
    place += bytesRead;
  }
}

async function install(path: string, content: FileContent, existing?: Stats): Promise<void> {
  const draft = draftBeside(path);
  await removingAfter(draft, async () => {
    const file = await open(draft, "wx+", existing?.mode);
    try {
      const hasItsOwner =
        !existing ||
        (await file.chown(existing.uid, existing.gid).then(
          () => true,
          () => false,
        ));
      if (existing) await file.chmod(existing.mode);
      await write(file, content);
      await file.sync();
      // Only the superuser can give a file away, so another user's is filled from the finished draft.
      if (!hasItsOwner) return await writeFile(path, bytesOf(file));
    } finally {
      await file.close();
    }
    await rename(draft, path);
  });
}

export function piecesOf(content: FileContent): Iterable<Piece> | AsyncIterable<Piece> {
  return typeof content === "string" || ArrayBuffer.isView(content) ? [content] : content;
}

/** `writeFile` would wait for a system call at every half megabyte. */
async function write(file: FileHandle, content: FileContent): Promise<void> {
  for await (const piece of piecesOf(content)) {
    const bytes = typeof piece === "string" ? Buffer.from(piece) : piece;
    for (let done = 0; done < bytes.length; ) done += (await file.write(bytes, done)).bytesWritten;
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
