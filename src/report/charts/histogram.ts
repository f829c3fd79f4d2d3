import * as Plot from "@observablehq/plot";
import { type Bin, RunningBins } from "../bins.js";
import type { ChartOf } from "../document.js";
import type { Child } from "../dom.js";
import type { Canvas } from "../room.js";
import { plotElement } from "./axes.js";
import { colourOf } from "./theme.js";

const DATE_BINS = 20;
const LOOK = { fill: colourOf(0), insetLeft: 0.5, insetRight: 0.5 };

export function histogram({ values, xLabel, dates }: ChartOf<"histogram">, canvas: Canvas): Child[] {
  const known = Array.from(values).filter(Number.isFinite);
  canvas.room.record({ shown: known.length, all: values.length, noun: "rows", picked: "those with a value" });
  if (!dates) return binned({ kind: "bins", xLabel, bins: new RunningBins().add(known).bins() }, canvas);
  // Months and years are not all of one length, so these bins follow the calendar.
  const bins = Plot.binX<Plot.RectYOptions>({ y: "count" }, { x: (time) => new Date(time), thresholds: DATE_BINS });
  return columns(Plot.rectY(known, { ...bins, ...LOOK }), { label: xLabel, type: "utc" }, canvas);
}

export function binned({ bins, xLabel }: ChartOf<"bins">, canvas: Canvas): Child[] {
  const title = ({ count }: Bin) => String(count);
  return columns(Plot.rectY(bins, { x1: "low", x2: "high", y: "count", title, ...LOOK }), { label: xLabel }, canvas);
}

function columns(mark: Plot.Markish, x: Plot.ScaleOptions, canvas: Canvas): Child[] {
  const y = { label: "rows", grid: true, ticks: 5 };
  return [plotElement({ height: Math.round(canvas.width * 0.45), x, y, marks: [mark, Plot.ruleY([0])] }, canvas)];
}
