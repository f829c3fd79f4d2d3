/**
 * The readers, on bytes from anywhere. Nothing here or below it needs Node, so a page can import this file.
 * `name` is the file's name: it appears in messages, and its extension helps to tell the format.
 */
import * as v from "valibot";
import type { Graph } from "../algorithms/pagerank/graph.js";
import { choice, described, flag, integer, parseOptions } from "../data/options.js";
import type { Table } from "../data/table.js";
import { BASKET_FORMS, type BasketFile, type ReadBasketsOptions } from "./baskets/form.js";
import { baskets } from "./baskets/read.js";
import { GRAPH_FORMS, type ReadGraphOptions } from "./graphs/edges.js";
import { wholeGraph } from "./graphs/read.js";
import { type Content, evenChunks, limited } from "./input/bytes.js";
import { type Input, identify } from "./input/format.js";
import { mapStream } from "./input/streams.js";
import { wholeText } from "./input/text.js";
import { type LibsvmOptions, libsvmBatches, type SparseData } from "./libsvm.js";
import {
  type BatchOptions,
  batchEntries,
  type FileOptions,
  fileEntries,
  type ReadTableOptions,
  tableEntries,
  text,
  textList,
} from "./options.js";
import { Reading } from "./reading.js";
import type { TableDataset } from "./table/builder.js";
import { anyBatches, anyTable } from "./tables.js";

export type Dataset = TableDataset | SparseData;
export type TextOptions = Pick<FileOptions, "encoding">;
export type ReadLibsvmOptions = LibsvmOptions & Pick<FileOptions, "encoding" | "skipRows" | "onNote" | "onMessage">;
export type ReadDatasetOptions = ReadTableOptions &
  LibsvmOptions & {
    /** Gives a table's cells as the file wrote them too, for copying them to another file. */
    readonly keepWritten?: boolean;
    /** Keeps an empty row that has data below it, so that the others have their numbers in the file. */
    readonly keepEmptyRows?: boolean;
  };

const SPARSE_BATCH_ROWS = 10_000;

function libsvmEntries() {
  const { encoding, skipRows, onNote, onMessage } = fileEntries();
  return {
    encoding,
    skipRows,
    onNote,
    onMessage,
    cols: v.optional(integer({ min: 1 })),
    zeroBased: v.optional(flag()),
  };
}

function datasetEntries() {
  return { ...tableEntries(), ...libsvmEntries(), keepWritten: v.optional(flag()), keepEmptyRows: v.optional(flag()) };
}

/** Tells the format and runs `read`. However that ends, the source is closed. */
async function* reads<T>(
  content: Content,
  reading: Reading,
  read: (input: Input) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const chunks = evenChunks(content, reading);
  try {
    yield* read(await identify(chunks, content, reading));
  } finally {
    await chunks.return(undefined);
  }
}

async function readOnce<T>(content: Content, reading: Reading, read: (input: Input) => Promise<T>): Promise<T> {
  const chunks = evenChunks(content, reading);
  try {
    return await read(await identify(limited(chunks, "fileBytes", reading), content, reading));
  } finally {
    await chunks.return(undefined);
  }
}

async function wholeLibsvm({ chunks }: Input, reading: Reading, options: LibsvmOptions): Promise<SparseData> {
  for await (const all of libsvmBatches(chunks, reading, options, Infinity)) return all;
  throw reading.error("It is empty.");
}

export async function parseTable(content: Content, name: string, options?: ReadTableOptions): Promise<Table> {
  const reading = new Reading(name, parseOptions("readTable", v.strictObject(tableEntries()), options));
  return readOnce(content, reading, async (input) => (await anyTable(input, reading)).table);
}

export function parseBatches(
  content: Content,
  name: string,
  options?: ReadTableOptions & BatchOptions,
): AsyncIterable<Table> {
  const settings = parseOptions("readBatches", v.strictObject({ ...tableEntries(), ...batchEntries() }), options);
  const reading = new Reading(name, settings);
  return reads(content, reading, (input) => mapStream(anyBatches(input, reading, settings), ({ table }) => table));
}

export async function parseLibsvm(content: Content, name: string, options?: ReadLibsvmOptions): Promise<SparseData> {
  const settings = parseOptions("readLibsvm", v.strictObject(libsvmEntries()), options);
  const reading = new Reading(name, settings);
  return readOnce(content, reading, (input) => wholeLibsvm(input, reading, settings));
}

export function parseLibsvmBatches(
  content: Content,
  name: string,
  options?: ReadLibsvmOptions & BatchOptions,
): AsyncIterable<SparseData> {
  const settings = parseOptions(
    "readLibsvmBatches",
    v.strictObject({ ...libsvmEntries(), ...batchEntries() }),
    options,
  );
  const reading = new Reading(name, settings);
  const { batchRows = SPARSE_BATCH_ROWS } = settings;
  return reads(content, reading, ({ chunks }) => libsvmBatches(chunks, reading, settings, batchRows));
}

export async function parseDataset(content: Content, name: string, options?: ReadDatasetOptions): Promise<Dataset> {
  const settings = parseOptions("readDataset", v.strictObject(datasetEntries()), options);
  const reading = new Reading(name, settings);
  return readOnce<Dataset>(content, reading, async (input) =>
    input.format === "libsvm" ? wholeLibsvm(input, reading, settings) : anyTable(input, reading, settings),
  );
}

export function parseDatasetBatches(
  content: Content,
  name: string,
  options?: ReadDatasetOptions & BatchOptions,
): AsyncIterable<Dataset> {
  const schema = v.strictObject({ ...datasetEntries(), ...batchEntries() });
  const settings = parseOptions("readDatasetBatches", schema, options);
  const reading = new Reading(name, settings);
  return reads<Dataset>(content, reading, (input) =>
    input.format === "libsvm"
      ? libsvmBatches(input.chunks, reading, settings, settings.batchRows ?? SPARSE_BATCH_ROWS)
      : anyBatches(input, reading, settings),
  );
}

export async function parseBaskets(content: Content, name: string, options?: ReadBasketsOptions): Promise<string[][]> {
  return (await parseBasketFile(content, name, options)).baskets;
}

export async function parseBasketFile(
  content: Content,
  name: string,
  options?: ReadBasketsOptions,
): Promise<BasketFile> {
  const own = { form: v.optional(choice(BASKET_FORMS)), order: v.optional(textList()), item: v.optional(text()) };
  const settings = parseOptions("readBaskets", v.strictObject({ ...fileEntries(), ...own }), options);
  const reading = new Reading(name, settings);
  return readOnce(content, reading, (input) => baskets(input, reading, settings));
}

export async function parseGraph(content: Content, name: string, options?: ReadGraphOptions): Promise<Graph<string>> {
  const weight = v.optional(described(v.union([v.string(), v.literal(false)]), "a column's name or false"));
  const own = {
    form: v.optional(choice(GRAPH_FORMS)),
    source: v.optional(text()),
    target: v.optional(text()),
    weight,
    directed: v.optional(flag()),
  };
  const settings = parseOptions("readGraph", v.strictObject({ ...fileEntries(), ...own }), options);
  const reading = new Reading(name, settings);
  return readOnce(content, reading, (input) => wholeGraph(input, reading, settings));
}

export async function parseText(content: Content, name: string, options?: TextOptions): Promise<string> {
  const reading = new Reading(
    name,
    parseOptions("readText", v.strictObject({ encoding: fileEntries().encoding }), options),
  );
  return readOnce(content, reading, ({ chunks }) => wholeText(chunks, reading));
}
