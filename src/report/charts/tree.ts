/** A decision tree as boxes and branches: downwards if it is narrow, and otherwise from left to right. */
import { type HierarchyPointNode, hierarchy, tree as tidyTree } from "d3-hierarchy";
import type { TreeNode } from "../../compute/trees/describe.js";
import { counted, figureText } from "../../data/figures.js";
import type { Label } from "../../data/labels.js";
import { argMax } from "../../data/vector.js";
import { type Make, SVG_NAMESPACE, shorten, svgMaker, textWidth } from "../dom.js";
import { colourOf, FAINT_INK, FONT, INK } from "./theme.js";

export interface DrawnTree {
  readonly nodes: readonly TreeNode[];
  readonly classes?: readonly Label[];
}

interface Box extends TreeNode {
  readonly children: Box[];
  /** The nodes in its subtree. */
  size: number;
  isOpen: boolean;
}

type Placed = HierarchyPointNode<Box>;

export interface Room {
  readonly mostLeaves: number;
  readonly mostLevels: number;
}

const MOST_WIDTH_ACROSS = 1400;
const MIN_WIDTH = 240;
/** A page may shrink the picture this far to fit, and beyond that it scrolls. */
const MOST_SHRUNK = 0.65;
const LONGEST_TEXT = 22;
const BOX_HEIGHT = 42;
const MARGIN = 12;
const LEGEND_LINE = 20;
const MOST_IN_LEGEND = 30;

/** A larger tree shows its heaviest part, and says how much lies below each cut. */
export function drawTree({ nodes, classes = [] }: DrawnTree, document: Document, room: Room): Element {
  const svg = svgMaker(document);
  const { placed, widths, downwards } = layOut(openHeaviest(nodes, room), room);
  const reach = ({ data, depth }: Placed) =>
    Math.max(widths[depth], downwards ? textWidth(branchOf(data)) : 0) / 2 + MARGIN;
  const left = Math.min(...placed.map((node) => node.x - reach(node)));
  const top = Math.min(...placed.map(({ y }) => y)) - BOX_HEIGHT / 2 - MARGIN;
  const width = Math.ceil(Math.max(...placed.map((node) => node.x + reach(node) - left), MIN_WIDTH));
  const key = legend(svg, classes, width);
  const height = Math.ceil(Math.max(...placed.map(({ y }) => y)) + BOX_HEIGHT / 2 + MARGIN - top + key.height);
  const drawing = svg("g", { transform: `translate(${-left},${key.height - top})` });
  for (const node of placed) if (node.parent) drawing.append(drawBranch(svg, node.parent, node, widths, downwards));
  for (const node of placed) drawing.append(drawBox(svg, node, widths[node.depth]));
  const look = {
    xmlns: SVG_NAMESPACE,
    role: "img",
    "aria-label": "A decision tree",
    "font-family": FONT,
    "font-size": 12,
    fill: INK,
  };
  const size = {
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    style: `min-width: ${Math.round(width * MOST_SHRUNK)}px`,
  };
  return svg(
    "svg",
    { ...look, ...size },
    svg("rect", { width: "100%", height: "100%", fill: "white" }),
    key.element,
    drawing,
  );
}

/** Each node's place, and the width of the boxes at each depth. */
function layOut(top: Box, { mostLeaves }: Room) {
  const root = hierarchy(top, (box) => (box.isOpen ? box.children.slice(0, mostLeaves) : undefined));
  const [widths, labelWidths] = [0, 0].map(() => new Array<number>(root.height + 1).fill(0));
  for (const { data, depth } of root) {
    widths[depth] = Math.max(widths[depth], 1.12 * textWidth(headingOf(data)) + 16, textWidth(detailOf(data)) + 6);
    labelWidths[depth] = Math.max(labelWidths[depth], textWidth(branchOf(data)) + 8);
  }
  const across = Math.max(...widths, ...labelWidths) + 12;
  const downwards = root.leaves().length * across <= MOST_WIDTH_ACROSS;
  const spacing: [number, number] = downwards ? [across, BOX_HEIGHT + 52] : [BOX_HEIGHT + 6, 1];
  const placed = tidyTree<Box>()
    .nodeSize(spacing)
    .separation(() => 1)(root)
    .descendants();
  for (const node of downwards ? [] : placed) {
    const { parent, depth } = node;
    node.y = node.x;
    node.x = parent ? parent.x + (widths[depth - 1] + widths[depth]) / 2 + labelWidths[depth] + 22 : 0;
  }
  return { placed, widths, downwards };
}

