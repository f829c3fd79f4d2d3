/** kNN's working: each query's neighbours, and their vote or their mean. */
import { type Metric, metricName } from "../../compute/geometry/metrics.js";
import type { Nearest } from "../../compute/neighbours/nearest.js";
import type { Label } from "../../data/labels.js";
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
  metric: Metric,
  { k, rows, distances, weights }: Nearest & { readonly weights: Float64Array },
  heading: string,
  answerOf: (row: number) => Figure,
): Step[] {
  const title = k === 1 ? "The nearest training row" : `The ${k} nearest training rows`;
  const columns = ["row index", "distance", heading, "share"];
  return Array.from({ length: rows.length / k }, (_, query) => {
    const first = query * k;
    const total = sum(weights.subarray(first, first + k));
    const line = (row: number, at: number) => [row, distances[first + at], answerOf(row), weights[first + at] / total];
    const table = stepTable(columns, rows.subarray(first, first + k), line);
    return { kind: "neighbours", title, facts: { metric: metricName(metric) }, table };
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
