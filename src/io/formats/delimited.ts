/** Delimited text as blocks of rows, with quoted cells that run on from one passage to the next. */
import { fromLine, type Passage } from "../input/text.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import type { EmptyRows } from "./empty-rows.js";
import type { Block } from "./sheet.js";
import { rowsWhere, TextBlock } from "./text-block.js";
import { tokenise } from "./tokens.js";

/** As a delimiter, this stands for any run of spaces and tabs. */
export const WHITE_SPACE = " ";
/** The delimiter of a file with one column: no text holds it. */
export const NO_DELIMITER = "\0";

/** `empty` collects the rows that are left out for being blank. */
export async function* delimitedBlocks(
  passages: AsyncIterable<Passage>,
  delimiter: string,
  reading: Reading,
  empty?: EmptyRows[],
): AsyncGenerator<Block> {
  let open: Passage | undefined;
  let retryLength = 0;
  const blockOf = (passage: Passage, isLast: boolean) => {
    const { block, strayLine, openLine } = splitRows(passage, delimiter, isLast, empty);
    if (strayLine !== undefined) reportStrayQuote(strayLine, delimiter, reading);
    open = openLine === undefined ? undefined : fromLine(passage, openLine);
    retryLength = Math.min(2 * (open?.text.length ?? 0), LIMITS.rowLength);
    return block;
  };
  for await (const passage of passages) {
    open = open ? { text: open.text + passage.text, line: open.line } : passage;
    // Waiting for an open row to double keeps the work linear.
    if (open.text.length >= retryLength) yield blockOf(open, open.text.length > LIMITS.rowLength);
  }
  if (open) yield blockOf(open, true);
}

/** The rows of the start of a file, as far as they are whole, for guessing from. */
export function sampleRows(text: string, delimiter: string): Block {
  const rowsOf = (isLast: boolean) => splitRows({ text, line: 1 }, delimiter, isLast).block;
  const whole = rowsOf(false);
  // A quote left open in the first row would hide the delimiter.
  return whole.lines.length > 0 ? whole : rowsOf(true);
}

/** Tab-separated files are commonly written with no quoting at all. Elsewhere a stray quote means damage. */
function reportStrayQuote(line: number, delimiter: string, reading: Reading): void {
  if (delimiter !== "\t" && delimiter !== NO_DELIMITER) {
    const remedy = 'Close it, and write a quote inside a quoted cell twice: "5"" disk".';
    throw reading.error(`A cell opens with a quote that does not close at the cell's end. ${remedy}`, line);
  }
  reading.note(
    `Quotes that do not pair up within a row, as on line ${line}, are read as ordinary characters.`,
    "stray quotes",
  );
}

/**
 * `strayLine` is the first whose quotes do not pair up, and so were taken as ordinary characters. At `openLine` starts
 * a row whose quote is still open, which is not in the block.
 */
export function splitRows({ text, line }: Passage, delimiter: string, isLast: boolean, empty?: EmptyRows[]) {
  const spaced = delimiter === WHITE_SPACE ? singleSpaced(text) : text;
  const tokens = tokenise(spaced.endsWith("\n") ? spaced : `${spaced}\n`, delimiter, isLast);
  const [, stray, open] = tokens.space().outcome;
  const all = TextBlock.of(tokens, line);
  const block = rowsWhere(all, (row) => {
    if (!all.isBlank(row)) return true;
    empty?.push({ first: all.lines[row], last: all.lines[row], bare: all.widths[row] === 1 });
    return false;
  });
  const lineAt = (offset: number) => (offset < 0 ? undefined : line + offset);
  return { block, strayLine: lineAt(stray), openLine: lineAt(open) };
}

function singleSpaced(text: string): string {
  if (!/[\t\r]| {2}|^ | $/m.test(text)) return text;
  const collapsed = text.includes('"')
    ? text.replace(/((?<!\S)"[^"]*(?:""[^"]*)*")|[ \t\r]+/g, (_, quoted?: string) => quoted ?? " ")
    : text.replace(/[ \t\r]{2,}|[\t\r]/g, " ");
  return collapsed.replace(/^ | $/gm, "");
}
