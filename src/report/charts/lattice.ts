/** Itemsets in a column for each length, with a bar for support and a line back to each subset on show. */

import { counted } from "../../data/figures.js";
import { htmlMaker, type Make, svgMaker } from "../dom.js";
import { shortLabels, textWidth } from "../labels.js";
import { type Canvas, figureElement, type Page } from "../room.js";
import { colourOf, FAINT_INK, FONT, INK, NOISE_COLOUR } from "./theme.js";

interface Entry {
  readonly items: readonly string[];
  readonly support: number;
}

export interface Lattice {
  /** From single items up: the most frequent itemsets, and how many there are in all. */
  readonly levels: readonly { readonly shown: readonly Entry[]; readonly total: number }[];
}

interface Box extends Entry {
  readonly lines: readonly string[];
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const [LINE, PADDING, HEADING] = [14, 5, 44];
const GAP = { across: 32, down: 6 };
const SUPPORT_WIDTH = 52;
const LONGEST_ITEM = 20;
const MOST_IN_LEVEL = 14;
const ITEMS_IN_LINE = 2;

function linesOf(items: readonly string[]): string[] {
  return items.flatMap((_, at) => (at % ITEMS_IN_LINE === 0 ? [items.slice(at, at + ITEMS_IN_LINE).join(", ")] : []));
}

export function drawLattice(lattice: Lattice, page: Page): Element {
  const html = htmlMaker(page.document);
  return figureElement(page, (canvas) => [
    html("div", { class: "scroll lattice", tabindex: 0 }, picture(lattice, canvas)),
  ]);
}

function picture({ levels }: Lattice, { document, room }: Canvas): Element {
  const names = [...new Set(levels.flatMap(({ shown }) => shown.flatMap(({ items }) => items)))];
  const labels = new Map(shortLabels(names, LONGEST_ITEM).map((label, at) => [names[at], label]));
  const svg = svgMaker(document);
  const columns: Box[][] = [];
  const headings: Element[] = [];
  let x = 0;
  for (const [at, { shown: held, total }] of levels.entries()) {
    const shown = held
      .slice(0, room.take(held.length, MOST_IN_LEVEL, { all: total, noun: `${at + 1}-item sets` }))
      .map((entry) => ({ ...entry, lines: linesOf(entry.items.map((item) => labels.get(item) ?? item)) }));
    const width = Math.max(60, ...shown.flatMap(({ lines }) => lines).map(textWidth)) + SUPPORT_WIDTH;
    const height = Math.ceil((at + 1) / ITEMS_IN_LINE) * LINE + 2 * PADDING;
    const detail = shown.length < total ? `top ${shown.length} of ${total}` : `${total} frequent`;
    headings.push(
      svg("text", { x, y: 14, "font-weight": 600 }, counted(at + 1, "item")),
      svg("text", { x, y: 31, fill: FAINT_INK }, detail),
    );
    columns.push(shown.map((entry, row) => ({ ...entry, x, y: HEADING + row * (height + GAP.down), width, height })));
    x += width + GAP.across;
  }
  const boxes = columns.flat();
  const most = Math.max(...boxes.map(({ support }) => support));
  const links = columns.slice(1).flatMap((column, at) => column.flatMap((box) => drawLinks(svg, columns[at], box)));
  const size = {
    width: Math.max(x - GAP.across, 0),
    height: Math.max(HEADING, ...boxes.map(({ y, height }) => y + height)),
  };
  const look = { role: "img", "aria-label": "Frequent itemsets", "font-family": FONT, "font-size": 12, fill: INK };
  const fit = { viewBox: `0 0 ${size.width} ${size.height}` };
  return svg(
    "svg",
    { ...size, ...look, ...fit },
    ...headings,
    ...links,
    ...boxes.map((box) => drawBox(svg, box, most)),
  );
}

function drawLinks(svg: Make, shorter: readonly Box[], to: Box): Element[] {
  const subsets = shorter.filter(({ items }) => items.every((item) => to.items.includes(item)));
  return subsets.map((from) => {
    const [start, end, bend] = [from.y + from.height / 2, to.y + to.height / 2, to.x - GAP.across / 2];
    const d = `M${from.x + from.width},${start}C${bend},${start} ${bend},${end} ${to.x},${end}`;
    return svg("path", { d, fill: "none", stroke: NOISE_COLOUR });
  });
}

function drawBox(svg: Make, box: Box, most: number): Element {
  const { x, y, width, height, support, items } = box;
  const shape = { height, rx: 4, fill: colourOf(items.length - 1) };
  return svg(
    "g",
    { transform: `translate(${x},${y})`, class: "itemset" },
    svg("rect", { ...shape, width, "fill-opacity": 0.1 }),
    svg("rect", { ...shape, width: (width * support) / most, "fill-opacity": 0.25 }),
    ...box.lines.map((text, line) => svg("text", { x: 7, y: 16 + line * LINE }, text)),
    svg("text", { x: width - 7, y: 16, "text-anchor": "end" }, `${(100 * support).toFixed(support < 0.1 ? 1 : 0)}%`),
  );
}
