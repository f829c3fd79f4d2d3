/** Why a row joined its cluster: the nearest centres, and the columns that set the first apart from the second. */
import { denseRows } from "../../compute/geometry/points.js";
import { withoutNoise } from "../../data/figures.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { columnAt } from "../../data/schema.js";
import { isSmall, stepTable } from "../../data/trace.js";
import { indices } from "../../data/vector.js";
import type { Explanation, Step } from "../../data/working.js";
import { distancesToCentres, nearestCentres } from "./fast/queries.js";
import type { MetricRows } from "./rows.js";

export function explainRows(data: MetricRows, centres: Matrix): Explanation[] {
  const distances = distancesToCentres(data, centres);
  return Array.from(nearestCentres(data, centres).labels, (cluster, row) => {
    const distance = rowOf(distances, row).map((gap) => (data.metric === "cosine" ? withoutNoise(gap) : gap));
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

/** Each centre's terms add up to its squared distance, or to its cosine. The columns that differ most come first. */
function compareColumns(
  { X, metric, source }: MetricRows,
  row: number,
  centres: Matrix,
  [first, second]: number[],
): Step {
  const isCosine = metric === "cosine";
  const values = denseRows(X, [row]).data;
  const [own, rival] = [first, second].map((cluster) =>
    rowOf(centres, cluster).map((mean, at) => withoutNoise(mean, Math.min(Math.abs(values[at]), 1))),
  );
  const [ownTerms, rivalTerms] = [own, rival].map((centre) =>
    values.map((value, at) => (isCosine ? value * centre[at] : (value - centre[at]) ** 2)),
  );
  const leads = ownTerms.map((term, at) =>
    withoutNoise(isCosine ? term - rivalTerms[at] : rivalTerms[at] - term, Math.abs(term)),
  );
  const telling = indices(leads.length).filter((at) => isSmall(leads.length) || leads[at] !== 0);
  telling.sort((a, b) => Math.abs(leads[b]) - Math.abs(leads[a]) || a - b);
  const term = isCosine ? "product with" : "squared difference from";
  const columns = [
    "column",
    isCosine ? "unit value" : "value",
    ...["centre", term].flatMap((name) => [`${name} ${first}`, `${name} ${second}`]),
    `in favour of ${first}`,
  ];
  const table = stepTable(columns, telling, (at) => [
    columnAt(source.schema, at).name,
    ...[values, own, rival, ownTerms, rivalTerms, leads].map((figures) => figures[at]),
  ]);
  return { kind: "columns", title: `Why cluster ${first} rather than ${second}`, table };
}
