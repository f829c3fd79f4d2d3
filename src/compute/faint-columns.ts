/** Columns whose differences are so small that their squares vanish, which would pass for constant. */
import { DataError, quote } from "../data/errors.js";
import type { Rows } from "../data/input.js";
import { columnAt } from "../data/schema.js";
import { isSparse } from "../data/sparse.js";
import { indices } from "../data/vector.js";

/** A little below this, floats start to lose their digits. */
const LEAST_SQUARE = 1e-300;

/** `squares` has each column's sum of squared differences from `centers`. Only those near 0 are looked at again. */
export function refuseFaintColumns(X: Rows, squares: Float64Array, centers?: Float64Array): void {
  const suspects = indices(X.cols).filter((column) => squares[column] < LEAST_SQUARE);
  if (suspects.length === 0) return;
  const check = (column: number, value: number) => {
    const difference = value - (centers?.[column] ?? 0);
    if (difference === 0 || !(squares[column] + difference * difference < 2 * LEAST_SQUARE)) return;
    const { name } = columnAt(X.schema, column);
    const problem = `The values of column ${quote(name)} differ by too little to square`;
    throw new DataError(`${problem}. Multiply them by a constant first.`, { column: name });
  };
  if (isSparse(X)) for (let at = 0; at < X.values.length; at++) check(X.indices[at], X.values[at]);
  else
    for (let row = 0; row < X.rows; row++) for (const column of suspects) check(column, X.data[row * X.cols + column]);
}
