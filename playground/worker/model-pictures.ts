/** The pictures that a model has besides the plane. */

import { DbscanModel } from "../../src/algorithms/dbscan/model.js";
import { AgglomerativeClusteringModel } from "../../src/algorithms/hierarchical/model.js";
import { PcaModel } from "../../src/algorithms/pca/model.js";
import { TreeModel } from "../../src/algorithms/trees/model.js";
import { largest } from "../../src/compute/largest.js";
import { columnNames } from "../../src/data/schema.js";
import { columnOf, type Features, type Fitted, kDistances } from "../../src/index.js";
import type { Values } from "../controls.js";
import type { Picture } from "../protocol.js";
import type { Detection } from "./detector.js";
import type { Sheet } from "./sheet.js";

interface Subject {
  readonly final: Fitted;
  readonly options: Values;
  readonly sheet?: Sheet;
  readonly detection?: Detection;
  /** The training rows as the model saw them. */
  readonly prepared: Features;
}

/** Returns what draws the model as it stood at a step. */
export function modelPictures(subject: Subject): (model?: Fitted) => Picture[] {
  const { final, options, prepared, detection } = subject;
  if (detection) return () => [detection.curve];
  if (final instanceof DbscanModel) {
    const curve = kDistancePicture(kDistances(prepared, options), final.eps);
    return () => [curve];
  }
  if (final instanceof AgglomerativeClusteringModel) {
    const tree: Picture = { title: "The dendrogram", drawing: { kind: "dendrogram", ...final.dendrogram() } };
    return () => [tree];
  }
  return (model) => {
    if (model instanceof TreeModel) return [treePicture(model)];
    if (model instanceof PcaModel) return [screePicture(model), ...scorePictures(model, subject)];
    return model ? importancePictures(model) : [];
  };
}

function treePicture(model: Fitted & Pick<TreeModel<never>, "nodes">): Picture {
  return { title: "The tree", drawing: { kind: "tree", nodes: model.nodes(), classes: model.classes } };
}

function importancePictures(model: Fitted): Picture[] {
  const importances: unknown = Reflect.get(model, "featureImportances");
  if (!(importances instanceof Float64Array) || !model.schema) return [];
  const [names, top] = [columnNames(model.schema), largest(importances, Infinity)];
  const bars = { labels: top.map((column) => names[column]), values: top.map((column) => importances[column]) };
  return [
    {
      title: "What the trees rely on",
      drawing: { kind: "bars", valueLabel: "importance", whole: { noun: "columns" }, ...bars },
    },
  ];
}

function kDistancePicture(distances: Float64Array, eps: number): Picture {
  const series = [{ name: "k-distance", x: distances.map((_, at) => at + 1), y: distances }];
  const axes = { xLabel: "rows, sorted", yLabel: "k-distance" };
  const drawing = { kind: "lines", ...axes, series, mark: { label: "eps", y: eps } } as const;
  return { title: "The eps at which each row becomes a core point", drawing };
}

function screePicture({ componentNames, explainedVarianceRatio }: PcaModel): Picture {
  const bars = { labels: componentNames, values: explainedVarianceRatio };
  return {
    title: "Each component's share",
    drawing: { kind: "bars", valueLabel: "share of variance", whole: { noun: "components" }, ...bars },
  };
}

function scorePictures(model: PcaModel, { sheet, prepared }: Subject): Picture[] {
  if (!sheet || model.nComponents < 2) return [];
  const scores = model.transform(prepared);
  const axes = { xLabel: "pc1", x: columnOf(scores, 0), yLabel: "pc2", y: columnOf(scores, 1) };
  return [
    {
      title: "The rows on the first two components",
      drawing: { kind: "scatter", ...axes, groups: sheet.allLabels },
    },
  ];
}
