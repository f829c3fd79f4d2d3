/** How columns go with each other and with a target, and clusters with known classes. */
import { counted, figureText } from "../data/figures.js";
import { matrix } from "../data/matrix.js";
import type { ClassesToClusters } from "../evaluation/classes-to-clusters.js";
import type { Block } from "../report/document.js";
import { dateText } from "../workflow/auto/column-summary.js";
import type { Correlations } from "../workflow/auto/correlations.js";
import type { GainRanking } from "../workflow/preprocessing/information-gain.js";

/** With more columns, the strongest pairs are listed instead of the matrix. */
const MOST_IN_MATRIX = 8;
const MOST_PAIRS = 10;
const MOST_GAINS = 60;
const MOST_CUTS = 4;
const MOST_CLASSES = 30;
const MOST_CLUSTERS = 30;

export function correlationBlocks({ columns, r, rows, leftOut }: Correlations, allRows: number): Block[] {
  if (columns.length < 2) return [];
  const hasGaps = rows.some((counts) => counts.some((count) => count < allRows));
  const whose = hasGaps ? ", each on the rows that have both values" : "";
  const among =
    leftOut.length > 0
      ? ` among the first ${columns.length} of ${counted(columns.length + leftOut.length, "column")} of numbers`
      : "";
  const cells = matrix(columns.length, columns.length, Float64Array.from(r.flat()));
  const names = { rowNames: columns, columnNames: columns, xLabel: "", yLabel: "" };
  const chart: Block = {
    type: "chart",
    title: `Correlations${among}`,
    chart: { kind: "heatmap", ...names, cells, signed: true },
  };
  if (columns.length <= MOST_IN_MATRIX) {
    const lines = r.map((own, at) => [
      `${at + 1} ${columns[at]}`,
      ...own.slice(0, at + 1).map(correlationText),
      ...own.slice(at + 1).map(() => null),
    ]);
    const heads = ["", ...columns.map((_, at) => String(at + 1).padStart(6))];
    return [{ type: "table", title: `Correlations (Pearson's r)${whose}`, columns: heads, rows: lines }, chart];
  }
  const pairs = r.flatMap((own, at) =>
    own.slice(0, at).flatMap((value, other) => (Number.isNaN(value) ? [] : { at, other, value })),
  );
  const strongest = pairs.sort((a, b) => Math.abs(b.value) - Math.abs(a.value)).slice(0, MOST_PAIRS);
  const title = `The strongest ${strongest.length} of ${counted(pairs.length, "correlation")} (Pearson's r)${among}${whose}`;
  const lines = strongest.map(({ at, other, value }) => [columns[other], columns[at], value, rows[at][other]]);
  return [{ type: "table", title, columns: ["column", "with", "r", "rows"], rows: lines }, chart];
}

function correlationText(r: number): string {
  return (Number.isNaN(r) ? "none" : r.toFixed(3)).padStart(6);
}

/** `remarks` are why a column would be left out of a model. */
export function gainBlocks(
  { entropy, columns }: GainRanking,
  target: string,
  dates: readonly string[],
  remarks: ReadonlyMap<string, string>,
): Block[] {
  const shown = columns.slice(0, MOST_GAINS);
  const rows = shown.map(({ column, gain, cuts }) => {
    const texts = cuts?.map((cut) => (dates.includes(column) ? dateText(cut) : Number(cut.toPrecision(7))));
    const cutText =
      texts &&
      (texts.length > MOST_CUTS
        ? counted(texts.length, "cut")
        : texts.length > 0
          ? `cut at ${texts.join(", ")}`
          : "no cut is worth making");
    return [column, gain.toFixed(4), remarks.get(column) ?? cutText ?? ""];
  });
  const title = `Information gain about ${target}, whose entropy is ${figureText(entropy)} bits`;
  const bars = {
    labels: columns.map(({ column }) => column),
    values: columns.map(({ gain }) => gain),
    whole: { noun: "columns" },
  };
  return [
    { type: "table", title, columns: ["column", "bits", ""], rows, whole: { rows: columns.length, columns: 3 } },
    { type: "chart", title: `Information gain about ${target}`, chart: { kind: "bars", valueLabel: "bits", ...bars } },
  ];
}

export function classesToClustersBlocks(
  { classes, clusters, counts, purity, nmi, rows }: ClassesToClusters,
  name: string,
): Block[] {
  const scores: Block = {
    type: "text",
    text: `purity ${purity.toFixed(3)} and NMI ${nmi.toFixed(3)} against ${name}, on ${counted(rows, "row")}`,
  };
  if (!counts) return [scores];
  const across = clusters.map((cluster) => (cluster === -1 ? "noise" : String(cluster)));
  const lines = counts.slice(0, MOST_CLASSES).map((own, at) => [String(classes[at]), ...own.slice(0, MOST_CLUSTERS)]);
  const title = "Classes to clusters";
  const cells = matrix(classes.length, clusters.length, Float64Array.from(counts.flat()));
  const names = { xLabel: "cluster", yLabel: name, rowNames: classes.map(String), columnNames: across };
  return [
    scores,
    {
      type: "table",
      title,
      columns: [name, ...across.slice(0, MOST_CLUSTERS)],
      rows: lines,
      whole: { rows: classes.length, columns: clusters.length + 1 },
    },
    { type: "chart", title, chart: { kind: "heatmap", ...names, cells } },
  ];
}
