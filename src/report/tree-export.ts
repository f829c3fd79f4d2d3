import type { TreeNode } from "../algorithms/trees/describe.js";
import { counted, figureText } from "../data/figures.js";
import type { Label } from "../data/labels.js";
import { partsText } from "../data/part.js";
import { colourOf, FONT } from "./charts/theme.js";
import { heaviestBoxes } from "./charts/tree-boxes.js";
import { TREE_LABEL, treePicture } from "./charts/tree-picture.js";
import { type Make, SVG_NAMESPACE, svgMaker } from "./dom.js";
import { emptyDocument } from "./html.js";
import { plain, shortLabels, textWidth } from "./labels.js";

/** The model of `cart`, `cartRegressor`, `c45` or `id3`. */
export interface SingleTree {
  nodes(): TreeNode[];
  readonly classes?: readonly Label[];
}

const WIDEST_DOWNWARDS = 1400;
const KEY = { margin: 12, line: 20, longest: 24 };
const DARK_INK = "#1f2933";

/** Draws a tree as an SVG file. A larger tree shows its heaviest `maxLeaves` branches, and says so. */
export function treeToSvg(tree: SingleTree, { maxLeaves = 200 } = {}): string {
  const [document, nodes] = [emptyDocument(), tree.nodes()];
  const svg = svgMaker(document);
  const boxes = heaviestBoxes(nodes, { leaves: maxLeaves, levels: Infinity, rootBranches: maxLeaves });
  const { element, width, height } = treePicture(boxes, document, WIDEST_DOWNWARDS);
  const part = partsText({ shown: boxes.length, all: nodes.length, noun: "nodes" });
  const key = keyOf(svg, tree.classes ?? [], width);
  const top = key.height + (part ? KEY.line : 0);
  element.setAttribute("y", String(top));
  const size = { width, height: top + height, viewBox: `0 0 ${width} ${top + height}` };
  const look = {
    role: "img",
    "aria-label": TREE_LABEL,
    "font-family": FONT,
    "font-size": 12,
    color: DARK_INK,
    fill: DARK_INK,
  };
  const file = svg(
    "svg",
    { xmlns: SVG_NAMESPACE, ...size, ...look },
    svg("rect", { width: "100%", height: "100%", fill: "white" }),
    key.element,
    part && svg("text", { x: KEY.margin, y: top }, `Showing ${part}.`),
    element,
  );
  return `${file.outerHTML}\n`;
}

function keyOf(svg: Make, classes: readonly Label[], width: number): { element: Element; height: number } {
  const element = svg("g");
  let [x, y] = [KEY.margin, classes.length > 0 ? KEY.line : 0];
  for (const [at, text] of shortLabels(classes.map(String), KEY.longest).entries()) {
    const length = textWidth(text) + 30;
    if (x + length > width) [x, y] = [KEY.margin, y + KEY.line];
    element.append(
      svg("rect", { x, y: y - 10, width: 11, height: 11, rx: 2, fill: colourOf(at) }),
      svg("text", { x: x + 15, y }, text),
    );
    x += length;
  }
  return { element, height: y };
}

/** The whole tree, for Graphviz. */
export function treeToDot(tree: SingleTree): string {
  const lines = tree.nodes().flatMap(({ parent, branch, column, weight, prediction }, at) => {
    const label = dotText(column ?? figureText(prediction), counted(Number(weight.toFixed(2)), "row"));
    const node = `  n${at} [label=${label}${column === undefined ? ', style="rounded,filled"' : ""}];`;
    return parent < 0 ? [node] : [node, `  n${parent} -> n${at} [label=${dotText(branch)}];`];
  });
  return `digraph tree {\n  node [shape=box, fillcolor="#e3eef7"];\n${lines.join("\n")}\n}\n`;
}

/** Graphviz reads backslashes and HTML entities even inside quotes. */
function dotText(...lines: string[]): string {
  return `"${lines.map((line) => plain(line).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")).join("\\n")}"`;
}
