import type { Chart } from "../document.js";
import { bands } from "./bands.js";
import { bars, heatmap, histogram, lines, scatter, silhouette } from "./plots.js";
import type { Canvas } from "./theme.js";
import { drawTree } from "./tree.js";

const ROOM_ON_A_PAGE = { mostLeaves: 24, mostLevels: 5 };

/** A chart as an element of the canvas's document, which may be a browser's or linkedom's. */
export function drawChart(chart: Chart, canvas: Canvas): Element {
  switch (chart.kind) {
    case "tree":
      return drawTree(chart, canvas.document, ROOM_ON_A_PAGE);
    case "bars":
      return bars(chart, canvas);
    case "histogram":
      return histogram(chart, canvas);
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
