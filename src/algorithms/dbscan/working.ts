import { metricName } from "../../compute/geometry/metrics.js";
import { keyFunction, keyToDistance } from "../../compute/geometry/space.js";
import type { Nearest } from "../../compute/neighbours/nearest.js";
import { membersOf, rowList } from "../../data/by-hand.js";
import { withoutNoise } from "../../data/figures.js";
import { isSmall, rowsShown, stepTable } from "../../data/trace.js";
import { sum } from "../../data/vector.js";
import type { Explanation, Step, StepTable } from "../../data/working.js";
import { type DbscanState, NOISE, type Question } from "./neighbourhoods.js";

const CURVE_SHARES = [0, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1];

export function epsStep(curve: Float64Array, minSamples: number, bend: number, eps: number): Step {
  const rule = eps === bend ? "at the bend" : "above the ordinary scatter, since the bend lies within it";
  return {
    kind: "eps",
    title: `Sort each row's distance to its nearest ${minSamples}, itself included, and put eps ${rule}`,
    facts: eps === bend ? { eps } : { bend, eps },
    table: isSmall(curve.length)
      ? stepTable(["place", "k-distance"], curve, (distance, at) => [at + 1, distance])
      : {
          columns: ["share of rows", "k-distance"],
          rows: CURVE_SHARES.map((share) => [share, curve[Math.round(share * (curve.length - 1))]]),
        },
  };
}

/** The core points, then each cluster as it is linked, then the border. A snapshot's `values` are 1 for core points. */
export function clusteringSteps(state: DbscanState, nClusters: number, question: Question): Step[] {
  const { labels, cores, eps, minSamples, metric } = state;
  const near = isSmall(labels.length) ? measureAll(question) : undefined;
  const values = new Float64Array(labels.length);
  const [coreCounts, sizes] = [new Int32Array(nClusters), new Int32Array(nClusters)];
  for (const core of cores) values[core] = 1;
  for (const core of cores) coreCounts[labels[core]]++;
  for (const label of labels) if (label !== NOISE) sizes[label]++;
  const coresUpTo = (last: number) => ({
    values,
    labels: labels.map((label, row) => (values[row] && label <= last ? label : NOISE)),
  });

  const marking: Step = {
    kind: "cores",
    title: `Mark the core points: rows with at least ${minSamples} rows within eps, themselves included`,
    facts: { eps, metric: metricName(metric), rows: labels.length, "core points": cores.length },
    ...(near && { table: neighbourTable(near.neighbours, values, question.weights) }),
    snapshot: coresUpTo(NOISE),
  };
  const linking = Array.from(coreCounts.subarray(0, rowsShown(nClusters)), (count, cluster): Step => {
    const seed = cores.find((core) => labels[core] === cluster) as number;
    const title = `Cluster ${cluster}: start at row ${seed + 1}, and follow every chain of core points within eps`;
    const chain = near && { table: chainTable(seed, near.neighbours, values, labels) };
    return { kind: "cluster", title, facts: { cluster, "core points": count }, ...chain, snapshot: coresUpTo(cluster) };
  });
  if (nClusters > linking.length) {
    linking.push({
      kind: "cluster",
      title: `Likewise, up to cluster ${nClusters - 1}`,
      snapshot: coresUpTo(nClusters),
    });
  }
  const noise = labels.filter((label) => label === NOISE).length;
  const columns = ["cluster", "core points", "border points"];
  const counts = Array.from(coreCounts, (count, cluster) => [cluster, count, sizes[cluster] - count]);
  const listed = near && [
    ...counts.map((row, cluster) => [...row, membersOf(labels, cluster)]),
    ...(noise > 0 ? [["noise", null, null, membersOf(labels, NOISE)]] : []),
  ];
  const bordering: Step = {
    kind: "borders",
    title: "Other rows join a core point within eps, or else are noise",
    facts: { clusters: nClusters, "border points": labels.length - cores.length - noise, noise },
    table: stepTable(listed ? [...columns, "members"] : columns, listed ?? counts, (row) => row),
    snapshot: { values, labels: labels.slice() },
  };
  const measuring =
    near && !near.table.whole ? [{ kind: "distances", title: "Distances between the rows", table: near.table }] : [];
  return [...measuring, marking, ...linking, bordering];
}

