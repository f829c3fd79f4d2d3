/** The ways of writing a time that are not read as dates: periods such as "2023-04", and counts of seconds. */
import { type Column, isCoded } from "../../data/column.js";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const YEAR = String.raw`(?<year>(?:1[89]|2[01])\d\d)`;
const PART = String.raw`(?:[hmqw]?(?<number>\d\d?)|(?<month>${MONTHS.join("|")})[a-z]*)`;
/** "2023-04", "2023Q2" and "2023-W14"; "04/2023", "Q2 2023" and "April 2023". A code of digits alone is neither. */
const PERIODS = [`^${YEAR}(?!\\d)[-/. ]?${PART}$`, `^${PART}[-/. ]${YEAR}$`].map((form) => new RegExp(form));

/** 20230415; then 1990 to 2040 in seconds since 1970, and in thousandths, millionths and billionths of them. */
const TIMESTAMP_RANGES = [[19000101, 21001231], ...[1, 1e3, 1e6, 1e9].map((unit) => [6.3e8 * unit, 2.2e9 * unit])];

/** A number for each row that rises with its time, or NaN for a gap. Undefined for words that are not periods. */
export function timesOf(column: Column): Float64Array | undefined {
  if (!isCoded(column)) return column.values;
  const periods: number[] = [];
  for (const level of column.levels) {
    const period = periodOf(String(level).trim().toLowerCase());
    if (period === undefined) return undefined;
    periods.push(period);
  }
  return Float64Array.from(column.codes, (code) => periods[code] ?? Number.NaN);
}

export function looksLikeTimestamps(values: Float64Array): boolean {
  return TIMESTAMP_RANGES.some(([least, most]) => !values.some((value) => value < least || value > most));
}

/** April 2023 is 202304. */
function periodOf(text: string): number | undefined {
  const parts = (PERIODS[0].exec(text) ?? PERIODS[1].exec(text))?.groups;
  return parts && 100 * Number(parts.year) + (parts.month ? MONTHS.indexOf(parts.month) + 1 : Number(parts.number));
}
