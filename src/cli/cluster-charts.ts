import { kDistances } from "../algorithms/dbscan/eps.js";
import { DbscanModel } from "../algorithms/dbscan/model.js";
import { pca } from "../algorithms/pca/pca.js";
import { counted } from "../data/figures.js";
import { type Features, rowCount, takeRows, toFrame } from "../data/frame.js";
import type { Fitted, Learner } from "../data/learner.js";
import { columnOf } from "../data/matrix.js";
import { Random } from "../data/random.js";
import { columnNames, isAllNumeric } from "../data/schema.js";
import { isSparse } from "../data/sparse.js";
import { Table } from "../data/table.js";
import { gather, indices, mean } from "../data/vector.js";
import { silhouetteSamples } from "../evaluation/silhouette.js";
import type { Block } from "../report/document.js";
import { autoPipeline } from "../workflow/preprocessing/auto-pipeline.js";
import { PipelineModel } from "../workflow/preprocessing/pipeline.js";
import { finalOf } from "./final-model.js";
import type { Session } from "./session.js";

/** The silhouette's time grows with the square of the rows. */
const SILHOUETTE_ROWS = 2000;

export interface Silhouette {
  readonly mean: number;
  readonly values: Float64Array;
  readonly clusters: Int32Array;
  /** The rows that were sampled from. */
  readonly whole: { readonly all: number };
}

function prepared(model: Fitted, X: Features): Features {
  return model instanceof PipelineModel ? model.prepare(X) : X;
}

/** Over a sample of the rows that are not noise, under the learner's metric. */
export function sampledSilhouette(
  model: Fitted,
  { options }: Learner,
  X: Features,
  labels: Int32Array,
): Silhouette | undefined {
  const metric = Reflect.get(options, "metric") ?? "euclidean";
  const members = indices(labels.length).filter((row) => labels[row] >= 0);
  const rows = Random.seeded(0, "silhouette").shuffle(members, SILHOUETTE_ROWS).subarray(0, SILHOUETTE_ROWS);
  const clusters = gather(labels, rows);
  const count = new Set(clusters).size;
  if (count < 2 || count === rows.length) return undefined;
  const values = silhouetteSamples(prepared(model, takeRows(X, rows)), clusters, { metric });
  return { mean: mean(values), values, clusters, whole: { all: members.length } };
}

export function clusterCharts(
  model: Fitted,
  learner: Learner,
  X: Features,
  labels: Int32Array,
  silhouette: Silhouette | undefined,
  session: Session,
  isSample: boolean,
): Block[] {
  const groups = Array.from(labels, (label) => (label < 0 ? "noise" : label));
  const title = isSample ? `The clusters of a sample of ${counted(labels.length, "row")}` : "The clusters";
  const picture = (): Block[] => [
    { type: "chart", title, chart: { kind: "scatter", ...plane(model, learner, X), groups } },
  ];
  const silhouettes: Block[] = silhouette
    ? [{ type: "chart", title: "Silhouettes", chart: { kind: "silhouette", ...silhouette } }]
    : [];
  return [
    ...session.optional("the picture of the clusters", picture),
    ...session.optional("the k-distance curve", () => kDistanceCharts(model, learner, X)),
    ...silhouettes,
  ];
}

function kDistanceCharts(model: Fitted, { options }: Learner, X: Features): Block[] {
  if (!(finalOf(model) instanceof DbscanModel)) return [];
  const y = kDistances(prepared(model, X), options);
  const series = [{ name: "k-distance", x: indices(y.length), y }];
  const mark = { label: "eps", y: finalOf(model).eps };
  const axes = { xLabel: "rows, in order", yLabel: "distance that would make the row a core point" };
  return [{ type: "chart", title: "The k-distance curve", chart: { kind: "lines", ...axes, series, mark } }];
}

/** The columns themselves if there are at most two, or else the first two principal components. */
function plane(model: Fitted, { traits }: Learner, X: Features) {
  const isFlat = X instanceof Table && X.names.length <= 2 && isAllNumeric(toFrame(X).schema);
  const inner = prepared(model, X);
  const width = isSparse(inner) ? inner.cols : toFrame(inner).cols;
  const projector = pca({ nComponents: Math.min(2, width, rowCount(X)) });
  // The rows are scaled already, if they are meant to be, unless the metric does that itself, as Gower's does.
  const needsScaling = Boolean(traits.categories);
  const projection = autoPipeline({ ...projector, traits: { ...projector.traits, needsScaling } });
  const points = toFrame(isFlat ? X : projection.fit(inner).transform(inner));
  const [xLabel, yLabel = "row"] = columnNames(points.schema);
  return { xLabel, yLabel, x: columnOf(points, 0), y: points.cols > 1 ? columnOf(points, 1) : indices(points.rows) };
}
