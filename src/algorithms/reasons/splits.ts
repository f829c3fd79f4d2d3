/**
 * Any trees as one list of two-way splits, each before those below it. A multiway split becomes several that halve its
 * branches, and a subtree whose leaves all agree becomes a leaf. Neither changes the output for any set of known columns.
 */
import { EVERY_BRANCH, LEAF, MULTIWAY, type Routes, SUBSET, THRESHOLD } from "../trees/tree.js";
import type { WeightedTree } from "./weighted-trees.js";

/** The arrays are by split. A player is one of the user's columns, by its place in the result. */
export interface Splits {
  /** THRESHOLD, SUBSET, or MULTIWAY for a threshold on category codes. */
  readonly kinds: Uint8Array;
  readonly columns: Int32Array;
  /** For a SUBSET, where its entry in `subsets` starts. */
  readonly thresholds: Float64Array;
  readonly subsets: Int32Array;
  /** The share of the training weight that goes left, and the share of a row with a gap. */
  readonly shares: Float64Array;
  readonly gapShares: Float64Array;
  readonly players: Int32Array;
  /** The branch that leads to it: 2 × its depth, plus 1 on the right. */
  readonly branches: Int32Array;
  /** The last branch above it that leaves a split on the same player, or 0. */
  readonly earlier: Int32Array;
  /** Two for each split: the value of the leaf on either side, or NaN where there is a split. */
  readonly leaves: Float64Array;
  /** By tree: where its splits end, and the most different players on one of its paths. */
  readonly ends: Int32Array;
  readonly widths: Int32Array;
  readonly playerCount: number;
}

/** Children `from` to `to - 1` of a node. */
interface Fork {
  readonly node: number;
  readonly from: number;
  readonly to: number;
}

/** The splits, and the trees' output when no column is known. */
export function listSplits(trees: Iterable<WeightedTree>, playerOf: Int32Array, playerCount: number) {
  const [kinds, columns, thresholds, subsets, shares, gapShares]: number[][] = [[], [], [], [], [], []];
  const [players, branches, earlier, leaves, ends, widths]: number[][] = [[], [], [], [], [], []];
  const lastBranch = new Int32Array(playerCount);
  let mean = 0;
  for (const tree of trees) {
    const { routes, root, weights } = tree;
    const { firstChild } = routes;
    const flat = flatValues(tree);
    const forkAt = (node: number): Fork => ({ node, from: firstChild[node], to: childrenEnd(routes, node) });
    /** A leaf's value, or the fork that still has to be split. */
    const settled = (fork: Fork): Fork | number => {
      while (fork.to - fork.from === 1) {
        if (!Number.isNaN(flat[fork.from - root])) return flat[fork.from - root];
        fork = forkAt(fork.from);
      }
      return fork;
    };
    const top = settled({ node: root, from: root, to: root + 1 });
    if (typeof top === "number") {
      mean += top;
      continue;
    }
    const pending = [{ fork: top, branch: 0, reach: 1, width: 0 }];
    const path: number[] = [];
    const climbTo = (depth: number) => {
      for (; path.length > depth; path.pop())
        lastBranch[players[path[path.length - 1]]] = earlier[path[path.length - 1]];
    };
    let widest = 0;
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { fork, branch, reach } = next;
      const { node, from, to } = fork;
      const [depth, middle] = [branch >> 1, (from + to) >>> 1];
      climbTo(depth);
      if (depth > 0) lastBranch[players[path[depth - 1]]] = branch;
      const player = playerOf[routes.columns[node]];
      const width = next.width + Number(lastBranch[player] === 0);
      const share = leftShare(weights, from, middle, to);
      const [kind, gapBranch, threshold] = [routes.kinds[node], routes.gapBranches[node], routes.thresholds[node]];
      widest = Math.max(widest, width);
      path.push(kinds.length);
      kinds.push(kind);
      columns.push(routes.columns[node]);
      thresholds.push(
        kind === THRESHOLD ? threshold : kind === MULTIWAY ? middle - firstChild[node] - 1 : subsets.length,
      );
      for (let at = 0; kind === SUBSET && at <= routes.subsets[threshold]; at++)
        subsets.push(routes.subsets[threshold + at]);
      shares.push(share);
      gapShares.push(gapBranch === EVERY_BRANCH ? share : Number(firstChild[node] + gapBranch < middle));
      players.push(player);
      branches.push(branch);
      earlier.push(lastBranch[player]);
      const sides = [settled({ node, from, to: middle }), settled({ node, from: middle, to })];
      for (const below of sides) leaves.push(typeof below === "number" ? below : Number.NaN);
      for (let side = 1; side >= 0; side--) {
        const [below, chance] = [sides[side], reach * (side ? 1 - share : share)];
        if (typeof below === "number") mean += chance * below;
        else pending.push({ fork: below, branch: 2 * (depth + 1) + side, reach: chance, width });
      }
    }
    climbTo(0);
    ends.push(kinds.length);
    widths.push(widest);
  }
  const splits: Splits = {
    kinds: new Uint8Array(kinds),
    columns: new Int32Array(columns),
    thresholds: new Float64Array(thresholds),
    subsets: new Int32Array(subsets),
    shares: new Float64Array(shares),
    gapShares: new Float64Array(gapShares),
    players: new Int32Array(players),
    branches: new Int32Array(branches),
    earlier: new Int32Array(earlier),
    leaves: new Float64Array(leaves),
    ends: new Int32Array(ends),
    widths: new Int32Array(widths),
    playerCount,
  };
  return { splits, mean };
}

/** For each node, counted from the root: the value that all the leaves below it have, or NaN. */
function flatValues({ routes, root, end, valueAt }: WeightedTree): Float64Array {
  const { kinds, firstChild } = routes;
  const flat = new Float64Array(end - root);
  for (let node = end - 1; node >= root; node--) {
    if (kinds[node] === LEAF) {
      flat[node - root] = valueAt(node);
      continue;
    }
    let value = flat[firstChild[node] - root];
    const last = childrenEnd(routes, node) - 1;
    for (let child = firstChild[node]; child <= last; child++) if (flat[child - root] !== value) value = Number.NaN;
    flat[node - root] = value;
  }
  return flat;
}

/** Where no training row went either way, any share gives the same values. */
function leftShare(weights: Float64Array, from: number, middle: number, to: number): number {
  let [left, right] = [0, 0];
  for (let child = from; child < middle; child++) left += weights[child];
  for (let child = middle; child < to; child++) right += weights[child];
  return left + right > 0 ? left / (left + right) : 0.5;
}

/** Among joined trees, the next node's first child may be in the next tree. */
function childrenEnd({ kinds, firstChild }: Routes, node: number): number {
  return kinds[node] === MULTIWAY ? firstChild[node + 1] : firstChild[node] + 2;
}
