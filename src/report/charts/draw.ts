import type { Chart } from "../document.js";
import type { Child } from "../dom.js";
import { type Canvas, figureElement, type Page } from "../room.js";
import { bands } from "./bands.js";
import { bars } from "./bars.js";
import { drawDendrogram } from "./dendrogram.js";
import { heatmap } from "./heatmap.js";
import { binned, histogram } from "./histogram.js";
import { lines } from "./lines.js";
import { scatter } from "./scatter.js";
import { silhouette } from "./silhouette.js";
import { tree } from "./tree.js";

/** A heatmap with more columns than this takes the page's whole width. */
const COLUMNS_IN_HALF = 8;

export function drawChart(chart: Chart, page: Page): Element {
  return figureElement(page, (canvas) => draw(chart, canvas));
}

export function isWideChart(chart: Chart): boolean {
  return chart.kind === "tree" || (chart.kind === "heatmap" && chart.columnNames.length > COLUMNS_IN_HALF);
}

/** Whether the browser fits it to any width, so that one drawing serves for all. */
export function isFluid({ kind }: Chart): boolean {
  return kind === "bars" || kind === "heatmap";
}

function draw(chart: Chart, canvas: Canvas): Child[] {
  switch (chart.kind) {
    case "tree":
      return tree(chart, canvas);
    case "dendrogram":
      return [drawDendrogram(chart, canvas)];
    case "bars":
      return bars(chart, canvas);
    case "histogram":
      return histogram(chart, canvas);
    case "bins":
      return binned(chart, canvas);
    case "lines":
      return lines(chart, canvas);
    case "bands":
      return bands(chart, canvas);
    case "scatter":
      return scatter(chart, canvas);
    case "heatmap":
      return heatmap(chart, canvas);
    case "silhouette":
      return silhouette(chart, canvas);
  }
}
