/** Identifiers that several rows share. A subject's rows must stay in one fold, since the other columns give it away. */
import { isWholeNumber } from "../../data/cells.js";
import { type Column, isCoded } from "../../data/column.js";
import { indices } from "../../data/vector.js";
import { type Identified, whatItIdentifies } from "./column-names.js";

export interface Identifier {
  readonly name: string;
  readonly of: Identified;
  /** For each row, the first that has its value. A row with none stands for itself. */
  readonly firstRows: Int32Array;
  readonly distinct: number;
}

/** Fewer values may be the codes of a category. */
const LEAST_VALUES = 20;
/** Fewer repeats than this cannot move a score. */
const LEAST_REPEATED_SHARE = 0.01;
/** A value in so many of the rows stands for none, as a guest's 0 does. It would fill a fold by itself. */
const PLACEHOLDER_SHARE = 0.2;

export function sharedIdentifier(column: Column): Identifier | undefined {
  const { name } = column;
  if (!whatItIdentifies(name, "numbers") && !whatItIdentifies(name, "words")) return undefined;
  const cells = isCoded(column)
    ? Array.from(column.codes, (code) => (code < 0 ? Number.NaN : code))
    : [...column.values];
  if (column.type === "date" || cells.some((cell) => cell % 1)) return undefined;
  const isNumbers = !isCoded(column) || column.levels.every((level) => isWholeNumber(String(level)));
  const of = whatItIdentifies(name, isNumbers ? "numbers" : "words");
  const values = new Map<number, { first: number; rows: number }>();
  for (const [row, cell] of cells.entries()) {
    const value = values.get(cell) ?? { first: row, rows: 0 };
    if (value.rows++ === 0 && !Number.isNaN(cell)) values.set(cell, value);
  }
  const firstRows = Int32Array.from(cells, (cell, row) => {
    const value = values.get(cell);
    return value && value.rows < PLACEHOLDER_SHARE * cells.length ? value.first : row;
  });
  const repeats = firstRows.filter((first, row) => first !== row).length;
  const isShared = values.size >= LEAST_VALUES && repeats >= LEAST_REPEATED_SHARE * cells.length;
  return of && isShared ? { name, of, firstRows, distinct: values.size } : undefined;
}

/** Whether the rows of each of its values are in one group. */
export function liesWithin({ firstRows }: Identifier, groups: Identifier): boolean {
  return firstRows.every((first, row) => groups.firstRows[first] === groups.firstRows[row]);
}

/** Subjects come before things, then those whose rows most often have the same target, then the larger groups. */
export function riskiest(identifiers: readonly Identifier[], targets: ArrayLike<unknown>): Identifier | undefined {
  const agreement = ({ firstRows }: Identifier) => {
    const repeats = indices(firstRows.length).filter((row) => firstRows[row] !== row);
    return repeats.filter((row) => targets[row] === targets[firstRows[row]]).length / repeats.length;
  };
  const isThing = ({ of }: Identifier) => Number(of === "thing");
  return identifiers.toSorted(
    (a, b) => isThing(a) - isThing(b) || agreement(b) - agreement(a) || a.distinct - b.distinct,
  )[0];
}
