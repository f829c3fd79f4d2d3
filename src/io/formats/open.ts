/** Brings any format to rows of cells: sniffs what the file does not say, and hands that to the strict readers. */
import { say, setting } from "../../data/message.js";
import { columnarSheet, isColumnar } from "../columnar/read.js";
import type { Chunks } from "../input/bytes.js";
import type { Input } from "../input/format.js";
import { mapStream, peek } from "../input/streams.js";
import { fromLine, passages } from "../input/text.js";
import type { FileFormat } from "../options.js";
import type { Reading } from "../reading.js";
import { type DelimiterGuess, declaredDelimiter, sampleMeter, sniffDelimiter } from "../sniff/delimiter.js";
import { type LayoutRules, sniffLayout } from "../sniff/layout.js";
import { openArff } from "./arff.js";
import { dataRows } from "./data-rows.js";
import { delimitedBlocks } from "./delimited.js";
import { type EmptyRows, notingSkips, withEmptyRows } from "./empty-rows.js";
import { withoutFooter, withoutTotals } from "./footer.js";
import { type Grid, sampleGrid } from "./grid.js";
import { openJson } from "./json.js";
import type { Block, Sheet } from "./sheet.js";
import { openXlsx } from "./xlsx.js";

const NO_TABLES: Partial<Record<FileFormat, readonly [kind: string, readers: string]>> = {
  libsvm: ["a sparse LIBSVM file", "readLibsvm or readDataset"],
  mtx: ["a Matrix Market file", "readGraph"],
  pajek: ["a Pajek network", "readGraph"],
};

/** A sheet if the format names its columns, or else a grid whose layout is still to be told. */
export async function openRows(input: Input, reading: Reading, guess?: DelimiterGuess): Promise<Sheet | Grid> {
  const [kind, readers] = NO_TABLES[input.format] ?? [];
  if (kind && readers) {
    throw reading.error(say`It is ${kind}, not a table. Read it with ${readers}, or pass ${setting("format", "csv")}.`);
  }
  if (isColumnar(input)) return columnarSheet(input, reading);
  const { format, chunks } = input;
  const { skipRows = 0 } = reading.options;
  const empty = reading.keepsEmptyRows ? [] : undefined;
  const isDelimited = format === "csv" || format === "tsv";
  const opened = await (isDelimited ? openDelimited(chunks, reading, guess, empty) : openFormat(input, reading));
  if ("columns" in opened) return { ...opened, blocks: withoutFooter(opened.blocks, reading) };
  const blocks = empty && format === "xlsx" ? notingSkips(opened, skipRows, empty) : opened;
  return { ...(await sampleGrid(withoutFooter(blocks, reading), reading)), empty };
}

function openFormat(input: Input, reading: Reading): Promise<Sheet | AsyncIterable<Block>> {
  const { format, chunks } = input;
  if (format === "arff") return openArff(chunks, reading);
  if (format === "xlsx") return openXlsx(chunks, reading);
  return openJson(input, reading);
}

async function openDelimited(
  chunks: Chunks,
  reading: Reading,
  guess?: DelimiterGuess,
  empty?: EmptyRows[],
): Promise<AsyncIterable<Block>> {
  const isEnough = sampleMeter();
  const { head, all } = await peek(passages(chunks, reading), ({ text }) => isEnough(text));
  const start = head.map(({ text }) => text).join("");
  reading.delimiter = reading.accept(sniffDelimiter(start, reading.name, reading.options, guess));
  const body = declaredDelimiter(start) ? mapStream(all, (passage) => fromLine(passage, head[0].line + 1)) : all;
  return delimitedBlocks(body, reading.delimiter, reading, empty);
}

export function asSheet(opened: Sheet | Grid, reading: Reading, rules?: LayoutRules): Sheet {
  if ("columns" in opened) return opened;
  const layout = reading.accept(sniffLayout(opened, reading.options, rules));
  const { columns } = layout;
  for (const { name, role } of columns) if (role) reading.roles.set(name, role);
  const rows = mapStream(opened.blocks, (block) => dataRows(block, layout, reading));
  const blocks = withoutTotals(rows, columns.length, reading);
  const { empty, sampleLines } = opened;
  // With no header or title above them, empty rows at the very top are rows too.
  const firstLine = layout.firstLine === sampleLines[0] ? 0 : layout.firstLine;
  return { columns, blocks: empty ? withEmptyRows(blocks, empty, firstLine, columns.length) : blocks };
}
