/** Tells a column of numbers or dates with a mistake in it from a column of categories, for files and code alike. */
import { isCode, isWholeNumber } from "./cells.js";

/** A column of strings, each of which is examined once. */
export interface DistinctStrings {
  /** Each row's position in `values`, or -1 for a gap. */
  readonly codes: Int32Array;
  readonly values: readonly string[];
}

/** How many rows and different values fit a type, and how many do not. */
export interface Tally {
  rows: number;
  values: number;
  otherRows: number;
  otherValues: number;
  firstOther: number;
}

/** Fewer numbers than this beside a word do not show that the column was meant to be numbers. */
export const FEWEST_VALUES = 4;
/** Words in up to this share of the rows are mistakes. */
const STRAY_ROW_SHARE = 0.02;
/** So is one different word for this many different numbers, however often it occurs. "2, 3, 4, more" is not. */
const VALUES_PER_STRAY = 10;
/** How far the misfits may outnumber the rest before a tally gives up. */
const MISFIT_LEAD = 200;

/** The number of rows that have each value. */
export function countValues({ codes, values }: { codes: Int32Array; values: readonly unknown[] }): Int32Array {
  const counts = new Int32Array(values.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) counts[codes[row]]++;
  return counts;
}

/** All zeros once the misfits fill most of the column, which spares examining every name in a column of names. */
export function tally(
  { values, codes }: DistinctStrings,
  counts: Int32Array,
  fits: (cell: string) => boolean,
  isGap: (cell: string) => boolean,
): Tally {
  const none = { rows: 0, values: 0, otherRows: 0, otherValues: 0, firstOther: -1 };
  const found = { ...none };
  for (const [code, value] of values.entries()) {
    if (fits(value)) {
      found.rows += counts[code];
      found.values++;
    } else if (!isGap(value)) {
      found.otherRows += counts[code];
      if (found.otherValues++ === 0) found.firstOther = code;
      if (found.otherValues > MISFIT_LEAD + codes.length * STRAY_ROW_SHARE + found.values) return none;
    }
  }
  return found;
}

/** Whether the column is of the tallied type, with at most a few mistakes. */
export function fitsButForStrays({ rows, values, otherRows, otherValues }: Tally): boolean {
  if (otherRows === 0) return rows > 0;
  if (rows < FEWEST_VALUES) return false;
  return otherRows <= Math.max(1, STRAY_ROW_SHARE * rows) || values >= VALUES_PER_STRAY * otherValues;
}

/** With fewer digits, a letter in front is as likely a slip or a currency. */
const LETTERED_SERIAL = /^[A-Z]{1,3}-?(\d{5,})$/;

/** Whether the digits in a column name things: postcodes such as 02134, or invoices numbered 536365 and C536379. */
export function areCodes(values: readonly string[]): boolean {
  if (values.some((value) => /\d[.,]\d/.test(value))) return false;
  if (values.some(isCode)) return true;
  const width = LETTERED_SERIAL.exec(values.find((value) => LETTERED_SERIAL.test(value)) ?? "")?.[1].length;
  return width !== undefined && values.every((value) => !isWholeNumber(value) || value.length === width);
}
