/** Tells what separates the cells of a text file: the mark that cuts its first lines into rows of one width. */

import { quote } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { isNumber } from "../cells/numbers.js";
import type { Chunks } from "../input/bytes.js";
import { mapStream, peek } from "../input/streams.js";
import { countLines, fromLine, type Passage, passages } from "../input/text.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import { delimitedBlocks, NO_DELIMITER, sampleRows, WHITE_SPACE } from "./delimited.js";
import { type Block, type Row, trimmed } from "./sheet.js";

/** In order of preference: the rarer a mark is inside cells, the more it means to find it on every line. */
export const DELIMITERS = ["\t", ";", ",", "|"];
const SPELLED_OUT = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", WHITE_SPACE],
]);

const SAMPLE_LINES = 100;
/** Of a very wide file, a few lines say enough. */
const SAMPLE_LENGTH = 2 ** 18;
const FEWEST_SAMPLE_LINES = 5;
/** White space also occurs inside cells, so it must fit nearly every line. */
const WHITE_SPACE_AGREEMENT = 0.8;

export type DelimiterGuess = (sample: string, reading: Reading) => string;

/** The rows of a text file. `guess` is asked only if neither an option nor the file names the delimiter. */
export async function openDelimited(
  chunks: Chunks,
  reading: Reading,
  guess: DelimiterGuess = guessDelimiter,
): Promise<AsyncIterable<Block>> {
  let [lines, length] = [0, 0];
  const { head, all } = await peek(passages(chunks, reading), ({ text }) => {
    lines += countLines(withoutComments(text));
    length += text.length;
    return (
      lines >= SAMPLE_LINES || (lines >= FEWEST_SAMPLE_LINES && length >= SAMPLE_LENGTH) || length > LIMITS.rowLength
    );
  });
  const start = head.map(({ text }) => text).join("");
  const { delimiter: given, format } = reading.options;
  // Excel's way to name the delimiter.
  const declared = /^"?sep=(.)"?\r?\n/i.exec(start)?.[1];
  const named = (given && (SPELLED_OUT.get(given) ?? given)) ?? declared ?? (format === "tsv" ? "\t" : undefined);
  const body = declared ? mapStream(all, (passage: Passage) => fromLine(passage, head[0].line + 1)) : all;
  reading.delimiter = named ?? guess(sampleOf(start), reading);
  return delimitedBlocks(body, reading.delimiter, reading);
}

function withoutComments(text: string): string {
  return text.replace(/^(?:[#%](?:[ \t#%].*)?\r?\n|\r?\n)+/, "").replace(/\n# .*/g, "");
}

function sampleOf(start: string): string {
  const text = withoutComments(start);
  return text.slice(0, text.length - fromLine({ text, line: 0 }, SAMPLE_LINES).text.length);
}

interface Fit {
  readonly delimiter: string;
  readonly rows: readonly Row[];
  readonly width: number;
  /** The share of rows that have the usual width. */
  readonly agreement: number;
}

function fitOf(sample: string, delimiter: string): Fit {
  const { rows } = sampleRows(sample, delimiter);
  const width = usualWidth(rows);
  return { delimiter, rows, width, agreement: rows.filter((row) => row.length === width).length / rows.length };
}

/** The commonest number of cells, and the larger in a tie. */
export function usualWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

function numberShare({ rows }: Fit): number {
  const cells = rows.flatMap(trimmed);
  return cells.filter(isNumber).length / cells.length;
}

export function guessDelimiter(sample: string, reading: Reading): string {
  const fits = DELIMITERS.filter((mark) => sample.includes(mark)).map((mark) => fitOf(sample, mark));
  const [best] = fits
    .filter(({ width }) => width > 1)
    .sort((a, b) => b.agreement - a.agreement || numberShare(b) - numberShare(a));
  if (best?.delimiter === "," && isOneColumnOfDecimals(best, reading)) return NO_DELIMITER;
  if (best && best.agreement >= WHITE_SPACE_AGREEMENT && !isSpacedDecimals(best)) return best.delimiter;
  const spaced = fitOf(sample, WHITE_SPACE);
  if (isSpaced(spaced, reading) && spaced.agreement >= (best?.agreement ?? 0)) return WHITE_SPACE;
  return (best ?? fits.find(({ rows }) => rows[0]?.length > 1))?.delimiter ?? NO_DELIMITER;
}

/** Lines such as `1,5 2,5`, which commas cut evenly too. */
function isSpacedDecimals({ delimiter, rows }: Fit): boolean {
  const isSpacedLine = (line: string) => /\d,\d+ +-?\d+,\d/.test(line) && !/\D,|,\D/.test(line);
  return delimiter === "," && rows.slice(Number(rows.length > 1)).every((row) => isSpacedLine(row.join(",")));
}

/** A column of names such as "New York" can look like two columns, so numbers or a perfect fit must bear it out. */
function isSpaced(fit: Fit, { name }: Reading): boolean {
  if (fit.width < 2) return false;
  if (fit.agreement === 1 && !/\.csv(\.gz)?$/i.test(name)) return true;
  const hasHeading = fit.rows
    .slice(0, FEWEST_SAMPLE_LINES)
    .some((row) => row.length >= Math.max(fit.width - 1, 2) && !trimmed(row).some(isNumber));
  const fitsEnough = fit.agreement === 1 || (fit.agreement > 0.5 && (hasHeading || fit.width > 3));
  return fitsEnough && numberShare(fit) > 0;
}

/** One name above lines such as `1,5` is one column with decimal commas, or a title above two columns. */
function isOneColumnOfDecimals({ rows: [first, ...rest] }: Fit, reading: Reading): boolean {
  const lines = rest.map((row) => row.join(",").trim());
  if (!lines.every(isNumber)) return false;
  const { decimal } = reading.options;
  if (decimal === ",") return first.length === 1 || isNumber(first.join(","));
  if (decimal === "." || first.length > 1) return false;
  const example = quote(lines.find((line) => line.includes(",")));
  throw reading.error(
    say`${example} may be one number or two. Pass ${setting("decimal", ",")} or ${setting("delimiter", ",")}.`,
  );
}
