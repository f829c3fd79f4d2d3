/** The charts with axes. Each draws a bounded number of marks, however many rows it is given. */

import * as Plot from "@observablehq/plot";
import { columnTexts, figureText } from "../../data/figures.js";
import { compareLabels, type Label } from "../../data/labels.js";
import { Random } from "../../data/random.js";
import { indices, mean } from "../../data/vector.js";
import type { Chart } from "../document.js";
import { shorten } from "../dom.js";
import { signedTexts } from "../table-texts.js";
import { type Canvas, colourOf, FAINT_INK, INK, NOISE_COLOUR, plotOptions, sideLabels, thinned } from "./theme.js";

type Of<Kind extends Chart["kind"]> = Extract<Chart, { kind: Kind }>;

const MOST_POINTS = 2500;
const MOST_VERTICES = 400;
const MOST_BARS = 40;
const MOST_CELLS_ACROSS = 30;
const MOST_CELLS_LABELLED = 14;
const MOST_IN_LEGEND = 16;
const GUIDE = { stroke: FAINT_INK, strokeDasharray: "4,4" };

export function bars({ labels, values, errors, valueLabel, signed }: Of<"bars">, canvas: Canvas): Element {
  const rows = labels.slice(0, MOST_BARS).map((_, at) => ({
    at,
    value: values[at],
    low: values[at] - (errors?.[at] ?? 0),
    high: values[at] + (errors?.[at] ?? 0),
  }));
  const { margin, scale } = sideLabels(labels.slice(0, MOST_BARS));
  const fill = signed ? ({ value }: { value: number }) => colourOf(Number(value < 0)) : colourOf(0);
  return Plot.plot({
    ...plotOptions(canvas),
    height: 52 + 26 * rows.length,
    marginLeft: margin,
    marginRight: 60,
    marginTop: 6,
    x: { label: valueLabel, grid: true, labelAnchor: "center", labelArrow: "none", ticks: 5 },
    y: { ...scale, label: null },
    marks: [
      Plot.barX(rows, { x: "value", y: "at", fill, fillOpacity: 0.85, insetTop: 2, insetBottom: 2 }),
      errors ? Plot.ruleY(rows, { x1: "low", x2: "high", y: "at", stroke: INK, strokeWidth: 1.5 }) : null,
      Plot.text(rows, {
        x: ({ high }) => Math.max(0, high),
        y: "at",
        text: (signed ? signedTexts : columnTexts)(rows.map(({ value }) => value)),
        textAnchor: "start",
        dx: 5,
      }),
      Plot.ruleX([0]),
    ],
  });
}

export function histogram({ values, xLabel, dates }: Of<"histogram">, canvas: Canvas): Element {
  const known = Array.from(values).filter(Number.isFinite);
  const bins = Plot.binX<Plot.RectYOptions>(
    { y: "count" },
    { x: (value) => (dates ? new Date(value) : value), thresholds: 20, fill: colourOf(0) },
  );
  const axes = { x: { label: shorten(xLabel, 60), ticks: 6 }, y: { label: "rows", grid: true } };
  return Plot.plot({
    ...plotOptions(canvas),
    height: Math.round(canvas.width * 0.45),
    ...axes,
    marks: [Plot.rectY(known, bins), Plot.ruleY([0])],
  });
}

export function lines({ series, xLabel, yLabel, diagonal, mark }: Of<"lines">, canvas: Canvas): Element {
  const points = series.flatMap(({ x, y }, line) =>
    thinned(x.length, MOST_VERTICES).map((at) => ({ line, x: x[at], y: y[at] })),
  );
  const isFew = !diagonal && series.every(({ x }) => x.length <= MOST_BARS);
  const isWhole = isFew && points.every(({ x }) => Number.isInteger(x));
  const note = { text: () => mark?.label, fill: FAINT_INK, textAnchor: "start", dx: 5 } as const;
  return Plot.plot({
    ...plotOptions(canvas),
    grid: true,
    x: { label: xLabel, ...(isWhole && { interval: 1, tickFormat: "d" }) },
    y: { label: yLabel, nice: true },
    color: legendOf(
      series.map(({ name }) => name),
      series.length > 1 || diagonal === true,
    ),
    marks: [
      diagonal
        ? Plot.line(
            [
              [0, 0],
              [1, 1],
            ],
            GUIDE,
          )
        : null,
      mark?.x === undefined
        ? null
        : [
            Plot.ruleX([mark.x], GUIDE),
            Plot.text([mark.x], {
              ...note,
              x: Plot.identity,
              frameAnchor: "bottom",
              textAnchor: "middle",
              dx: 0,
              dy: -6,
            }),
          ],
      mark?.y === undefined
        ? null
        : [
            Plot.ruleY([mark.y], GUIDE),
            Plot.text([mark.y], { ...note, y: Plot.identity, frameAnchor: "left", dy: -9 }),
          ],
      Plot.line(points, { x: "x", y: "y", stroke: "line", strokeWidth: 2 }),
      isFew ? Plot.dot(points, { x: "x", y: "y", fill: "line", r: 3.5 }) : null,
    ],
  });
}

