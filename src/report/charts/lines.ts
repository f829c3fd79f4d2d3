import * as Plot from "@observablehq/plot";
import { type ChartOf, MOST_LINES } from "../document.js";
import type { Child } from "../dom.js";
import type { Canvas } from "../room.js";
import { GUIDE, plotElement, thinned } from "./axes.js";
import { groupKey, groupScale } from "./key.js";
import { HALO } from "./theme.js";

/** About one for each pixel across: more could not be seen. */
const VERTICES = 400;
/** So few points each get a dot. */
const FEW_POINTS = 40;

export function lines(
  { series: all, xLabel, yLabel, diagonal, mark, whole }: ChartOf<"lines">,
  canvas: Canvas,
): Child[] {
  const series = all.slice(0, canvas.room.take(all.length, MOST_LINES, { noun: "lines", ...whole }));
  const names = series.map(({ name }) => name);
  const points = series.flatMap(({ x, y }, line) =>
    thinned(x.length, VERTICES).map((at) => ({ line, x: x[at], y: y[at] })),
  );
  const isFew = !diagonal && series.every(({ x }) => x.length <= FEW_POINTS);
  const isWhole = isFew && points.every(({ x }) => Number.isInteger(x));
  const corners = [0, 1].map((end) => [end, end]);
  const plot = plotElement(
    {
      grid: true,
      x: { label: xLabel, ...(isWhole && { ticks: [...new Set(points.map(({ x }) => x))] }) },
      y: { label: yLabel, nice: true },
      color: groupScale(names),
      marks: [
        diagonal ? Plot.line(corners, GUIDE) : null,
        Plot.line(points, { x: "x", y: "y", z: "line", stroke: "line", strokeWidth: 2 }),
        isFew ? Plot.dot(points, { x: "x", y: "y", fill: "line", r: 3.5 }) : null,
        mark && guideMarks(mark),
      ],
    },
    canvas,
  );
  return [plot, series.length > 1 || diagonal ? groupKey(names, canvas) : undefined];
}

function guideMarks({ label, x, y }: NonNullable<ChartOf<"lines">["mark"]>): Plot.Markish[] {
  const [xs, ys] = [x, y].map((place) => (place === undefined ? [] : [place]));
  const note = { ...HALO, text: () => label };
  return [
    Plot.ruleX(xs, GUIDE),
    Plot.text(xs, { ...note, x: Plot.identity, frameAnchor: "bottom", dy: -6 }),
    Plot.ruleY(ys, GUIDE),
    Plot.text(ys, { ...note, y: Plot.identity, frameAnchor: "left", dx: 5, dy: -9 }),
  ];
}
