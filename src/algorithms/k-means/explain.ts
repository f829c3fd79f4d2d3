/** Why a row joined its cluster: the nearest centres, and the columns that set the first apart from the second. */
import { denseRows } from "../../compute/geometry/points.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { columnAt } from "../../data/schema.js";
import { stepTable } from "../../data/trace.js";
import { indices } from "../../data/vector.js";
import type { Explanation, Step } from "../../data/working.js";
import { distancesToCentres, nearestCentres } from "./fast/queries.js";
import type { MetricRows } from "./rows.js";

export function explainRows(data: MetricRows, centres: Matrix): Explanation[] {
  const distances = distancesToCentres(data, centres);
  return Array.from(nearestCentres(data, centres).labels, (cluster, row) => {
    const distance = rowOf(distances, row);
    const others = Array.from(indices(centres.rows)).filter((other) => other !== cluster);
    const ranked = [cluster, ...others.sort((a, b) => distance[a] - distance[b])];
    const nearest: Step = {
      kind: "distances",
      title: `Cluster ${cluster} has the nearest centre`,
      facts: { metric: data.metric, distance: distance[cluster] },
      table: stepTable(["cluster", "distance"], ranked, (other) => [other, distance[other]]),
    };
    const steps = ranked.length > 1 ? [nearest, compareColumns(data, row, centres, ranked)] : [nearest];
    return { prediction: cluster, steps };
  });
}

/** Over all columns, the leads add up to the gap between the two squared distances, or the two cosine distances. */
function compareColumns(
  { X, metric, source }: MetricRows,
  row: number,
  centres: Matrix,
  [first, second]: number[],
): Step {
  const values = denseRows(X, [row]).data;
  const [own, rival] = [rowOf(centres, first), rowOf(centres, second)];
  const leads = values.map((value, at) =>
    metric === "cosine" ? value * (own[at] - rival[at]) : (value - rival[at]) ** 2 - (value - own[at]) ** 2,
  );
  const telling = indices(leads.length).filter((at) => leads[at] !== 0);
  telling.sort((a, b) => Math.abs(leads[b]) - Math.abs(leads[a]) || a - b);
  const columns = [
    "column",
    metric === "cosine" ? "unit value" : "value",
    `centre ${first}`,
    `centre ${second}`,
    "lead",
  ];
  const table = stepTable(columns, telling, (at) => [
    columnAt(source.schema, at).name,
    values[at],
    own[at],
    rival[at],
    leads[at],
  ]);
  return { kind: "columns", title: `Why cluster ${first} rather than ${second}`, table };
}
