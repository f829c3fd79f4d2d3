/**
 * One branch of a k-d tree, copied to the kernel's memory. Sorted queries arrive branch by branch, and most find all
 * their neighbours in their own. The kernel narrows that branch to about k finalists, by the very same squared keys,
 * and the collector settles the ties among them.
 */
import type { Matrix } from "../../data/matrix.js";
import { TIE_FACTOR } from "../geometry/space.js";
import { branchKernel } from "../kernels/generated/branch.js";
import { scratch } from "../kernels/workspace.js";
import type { Collector } from "./collector.js";
import { END, homesOf, LEAF, MAX_DEPTH, NODE_SIZE, type Partition, RIGHT, START } from "./partition.js";

/** Larger branches have fewer queries near their edges. This many cells take about as long to copy as 200 queries. */
const BRANCH_CELLS = 2 ** 19;
/** The kernel spends k steps on each candidate, where a heap spends log k. */
const MAX_BRANCH_K = 64;
/** Fewer queries would not repay copying a branch. */
const MIN_BRANCH_QUERIES = 128;

interface KdTree extends Partition {
  /** In the tree's order, so that a leaf is one run of memory. */
  readonly points: Matrix;
  /** Two rows for each node: the least value of each column, and the greatest. */
  readonly boxes: Matrix;
}

export type Branch = ReturnType<typeof copyBranch>;

/** The branch that a batch lies in, where copying it will pay, and otherwise the `last` one. */
export function branchFor(
  tree: KdTree,
  queries: Matrix,
  batch: Int32Array,
  { k = Infinity }: Collector,
  last?: Branch,
) {
  if (k > MAX_BRANCH_K || queries.rows < MIN_BRANCH_QUERIES) return last;
  const [root] = homesOf(tree, queries, batch.subarray(-1), BRANCH_CELLS / queries.cols);
  const cells = (tree.nodes[root * NODE_SIZE + END] - tree.nodes[root * NODE_SIZE + START]) * queries.cols;
  return root !== last?.root && cells <= BRANCH_CELLS ? copyBranch(tree, root, k) : last;
}

/** For collectors that keep only the `k` nearest rows. It lasts until this thread copies another. */
function copyBranch(tree: KdTree, root: number, k: number) {
  const { order } = tree;
  const { cols, data } = tree.points;
  let last = root;
  while (tree.nodes[last * NODE_SIZE + RIGHT] > LEAF) last = tree.nodes[last * NODE_SIZE + RIGHT];
  const count = last + 1 - root;
  const [start, end] = [tree.nodes[root * NODE_SIZE + START], tree.nodes[root * NODE_SIZE + END]];
  const { kernel, query, list, ...room } = scratch(branchKernel, {
    query: [Float64Array, cols],
    best: [Float64Array, k],
    keys: [Float64Array, 32],
    stack: [Float64Array, 2 * MAX_DEPTH],
    list: [Float64Array, 2 * (end - start)],
    nodes: [Int32Array, count * NODE_SIZE],
    cuts: [Float64Array, count],
    boxes: [Float64Array, count * 2 * cols],
    points: [Float64Array, (end - start + 3) * cols], // They are read four at a time.
  });
  room.nodes.set(tree.nodes.subarray(root * NODE_SIZE, (last + 1) * NODE_SIZE));
  room.cuts.set(tree.cuts.subarray(root, last + 1));
  room.boxes.set(tree.boxes.data.subarray(root * 2 * cols, (last + 1) * 2 * cols));
  room.points.set(data.subarray(start * cols, end * cols));
  const places = new Int32Array(list.buffer, list.byteOffset, 2 * list.length);
  const { shortlist } = kernel;
  return {
    root,
    search(collector: Collector, slot: number, queries: Float64Array, from: number): void {
      for (let column = 0; column < cols; column++) query[column] = queries[from + column];
      const found = shortlist(root, cols, collector.reach[slot], k, TIE_FACTOR);
      for (let at = 0; at < found; at++) collector.offer(slot, order[places[4 * at + 2]], list[2 * at]);
    },
  };
}