export function scatter({ x, y, xLabel, yLabel, groups, shades, diagonal }: Of<"scatter">, canvas: Canvas): Element {
  const drawable = indices(x.length).filter((row) => Number.isFinite(x[row] + y[row]));
  const rows = Array.from(Random.seeded(0, "scatter").shuffle(drawable, MOST_POINTS).subarray(0, MOST_POINTS));
  const groupOf = (row: number): Label => groups?.[row] ?? "(missing)";
  const names = [...new Set(rows.map(groupOf))].sort(
    (a, b) => Number(a === "noise") - Number(b === "noise") || compareLabels(a, b),
  );
  const places = new Map(names.map((name, at) => [name, at]));
  if (shades) rows.sort((a, b) => shades.values[a] - shades.values[b]);
  const shading = {
    type: "quantize",
    n: 5,
    scheme: "viridis",
    reverse: true,
    legend: true,
    label: shades?.label,
  } as const;
  const isShaded = shades && rows.length > 0 && shades.values[rows[0]] < shades.values[rows[rows.length - 1]];
  const ends = [Math.min, Math.max].map((extreme) => extreme(...rows.map((row) => y[row])));
  return Plot.plot({
    ...plotOptions(canvas),
    grid: true,
    inset: 8,
    caption: rows.length < drawable.length ? `A sample of ${rows.length} of the ${drawable.length} points.` : undefined,
    x: { label: shorten(xLabel, 60), ticks: 5 },
    y: { label: shorten(yLabel, 60) },
    color: isShaded ? shading : legendOf(names.map(String), groups !== undefined),
    marks: [
      diagonal
        ? Plot.line(
            ends.map((end) => [end, end]),
            GUIDE,
          )
        : null,
      Plot.dot(rows, {
        x: (row) => x[row],
        y: (row) => y[row],
        fill: (row) => (isShaded ? shades.values[row] : places.get(groupOf(row))),
        r: rows.length > 600 ? 2 : 3.5,
        fillOpacity: 0.75,
      }),
    ],
  });
}

export function heatmap(
  { rowNames, columnNames, cells, xLabel, yLabel, signed }: Of<"heatmap">,
  canvas: Canvas,
): Element {
  const [down, across] = [rowNames, columnNames].map((names) => sideLabels(names.slice(0, MOST_CELLS_ACROSS)));
  const items = down.scale.domain.flatMap((y) =>
    across.scale.domain
      .map((x) => ({ x, y, value: cells.data[y * cells.cols + x] }))
      .filter(({ value }) => !Number.isNaN(value)),
  );
  const largest = items.reduce((most, { value }) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  const marginLeft = down.margin + 24;
  const cellWidth = Math.min(110, (canvas.width - marginLeft) / across.scale.domain.length);
  const isSlanted = across.margin - 12 > cellWidth;
  const marginBottom = isSlanted ? across.margin * 0.75 + 36 : 44;
  const isLabelled = across.scale.domain.length <= MOST_CELLS_LABELLED;
  return Plot.plot({
    ...plotOptions(canvas),
    width: marginLeft + cellWidth * across.scale.domain.length,
    height: marginBottom + 6 + down.scale.domain.length * Math.max(16, Math.min(signed ? 26 : 64, cellWidth)),
    marginLeft,
    marginRight: 0,
    marginTop: 6,
    marginBottom,
    padding: 0.04,
    caption: rowNames.length > MOST_CELLS_ACROSS ? `The first ${MOST_CELLS_ACROSS} of ${rowNames.length}.` : undefined,
    x: { ...across.scale, label: xLabel, tickRotate: isSlanted ? -40 : 0 },
    y: { ...down.scale, label: yLabel },
    color: signed
      ? { type: "diverging", scheme: "rdbu", domain: [-largest, largest] }
      : { type: "sqrt", scheme: "blues", domain: [0, largest] },
    marks: [
      Plot.cell(items, { x: "x", y: "y", fill: "value", title: ({ value }) => figureText(value) }),
      Plot.text(isLabelled ? items : [], {
        x: "x",
        y: "y",
        text: ({ value }) => (signed ? value.toFixed(2) : figureText(value)),
        fill: ({ value }) => (Math.abs(value) / largest > (signed ? 0.6 : 0.35) ? "white" : INK),
      }),
    ],
  });
}

export function silhouette({ values, clusters }: Of<"silhouette">, canvas: Canvas): Element {
  const order = indices(values.length).sort((a, b) => clusters[a] - clusters[b] || values[b] - values[a]);
  const names = [...new Set(Array.from(order, (row) => clusters[row]))];
  const strips = thinned(order.length, MOST_VERTICES).map((at, y) => ({
    y,
    value: values[order[at]],
    group: names.indexOf(clusters[order[at]]),
  }));
  const average = mean(values);
  return Plot.plot({
    ...plotOptions(canvas),
    marginLeft: 20,
    x: { label: "silhouette: how much nearer a row is to its own cluster than to the next", grid: true, nice: true },
    y: { axis: null, reverse: true },
    color: legendOf(names.map(String), true),
    marks: [
      Plot.rect(strips, {
        x1: 0,
        x2: "value",
        y1: "y",
        y2: ({ y }) => y + 1,
        fill: "group",
        shapeRendering: "crispEdges",
      }),
      Plot.ruleX([average], { ...GUIDE, stroke: INK }),
      Plot.text([average], {
        x: Plot.identity,
        frameAnchor: "top",
        dy: -16,
        text: () => `mean ${figureText(average)}`,
      }),
    ],
  });
}

/** Colours for groups that are given by their position among `names`. */
export function legendOf(names: readonly string[], shown: boolean): Plot.ScaleOptions {
  return {
    type: "categorical",
    domain: names.map((_, at) => at),
    range: names.map((name, at) => (name === "noise" ? NOISE_COLOUR : colourOf(at))),
    tickFormat: (at: number) => shorten(names[at], 40),
    legend: shown && names.length <= MOST_IN_LEGEND,
  };
}
