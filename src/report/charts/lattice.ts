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

type Level = Lattice["levels"][number] & { readonly length: number };

interface Column extends Level {
  readonly x: number;
  readonly end: number;
  readonly boxes: readonly Box[];
}

const [LINE, PADDING, INSET, HEADING] = [14, 5, 7, 44];
const GAP = { across: 26, down: 6 };
const SUPPORT_WIDTH = 52;
const LONGEST_ITEM = 20;
const MOST_IN_LEVEL = 14;
/** Enough for a heading. */
const LEAST_TEXT_WIDTH = 80;

export function drawLattice(lattice: Lattice, page: Page): Element {
  const html = htmlMaker(page.document);
  return figureElement(page, (canvas) => [html("div", { class: "lattice" }, ...pictures(lattice, canvas))]);
}

/** Levels that do not fit side by side go on below. Boxes are narrow if that saves a band. */
function pictures({ levels }: Lattice, { document, room, width }: Canvas): Element[] {
  const names = [...new Set(levels.flatMap(({ shown }) => shown.flatMap(({ items }) => items)))];
  const labels = new Map(shortLabels(names, LONGEST_ITEM).map((label, at) => [names[at], label]));
  const taken = levels.map(({ shown, total }, at) => ({
    length: at + 1,
    total,
    shown: shown.slice(
      0,
      room.take(shown.length, MOST_IN_LEVEL, { all: total, noun: `sets of ${counted(at + 1, "item")}` }),
    ),
  }));
  const [roomy, narrow] = [false, true].map((isNarrow) => bandsOf(taken, labels, width, isNarrow));
  const bands = narrow.length < roomy.length ? narrow : roomy;
  const boxes = bands.flat().flatMap((column) => column.boxes);
  const most = Math.max(...boxes.map(({ support }) => support));
  const linksIn = (columns: Column[]) => linksOf(columns).length;
  const drawn = bands.reduce((count, band) => count + linksIn(band), 0);
  room.record({
    shown: drawn,
    all: linksIn(bands.flat()),
    noun: "links",
    picked: "those between columns side by side",
  });
  return bands.map((band) => drawBand(svgMaker(document), band, most));
}

function bandsOf(levels: readonly Level[], labels: Map<string, string>, room: number, isNarrow: boolean): Column[][] {
  const bands: Column[][] = [];
  let end = Infinity;
  for (const level of levels) {
    const entries = level.shown.map((entry) => {
      const named = entry.items.map((item) => labels.get(item) ?? item);
      return { ...entry, lines: isNarrow ? named : inPairs(named) };
    });
    const widest = Math.max(LEAST_TEXT_WIDTH, ...entries.flatMap(({ lines }) => lines).map(textWidth));
    const width = widest + (isNarrow ? 2 * INSET : SUPPORT_WIDTH);
    // A narrow box has its support on a line of its own.
    const height = (isNarrow ? level.length + 1 : Math.ceil(level.length / 2)) * LINE + 2 * PADDING;
    const fits = end + GAP.across + width <= room;
    if (!fits) bands.push([]);
    const x = fits ? end + GAP.across : 0;
    const boxes = entries.map((entry, row) => ({ ...entry, x, y: HEADING + row * (height + GAP.down), width, height }));
    end = x + width;
    bands[bands.length - 1].push({ ...level, x, end, boxes });
  }
  return bands;
}

function inPairs(items: readonly string[]): string[] {
  return items.flatMap((_, at) => (at % 2 === 0 ? [items.slice(at, at + 2).join(", ")] : []));
}

function linksOf(columns: readonly Column[]): (readonly [from: Box, to: Box])[] {
  return columns
    .slice(1)
    .flatMap(({ boxes }, at) =>
      boxes.flatMap((to) =>
        columns[at].boxes
          .filter(({ items }) => items.every((item) => to.items.includes(item)))
          .map((from) => [from, to] as const),
      ),
    );
}

function drawBand(svg: Make, columns: readonly Column[], most: number): Element {
  const headings = columns.flatMap(({ x, length, shown, total }) => [
    svg("text", { x, y: 14, "font-weight": 600 }, counted(length, "item")),
    svg(
      "text",
      { x, y: 31, fill: FAINT_INK },
      shown.length < total ? `top ${shown.length} of ${total}` : `${total} frequent`,
    ),
  ]);
  const boxes = columns.flatMap((column) => column.boxes);
  const links = linksOf(columns).map(([from, to]) => drawLink(svg, from, to));
  const size = {
    width: columns[columns.length - 1].end,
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

function drawLink(svg: Make, from: Box, to: Box): Element {
  const [start, end, bend] = [from.y + from.height / 2, to.y + to.height / 2, to.x - GAP.across / 2];
  const d = `M${from.x + from.width},${start}C${bend},${start} ${bend},${end} ${to.x},${end}`;
  return svg("path", { d, fill: "none", stroke: NOISE_COLOUR });
}

function drawBox(svg: Make, box: Box, most: number): Element {
  const { x, y, width, height, support, items } = box;
  const shape = { height, rx: 4, fill: colourOf(items.length - 1) };
  return svg(
    "g",
    { transform: `translate(${x},${y})`, class: "itemset" },
    svg("rect", { ...shape, width, "fill-opacity": 0.1 }),
    svg("rect", { ...shape, width: (width * support) / most, "fill-opacity": 0.25 }),
    ...box.lines.map((text, line) => svg("text", { x: INSET, y: 16 + line * LINE }, text)),
    svg(
      "text",
      { x: width - INSET, y: height - PADDING - 3, "text-anchor": "end" },
      `${(100 * support).toFixed(support < 0.1 ? 1 : 0)}%`,
    ),
  );
}
