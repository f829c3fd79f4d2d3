/** The working of both k-means learners: the centres after each round or batch, and of a small table every distance. */
import { columnSizes } from "../../compute/geometry/column-sizes.js";
import { denseRows, dotRow } from "../../compute/geometry/points.js";
import { countLabels } from "../../compute/grouping.js";
import { squaredGap, squaredNorm } from "../../compute/linalg/rows.js";
import { membersOf, showsValues } from "../../data/by-hand.js";
import { withoutNoise } from "../../data/figures.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { columnNames } from "../../data/schema.js";
import { isSmall, stepTable } from "../../data/trace.js";
import type { Step } from "../../data/working.js";
import type { Partition } from "./fast/partition.js";
import { type Clustering, type Grouping, KMeansModel } from "./model.js";
import type { MetricRows } from "./rows.js";

/** Most starts settle in a few dozen rounds, however many are allowed. */
const TYPICAL_ROUNDS = 20;

export function progressAt(round: number, maxIter: number): number {
  return Math.max(round / maxIter, round / (round + TYPICAL_ROUNDS));
}

export function startStep(data: MetricRows, centres: Matrix, startRows?: readonly number[]): Step {
  const title = startRows ? `Starting centres: rows ${startRows.join(", ")}` : "Starting centres";
  return { kind: "start", title, ...picture(data, centres) };
}

/** Each row's distance from each centre, if the table is small. */
export function assignmentSteps(data: MetricRows, partition: Partition, when: string): Step[] {
  const { X, source, metric, weights } = data;
  if (!isSmall(X.rows)) return [];
  const { centers, labels } = partition.copy();
  const clusters = Array.from({ length: centers.rows }, (_, cluster) => cluster);
  const names = showsValues(X) ? columnNames(source.schema) : [];
  const distanceNames = clusters.map((cluster) => `to centre ${cluster}`);
  const columns = ["row", ...(weights ? ["weight"] : []), ...names, ...distanceNames, "cluster"];
  const table = stepTable(columns, labels, (label, row) => {
    const values = denseRows(X, [row]).data;
    const distances = clusters.map((cluster) => {
      const centre = rowOf(centers, cluster);
      if (metric === "cosine") return withoutNoise(1 - dotRow(X, row, centre));
      return Math.sqrt(tidySquares(squaredGap(values, 0, centre, 0, X.cols), values));
    });
    const own = names.map((_, column) => values[column]);
    return [row + 1, ...(weights ? [weights[row]] : []), ...own, ...distances, label];
  });
  const measure = metric === "cosine" ? "1 - cosine, with the rows at length 1" : "Euclidean distance";
  const title = `${when}: give each row to its nearest centre, by ${measure}`;
  return [{ kind: "assign", title, depth: 1, facts: {}, table, snapshot: { centers, labels } }];
}

/** A squared distance between values of these sizes that differ only in their last digits is 0. */
function tidySquares(squares: number, sizes: Float64Array): number {
  return withoutNoise(squares, Number.EPSILON * squaredNorm(sizes, 0, sizes.length));
}

function tidyInertia({ X, metric }: MetricRows, inertia: number): number {
  return metric === "cosine" ? withoutNoise(inertia) : tidySquares(inertia, columnSizes(X));
}

export function roundStep(
  data: MetricRows,
  grouping: Grouping,
  { round, moved, refilled, shift }: Record<"round" | "moved" | "refilled" | "shift", number>,
): Step {
  const repairs = refilled > 0 && { "empty clusters refilled": refilled };
  const inertia = tidyInertia(data, grouping.inertia);
  const facts = { "rows moved": moved, ...repairs, "squared shift": tidySquares(shift, columnSizes(data.X)), inertia };
  const move = `move each centre to the mean of its rows${data.metric === "cosine" ? ", at length 1" : ""}`;
  const title = `Round ${round}: ${moved + refilled > 0 ? move : "no row has changed cluster"}`;
  const soFar = { ...grouping, nIter: round, converged: false };
  return { kind: "round", title, depth: 1, facts, ...reached(data, soFar) };
}

export function resultStep(data: MetricRows, best: Clustering, start: number, starts: number): Step {
  const title = starts > 1 ? `Start ${start} has the least inertia` : "Result";
  const facts = { start, inertia: tidyInertia(data, best.inertia), rounds: best.nIter, converged: best.converged };
  return { kind: "result", title, facts, ...reached(data, { ...best, labels: best.labels.slice() }) };
}

export function batchStep(data: MetricRows, centres: Matrix, facts: { batch: number } & Step["facts"]): Step {
  return { kind: "round", title: `Batch ${facts.batch}`, facts, ...picture(data, centres) };
}

function reached(data: MetricRows, clustering: Clustering) {
  const { centers, labels } = clustering;
  const { table, snapshot } = picture(data, centers, labels);
  const model = () => new KMeansModel({ schema: data.source.schema, metric: data.metric, ...clustering, ...snapshot });
  return { table, snapshot: { ...snapshot, labels, model } };
}

function picture({ source, X }: MetricRows, centres: Matrix, labels?: Int32Array) {
  const centers = matrix(centres.rows, centres.cols, centres.data.slice());
  const [counts, sizes] = [labels && countLabels(labels, centers.rows), columnSizes(X)];
  const listed = labels && isSmall(labels.length) ? labels : undefined;
  const columns = [
    "cluster",
    ...(counts ? ["rows"] : []),
    ...(listed ? ["members"] : []),
    ...columnNames(source.schema),
  ];
  const table = stepTable(columns, { length: centers.rows }, (_, at) => [
    at,
    ...(counts ? [counts[at]] : []),
    ...(listed ? [membersOf(listed, at)] : []),
    ...rowOf(centers, at).map((mean, column) => withoutNoise(mean, sizes[column])),
  ]);
  return { table, snapshot: { centers } };
}
