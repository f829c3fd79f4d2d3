/** Rows that are about one subject, such as a patient, must stay in one fold: the other columns give a subject away. */
import { type Column, isCoded } from "../../data/column.js";
import { countOf, namesMany } from "./choose-features.js";
import { namesAnIdentifier, namesASubject } from "./column-names.js";

/** Fewer repeats than this cannot move a score. */
const LEAST_REPEATED_SHARE = 0.01;

/** The column that says whom each row is about, if some have several rows. Of several, the one with the largest groups. */
export function subjectColumn(columns: readonly Column[], features: readonly string[]): Column | undefined {
  const isNamed = (name: string) => namesASubject(name) || (namesAnIdentifier(name) && !features.includes(name));
  const counted = columns
    .filter((column) => isNamed(column.name) && namesMany(column))
    .map((column) => ({ column, ...countOf(column) }));
  return counted
    .filter(({ known, distinct }) => known - distinct >= LEAST_REPEATED_SHARE * known)
    .sort((a, b) => a.distinct - b.distinct)[0]?.column;
}

/** A number for each row's subject. A row with none is a subject by itself. */
export function subjectsIn(column: Column): Int32Array {
  const firstRows = new Map<number, number>();
  return Int32Array.from(isCoded(column) ? column.codes : column.values, (cell, row) => {
    if (isCoded(column) ? cell < 0 : Number.isNaN(cell)) return row;
    if (!firstRows.has(cell)) firstRows.set(cell, row);
    return firstRows.get(cell) as number;
  });
}
