/** A row for each bar, as elements of the page: names wrap, and a long chart breaks between its rows on paper. */
import { columnTexts } from "../../data/figures.js";
import type { ChartOf } from "../document.js";
import { type Attributes, type Child, htmlMaker, svgMaker } from "../dom.js";
import { LONGEST_WRAPPED, shorten, shortLabels } from "../labels.js";
import type { Canvas } from "../room.js";
import { signedTexts } from "../table-texts.js";
import { colourOf, FAINT_INK, INK } from "./theme.js";

const MOST_BARS = 30;
const HEIGHT = 18;

export function bars(chart: ChartOf<"bars">, { document, room }: Canvas): Child[] {
  const [html, svg] = [htmlMaker(document), svgMaker(document)];
  const count = room.take(chart.labels.length, MOST_BARS, { noun: "bars", ...chart.whole });
  const labels = shortLabels(chart.labels.slice(0, count), LONGEST_WRAPPED);
  const values = labels.map((_, at) => chart.values[at]);
  const errors = labels.map((_, at) => chart.errors?.[at] ?? 0);
  const percent = percentAlong(values.flatMap((value, at) => [value - errors[at], value + errors[at]]));
  const [valueTexts, errorTexts] = [(chart.signed ? signedTexts : columnTexts)(values), columnTexts(errors)];
  const along = (value: number) => `${percent(value).toFixed(1)}%`;

  const rows = labels.flatMap((label, at) => {
    const [value, error] = [values[at], errors[at]].map((figure) => (Number.isFinite(figure) ? figure : 0));
    const span = { x: along(Math.min(value, 0)), width: `${Math.abs(percent(value) - percent(0)).toFixed(1)}%` };
    const whisker = { x1: along(value - error), x2: along(value + error), y1: HEIGHT / 2, y2: HEIGHT / 2 };
    const bar = svg(
      "svg",
      { width: "100%", height: HEIGHT, "aria-label": "bar", "aria-hidden": "true" },
      svg("rect", { ...span, height: HEIGHT, ...lookOf(value, chart.signed) }),
      svg("line", { x1: along(0), x2: along(0), y1: -3, y2: HEIGHT + 3, stroke: FAINT_INK }),
      error > 0 ? svg("line", { ...whisker, stroke: INK, "stroke-width": 1.5 }) : undefined,
    );
    const text = chart.errors ? `${valueTexts[at]} ± ${errorTexts[at]}` : valueTexts[at];
    return [html("span", {}, label), bar, html("span", {}, text)];
  });
  return [html("div", { class: "bars" }, html("p", { class: "axis across" }, shorten(chart.valueLabel)), ...rows)];
}

/** A signed bar is for or against something, and any hue would be taken for a class's. */
function lookOf(value: number, signed = false): Attributes {
  if (!signed) return { fill: colourOf(0) };
  return { fill: FAINT_INK, stroke: FAINT_INK, "fill-opacity": value < 0 ? 0.15 : 1 };
}

/** A scale that holds 0 and all of `ends`. It works in halves, whose difference cannot overflow. */
function percentAlong(ends: readonly number[]): (value: number) => number {
  const [low, high] = [Math.min, Math.max].map((extreme) => extreme(0, ...ends.filter(Number.isFinite)) / 2);
  return (value) => 100 * ((value / 2 - low) / (high - low || 1));
}
