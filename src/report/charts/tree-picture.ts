/** A decision tree as boxes and branches: downwards if it is narrow, and otherwise from left to right. */
import { type HierarchyPointNode, hierarchy, tree as tidyTree } from "d3-hierarchy";
import { type Make, svgMaker } from "../dom.js";
import { shorten, textWidth } from "../labels.js";
import { colourOf, FONT, INK, RULE_COLOUR } from "./theme.js";
import { type Box, type BoxTexts, boxTexts, classOf } from "./tree-boxes.js";

type Placed = HierarchyPointNode<Box & BoxTexts>;

export const TREE_LABEL = "A decision tree";
const MIN_WIDTH = 240;
const LONGEST_TEXT = 24;
const BOX_HEIGHT = 42;
const MARGIN = 12;
const BOLD = 1.15;

export function treePicture(boxes: readonly Box[], document: Document, widestDownwards: number) {
  const svg = svgMaker(document);
  const { placed, widths, downwards } = layOut(boxes, widestDownwards);
  const reach = ({ data, depth }: Placed) => Math.max(widths[depth], downwards ? textWidth(data.branch) : 0) / 2;
  const [left, right] = extent(placed.flatMap((node) => [node.x - reach(node), node.x + reach(node)]));
  const [top, bottom] = extent(placed.flatMap(({ y }) => [y - BOX_HEIGHT / 2, y + BOX_HEIGHT / 2]));
  const [width, height] = [Math.ceil(Math.max(right - left, MIN_WIDTH)), Math.ceil(bottom - top)];
  const look = { role: "img", "aria-label": TREE_LABEL, "font-family": FONT, "font-size": 12, fill: INK };
  const element = svg("svg", { ...look, width, height, viewBox: `${left} ${top} ${width} ${height}` });
  for (const node of placed) if (node.parent) element.append(drawBranch(svg, node.parent, node, widths, downwards));
  for (const node of placed) element.append(drawBox(svg, node, widths[node.depth]));
  return { element, width, height };
}

function extent(places: readonly number[]): number[] {
  return [places.reduce((a, b) => Math.min(a, b)) - MARGIN, places.reduce((a, b) => Math.max(a, b)) + MARGIN];
}

/** Each node's place, and the width of the boxes at each depth. */
function layOut(boxes: readonly Box[], widestDownwards: number) {
  const texts = boxTexts(boxes, LONGEST_TEXT);
  const named = (box: Box) => ({ ...box, ...texts.get(box) }) as Placed["data"];
  const root = hierarchy(named(boxes[0]), ({ children }) => children.map(named));
  const [widths, labelWidths] = [0, 0].map(() => new Array<number>(root.height + 1).fill(0));
  for (const { data, depth } of root) {
    widths[depth] = Math.max(widths[depth], BOLD * textWidth(data.heading) + 16, textWidth(data.detail) + 6);
    labelWidths[depth] = Math.max(labelWidths[depth], textWidth(data.branch) + 8);
  }
  const across = Math.max(...widths, ...labelWidths) + 12;
  const downwards = root.leaves().length * across + MARGIN <= widestDownwards;
  const spacing: [number, number] = downwards ? [across, BOX_HEIGHT + 52] : [BOX_HEIGHT + 6, 1];
  const placed = tidyTree<Placed["data"]>()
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

function drawBox(svg: Make, { x, y, data: box }: Placed, width: number): Element {
  const { distribution = [], children, hidden } = box;
  const colour = children.length > 0 ? RULE_COLOUR : colourOf(classOf(box));
  const shape = { x: -width / 2, y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 5 };
  const look = { fill: colour, "fill-opacity": 0.14, stroke: colour, "stroke-dasharray": hidden > 0 ? "4,3" : "none" };
  const group = svg(
    "g",
    { transform: `translate(${x},${y})`, "text-anchor": "middle" },
    svg("rect", { ...shape, ...look }),
    svg("text", { y: -6, "font-weight": 600 }, box.heading),
    svg("text", { y: 9, "fill-opacity": 0.8 }, box.detail),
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
  const halo = {
    class: "halo",
    stroke: "white",
    "stroke-width": 7,
    "paint-order": "stroke",
    "stroke-linejoin": "round",
  };
  const place = downwards
    ? { x: to.x, y: to.y - BOX_HEIGHT / 2 - 14, "text-anchor": "middle", ...halo }
    : { x: from.x + widths[from.depth] / 2 + 22, y: to.y - 5, "text-anchor": "start" };
  const whole = from.data.children[from.children?.indexOf(to) ?? 0].branch;
  const label = svg("text", place, to.data.branch, svg("title", {}, shorten(whole)));
  return svg("g", {}, svg("path", { d: path, fill: "none", stroke: RULE_COLOUR }), label);
}
