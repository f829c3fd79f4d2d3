/** What the colours of a chart mean. */
import * as Plot from "@observablehq/plot";
import { figureText } from "../../data/figures.js";
import { htmlMaker, svgMaker } from "../dom.js";
import { LONGEST_WRAPPED, shorten, shortLabels } from "../labels.js";
import type { Canvas, Page } from "../room.js";
import { colourOf, NOISE_COLOUR } from "./theme.js";

const MOST_NAMED = 40;
const RAMP = { steps: 24, step: 5, height: 11 };

const groupColour = (name: string, at: number) => (name === "noise" ? NOISE_COLOUR : colourOf(at));

/** Colours for groups that are given by their position among `names`. */
export function groupScale(names: readonly string[]): Plot.ScaleOptions {
  return { type: "categorical", domain: [...names.keys()], range: names.map(groupColour), unknown: NOISE_COLOUR };
}

export function groupKey(names: readonly string[], { document, room }: Canvas): Element | undefined {
  const html = htmlMaker(document);
  const shown = names.slice(0, room.take(names.length, MOST_NAMED, { noun: "colours in the key" }));
  const entries = shortLabels(shown, LONGEST_WRAPPED).map((label, at) =>
    html("span", {}, swatch(groupColour(shown[at], at), document), label),
  );
  return entries.length > 0 ? html("div", { class: "key" }, ...entries) : undefined;
}

export function swatch(fill: string, document: Document): Element {
  const [svg, size] = [svgMaker(document), { width: 11, height: 11 }];
  return svg("svg", { ...size, "aria-hidden": "true" }, svg("rect", { ...size, rx: 2, fill }));
}

export type Shading = Plot.ScaleOptions & { readonly domain: readonly [low: number, high: number] };

export function shader(shading: Shading): (value: number) => string {
  return Plot.scale({ color: shading }).apply;
}

export function shadeKey(label: string, shading: Shading, { document }: Page): Element {
  const [html, svg, shade] = [htmlMaker(document), svgMaker(document), shader(shading)];
  const [[low, high], { steps, step, height }] = [shading.domain, RAMP];
  const strips = Array.from({ length: steps }, (_, at) => {
    const share = at / (steps - 1);
    return svg("rect", { x: at * step, width: step + 1, height, fill: shade(low * (1 - share) + high * share) });
  });
  const ramp = svg("svg", { width: steps * step, height, "aria-hidden": "true" }, ...strips);
  const scale = html("span", {}, `${figureText(low)} `, ramp, figureText(high));
  return html("div", { class: "key" }, html("span", {}, shorten(label)), scale);
}
