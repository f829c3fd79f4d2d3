/** Tells what separates the cells of a text file: the mark that cuts its first lines into rows of one width. */

import { quote } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { isNumber } from "../cells/numbers.js";
import { NO_DELIMITER, sampleRows, WHITE_SPACE } from "../formats/delimited.js";
import { type Row, trimmed } from "../formats/sheet.js";
import { countLines, fromLine } from "../input/text.js";
import { LIMITS } from "../limits.js";
import type { FileOptions } from "../options.js";
import type { Finding } from "./finding.js";
import { extensionOf } from "./format.js";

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

/** A mark on so few of the lines that have spaces may belong to a title. */
const STRAY_MARK_SHARE = 0.2;

/** Each kind of file has its own way to guess. */
export type DelimiterGuess = (sample: string, name: string, options: FileOptions) => Finding<string>;

/** To be told each passage from the start of a file. Says when they make a sample. */
export function sampleMeter(): (text: string) => boolean {
  let [lines, length] = [0, 0];
  return (text) => {
    lines += countLines(withoutComments(text));
    length += text.length;
    return (
      lines >= SAMPLE_LINES || (lines >= FEWEST_SAMPLE_LINES && length >= SAMPLE_LENGTH) || length > LIMITS.rowLength
    );
  };
}

/** Excel's way to name the delimiter, on a first line of its own. */
export function declaredDelimiter(start: string): string | undefined {
  return /^"?sep=(.)"?\r?\n/i.exec(start)?.[1];
}

/** `guess` is asked only if neither an option nor the file names the delimiter. */
export function sniffDelimiter(
  start: string,
  name: string,
  options: FileOptions,
  guess: DelimiterGuess = tableDelimiter,
): Finding<string> {
  const { delimiter: given, format } = options;
  const named =
    (given && (SPELLED_OUT.get(given) ?? given)) ?? declaredDelimiter(start) ?? (format === "tsv" ? "\t" : undefined);
  return named === undefined ? guess(sampleOf(start), name, options) : { found: named };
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

/** A count and not a share, so that cutting `0,5;a;b` at its decimal comma gains nothing by leaving fewer cells. */
function numberCount({ rows }: Fit): number {
  return rows.flatMap(trimmed).filter(isNumber).length;
}

function tableDelimiter(sample: string, name: string, { decimal }: FileOptions): Finding<string> {
  const fits = DELIMITERS.filter((mark) => sample.includes(mark)).map((mark) => fitOf(sample, mark));
  const [best] = fits
    .filter(({ width }) => width > 1)
    .sort((a, b) => b.agreement - a.agreement || numberCount(b) - numberCount(a));
  const oneColumn = best?.delimiter === "," && oneColumnOfDecimals(best, decimal);
  if (oneColumn) return oneColumn;
  if (best && best.agreement >= WHITE_SPACE_AGREEMENT && !isSpacedDecimals(best) && !isAlignedNumbers(best)) {
    return { found: best.delimiter };
  }
  const spaced = fitOf(sample, WHITE_SPACE);
  if (isSpaced(spaced, name) && spaced.agreement >= (best?.agreement ?? 0)) return { found: WHITE_SPACE };
  return { found: (best ?? fits.find(({ rows }) => rows[0]?.length > 1))?.delimiter ?? NO_DELIMITER };
}

/** Baskets differ in length, so the delimiter is the mark that the most lines have. */
export function basketDelimiter(sample: string): { found: string } {
  const lines = sample.split("\n");
  const counts = DELIMITERS.map((mark) => lines.filter((line) => line.includes(mark)).length);
  const most = Math.max(...counts);
  const spaced = lines.filter((line) => /\S \S/.test(line)).length;
  return { found: most > STRAY_MARK_SHARE * spaced ? DELIMITERS[counts.indexOf(most)] : WHITE_SPACE };
}

/** An edge has two cells or more, so without a mark on most lines, white space must part them. */
export function edgeDelimiter(sample: string, name: string, options: FileOptions): Finding<string> {
  const withoutAttributes = sample.replace(/\{'.*/g, "{}");
  const lines = withoutAttributes.trim().split("\n");
  const isMarked = DELIMITERS.some((mark) => 2 * lines.filter((line) => line.includes(mark)).length >= lines.length);
  return isMarked ? tableDelimiter(withoutAttributes, name, options) : { found: WHITE_SPACE };
}

/** Numbers lined up with spaces, beside a tab. Whole numbers with single spaces may be one value, a phone number. */
function isAlignedNumbers({ delimiter, rows }: Fit): boolean {
  const areNumbers = (cell: string) => {
    const parts = cell.split(/ +/);
    return /\.\d| {2}/.test(cell) && !isNumber(cell) && parts.filter(isNumber).length > Math.max(1, parts.length / 2);
  };
  return delimiter === "\t" && rows.slice(Number(rows.length > 1)).every((row) => trimmed(row).some(areNumbers));
}

/** Lines such as `1,5 2,5`, which commas cut evenly too. */
function isSpacedDecimals({ delimiter, rows }: Fit): boolean {
  const isSpacedLine = (line: string) => /\d,\d+ +-?\d+,\d/.test(line) && !/\D,|,\D/.test(line);
  return delimiter === "," && rows.slice(Number(rows.length > 1)).every((row) => isSpacedLine(row.join(",")));
}

/** A column of names such as "New York" can look like two columns, so numbers or a perfect fit must bear it out. */
function isSpaced(fit: Fit, name: string): boolean {
  if (fit.width < 2) return false;
  if (fit.agreement === 1 && extensionOf(name) !== "csv") return true;
  const hasHeading = fit.rows
    .slice(0, FEWEST_SAMPLE_LINES)
    .some((row) => row.length >= Math.max(fit.width - 1, 2) && !trimmed(row).some(isNumber));
  const fitsEnough = fit.agreement === 1 || (fit.agreement > 0.5 && (hasHeading || fit.width > 3));
  return fitsEnough && numberCount(fit) > 0;
}

/** One name above lines such as `1,5` is one column with decimal commas, or a title above two columns. */
function oneColumnOfDecimals({ rows: [first, ...rest] }: Fit, decimal?: string): Finding<string> | false {
  const lineOf = (row: Row) => row.join(",").trim();
  if (!rest.every((row) => isNumber(lineOf(row)))) return false;
  if (decimal === ",") return (first.length === 1 || isNumber(first.join(","))) && { found: NO_DELIMITER };
  if (decimal === "." || first.length > 1) return false;
  const example = quote(rest.map(lineOf).find((line) => line.includes(",")));
  const remedy = say`Pass ${setting("decimal", ",")} or ${setting("delimiter", ",")}.`;
  return { problem: say`${example} may be one number or two. ${remedy}` };
}
