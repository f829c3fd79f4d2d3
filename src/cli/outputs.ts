/** Checks on the files to be written, made before any work is done. */
import { fstatSync, type Stats, statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { FileError } from "../data/errors.js";
import { checkWritable } from "../io/replace-file.js";

/** Formats that are read but not written. CSV under such a name would not open. */
const OTHER_FORMATS = [".xlsx", ".xls", ".json", ".jsonl", ".arff", ".tsv", ".gz", ".parquet", ".arrow", ".feather"];
const [STANDARD_INPUT, STANDARD_OUTPUT] = [0, 1];

/** Refuses an output that could not be written, or that would replace an input. */
export async function checkOutputs(inputs: readonly string[], outputs: readonly string[]): Promise<void> {
  for (const [at, path] of outputs.entries()) {
    if (path.trim() === "") throw new FileError("The name of an output file is empty. Give it a name.");
    if (path === "-") throw new FileError('"-" stands for standard input, and cannot be an output. Name a file.');
    if (inputs.some((input) => isSameFile(path, input === "-" ? fstatSync(STANDARD_INPUT) : find(input)))) {
      throw new FileError(`${path} is an input, and writing to it would lose it. Choose another name.`);
    }
    if (outputs.slice(0, at).some((other) => resolve(other) === resolve(path) || isSameFile(path, find(other)))) {
      throw new FileError(`${path} is named for two outputs. Choose another name for one.`);
    }
    if (!isStandardOutput(path)) await checkWritable(path);
  }
}

/** Replacing the file that standard output was sent to would lose what is printed, and a pipe's reader may leave. */
export function isStandardOutput(path: string): boolean {
  return isSameFile(path, fstatSync(STANDARD_OUTPUT));
}

export function isOtherThanCsv(path: string): boolean {
  return OTHER_FORMATS.includes(extname(path).toLowerCase());
}

function isSameFile(path: string, other: Stats | undefined): boolean {
  const file = find(path);
  return Boolean((file?.isFile() || file?.isFIFO()) && file.ino === other?.ino && file.dev === other.dev);
}

/** What is wrong with a path is said when it is opened. */
function find(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
