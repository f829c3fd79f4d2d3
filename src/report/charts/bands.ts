import * as Plot from "@observablehq/plot";
import type { ChartOf } from "../document.js";
import type { Child } from "../dom.js";
import type { Canvas } from "../room.js";
import { namedTicks, plotElement, thinned } from "./axes.js";
import { groupKey, groupScale } from "./key.js";

const MOST_POINTS = 200;

/** Lines through a few points, each in a band that reaches its `errors` above and below. */
export function bands({ series, ticks, isLog, xLabel, yLabel }: ChartOf<"bands">, canvas: Canvas): Child[] {
  const count = canvas.room.take(ticks.length, MOST_POINTS, { noun: "points", picked: "evenly spaced" });
  const points = series.flatMap(({ x, y, errors }, line) =>
    thinned(x.length, count).map((at) => ({
      line,
      x: x[at],
      y: y[at],
      low: y[at] - errors[at],
      high: y[at] + errors[at],
    })),
  );
  const names = series.map(({ name }) => name);
  const plot = plotElement(
    {
      grid: true,
      x: { type: isLog ? "log" : "linear", label: xLabel, inset: 16, ...namedTicks(ticks, canvas, series[0].x) },
      y: { label: yLabel, nice: true },
      color: groupScale(names),
      marks: [
        Plot.areaY(points, { x: "x", y1: "low", y2: "high", z: "line", fill: "line", fillOpacity: 0.15 }),
        Plot.line(points, { x: "x", y: "y", stroke: "line", strokeWidth: 2 }),
        Plot.dot(points, { x: "x", y: "y", fill: "line", r: 3.5 }),
      ],
    },
    canvas,
  );
  return [plot, groupKey(names, canvas)];
}
