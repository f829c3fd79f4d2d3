/** Identifiers that several rows share. A subject's rows must stay in one fold, since the other columns give it away. */
import { countLabels } from "../../compute/grouping.js";
import { isWholeNumber } from "../../data/cells.js";
import { type Column, isCoded } from "../../data/column.js";
import { frame } from "../../data/frame.js";
import { matrix } from "../../data/matrix.js";
import { indices } from "../../data/vector.js";
import { firstEqualRows, hashRows } from "../../evaluation/row-hashes.js";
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
    ? new Float64Array(column.codes).map((code) => (code < 0 ? Number.NaN : code))
    : column.values;
  if (column.type === "date" || cells.some((cell) => cell % 1)) return undefined;
  const isNumbers = !isCoded(column) || column.levels.every((level) => isWholeNumber(String(level)));
  const of = whatItIdentifies(name, isNumbers ? "numbers" : "words");
  const values = frame(matrix(cells.length, 1, cells));
  const firstRows = firstEqualRows(values, hashRows(values));
  const sizes = countLabels(firstRows, cells.length);
  let [distinct, repeats] = [0, 0];
  for (let row = 0; row < cells.length; row++) {
    const isGap = Number.isNaN(cells[row]);
    if (firstRows[row] === row) distinct += Number(!isGap);
    else if (isGap || sizes[firstRows[row]] >= PLACEHOLDER_SHARE * cells.length) firstRows[row] = row;
    else repeats++;
  }
  const isShared = distinct >= LEAST_VALUES && repeats >= LEAST_REPEATED_SHARE * cells.length;
  return of && isShared ? { name, of, firstRows, distinct } : undefined;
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
