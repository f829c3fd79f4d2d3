/**
 * Two trees over one partition, with one walk. A query goes first to the side of each cut that it lies on, and enters a
 * node only if the node's bound is within reach. That leaves about log n nodes in a few dimensions, and most in many.
 *
 * The k-d tree (Bentley, 1975) bounds a node by the box of its rows. The ball tree (Omohundro, 1989) has a centre and a
 * radius: by the triangle inequality no row is nearer than the centre less the radius, whatever the metric.
 */
import { type Matrix, matrix, rowOf, takeMatrixRows } from "../../data/matrix.js";
import { denseKey, keyToBox, lengthOf, type Norm, SQUARED, withGap } from "../geometry/norms.js";
import { addRow } from "../geometry/points.js";
import { type KeyFunction, keyFunction, type Space } from "../geometry/space.js";
import { type Branch, branchFor } from "./branch.js";
import { type Collector, FINISHED, offerCopies, type Search } from "./collector.js";
import { COLUMN, COPIES, END, LEAF, MAX_DEPTH, NODE_SIZE, RIGHT, START } from "./partition.js";
import { sortedCopy } from "./sorted-copy.js";

type Tree = (ReturnType<typeof buildKdTree> | ReturnType<typeof buildBallTree>) & { readonly space: Space };

/** Rounding can break the triangle inequality, by far less than this share of the distances, or than this length. */
const SLACK = 1e-9;
const UNDERFLOW = 1e-150;

export function buildKdTree(norm: Norm, source: Matrix, leafSize: number) {
  const tree = sortedCopy(source, leafSize);
  return { kind: "kd_tree", ...tree, norm, boxes: boxesOf(tree.nodes, tree.points) } as const;
}

export function buildBallTree(space: Space, source: Matrix, leafSize: number) {
  const tree = sortedCopy(source, leafSize);
  const { nodes, points } = tree;
  const centres = matrix(tree.cuts.length, points.cols);
  const keyToCentre = keyFunction(space, centres, points);
  const radii = new Float64Array(centres.rows).map((_, node) => {
    const [start, end, centre] = [nodes[node * NODE_SIZE + START], nodes[node * NODE_SIZE + END], rowOf(centres, node)];
    // The user's function may mean nothing for a mean of rows, so its centres are real rows.
    if (space.norm === undefined) centre.set(rowOf(points, (start + end) >> 1));
    else for (let at = start; at < end; at++) addRow(points, at, 1 / (end - start), centre);
    let farthest = 0;
    for (let at = start; at < end; at++) farthest = Math.max(farthest, keyToCentre(node, at));
    return lengthOf(space.norm, farthest) * (1 + SLACK) + UNDERFLOW;
  });
  return { kind: "ball_tree", ...tree, norm: space.norm, centres, radii } as const;
}

export function treeSearch(tree: Tree, queries: Matrix): Search {
  const walk = new Walk(tree, queries);
  return (batch, collector) => {
    walk.prepare(batch, collector);
    // Fetched together, the queries' cache misses overlap.
    const { data } = takeMatrixRows(queries, batch);
    for (let slot = 0; slot < batch.length; slot++) walk.search(collector, slot, batch[slot], data);
  };
}

class Walk {
  /** The far sides that were passed on the way down, and the key to each one's cut. */
  readonly #farNodes = new Int32Array(MAX_DEPTH);
  readonly #farKeys = new Float64Array(MAX_DEPTH);
  readonly #keyToRow: KeyFunction;
  readonly #keyToCentre: KeyFunction;
  #branch: Branch | undefined;

  constructor(
    private readonly tree: Tree,
    private readonly queries: Matrix,
  ) {
    this.#keyToRow = keyFunction(tree.space, queries, tree.points);
    this.#keyToCentre = tree.kind === "ball_tree" ? keyFunction(tree.space, queries, tree.centres) : this.#keyToRow;
  }

  /** Hands the kernel the branch that this batch lies in, where that will pay. */
  prepare(batch: Int32Array, collector: Collector): void {
    const { tree, queries } = this;
    if (tree.kind !== "kd_tree" || tree.norm !== SQUARED) return;
    this.#branch = branchFor(tree, queries, batch, collector, this.#branch);
  }

