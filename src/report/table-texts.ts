import { columnTexts, factorTexts, isNumericColumn } from "../data/figures.js";
import type { Figure, StepTable } from "../data/working.js";

export interface ShownTable extends StepTable {
  /** The position of a column whose positive figures get a plus sign. */
  readonly signed?: number;
}

export function signedTexts(figures: readonly Figure[]): string[] {
  return columnTexts(figures).map((text, at) => (Number(figures[at]) > 0 ? `+${text}` : text));
}

/** For each column: its cells as text, and whether they are numbers. */
export function tableTexts(table: ShownTable): { texts: string[][]; isNumeric: boolean[] } {
  const { columns, rows, signed, hasFactors } = table;
  const plainTexts = hasFactors ? factorTexts : columnTexts;
  const byColumn = columns.map((_, at) => rows.map((row) => row[at]));
  return {
    texts: byColumn.map((figures, at) => (at === signed ? signedTexts : plainTexts)(figures)),
    isNumeric: byColumn.map(isNumericColumn),
  };
}
