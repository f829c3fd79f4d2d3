import * as Plot from "@observablehq/plot";
import type { Chart } from "../document.js";
import { shorten } from "../dom.js";
import { legendOf } from "./plots.js";
import { type Canvas, plotOptions, thinned } from "./theme.js";

const MOST_POINTS = 200;
const MOST_TICKS = 10;

/** Lines through a few points, each in a band that reaches its `errors` above and below. */
export function bands(
  { series, ticks, isLog, xLabel, yLabel }: Extract<Chart, { kind: "bands" }>,
  canvas: Canvas,
): Element {
  const points = series.flatMap(({ x, y, errors }, line) =>
    thinned(x.length, MOST_POINTS).map((at) => ({
      line,
      x: x[at],
      y: y[at],
      low: y[at] - errors[at],
      high: y[at] + errors[at],
    })),
  );
  const names = new Map(thinned(ticks.length, MOST_TICKS).map((at) => [series[0].x[at], shorten(ticks[at], 14)]));
  return Plot.plot({
    ...plotOptions(canvas),
    grid: true,
    x: {
      type: isLog ? "log" : "linear",
      label: shorten(xLabel, 60),
      inset: 16,
      ticks: [...names.keys()],
      tickFormat: (x: number) => names.get(x),
    },
    y: { label: yLabel, nice: true },
    color: legendOf(
      series.map(({ name }) => name),
      true,
    ),
    marks: [
      Plot.areaY(points, { x: "x", y1: "low", y2: "high", z: "line", fill: "line", fillOpacity: 0.15 }),
      Plot.line(points, { x: "x", y: "y", stroke: "line", strokeWidth: 2 }),
      Plot.dot(points, { x: "x", y: "y", fill: "line", r: 3.5 }),
    ],
  });
}
