/** The working of both k-means learners: the centres after each round or batch. */
import { countLabels } from "../../compute/grouping.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { columnNames } from "../../data/schema.js";
import { stepTable } from "../../data/trace.js";
import type { Step } from "../../data/working.js";
import { type Clustering, type Grouping, KMeansModel } from "./model.js";
import type { MetricRows } from "./rows.js";

/** Most starts settle in a few dozen rounds, however many are allowed. */
const TYPICAL_ROUNDS = 20;

export function progressAt(round: number, maxIter: number): number {
  return Math.max(round / maxIter, round / (round + TYPICAL_ROUNDS));
}

export function startStep(data: MetricRows, centres: Matrix): Step {
  return { kind: "start", title: "Starting centres", ...picture(data, centres) };
}

export function roundStep(
  data: MetricRows,
  grouping: Grouping,
  { round, moved, refilled, shift }: Record<"round" | "moved" | "refilled" | "shift", number>,
): Step {
  const repairs = refilled > 0 && { "empty clusters refilled": refilled };
  const facts = { "rows moved": moved, ...repairs, "squared shift": shift, inertia: grouping.inertia };
  const soFar = { ...grouping, nIter: round, converged: false };
  return { kind: "round", title: `Round ${round}`, depth: 1, facts, ...reached(data, soFar) };
}

export function resultStep(data: MetricRows, best: Clustering, start: number, starts: number): Step {
  const title = starts > 1 ? `Start ${start} has the least inertia` : "Result";
  const facts = { start, inertia: best.inertia, rounds: best.nIter, converged: best.converged };
  return { kind: "result", title, facts, ...reached(data, { ...best, labels: best.labels.slice() }) };
}

export function batchStep(data: MetricRows, centres: Matrix, facts: { batch: number } & Step["facts"]): Step {
  return { kind: "round", title: `Batch ${facts.batch}`, facts, ...picture(data, centres) };
}

function reached(data: MetricRows, clustering: Clustering) {
  const { centers, labels } = clustering;
  const { table, snapshot } = picture(data, centers, countLabels(labels, centers.rows));
  const model = () => new KMeansModel({ schema: data.source.schema, metric: data.metric, ...clustering, ...snapshot });
  return { table, snapshot: { ...snapshot, labels, model } };
}

function picture({ source }: MetricRows, centres: Matrix, sizes?: Int32Array) {
  const centers = matrix(centres.rows, centres.cols, centres.data.slice());
  const columns = ["cluster", ...(sizes ? ["rows"] : []), ...columnNames(source.schema)];
  const table = stepTable(columns, { length: centers.rows }, (_, at) => [
    at,
    ...(sizes ? [sizes[at]] : []),
    ...rowOf(centers, at),
  ]);
  return { table, snapshot: { centers } };
}