  /** `data` holds the batch's queries, slot by slot. */
  search(collector: Collector, slot: number, query: number, data: Float64Array): void {
    const { tree } = this;
    const { nodes, cuts, norm } = tree;
    const { reach } = collector;
    const from = slot * this.queries.cols;
    const branch = this.#branch;
    const farNodes = this.#farNodes;
    const farKeys = this.#farKeys;
    const hasBoxes = tree.kind === "kd_tree";
    farNodes[0] = farKeys[0] = 0;
    for (let waiting = 1; waiting > 0; ) {
      let node = farNodes[--waiting];
      if (farKeys[waiting] > reach[slot]) continue;
      if (hasBoxes && keyToBox(tree.norm, data, from, from, tree.boxes, node) > reach[slot]) continue;
      while (hasBoxes || !this.#isBallBeyond(tree.radii[node], query, node, reach[slot])) {
        const at = node * NODE_SIZE;
        if (collector.skipsGroup?.(slot, node, nodes[at + START], nodes[at + END])) break;
        if (node === branch?.root) {
          branch.search(collector, slot, data, from);
          break;
        }
        const right = nodes[at + RIGHT];
        if (right <= LEAF) {
          this.#searchLeaf(collector, slot, query, at);
          break;
        }
        const gap = data[from + nodes[at + COLUMN]] - cuts[node];
        farKeys[waiting] = norm === undefined ? 0 : withGap(norm, 0, gap);
        farNodes[waiting++] = gap < 0 ? right : node + 1;
        node = gap < 0 ? node + 1 : right;
      }
    }
  }

  #isBallBeyond(radius: number, query: number, node: number, reach: number): boolean {
    const { norm } = this.tree;
    return (
      reach === FINISHED ||
      lengthOf(norm, this.#keyToCentre(query, node)) * (1 - SLACK) - radius > lengthOf(norm, reach)
    );
  }

  #searchLeaf(collector: Collector, slot: number, query: number, leaf: number): void {
    const { norm, nodes, order, points } = this.tree;
    const { cols, data } = this.queries;
    const { reach } = collector;
    const start = nodes[leaf + START];
    const end = nodes[leaf + END];
    if (nodes[leaf + RIGHT] === COPIES) {
      offerCopies(collector, slot, order, start, end, this.#keyToRow(query, start));
      return;
    }
    for (let at = start; at < end; at++) {
      // A norm is quicker to measure than to ask about.
      if (norm === undefined && (reach[slot] === FINISHED || collector.skipsRow?.(slot, order[at]))) continue;
      const key =
        norm === undefined
          ? this.#keyToRow(query, at)
          : denseKey(norm, data, query * cols, points.data, at * cols, cols);
      if (key <= reach[slot]) collector.offer(slot, order[at], key);
    }
  }
}

/** Children follow their parents, so going backwards finds their boxes ready. */
function boxesOf(nodes: Int32Array, { cols, data }: Matrix): Matrix {
  const count = nodes.length / NODE_SIZE;
  const boxes = new Float64Array(2 * count * cols);
  for (let node = count - 1; node >= 0; node--) {
    const at = node * NODE_SIZE;
    const right = nodes[at + RIGHT];
    for (let column = 0, to = 2 * node * cols; column < cols; column++, to++) {
      let least = Infinity;
      let greatest = -Infinity;
      if (right > LEAF) {
        const rightAt = 2 * right * cols + column;
        least = Math.min(boxes[to + 2 * cols], boxes[rightAt]);
        greatest = Math.max(boxes[to + 3 * cols], boxes[rightAt + cols]);
      } else {
        for (let row = nodes[at + START]; row < nodes[at + END]; row++) {
          const value = data[row * cols + column];
          if (value < least) least = value;
          if (value > greatest) greatest = value;
        }
      }
      boxes[to] = least;
      boxes[to + cols] = greatest;
    }
  }
  return matrix(2 * count, cols, boxes);
}
