/** kNN's working: each query's neighbours, and their vote or their mean. */
import { type Metric, metricName } from "../../compute/geometry/metrics.js";
import type { Nearest } from "../../compute/neighbours/nearest.js";
import { valueText } from "../../data/describe-cell.js";
import type { Label } from "../../data/labels.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { columnsOf, type Schema } from "../../data/schema.js";
import { stepTable } from "../../data/trace.js";
import { argMax, sum } from "../../data/vector.js";
import type { Figure, Step } from "../../data/working.js";
import type { Weighting } from "./options.js";

export function memoryStep(rows: number, columns: number, k: number, metric: Metric): Step {
  const title = `Remember all ${rows} rows: the work is done when a query asks for its nearest ${k}`;
  return { kind: "remember", title, facts: { rows, columns, k, metric: metricName(metric) } };
}

/** Each query's neighbours, with their answers under `heading`. */
export function neighbourSteps(
  { metric, weights: weighting }: { metric: Metric; weights: Weighting },
  { k, rows, distances, weights }: Nearest & { readonly weights: Float64Array },
  heading: string,
  answerOf: (row: number) => Figure,
): Step[] {
  const title = k === 1 ? "The nearest training row" : `The ${k} nearest training rows`;
  const columns = ["training row", "distance", heading, "share", ...(weighting === "distance" ? ["1 / distance"] : [])];
  return Array.from({ length: rows.length / k }, (_, query) => {
    const first = query * k;
    const total = sum(weights.subarray(first, first + k));
    const line = (row: number, at: number) => {
      const distance = distances[first + at];
      const inverse = weighting === "distance" ? [distance > 0 ? 1 / distance : "exact match"] : [];
      return [row + 1, distance, answerOf(row), weights[first + at] / total, ...inverse];
    };
    const table = stepTable(columns, rows.subarray(first, first + k), line);
    return { kind: "neighbours", title, facts: { metric: metricName(metric) }, table };
  });
}

/** The values that the distances come from: each query's, and then those of the rows in `nearest`. */
export function valueSteps(schema: Schema, queries: Matrix, training: Matrix, { k, rows, distances }: Nearest): Step[] {
  const columns = columnsOf(schema);
  const cellsOf = (source: Matrix, row: number) =>
    Array.from(rowOf(source, row), (cell, at) =>
      columns[at].type === "number" && !Number.isNaN(cell) ? cell : valueText(cell, columns[at]),
    );
  const title = k === training.rows ? "The distance to every training row" : "The values behind the distances";
  const headings = ["training row", "distance", ...columns.map(({ name }) => name)];
  return Array.from({ length: queries.rows }, (_, query) => {
    const table = stepTable(headings, { length: k }, (_, rank) => {
      const at = query * k + rank;
      return [rows[at] + 1, distances[at], ...cellsOf(training, rows[at])];
    });
    const own = ["this row", null, ...cellsOf(queries, query)].slice(0, table.columns.length);
    const whole = table.whole && { whole: { ...table.whole, rows: table.whole.rows + 1 } };
    return { kind: "values", title, table: { ...table, rows: [own, ...table.rows], ...whole } };
  });
}

export function voteStep(classes: readonly Label[], shares: Float64Array): Step {
  const winner = classes[argMax(shares)];
  const tally = classes.map((label, code): [Label, number] => [label, shares[code]]).filter(([, share]) => share > 0);
  tally.sort((a, b) => b[1] - a[1]);
  const tied = tally[0][1] === tally[1]?.[1];
  const title = tied ? `The vote is tied, and ${winner} comes first among the classes` : `${winner} wins the vote`;
  return { kind: "vote", title, table: stepTable(["class", "share"], tally, (line) => line) };
}

export function meanStep(weighting: Weighting, mean: number): Step {
  const title = weighting === "uniform" ? "Take the mean of their targets" : "Weigh their targets by 1 / distance";
  return { kind: "mean", title, facts: { mean } };
}
