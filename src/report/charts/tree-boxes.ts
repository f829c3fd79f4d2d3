/** The part of a tree that there is room for: its heaviest branches, with the names that they go by. */
import type { TreeNode } from "../../algorithms/trees/describe.js";
import { counted, figureText } from "../../data/figures.js";
import { argMax } from "../../data/vector.js";
import { shortLabels } from "../labels.js";

export interface Box extends TreeNode {
  /** Those on show. */
  children: Box[];
  /** The nodes below it that belong to none of those. */
  hidden: number;
}

export interface TreeRoom {
  readonly leaves: number;
  readonly levels: number;
  /** The root is opened even if its branches outnumber the `leaves`, up to this many. */
  readonly rootBranches: number;
}

/** Each parent comes before its children, and those in order. */
export function heaviestBoxes(nodes: readonly TreeNode[], room: TreeRoom): Box[] {
  const boxes = nodes.map((node): Box => ({ ...node, children: [], hidden: 0 }));
  const branches = boxes.map((): number[] => []);
  for (let at = boxes.length - 1; at > 0; at--) {
    branches[boxes[at].parent].push(at);
    boxes[boxes[at].parent].hidden += boxes[at].hidden + 1;
  }
  const closed = [0];
  for (let leaves = 1; closed.length > 0; ) {
    const [at] = closed.splice(argMax(closed.map((each) => boxes[each].weight)), 1);
    const [box, below] = [boxes[at], branches[at]];
    if (below.length === 0 || box.depth >= room.levels || (at > 0 && leaves + below.length - 1 > room.leaves)) continue;
    const opened = below.sort((a, b) => boxes[b].weight - boxes[a].weight || a - b).slice(0, room.rootBranches);
    for (const child of opened.sort((a, b) => a - b)) {
      box.children.push(boxes[child]);
      box.hidden -= boxes[child].hidden + 1;
      closed.push(child);
    }
    leaves += opened.length - 1;
  }
  return depthFirst(boxes[0]);
}

function depthFirst(root: Box): Box[] {
  const [order, waiting]: Box[][] = [[], [root]];
  for (let box = waiting.pop(); box; box = waiting.pop()) {
    order.push(box);
    for (const child of box.children.toReversed()) waiting.push(child);
  }
  return order;
}

export interface BoxTexts {
  /** The column tested, or the answer. */
  readonly heading: string;
  readonly branch: string;
  readonly detail: string;
}

export function boxTexts(boxes: readonly Box[], length: number): Map<Box, BoxTexts> {
  const headingOf = ({ children, column, prediction }: Box) =>
    children.length > 0 ? String(column) : figureText(prediction);
  const headings = shortLabels(boxes.map(headingOf), length);
  const branches = shortLabels(
    boxes.map(({ branch }) => branch),
    length,
  );
  return new Map(boxes.map((box, at) => [box, { heading: headings[at], branch: branches[at], detail: detailOf(box) }]));
}

function detailOf({ weight, hidden }: Box): string {
  const rows = counted(Number(weight.toFixed(1)), "row");
  return hidden > 0 ? `${rows}, +${hidden} nodes` : rows;
}

/** The position of its commonest class. */
export function classOf({ distribution = [] }: Box): number {
  return Math.max(0, argMax(distribution));
}
