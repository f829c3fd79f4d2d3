/** Blocks as elements, for the reports and the playground alike. */

import { counted, figureText } from "../data/figures.js";
import { shownOf } from "../data/trace.js";
import type { Step } from "../data/working.js";
import { drawChart } from "./charts/draw.js";
import type { Canvas } from "./charts/theme.js";
import type { Block } from "./document.js";
import { htmlMaker } from "./dom.js";
import { type ShownTable, tableTexts } from "./table-texts.js";

/** Beyond these a page is too long to read; the command's own output has the rest. */
const MOST_ROWS = 300;
const MOST_STEPS = 200;
const MAX_INDENT = 8;
const MOST_COLUMNS_IN_HALF = 5;

export function blockElement(block: Block, canvas: Canvas): Element {
  const { document } = canvas;
  const html = htmlMaker(document);
  if (block.type === "text") return html("p", { class: "wide finding" }, block.text);
  const section = (wide: boolean, ...children: (Element | undefined)[]) =>
    html(
      "section",
      { class: wide ? "wide" : "half" },
      html("h2", {}, block.title),
      html("div", { class: "scroll", tabindex: 0 }, ...children),
    );
  const rest = (count: number, most: number, noun: string) =>
    count > most ? html("p", { class: "faint" }, `… and ${counted(count - most, `more ${noun}`)}.`) : undefined;
  switch (block.type) {
    case "lines":
      return section(
        true,
        html("pre", {}, block.lines.slice(0, MOST_ROWS).join("\n")),
        rest(block.lines.length, MOST_ROWS, "line"),
      );
    case "table": {
      const isWide =
        block.columns.length > MOST_COLUMNS_IN_HALF || block.rows.some((row) => row.map(figureText).join().length > 55);
      return section(isWide, tableElement(block, document), rest(block.rows.length, MOST_ROWS, "row"));
    }
    case "steps":
      return section(
        true,
        ...block.steps.slice(0, MOST_STEPS).map((step) => stepElement(step, document)),
        rest(block.steps.length, MOST_STEPS, "step"),
      );
    case "chart":
      return section(block.chart.kind === "tree", drawChart(block.chart, canvas));
  }
}

export function stepElement({ title, depth = 0, facts = {}, table }: Step, document: Document): Element {
  const html = htmlMaker(document);
  const figures = Object.entries(facts).map(([name, figure]) => `${name} ${figureText(figure)}`);
  const heading = html("p", {}, html("strong", {}, title), " ", html("span", { class: "faint" }, figures.join(" · ")));
  const attributes = { class: "step", style: `margin-left: ${1.25 * Math.min(depth, MAX_INDENT)}rem` };
  return html("div", attributes, heading, table?.rows.length ? tableElement(table, document) : undefined);
}

export function tableElement({ columns, rows: all, whole, ...looks }: ShownTable, document: Document): Element {
  const html = htmlMaker(document);
  const rows = all.slice(0, MOST_ROWS);
  const { texts, isNumeric } = tableTexts({ ...looks, columns, rows });
  const aligned = isNumeric.map((isNumber): Record<string, string> => (isNumber ? { class: "number" } : {}));
  const head = html("tr", {}, ...columns.map((name, at) => html("th", { scope: "col", ...aligned[at] }, name)));
  const body = rows.map((_, row) => html("tr", {}, ...texts.map((column, at) => html("td", aligned[at], column[row]))));
  const shown = shownOf({ columns, rows, whole: whole ?? { rows: all.length, columns: columns.length } });
  return html(
    "table",
    {},
    ...(shown ? [html("caption", {}, shown)] : []),
    html("thead", {}, head),
    html("tbody", {}, ...body),
  );
}

/** The look of these elements. */
export const BLOCK_STYLES = `
.blocks { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 460px), 1fr)); grid-auto-flow: dense; gap: 1rem; }
.blocks .wide { grid-column: 1 / -1; }
.blocks section { background: white; border: 1px solid #dde1e6; border-radius: 8px; padding: 1rem 1.25rem; min-width: 0; }
.blocks h2 { font-size: 1rem; margin: 0 0 .75rem; }
.finding { margin: 0; font-size: 1.05rem; overflow-wrap: anywhere; }
.scroll { overflow-x: auto; }
caption { caption-side: bottom; text-align: left; opacity: .7; }
.scroll > svg[role=img] { display: block; margin: auto; max-width: 100%; height: auto; }
.half:has(table) .scroll { max-height: 32rem; }
.faint, figcaption { color: #5b6672; }
.step p { margin: .6rem 0 .2rem; }
.step table { font-size: .85rem; margin-bottom: .8rem; }
figure { margin: 0; }
figcaption { font-size: .8rem; }
pre { margin: 0; font-size: .85rem; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem 1.1rem .2rem 0; text-align: left; border-bottom: 1px solid #eceef1; }
th { color: #5b6672; font-weight: 600; border-bottom-color: #c5cbd3; }
.number { text-align: right; }
`;
