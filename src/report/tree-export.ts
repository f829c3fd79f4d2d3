import type { TreeNode } from "../algorithms/trees/describe.js";
import { counted, figureText } from "../data/figures.js";
import type { Label } from "../data/labels.js";
import { drawTree } from "./charts/tree.js";
import { shorten } from "./dom.js";
import { emptyDocument } from "./html.js";

/** The model of `cart`, `cartRegressor`, `c45` or `id3`. */
export interface SingleTree {
  nodes(): TreeNode[];
  readonly classes?: readonly Label[];
}

/** A file that stands alone. A larger tree shows its heaviest `maxLeaves` branches. */
export function treeToSvg(tree: SingleTree, { maxLeaves = 200 } = {}): string {
  return `${drawTree({ nodes: tree.nodes(), classes: tree.classes }, emptyDocument(), { mostLeaves: maxLeaves, mostLevels: Infinity }).outerHTML}\n`;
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
  return `"${lines.map((line) => shorten(line, Infinity).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")).join("\\n")}"`;
}