function openHeaviest(nodes: readonly TreeNode[], { mostLeaves, mostLevels }: Room): Box {
  const boxes = nodes.map((node): Box => ({ ...node, children: [], size: 1, isOpen: false }));
  for (const box of boxes.slice(1)) boxes[box.parent].children.push(box);
  for (const box of boxes.slice(1).reverse()) boxes[box.parent].size += box.size;
  const closed = [boxes[0]];
  for (let leaves = 1; closed.length > 0; ) {
    const [box] = closed.splice(argMax(closed.map(({ weight }) => weight)), 1);
    if (
      box.children.length === 0 ||
      box.depth >= mostLevels ||
      (box.parent >= 0 && leaves + box.children.length - 1 > mostLeaves)
    )
      continue;
    box.isOpen = true;
    leaves += box.children.length - 1;
    closed.push(...box.children.slice(0, mostLeaves));
  }
  return boxes[0];
}

const headingOf = ({ isOpen, column, prediction }: Box) =>
  shorten(isOpen ? String(column) : figureText(prediction), LONGEST_TEXT);
const branchOf = ({ branch }: Box) => shorten(branch, LONGEST_TEXT);

function detailOf({ weight, isOpen, size }: Box): string {
  const rows = counted(Number(weight.toFixed(1)), "row");
  return isOpen || size === 1 ? rows : `${rows}, +${size - 1} nodes`;
}

function drawBox(svg: Make, { x, y, data: box }: Placed, width: number): Element {
  const { distribution = [], isOpen, size } = box;
  const colour = colourOf(Math.max(0, argMax(distribution)));
  const shape = { x: -width / 2, y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 5 };
  const look = isOpen
    ? { fill: FAINT_INK, "fill-opacity": 0.06, stroke: FAINT_INK }
    : { fill: colour, "fill-opacity": 0.14, stroke: colour };
  const group = svg(
    "g",
    { transform: `translate(${x},${y})`, "text-anchor": "middle" },
    svg("rect", { ...shape, ...look, "stroke-dasharray": !isOpen && size > 1 ? "4,3" : "none" }),
    svg("text", { y: -5, "font-weight": 600 }, headingOf(box)),
    svg("text", { y: 9, "font-size": 11, fill: FAINT_INK }, detailOf(box)),
  );
  let start = 6 - width / 2;
  for (const [label, share] of box.weight > 0 ? distribution.entries() : []) {
    const length = Number((share * (width - 12)).toFixed(1));
    if (length > 0)
      group.append(svg("rect", { x: start.toFixed(1), y: 13, width: length, height: 4, fill: colourOf(label) }));
    start += length;
  }
  return group;
}

/** The label sits at the child's end, where siblings are furthest apart. */
function drawBranch(svg: Make, from: Placed, to: Placed, widths: readonly number[], downwards: boolean): Element {
  const path = downwards
    ? `M${from.x},${from.y + BOX_HEIGHT / 2}v14H${to.x}V${to.y - BOX_HEIGHT / 2}`
    : `M${from.x + widths[from.depth] / 2},${from.y}h14V${to.y}H${to.x - widths[to.depth] / 2}`;
  const place = downwards
    ? { x: to.x, y: to.y - BOX_HEIGHT / 2 - 14, "text-anchor": "middle" }
    : { x: from.x + widths[from.depth] / 2 + 22, y: to.y - 5, "text-anchor": "start" };
  const halo = {
    stroke: "white",
    "stroke-width": downwards ? 7 : 0,
    "paint-order": "stroke",
    "stroke-linejoin": "round",
  };
  const label = svg("text", { ...place, ...halo }, branchOf(to.data), svg("title", {}, shorten(to.data.branch, 300)));
  return svg("g", {}, svg("path", { d: path, fill: "none", stroke: "#a9b1ba" }), label);
}

function legend(svg: Make, classes: readonly Label[], width: number): { element: Element; height: number } {
  const element = svg("g");
  let [x, y] = [MARGIN, classes.length > 0 ? LEGEND_LINE : 0];
  for (const [at, label] of classes.slice(0, MOST_IN_LEGEND).entries()) {
    const text = shorten(String(label), LONGEST_TEXT);
    const length = textWidth(text) + 30;
    if (x + length > width) [x, y] = [MARGIN, y + LEGEND_LINE];
    element.append(
      svg("rect", { x, y: y - 10, width: 11, height: 11, rx: 2, fill: colourOf(at) }),
      svg("text", { x: x + 15, y }, text),
    );
    x += length;
  }
  return { element, height: y };
}