/** Every distance, and for each row those within eps. */
function measureAll({ space, points, reach }: Question): { table: StepTable; neighbours: number[][] } {
  const [keyOf, distanceOf] = [keyFunction(space, points, points), keyToDistance(space)];
  const rows = Array.from({ length: points.rows }, (_, row) => row);
  const keys = rows.map((row) => rows.map((other) => (row === other ? 0 : keyOf(row, other))));
  const size = space.metric === "cosine" ? 1 : 0;
  const table = stepTable(["row", ...rows.map((row) => String(row + 1))], keys, (own, row) => [
    row + 1,
    ...own.map((key) => withoutNoise(distanceOf(key), size)),
  ]);
  return { table, neighbours: keys.map((own) => rows.filter((other) => own[other] <= reach)) };
}

function neighbourTable(neighbours: readonly number[][], isCore: Float64Array, weights?: Float64Array): StepTable {
  return stepTable(["row", "rows within eps", weights ? "weight" : "count", "core point"], neighbours, (own, row) => [
    row + 1,
    rowList(own),
    sum(own.map((other) => weights?.[other] ?? 1)),
    isCore[row] ? "yes" : "no",
  ]);
}

/** The cluster as the paper grows it: each core point in the queue adds its neighbours that no cluster has yet. */
function chainTable(
  seed: number,
  neighbours: readonly number[][],
  isCore: Float64Array,
  labels: Int32Array,
): StepTable {
  const reached = new Set([seed]);
  const links: [number, string][] = [];
  for (const row of reached) {
    if (!isCore[row]) continue;
    const added = neighbours[row].filter((other) => labels[other] === labels[seed] && !reached.has(other));
    for (const other of added) reached.add(other);
    links.push([row + 1, rowList(added) || "none"]);
  }
  return stepTable(["core point", "rows that it adds"], links, (link) => link);
}

/** `near` lists the core points within eps, nearest first. */
export function explainMember(
  { labels, cores, eps }: DbscanState,
  near: Int32Array,
  distances: Float64Array,
): Explanation {
  const byCluster = new Map<number, { count: number; nearest: number }>();
  for (const [at, core] of near.entries()) {
    const { count, nearest } = byCluster.get(labels[cores[core]]) ?? { count: 0, nearest: at };
    byCluster.set(labels[cores[core]], { count: count + 1, nearest });
  }
  const rows = [...byCluster]
    .sort(([a], [b]) => a - b)
    .map(([cluster, { count, nearest }]) => [cluster, count, cores[near[nearest]] + 1, distances[nearest]]);
  const [[prediction]] = rows;
  const title =
    rows.length === 1
      ? `It is within eps of a core point of cluster ${prediction}`
      : `It borders ${rows.length} clusters, and joins the lowest-numbered`;
  const columns = ["cluster", "core points within eps", "nearest row", "distance"];
  const table = stepTable(columns, rows, (row) => row);
  return { prediction, steps: [{ kind: "cores", title, facts: { eps }, table }] };
}

/** `nearest` is absent when the model has no core points. */
export function explainNoise({ labels, cores, eps }: DbscanState, nearest?: Nearest): Explanation {
  const step: Step = { kind: "noise", title: "No core point is within eps, so it is noise", facts: { eps } };
  if (!nearest) return { prediction: NOISE, steps: [step] };
  const row = cores[nearest.rows[0]];
  const facts = { eps, "nearest core point": row + 1, "its cluster": labels[row], distance: nearest.distances[0] };
  return { prediction: NOISE, steps: [{ ...step, facts }] };
}
