/** Pearson's r between columns of numbers: their covariance over the product of their deviations. It sees only straight lines. */
import * as v from "valibot";
import { dot } from "../../compute/linalg/rows.js";
import { type Features, toTable } from "../../data/frame.js";
import { integer, parseOptions } from "../../data/options.js";

export interface Correlations {
  readonly columns: readonly string[];
  /** A list for each column. NaN where fewer than two rows have both values, or either is constant on them. */
  readonly r: readonly number[][];
  /** For each pair, the rows that have both values, which are those that it uses. */
  readonly rows: readonly number[][];
  /** The columns of numbers after the first `maxColumns`. */
  readonly leftOut: readonly string[];
}

/** The work grows with the square of the columns. */
const MAX_COLUMNS = 60;

/** The correlation of each pair of the first `maxColumns` columns of numbers, 60 by default. */
export function correlations(X: Features, options?: { readonly maxColumns?: number }): Correlations {
  const schema = v.strictObject({ maxColumns: v.optional(integer({ min: 2 }), MAX_COLUMNS) });
  const { maxColumns } = parseOptions("correlations", schema, options);
  const numbers = toTable(X).columns.flatMap((column) => (column.type === "number" ? column : []));
  const names = numbers.map(({ name }) => name);
  const used = numbers.slice(0, maxColumns).map(({ values }) => ({
    values,
    unit: values.includes(Number.NaN) ? undefined : toUnitLength(values.slice()),
  }));
  const [r, rows] = [0, 1].map(() => used.map(() => used.map(() => 0)));
  const scratch = [0, 1].map(() => new Float64Array(used[0]?.values.length ?? 0));
  for (const [at, first] of used.entries()) {
    for (const [other, second] of used.slice(0, at + 1).entries()) {
      const [a, b] =
        first.unit && second.unit
          ? [first.unit, second.unit]
          : complete(first.values, second.values, scratch).map(toUnitLength);
      const cosine = a.length < 2 ? Number.NaN : Math.max(-1, Math.min(1, dot(a, b)));
      r[at][other] = r[other][at] = at === other ? Math.round(cosine) : cosine;
      rows[at][other] = rows[other][at] = a.length;
    }
  }
  return { columns: names.slice(0, maxColumns), r, rows, leftOut: names.slice(maxColumns) };
}

/** The values of the rows that have both. */
function complete(first: Float64Array, second: Float64Array, [a, b]: readonly Float64Array[]): Float64Array[] {
  let count = 0;
  for (let row = 0; row < first.length; row++) {
    if (Number.isNaN(first[row]) || Number.isNaN(second[row])) continue;
    a[count] = first[row];
    b[count++] = second[row];
  }
  return [a.subarray(0, count), b.subarray(0, count)];
}

/** Centred and of length 1, in place, so that r is a dot product. A constant column becomes NaN. */
function toUnitLength(values: Float64Array): Float64Array {
  // Measured from the first value and against the furthest, so that a constant is exactly 0 and no square overflows.
  // Halves and shares keep the differences and the sum finite too.
  const origin = values[0] / 2;
  let furthest = 0;
  let centre = 0;
  for (let at = 0; at < values.length; at++) {
    values[at] = values[at] / 2 - origin;
    furthest = Math.max(furthest, Math.abs(values[at]));
    centre += values[at] / values.length;
  }
  for (let at = 0; at < values.length; at++) values[at] = values[at] / furthest - centre / furthest;
  const shrink = 1 / Math.sqrt(dot(values, values));
  for (let at = 0; at < values.length; at++) values[at] *= shrink;
  return values;
}
