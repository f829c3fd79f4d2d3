/** The readers, on files. */

import type { Graph } from "../algorithms/pagerank/graph.js";
import type { Table } from "../data/table.js";
import type { ReadBasketsOptions } from "./baskets/form.js";
import { openSource, type Source } from "./files.js";
import type { ReadGraphOptions } from "./graphs/edges.js";
import type { SparseData } from "./libsvm.js";
import type { BatchOptions, ReadTableOptions } from "./options.js";
import {
  type Dataset,
  parseBaskets,
  parseBatches,
  parseDataset,
  parseDatasetBatches,
  parseGraph,
  parseLibsvm,
  parseLibsvmBatches,
  parseTable,
  parseText,
  type ReadDatasetOptions,
  type ReadLibsvmOptions,
  type TextOptions,
} from "./parse.js";
import { openSeekable } from "./seekable.js";

/** Reads CSV, TSV, ARFF, JSON, JSON Lines, xlsx, Parquet or Arrow, gzipped or not. */
export async function readTable(source: Source, options?: ReadTableOptions): Promise<Table> {
  return parseTable(...openSeekable(source), options);
}

/** Reads a table of any length in constant memory. Every batch has the same columns and types. */
export function readBatches(source: Source, options?: ReadTableOptions & BatchOptions): AsyncIterable<Table> {
  return parseBatches(...openSeekable(source), options);
}

/** Reads a LIBSVM file as sparse rows and their targets. */
export async function readLibsvm(source: Source, options?: ReadLibsvmOptions): Promise<SparseData> {
  return parseLibsvm(...openSource(source), options);
}

/**
 * As `readLibsvm`, a batch at a time. Pass `cols` to give all batches one width; without it, each is as wide as the
 * highest index so far.
 */
export function readLibsvmBatches(
  source: Source,
  options?: ReadLibsvmOptions & BatchOptions,
): AsyncIterable<SparseData> {
  return parseLibsvmBatches(...openSource(source), options);
}

/** Reads any file of rows: `{ X, y }` for a LIBSVM file, and `{ table }` for any other. */
export async function readDataset(source: Source, options?: ReadDatasetOptions): Promise<Dataset> {
  return parseDataset(...openSeekable(source), options);
}

/** As `readDataset`, a batch at a time. */
export function readDatasetBatches(
  source: Source,
  options?: ReadDatasetOptions & BatchOptions,
): AsyncIterable<Dataset> {
  return parseDatasetBatches(...openSeekable(source), options);
}

/** Reads baskets of items. By default a basket on each line, split on commas if there are any, else on white space. */
export async function readBaskets(source: Source, options?: ReadBasketsOptions): Promise<string[][]> {
  return parseBaskets(...openSeekable(source), options);
}

/**
 * Reads a graph. By default `from to [weight]` on each line, with # comments; also Matrix Market and Pajek. Nodes are
 * named by their text.
 */
export async function readGraph(source: Source, options?: ReadGraphOptions): Promise<Graph<string>> {
  return parseGraph(...openSeekable(source), options);
}

/** Reads a file as one string. */
export async function readText(source: Source, options?: TextOptions): Promise<string> {
  return parseText(...openSource(source), options);
}
