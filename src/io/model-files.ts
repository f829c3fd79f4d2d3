/** Models in files: JSON, or for a name that ends in .safetensors the binary form, which has no limit on its size. */
import { readSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { binaryForm, readBinaryForm, savedTensors } from "../data/binary-form.js";
import { ModelFileError, messageOf } from "../data/errors.js";
import { say } from "../data/message.js";
import { damaged, isSafetensors, sourceOf, type Tensors } from "../data/safetensors.js";
import { checkIsModel, readJsonForm, saveModel } from "../data/saving.js";
import type { LoadedModel, LoadOptions } from "../workflow/load-model.js";
import { openSource, pathOf, type Source } from "./files.js";
import { peek } from "./input/streams.js";
import { parseText } from "./parse.js";
import { replaceFile } from "./replace-file.js";

export const BINARY_EXTENSION = ".safetensors";
/** Enough of a file to tell its form. */
const START_BYTES = 9;
const PIECE_BYTES = 2 ** 22;

const crc = (bytes: Uint8Array, sum: number) => process.getBuiltinModule("node:zlib").crc32(bytes, sum);

/** Saves a model as JSON, or in the binary form if the name ends in .safetensors. */
export async function writeModel(path: string | URL, model: { toJSON(): unknown }): Promise<void> {
  await replaceFile(path, modelContent(pathOf(path), model));
}

/** What a file of this name holds. `remarks` are kept beside the model, and play no part in it. */
export function modelContent(path: string, model: object, remarks?: object): string | Uint8Array[] {
  checkIsModel(model);
  if (path.toLowerCase().endsWith(BINARY_EXTENSION)) return binaryForm(model, crc, remarks);
  return `${JSON.stringify({ ...remarks, ...saveModel(model) })}\n`;
}

/** Opens a saved model, as JSON or in the binary form, whatever the file is called. */
export async function readModel<M = LoadedModel>(source: Source, options?: LoadOptions): Promise<M> {
  return (await readModelAndRemarks<M>(source, options)).model;
}

export async function readModelAndRemarks<M>(
  source: Source,
  options?: LoadOptions,
): Promise<{ model: M; remarks: unknown }> {
  const [content, name] = openSource(source);
  try {
    // Loading a model needs every algorithm, which reading a table should not wait for.
    const [saved, { reviveModel }] = await Promise.all([
      readSaved(source, content, name),
      import("../workflow/load-model.js"),
    ]);
    return { model: reviveModel<M>(saved, options), remarks: saved.remarks };
  } catch (error) {
    throw error instanceof ModelFileError ? new ModelFileError(say`${name}: ${messageOf(error)}`) : error;
  }
}

async function readSaved(source: Source, content: AsyncIterable<Uint8Array>, name: string) {
  const start: number[] = [];
  const { all } = await peek(content, (chunk) => start.push(...chunk.slice(0, START_BYTES)) >= START_BYTES);
  if (!isSafetensors(Uint8Array.from(start))) return readJsonForm(await parseText(all, name));
  const isPath = source !== "-" && (typeof source === "string" || "href" in source);
  const direct = isPath && statSync(name).isFile() ? await tensorsInFile(name) : undefined;
  const chunks: Uint8Array[] = [];
  for await (const chunk of all) {
    if (direct) break;
    // A stream may fill one buffer again and again.
    chunks.push(new Uint8Array(chunk));
  }
  return readBinaryForm(direct ?? savedTensors(sourceOf(chunks)), crc);
}

/** Reads a file straight into the model's arrays. Undefined if it is not the binary form as it stands, being gzipped. */
async function tensorsInFile(path: string): Promise<Tensors | undefined> {
  const file = await open(path);
  let place = 0;
  const fill = (target: Uint8Array) => {
    for (const start = place; place < start + target.length; )
      place += readSync(file.fd, target, place - start, start + target.length - place, place) || damaged();
  };
  // Most of the time goes on mapping new memory, which Node's threads do side by side.
  const pieces: [piece: Uint8Array, from: number][] = [];
  const fillLater = (target: Uint8Array) => {
    if (target.length < PIECE_BYTES) return fill(target);
    for (let at = 0; at < target.length; at += PIECE_BYTES)
      pieces.push([target.subarray(at, at + PIECE_BYTES), place + at]);
    place += target.length;
  };
  const read = async (piece: Uint8Array, from: number): Promise<void> => {
    const count = (await file.read(piece, 0, piece.length, from)).bytesRead || damaged();
    if (count < piece.length) await read(piece.subarray(count), from + count);
  };
  try {
    const { buffer: start } = await file.read(new Uint8Array(START_BYTES), 0, START_BYTES, 0);
    if (!isSafetensors(start)) return undefined;
    const tensors = savedTensors({ size: statSync(path).size, fill, fillLater });
    await Promise.all(pieces.map(([piece, from]) => read(piece, from)));
    return tensors;
  } finally {
    await file.close();
  }
}
