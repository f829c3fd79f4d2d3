import { say, setting } from "../../data/message.js";
import type { Input } from "../input/format.js";
import type { Reading } from "../reading.js";
import { openArff } from "./arff.js";
import { type DelimiterGuess, openDelimited } from "./delimiter.js";
import { withoutFooter } from "./footer.js";
import { type Grid, sampleGrid } from "./grid.js";
import { openJson } from "./json.js";
import { layOut } from "./layout.js";
import type { Block, Sheet } from "./sheet.js";
import { openXlsx } from "./xlsx.js";

/** A sheet if the format names its columns, or else a grid whose layout is still to be told. */
export async function openRows(input: Input, reading: Reading, guess?: DelimiterGuess): Promise<Sheet | Grid> {
  if (input.format === "libsvm") {
    const remedy = say`Read it with readLibsvm or readDataset, or pass ${setting("format", "csv")}.`;
    throw reading.error(say`It is a sparse LIBSVM file, not a table. ${remedy}`);
  }
  const opened = await openFormat(input, reading, guess);
  if ("columns" in opened) return { ...opened, blocks: withoutFooter(opened.blocks, reading) };
  return sampleGrid(withoutFooter(opened, reading), reading);
}

function openFormat(input: Input, reading: Reading, guess?: DelimiterGuess): Promise<Sheet | AsyncIterable<Block>> {
  const { format, chunks } = input;
  if (format === "arff") return openArff(chunks, reading);
  if (format === "xlsx") return openXlsx(chunks, reading);
  return format === "csv" || format === "tsv" ? openDelimited(chunks, reading, guess) : openJson(input, reading);
}

export function asSheet(opened: Sheet | Grid, reading: Reading): Sheet {
  return "columns" in opened ? opened : layOut(opened, reading);
}
