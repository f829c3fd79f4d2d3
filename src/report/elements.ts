/** Blocks as elements, for the reports and the playground alike. */

import { figureText } from "../data/figures.js";
import { tableParts } from "../data/trace.js";
import type { Step } from "../data/working.js";
import { drawChart, isWideChart } from "./charts/draw.js";
import type { Block, Chart } from "./document.js";
import { htmlMaker } from "./dom.js";
import { gridElements } from "./grid.js";
import { LONGEST_WRAPPED, plain, shortLabels } from "./labels.js";
import { figureElement, type Page } from "./room.js";
import { type ShownTable, tableTexts } from "./table-texts.js";

/** Beyond these a page is too long to read; the command's own output has the rest. */
const MOST_ROWS = { printed: 300, live: 40 };
const MOST_COLUMNS = { printed: 60, live: 24 };
const MOST_STEPS = 200;
const MAX_INDENT = 8;
/** A table with more columns, or more characters in a row, takes the page's whole width. */
const HALF_PAGE = { columns: 5, characters: 55 };

export function blockElement(block: Block, page: Page, drawn = (chart: Chart) => [drawChart(chart, page)]): Element {
  const html = htmlMaker(page.document);
  if (block.type === "text") return html("p", { class: "wide finding" }, plain(block.text));
  const section = (wide: boolean, ...children: Element[]) =>
    html("section", { class: wide ? "wide" : "half" }, html("h2", {}, plain(block.title)), ...children);
  switch (block.type) {
    case "lines":
      return section(true, block.table ? tableElement(block.table, page) : linesElement(block, page));
    case "table":
      return section(isWideTable(block), tableElement(block, page));
    case "steps":
      return section(true, stepsElement(block.steps, page));
    case "chart":
      return section(isWideChart(block.chart), ...drawn(block.chart));
  }
}

function isWideTable({ columns, rows }: ShownTable): boolean {
  const isLong = (row: ShownTable["rows"][number]) => row.map(figureText).join().length > HALF_PAGE.characters;
  return columns.length > HALF_PAGE.columns || isLong(columns) || rows.some(isLong);
}

function linesElement({ lines, part }: Extract<Block, { type: "lines" }>, page: Page): Element {
  return figureElement(page, ({ room, document }) => {
    if (part) room.record(part);
    const shown = lines.slice(0, room.take(lines.length, MOST_ROWS.printed, { noun: "lines" }));
    return [htmlMaker(document)("pre", { class: "scroll", tabindex: 0 }, shown.map(plain).join("\n"))];
  });
}

function stepsElement(steps: readonly Step[], page: Page): Element {
  return figureElement(page, ({ room }) =>
    steps.slice(0, room.take(steps.length, MOST_STEPS, { noun: "steps" })).map((step) => stepElement(step, page)),
  );
}

export function stepElement({ title, depth = 0, facts = {}, table }: Step, page: Page): Element {
  const html = htmlMaker(page.document);
  const figures = Object.entries(facts).map(([name, figure]) => `${name} ${figureText(figure)}`);
  const detail = html("span", { class: "faint" }, plain(figures.join(" · ")));
  const heading = html("p", {}, html("strong", {}, plain(title)), " ", detail);
  const attributes = { class: "step", style: `--depth: ${Math.min(depth, MAX_INDENT)}` };
  return html("div", attributes, heading, table?.rows.length ? tableElement(table, page) : undefined);
}

function tableElement(table: ShownTable, page: Page): Element {
  return figureElement(page, ({ room }) => {
    const kind = page.isLive ? "live" : "printed";
    const [down, across] = tableParts(table);
    const rows = table.rows.slice(0, room.take(down.shown, MOST_ROWS[kind], down));
    const columns = table.columns.slice(0, room.take(across.shown, MOST_COLUMNS[kind], across));
    const { texts, isNumeric } = tableTexts({ ...table, columns, rows });
    const heads = shortLabels(columns, LONGEST_WRAPPED);
    return gridElements(
      heads.map((head, at) => ({ head, texts: texts[at].map(plain), isNumeric: isNumeric[at] })),
      page,
    );
  });
}
