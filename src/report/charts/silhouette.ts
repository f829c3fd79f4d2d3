import * as Plot from "@observablehq/plot";
import { figureText } from "../../data/figures.js";
import { indices, mean } from "../../data/vector.js";
import type { ChartOf } from "../document.js";
import type { Child } from "../dom.js";
import type { Canvas } from "../room.js";
import { GUIDE, plotElement, thinned } from "./axes.js";
import { groupKey, groupScale } from "./key.js";
import { INK } from "./theme.js";

/** Of the chart's width: about a strip for each pixel of its height. */
const STRIPS_SHARE = 0.6;

export function silhouette({ values, clusters, whole }: ChartOf<"silhouette">, canvas: Canvas): Child[] {
  const order = indices(values.length).sort((a, b) => clusters[a] - clusters[b] || values[b] - values[a]);
  const found = [...new Set(Array.from(order, (row) => clusters[row]))];
  const most = Math.round(STRIPS_SHARE * canvas.width);
  const count = canvas.room.take(order.length, most, { noun: "rows", picked: "a sample", ...whole });
  const strips = thinned(order.length, count).map((at, y) => ({
    y,
    value: values[order[at]],
    group: found.indexOf(clusters[order[at]]),
  }));
  const [names, average] = [found.map(String), mean(values)];
  const strip = { x1: 0, x2: "value", y1: "y", y2: ({ y }: { y: number }) => y + 1, fill: "group" };
  const note = { x: Plot.identity, text: () => `mean ${figureText(average)}`, dy: -16 };
  const plot = plotElement(
    {
      marginTop: 24,
      marginRight: 40,
      x: { label: "silhouette: how much nearer a row is to its own cluster than to the next", grid: true, nice: true },
      y: { axis: null, reverse: true },
      color: groupScale(names),
      marks: [
        Plot.rect(strips, { ...strip, shapeRendering: "crispEdges" }),
        Plot.ruleX([average], { ...GUIDE, stroke: INK }),
        Plot.text([average], { ...note, frameAnchor: "top" }),
      ],
    },
    canvas,
  );
  return [plot, groupKey(names, canvas)];
}
