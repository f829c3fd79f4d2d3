import { metricName } from "../../compute/geometry/metrics.js";
import type { Nearest } from "../../compute/neighbours/nearest.js";
import { MOST_ROWS, stepTable } from "../../data/trace.js";
import type { Explanation, Step } from "../../data/working.js";
import { type DbscanState, NOISE } from "./neighbourhoods.js";

const CURVE_SHARES = [0, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 1];

export function epsStep(curve: Float64Array, minSamples: number, eps: number): Step {
  return {
    kind: "eps",
    title: `Sort each row's distance to its nearest ${minSamples}, itself included, and put eps at the bend`,
    facts: { eps },
    table: {
      columns: ["share of rows", "k-distance"],
      rows: CURVE_SHARES.map((share) => [share, curve[Math.round(share * (curve.length - 1))]]),
    },
  };
}

/** The core points, then each cluster as it is linked, then the border. A snapshot's `values` are 1 for core points. */
export function clusteringSteps({ labels, cores, eps, minSamples, metric }: DbscanState, nClusters: number): Step[] {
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
    snapshot: coresUpTo(NOISE),
  };
  const linking = Array.from(coreCounts.subarray(0, MOST_ROWS), (count, cluster): Step => {
    const seed = cores.find((core) => labels[core] === cluster);
    const title = `Cluster ${cluster}: start at row index ${seed}, and follow every chain of core points within eps`;
    return { kind: "cluster", title, facts: { cluster, "core points": count }, snapshot: coresUpTo(cluster) };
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
  const bordering: Step = {
    kind: "borders",
    title: "Other rows join a core point within eps, or else are noise",
    facts: { clusters: nClusters, "border points": labels.length - cores.length - noise, noise },
    table: stepTable(columns, coreCounts, (count, cluster) => [cluster, count, sizes[cluster] - count]),
    snapshot: { values, labels: labels.slice() },
  };
  return [marking, ...linking, bordering];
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
    .map(([cluster, { count, nearest }]) => [cluster, count, cores[near[nearest]], distances[nearest]]);
  const [[prediction]] = rows;
  const title =
    rows.length === 1
      ? `It is within eps of a core point of cluster ${prediction}`
      : `It borders ${rows.length} clusters, and joins the lowest-numbered`;
  const columns = ["cluster", "core points within eps", "nearest row index", "distance"];
  const table = stepTable(columns, rows, (row) => row);
  return { prediction, steps: [{ kind: "cores", title, facts: { eps }, table }] };
}

/** `nearest` is absent when the model has no core points. */
export function explainNoise({ labels, cores, eps }: DbscanState, nearest?: Nearest): Explanation {
  const step: Step = { kind: "noise", title: "No core point is within eps, so it is noise", facts: { eps } };
  if (!nearest) return { prediction: NOISE, steps: [step] };
  const row = cores[nearest.rows[0]];
  const facts = { eps, "nearest core point": row, "its cluster": labels[row], distance: nearest.distances[0] };
  return { prediction: NOISE, steps: [{ ...step, facts }] };
}
