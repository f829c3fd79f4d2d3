/**
 * Which of a row's values are unusual, in the table's own units and whatever the detector. A value is compared with its
 * whole column. If none stands out there, the row is odd as a combination, and is compared with the rows most like it.
 */
import { nearestNeighbors } from "../../algorithms/knn/index.js";
import { countLabels } from "../../compute/grouping.js";
import { type Column, cellOf, columnLength, isCoded, type NumericColumn } from "../../data/column.js";
import { valueText } from "../../data/describe-cell.js";
import type { Label } from "../../data/labels.js";
import { rowOf } from "../../data/matrix.js";
import { Random } from "../../data/random.js";
import { Table } from "../../data/table.js";
import { argMax, gather, indices, mean, sum } from "../../data/vector.js";

export interface UnusualValue {
  readonly column: string;
  readonly value: Label | Date | null;
  readonly kind: "high" | "low" | "rare" | "missing";
  /** What it was compared with. */
  readonly among: "all rows" | "similar rows";
  /** Such as "age = 130 is high (most are 19 to 64)". */
  readonly text: string;
}

/** `strength` is roughly in standard deviations, and only orders a row's values. */
type Judge = (row: number) => (Pick<UnusualValue, "kind"> & { usual: string; strength: number }) | undefined;

/** "Most rows" leave out this share at each end. */
const TAIL = 0.05;
/** Tukey's fence, in interquartile ranges beyond a quartile. */
const FENCE = 1.5;
/** A rare category has at most TAIL of the rows, or just one; and at most this share of the mean category's. */
const RARE = 1 / 3;
/** Enough rows to have quartiles, and at most a third of the table. */
const SIMILAR_ROWS = { least: 4, most: 20 };
/** Quantiles and similar rows come from a sample of this size. */
const MOST_ROWS = 10_000;

/** For each of `rows`, its unusual values, the most unusual first. */
export function unusualValues(table: Table, rows: readonly number[]): UnusualValue[][] {
  const columns = table.columns.filter(({ type }) => type !== "text");
  if (columns.length === 0) return rows.map(() => []);
  const all = indices(table.rows);
  const sample = Random.seeded(0, "unusual values").shuffle(all.slice(), MOST_ROWS).subarray(0, MOST_ROWS).sort();
  const judges = columns.map((column) => judgeOf(column, isCoded(column) ? all : sample));
  const gapJudges = columns.map(gapJudge);
  const found = rows.map((row) => {
    const values = findings(columns, judges, row, "all rows");
    return values.length > 0 ? values : findings(columns, gapJudges, row, "all rows");
  });

  const k = Math.min(SIMILAR_ROWS.most, Math.floor(table.rows / 3));
  const unexplained = indices(rows.length).filter((at) => found[at].length === 0);
  if (unexplained.length === 0 || k < SIMILAR_ROWS.least) return found;
  const features = new Table(columns);
  const search = nearestNeighbors({ metric: "gower", nNeighbors: k + 1 }).fit(features.take(sample));
  const nearest = search.kneighbors(features.take(unexplained.map((at) => rows[at]))).indices;
  for (const [query, at] of unexplained.entries()) {
    const similar = gather(sample, rowOf(nearest, query)).filter((other) => other !== rows[at]);
    found[at] = findings(
      columns,
      columns.map((column) => judgeOf(column, similar)),
      rows[at],
      "similar rows",
    );
  }
  return found;
}

function findings(
  columns: readonly Column[],
  judges: readonly Judge[],
  row: number,
  among: UnusualValue["among"],
): UnusualValue[] {
  const judged = columns.flatMap((column, at) => {
    const verdict = judges[at](row);
    return verdict ? [{ column, ...verdict }] : [];
  });
  return judged
    .sort((a, b) => b.strength - a.strength)
    .map(({ column, kind, usual }) => {
      const shown = valueText(isCoded(column) ? column.codes[row] : column.values[row], column);
      const subject = kind === "missing" ? column.name : `${column.name} = ${shown}`;
      const text = `${subject} is ${kind}${among === "all rows" ? "" : " among similar rows"} (${usual})`;
      return { column: column.name, value: cellOf(column, row), kind, among, text };
    });
}

/** Judges a row's value against those of `others`. It passes over a missing one. */
function judgeOf(column: Column, others: Int32Array): Judge {
  if (!isCoded(column)) return numberJudge(column, others);
  const counts = countLabels(
    gather(column.codes, others).filter((code) => code >= 0),
    column.levels.length,
  );
  const total = sum(counts);
  const limit = Math.min(Math.max(1, TAIL * total), (RARE * total) / counts.filter(Boolean).length);
  return (row) => {
    const count = counts[column.codes[row]];
    if (!(count <= limit)) return undefined;
    const usual = `${count} of ${total}; the commonest is ${column.levels[argMax(counts)]}`;
    // The normal deviate whose tail has about this share.
    return { kind: "rare", usual, strength: Math.sqrt(2 * Math.log(total / Math.max(count, 1))) };
  };
}

function numberJudge(column: NumericColumn, others: Int32Array): Judge {
  const sorted = gather(column.values, others)
    .filter((value) => !Number.isNaN(value))
    .sort();
  /** Values of the column, rounded towards the middle, so that a small table's outlier is not among "most". */
  const within = (share: number) => {
    const skipped = Math.min(Math.ceil(share * (sorted.length - 1)), (sorted.length - 1) >> 1);
    return [sorted[skipped], sorted[sorted.length - 1 - skipped]];
  };
  const [[least, most], [lower, upper], [median]] = [within(TAIL), within(0.25), within(0.5)];
  const low = Math.min(least, lower - FENCE * (upper - lower));
  const high = Math.max(most, upper + FENCE * (upper - lower));
  const spread = mean(sorted.map((value) => Math.abs(value - median)));
  return (row) => {
    const value = column.values[row];
    if (!(value < low || value > high)) return undefined;
    const usual = `most are ${[...new Set([least, most])].map((end) => valueText(end, column)).join(" to ")}`;
    return {
      kind: value < low ? "low" : "high",
      usual,
      strength: Math.min(Math.abs(value - median) / spread, Number.MAX_VALUE),
    };
  };
}

/** A detector that needs every value sees a gap as the column's mean, which may be what made the row odd. */
function gapJudge(column: Column): Judge {
  const isGap = (row: number) => (isCoded(column) ? column.codes[row] < 0 : Number.isNaN(column.values[row]));
  const rows = columnLength(column);
  let gaps: number | undefined;
  return (row) => {
    if (!isGap(row)) return undefined;
    gaps ??= indices(rows).filter(isGap).length;
    return gaps <= Math.max(1, TAIL * rows) ? { kind: "missing", usual: `${gaps} of ${rows}`, strength: 0 } : undefined;
  };
}
