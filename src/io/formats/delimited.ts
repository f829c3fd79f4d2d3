/** Splits delimited text into rows with Papa Parse, and deals with the quotes that it cannot place. */
import Papa from "papaparse";
import { countLines, fromLine, type Passage } from "../input/text.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import type { EmptyRows } from "./empty-rows.js";
import { EvenBlock } from "./even-block.js";
import { mayHaveGuards, unguarded } from "./guard.js";
import { addRow, type Block, emptyBlock, isBlank } from "./sheet.js";

/** As a delimiter, this stands for any run of spaces and tabs. */
export const WHITE_SPACE = " ";
/** The delimiter of a file with one column: no text holds it. */
export const NO_DELIMITER = "\0";

interface Parsed {
  readonly data: string[][];
  readonly errors: readonly { readonly code: string; readonly row: number }[];
}

interface Splitting {
  readonly delimiter: string;
  /** No more text follows, so an open quote will never close. */
  readonly isLast: boolean;
  /** Told of a line whose quotes do not pair up. Unless it throws, they are taken as ordinary characters. */
  readonly onStrayQuote: (line: number) => void;
  /** Collects the rows that are left out for being blank. */
  readonly empty?: EmptyRows[];
}

export async function* delimitedBlocks(
  passages: AsyncIterable<Passage>,
  delimiter: string,
  reading: Reading,
  empty?: EmptyRows[],
): AsyncGenerator<Block> {
  const onStrayQuote = (line: number) => reportStrayQuote(line, delimiter, reading);
  let open: Passage | undefined;
  let retryLength = 0;
  for await (const passage of passages) {
    const even =
      !open &&
      !mayHaveGuards(passage.text) &&
      EvenBlock.of(delimiter === WHITE_SPACE ? { ...passage, text: singleSpaced(passage.text) } : passage, delimiter);
    if (even) {
      yield even;
      continue;
    }
    open = open ? { text: open.text + passage.text, line: open.line } : passage;
    // Waiting for an open row to double keeps the work linear.
    if (open.text.length < retryLength) continue;
    const block = emptyBlock();
    open = splitRows(open, block, { delimiter, isLast: open.text.length > LIMITS.rowLength, onStrayQuote, empty });
    retryLength = 2 * (open?.text.length ?? 0);
    yield block;
  }
  if (!open) return;
  const block = emptyBlock();
  splitRows(open, block, { delimiter, isLast: true, onStrayQuote, empty });
  yield block;
}

/** The rows of the start of a file, as far as they are whole, for guessing from. */
export function sampleRows(text: string, delimiter: string): Block {
  const block = emptyBlock();
  splitRows({ text, line: 1 }, block, { delimiter, isLast: false, onStrayQuote: () => undefined });
  return block;
}

/** Tab-separated files are commonly written with no quoting at all. Elsewhere a stray quote means damage. */
function reportStrayQuote(line: number, delimiter: string, reading: Reading): void {
  if (delimiter !== "\t" && delimiter !== NO_DELIMITER) {
    const remedy = 'Close it, and write a quote inside a quoted cell twice: "5"" disk".';
    throw reading.error(`A cell opens with a quote that does not close at the cell's end. ${remedy}`, line);
  }
  reading.note(`Quotes that do not pair up, as on line ${line}, are read as ordinary characters.`, "stray quotes");
}

/** Adds the rows that are not blank to `block`. Returns the text of a last row whose quote is still open. */
function splitRows(passage: Passage, block: Block, splitting: Splitting): Passage | undefined {
  const { delimiter, isLast, onStrayQuote, empty } = splitting;
  for (let rest = passage; rest.text; rest = fromLine(rest, rest.line + 1)) {
    const { data, errors } = parse(rest.text, delimiter);
    const [error] = errors;
    const spansLines = data.length !== countLines(rest.text) + 1 || error !== undefined;
    const hasGuards = mayHaveGuards(rest.text);
    const texts = rest.text.includes('"#') ? rest.text.split("\n") : undefined;
    let line = rest.line;
    let row = 0;
    for (const end = error?.row ?? data.length; row < end; row++) {
      const breaks = spansLines ? countLines(data[row].join("")) : 0;
      if (breaks > 0 && delimiter === "\t" && swallowsRows(data[row], breaks, block)) break;
      // A quoted cell is no comment. Padding says so to `isRemark`, and is gone from the value.
      if (texts?.[line - rest.line].startsWith('"#')) data[row][0] = ` ${data[row][0]}`;
      if (!data[row].every(isBlank)) addRow(block, hasGuards ? data[row].map(unguarded) : data[row], line);
      // The parser makes one more row of the nothing after the last line end.
      else if (row < data.length - 1) empty?.push({ first: line, last: line, bare: data[row].length === 1 });
      line += 1 + breaks;
    }
    if (row === data.length) return undefined;
    rest = fromLine(rest, line);
    if (row === error?.row && error.code === "MissingQuotes" && !isLast) return rest;
    onStrayQuote(line);
    addRow(block, rest.text.slice(0, rest.text.indexOf("\n")).split(delimiter), line);
  }
  return undefined;
}

/** Whether two stray quotes happen to pair up across lines, each of which is a full row by itself. */
function swallowsRows(cells: readonly string[], breaks: number, { rows }: Block): boolean {
  const width = rows.at(-1)?.length ?? cells.length;
  return width > 1 && cells.join("\t").split("\t").length - 1 === (breaks + 1) * (width - 1);
}

function parse(text: string, delimiter: string): Parsed {
  // The CR of a CRLF stays on the last cell, as padding, so that line ends may be mixed.
  const parser = new Papa.Parser({ delimiter, newline: "\n", fastMode: false });
  return parser.parse(delimiter === WHITE_SPACE ? singleSpaced(text) : unpadQuotes(text, delimiter), 0, false);
}

function singleSpaced(text: string): string {
  if (!/[\t\r]| {2}|^ | $/m.test(text)) return text;
  const collapsed = text.includes('"')
    ? text.replace(/((?<!\S)"[^"]*(?:""[^"]*)*")|[ \t\r]+/g, (_, quoted?: string) => quoted ?? " ")
    : text.replace(/[ \t\r]{2,}|[\t\r]/g, " ");
  return collapsed.replace(/^ | $/gm, "");
}

/** Papa Parse sees a quote only at the very start of a cell, so `1, "x, y"` has to lose its padding. */
function unpadQuotes(text: string, delimiter: string): string {
  if (!text.includes(' "')) return text;
  const literal = delimiter.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.replace(new RegExp(`(^|${literal}) *("[^"]*(?:""[^"]*)*"?)`, "gm"), "$1$2");
}
