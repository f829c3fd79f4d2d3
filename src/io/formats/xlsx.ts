import { LimitError, quote, quoteList } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { allBytes, type Chunks } from "../input/bytes.js";
import { streamOf } from "../input/streams.js";
import type { Reading } from "../reading.js";
import { addRow, type Block, cellText, emptyBlock, isBlank } from "./sheet.js";
import { checkWorkbookSize } from "./xlsx-size.js";

interface Worksheet {
  readonly sheet: string;
  readonly data: readonly (readonly unknown[])[];
}

/** The rows of one sheet of a workbook. Their "lines" are the row numbers that a spreadsheet shows. */
export async function openXlsx(chunks: Chunks, reading: Reading): Promise<AsyncIterable<Block>> {
  const { data } = chooseSheet(await readWorkbook(await allBytes(chunks, reading), reading), reading);
  const { skipRows = 0, decimal } = reading.options;
  const block = emptyBlock();
  for (let at = skipRows; at < data.length; at++) {
    const row = data[at].map((value) =>
      typeof value === "boolean" ? String(value).toUpperCase() : cellText(value, decimal),
    );
    if (!row.every(isBlank)) addRow(block, row, at + 1);
  }
  reading.speakOfRows();
  return streamOf([block]);
}

async function readWorkbook(bytes: Uint8Array<ArrayBuffer>, reading: Reading): Promise<Worksheet[]> {
  const { default: readXlsx } = await import("read-excel-file/universal");
  try {
    await checkWorkbookSize(bytes, reading);
    return await readXlsx(bytes.buffer);
  } catch (error) {
    if (error instanceof LimitError) throw error;
    throw reading.error(`It is not an .xlsx workbook, or is damaged. Unzip an archive; save any other as CSV.`);
  }
}

function chooseSheet(sheets: readonly Worksheet[], reading: Reading): Worksheet {
  const wanted = reading.options.sheet;
  const namesOf = (some: readonly Worksheet[]) => quoteList(some.map(({ sheet }) => sheet));
  if (wanted !== undefined) {
    const named = sheets.find(
      ({ sheet }) => typeof wanted === "string" && sheet.toLowerCase() === wanted.toLowerCase(),
    );
    const chosen = named ?? sheets[Number(wanted) - 1];
    if (chosen) return chosen;
    throw reading.error(`It has no sheet ${quote(wanted)}. Its sheets are ${namesOf(sheets)}.`);
  }
  const filled = sheets.filter(({ data }) => data.length > 0);
  if (filled.length === 0) throw reading.error("It is empty.");
  // A cover or a page of notes has a single column.
  const chosen = filled.find(({ data }) => data.length > 1 && data[0].length > 1) ?? filled[0];
  const others = filled.filter((sheet) => sheet !== chosen);
  if (others.length > 0) {
    reading.note(say`Read the sheet ${quote(chosen.sheet)}. For ${namesOf(others)}, pass ${setting("sheet")}.`);
  }
  return chosen;
}
