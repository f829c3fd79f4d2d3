import { columnMoments } from "../../compute/moments.js";
import { quantile, sortedKnown, withoutGaps } from "../../compute/quantiles.js";
import { type CodedColumn, type Column, isCoded } from "../../data/column.js";
import { type Features, toTable } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import { matrix } from "../../data/matrix.js";
import { countValues } from "../../data/strays.js";
import { indices, sum } from "../../data/vector.js";

export type ColumnSummary = Pick<Column, "name" | "type"> & { readonly missing: number; readonly distinct: number } & (
    | {
        readonly min: number;
        readonly median: number;
        readonly max: number;
        readonly mean: number;
        readonly std: number;
      }
    | { readonly commonest: readonly { readonly value: Label; readonly count: number }[] }
  );

const COMMONEST_KEPT = 12;
/** The built-in sort is through with so many before the radix sort is compiled, and a summary is seldom made twice. */
const FEW_ROWS = 50_000;
/** Of the largest power of two that a float holds. */
const MAX_EXPONENT = 1023;
/** Values whose exponent is within this of 0 need no other unit. */
const SAFE_EXPONENT = 100;

/** Each column's type, missing values and contents. */
export function describeColumns(X: Features): ColumnSummary[] {
  return toTable(X).columns.map(summarise);
}

export function summarise(column: Column): ColumnSummary {
  const { name, type } = column;
  if (isCoded(column)) return { name, type, ...countLevels(column) };
  const values = matrix(column.values.length, 1, column.values);
  const sorted = values.rows > FEW_ROWS ? sortedKnown(values, 0) : withoutGaps(column.values.slice()).sort();
  const distinct = countRuns(sorted);
  const [min, median, max] = [0, 0.5, 1].map((share) => quantile(sorted, share));
  // In units of a power of two, which changes no digit, sums and squares neither overflow nor vanish.
  const exponent = Math.min(MAX_EXPONENT, Math.floor(Math.log2(Math.max(-min, max))));
  const unit = (Math.abs(exponent) > SAFE_EXPONENT && 2 ** exponent) || 1;
  const data = unit === 1 ? column.values : column.values.map((value) => value / unit);
  const { means, variances } = columnMoments({ ...values, data });
  const std = unit * Math.sqrt((variances[0] * sorted.length) / (sorted.length - 1));
  return {
    name,
    type,
    missing: values.rows - sorted.length,
    distinct,
    min,
    median,
    max,
    mean: distinct > 0 ? unit * means[0] : Number.NaN,
    std,
  };
}

function countRuns(sorted: Float64Array): number {
  let runs = Math.min(sorted.length, 1);
  for (let at = 1; at < sorted.length; at++) runs += +(sorted[at] !== sorted[at - 1]);
  return runs;
}

function countLevels({ codes, levels }: CodedColumn) {
  const counts = countValues({ codes, values: levels });
  const used = indices(levels.length)
    .filter((code) => counts[code] > 0)
    .sort((a, b) => counts[b] - counts[a] || a - b);
  const commonest = Array.from(used.subarray(0, COMMONEST_KEPT), (code) => ({
    value: levels[code],
    count: counts[code],
  }));
  return { missing: codes.length - sum(counts), distinct: used.length, commonest };
}

export function dateText(time: number): string {
  return new Date(time).toJSON()?.slice(0, 10) ?? "";
}
