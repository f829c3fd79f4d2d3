/** Clusters, and how their number was chosen, as tables and charts. */
import type { Figure } from "../data/working.js";
import type { Block } from "../report/document.js";
import type { ClusterSummary } from "../workflow/auto/cluster-profile.js";
import type { Scan } from "../workflow/auto/exploration.js";

/** Beyond these, a table is too wide or long to read; --json has it all. */
const MOST_ACROSS = 8;
const MOST_DOWN = 60;

export function profileTable(clusters: readonly ClusterSummary[], names: readonly string[]): Block {
  const lines = clusters.map(({ cluster, size, profile, shares }) => [
    cluster < 0 ? "noise" : String(cluster),
    size,
    ...names.map((name) =>
      Object.hasOwn(shares, name) ? `${profile[name]} (${percent(shares[name])})` : profile[name],
    ),
  ]);
  if (lines.length > MOST_DOWN) lines.sort((a, b) => Number(b[1]) - Number(a[1]));
  return clusterTable(
    "Clusters: each column's mean, or its commonest value and that value's share",
    "size",
    names,
    lines,
    "the largest",
  );
}

/** Each line is a cluster, a whole number, and a figure for each name. Clusters go across if they are few. */
export function clusterTable(
  title: string,
  count: string,
  names: readonly string[],
  lines: readonly Figure[][],
  picked?: string,
): Block {
  const heads = ["cluster", count, ...names];
  if (lines.length <= MOST_ACROSS && names.length > MOST_ACROSS) {
    const rows = heads.map((head, at) => [head, ...lines.map((line) => (at === 1 ? String(line[at]) : line[at]))]);
    return {
      type: "table",
      title,
      columns: rows[0].map(String),
      rows: rows.slice(1, MOST_DOWN),
      whole: { rows: heads.length - 1, columns: lines.length + 1 },
    };
  }
  const width = 2 + 2 * MOST_ACROSS;
  return {
    type: "table",
    title,
    columns: heads.slice(0, width),
    rows: lines.slice(0, MOST_DOWN).map((line) => line.slice(0, width)),
    whole: { rows: lines.length, columns: heads.length, noun: "clusters", picked },
  };
}

/** Only a share of 1 reads as 100%. */
function percent(share: number): string {
  return `${Math.min(Math.round(100 * share), share < 1 ? 99 : 100)}%`;
}

export function scanTable({ measure, results, bestK }: Scan): Block {
  return {
    type: "table",
    title: "Numbers of clusters tried",
    columns: ["k", measure, ""],
    rows: results.map(({ k, value, doubt }) => [k, value, [k === bestK && "chosen", doubt].filter(Boolean).join(", ")]),
  };
}

export function scanChart({ measure, results, bestK }: Scan): Block {
  const scored = results.filter(({ k, value, doubt }) => value !== null && (!doubt || k === bestK));
  const series = [{ name: measure, x: scored.map(({ k }) => k), y: scored.map(({ value }) => Number(value)) }];
  const chart = {
    kind: "lines",
    xLabel: "clusters",
    yLabel: measure,
    series,
    mark: { label: "chosen", x: bestK },
  } as const;
  return { type: "chart", title: "Choosing the number of clusters", chart };
}
