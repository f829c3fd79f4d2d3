/** A tree on a page: as a picture if that fits at a size that can be read, and otherwise as an outline, which wraps. */
import type { ChartOf } from "../document.js";
import { type Child, htmlMaker } from "../dom.js";
import { PAPER } from "../grid.js";
import { LONGEST_WRAPPED } from "../labels.js";
import type { Canvas } from "../room.js";
import { groupKey, swatch } from "./key.js";
import { colourOf } from "./theme.js";
import { type Box, boxTexts, classOf, heaviestBoxes } from "./tree-boxes.js";
import { TREE_LABEL, treePicture } from "./tree-picture.js";

/** A tree of so few nodes is shown whole, whatever its shape. */
const SMALL_TREE = 80;
const ROOM = { leaves: 24, levels: 5, rootBranches: 80 };
/** Any smaller, and its text would be under 11px. */
const MOST_SHRUNK = 11 / 12;
const MAX_INDENT = 10;

export function tree({ nodes, classes = [] }: ChartOf<"tree">, canvas: Canvas): Child[] {
  const { document, room, width } = canvas;
  const scale = nodes.length <= SMALL_TREE * room.scale ? Infinity : room.scale;
  const limits = { leaves: ROOM.leaves * scale, levels: ROOM.levels * scale, rootBranches: ROOM.rootBranches * scale };
  const boxes = heaviestBoxes(nodes, limits);
  room.record({ shown: boxes.length, all: nodes.length, noun: "nodes", picked: "those with most rows" }, nodes.length);
  const picture = treePicture(boxes, document, width / MOST_SHRUNK);
  const fits = picture.width * MOST_SHRUNK <= width && (width > PAPER.width || picture.height <= PAPER.height);
  const shown = fits
    ? htmlMaker(document)("div", { class: "picture-only" }, picture.element)
    : outline(boxes, document);
  return [groupKey(classes.map(String), canvas), shown];
}

/** A line for each branch, with the answer at the end of those that go no further. */
function outline(boxes: readonly Box[], document: Document): Element {
  const html = htmlMaker(document);
  const texts = boxTexts(boxes, LONGEST_WRAPPED);
  const list = html("ul", { class: "outline", "aria-label": TREE_LABEL });
  const tested: string[] = [];
  for (const [box, { heading, branch, detail }] of texts) {
    const { depth, children, distribution } = box;
    tested[depth] = heading;
    const test = depth === 0 ? "All" : `${depth > MAX_INDENT ? `[depth ${depth}] ` : ""}${tested[depth - 1]} ${branch}`;
    const colour = distribution && swatch(colourOf(classOf(box)), document);
    const answer = children.length > 0 ? [] : [": ", colour, html("strong", {}, heading)];
    const look = { style: `--depth: ${Math.min(depth, MAX_INDENT)}` };
    list.append(html("li", look, test, ...answer, " ", html("span", { class: "faint" }, `(${detail})`)));
  }
  return list;
}
