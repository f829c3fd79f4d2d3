/** What every chart with axes shares: ticks that fit, and labels that wrap because they lie outside the picture. */
import * as Plot from "@observablehq/plot";
import { htmlMaker } from "../dom.js";
import { CHARACTER_WIDTH, shorten, shortLabels, textWidth } from "../labels.js";
import type { Page } from "../room.js";
import { FAINT_INK, FONT } from "./theme.js";

export const GUIDE = { stroke: FAINT_INK, strokeDasharray: "4,4" };
export const MARGINS = { marginLeft: 44, marginRight: 20, marginTop: 12, marginBottom: 24 };
/** Between a tick's text and the axis, or the next text. */
const TICK_GAP = 11;
/** A date has a line for its day and another for its month. */
const LINE_HEIGHT = 14;
/** The most of a chart's width that names down its side may take. */
const SIDE_SHARE = 0.3;

type Options = Omit<Plot.PlotOptions, "x" | "y"> & Record<"x" | "y", Plot.ScaleOptions>;

/** The picture with its axes' labels. */
export function plotElement(options: Options, page: Page): Element {
  return withAxisLabels(fittedPlot(options, page), options, page);
}

export function withAxisLabels(picture: Element, { x, y }: Pick<Options, "x" | "y">, { document, width }: Page) {
  const html = htmlMaker(document);
  const above = y.label ? html("p", { class: "axis" }, `↑ ${shorten(y.label)}`) : undefined;
  const below = x.label ? html("p", { class: "axis across" }, `${shorten(x.label)} →`) : undefined;
  return html("div", { class: "plot", style: `width: ${width}px` }, above, picture, below);
}

/** Ticks are known only once they are drawn, so a chart whose ticks do not fit is drawn again with room for them. */
export function fittedPlot(options: Options, { document, width }: Page) {
  const draw = (room: Plot.PlotOptions, ticks: Plot.ScaleOptions["ticks"]) =>
    Plot.plot({
      document,
      width,
      height: Math.round(width * 0.7),
      style: { fontSize: "12px", fontFamily: FONT },
      ...MARGINS,
      ...(options.x.type === "utc" && { marginBottom: MARGINS.marginBottom + LINE_HEIGHT }),
      ...options,
      ...room,
      x: { ...axisOf(options.x), ticks },
      y: axisOf(options.y),
    });
  const { ticks = Math.round(width / 90) } = options.x;
  const first = draw({}, ticks);
  const [across, up] = ["x", "y"].map((axis) => tickWidths(first, axis));
  const [widest, given] = [Math.max(0, ...across), { ...MARGINS, ...options }];
  const marginLeft = Math.max(given.marginLeft, Math.max(0, ...up) + TICK_GAP, widest / 2);
  const marginRight = Math.max(given.marginRight, widest / 2);
  const fitting = 1 + Math.floor((width - marginLeft - marginRight) / (widest + TICK_GAP));
  if (marginLeft === given.marginLeft && marginRight === given.marginRight && across.length <= fitting) return first;
  // A count is only a hint, and may bring half as many again.
  const fewer = Array.isArray(ticks) ? everyNth(ticks, fitting) : Math.max(2, Math.floor(fitting / 1.6));
  return draw({ marginLeft, marginRight }, across.length <= fitting ? ticks : fewer);
}

function axisOf(scale: Plot.ScaleOptions): Plot.ScaleOptions {
  return { ...(scale.type !== "utc" && { tickFormat: tickText }), ...scale, label: null };
}

function tickWidths(picture: Element, axis: string): number[] {
  const texts = picture.querySelectorAll(`[aria-label="${axis}-axis tick label"] text`);
  const lines = (text: Element) => (text.children.length > 0 ? [...text.children] : [text]);
  return Array.from(texts, (text) => Math.max(...lines(text).map((line) => textWidth(line.textContent))));
}

function everyNth<Tick>(ticks: readonly Tick[], most: number): Tick[] {
  const stride = Math.ceil(ticks.length / Math.max(1, most));
  return ticks.filter((_, at) => at % stride === 0);
}

/** With every digit that tells it from the next tick, and an exponent in place of many zeros. */
function tickText(tick: number): string {
  const exact = Number(tick.toPrecision(15));
  const size = Math.abs(exact);
  if (size === 0) return "0";
  const [full, short] = [exact.toLocaleString("en", { maximumSignificantDigits: 15 }), exact.toExponential()];
  return (size >= 1e7 || size < 1e-4) && short.length < full.length ? short : full;
}

/** Names along an axis, by default at 0, 1, 2 and so on. */
export function namedTicks(names: readonly string[], { width }: Page, places: ArrayLike<number> = [...names.keys()]) {
  const labels = shortLabels(names, Math.floor((SIDE_SHARE * width) / CHARACTER_WIDTH));
  const byPlace = new Map(labels.map((label, at) => [places[at], label]));
  return { ticks: [...byPlace.keys()], tickFormat: (place: number) => byPlace.get(place) };
}

/** At most `most` positions, spread evenly from the first to the last. */
export function thinned(length: number, most: number): number[] {
  const count = Math.min(length, most);
  return Array.from({ length: count }, (_, at) => (count < 2 ? 0 : Math.round((at * (length - 1)) / (count - 1))));
}
