/**
 * A spreadsheet runs a cell that looks like a formula, so CSV is written with a ' before such a cell, and read without.
 * A value that has apostrophes of its own in that place gets one more, which makes the two steps exact inverses.
 */

/** What needs the guard, even after padding. A signed number, amount or percentage is harmless, as are signs alone. */
export const FORMULA = /^'*(?![+-]+ *$|[+-][$€£¥]?\.?\d[\d.,]*(?:[eE][+-]?\d+| ?[%€])? *$)(?:\s*[=+\-@]|[\t\r])/;

/** A quick test of a whole passage, which spares nearly all of them a look at each cell. */
export function mayHaveGuards(text: string): boolean {
  return text.includes("'") && /'\s*[=+\-@]|"'+[\t\r]/.test(text);
}

export function unguarded(cell: string): string {
  return cell[0] === "'" && FORMULA.test(cell) ? cell.slice(1) : cell;
}
