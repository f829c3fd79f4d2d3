/** Trees as Shapley values need them: with a training weight at each node, and one number at each leaf. */
import { DataError } from "../../data/errors.js";
import { type Leaves, type PackedTrees, unpackTrees, unpackWeights } from "../trees/packed-trees.js";
import { LEAF, type Names, type Routes, type Tree } from "../trees/tree.js";

export interface WeightedTree {
  readonly routes: Routes;
  /** Its nodes are `root` up to, but not including, `end`. */
  readonly root: number;
  readonly end: number;
  /** By node. */
  readonly weights: Float64Array;
  /** What a leaf adds to the output. */
  valueAt(leaf: number): number;
}

export function wholeTree(tree: Tree, valueAt: (leaf: number) => number): WeightedTree {
  return { routes: tree, root: 0, end: tree.kinds.length, weights: tree.weights, valueAt };
}

/**
 * Each leaf adds its value, or its share of the class `code`, times its tree's factor. A factor of 0 leaves a tree out,
 * as when it adds to another output.
 */
export function* packedTrees(
  packed: PackedTrees,
  names: Names,
  code: number,
  factorOf: (tree: number, count: number) => number,
): Generator<WeightedTree> {
  const leafWeights = packed.leafWeights && unpackWeights(packed.leafWeights);
  if (!leafWeights) {
    throw new DataError("This model was saved without the leaf weights that contributions need. Fit it again.");
  }
  const { roots, routes, leaves } = unpackTrees(packed, names);
  const { kinds, firstChild } = routes;
  const weights = new Float64Array(kinds.length);
  for (let node = kinds.length - 1, leaf = leafWeights.length; node >= 0; node--) {
    weights[node] =
      kinds[node] === LEAF ? leafWeights[--leaf] : weights[firstChild[node]] + weights[firstChild[node] + 1];
  }
  for (const [tree, root] of roots.entries()) {
    const factor = factorOf(tree, roots.length);
    const valueAt = (leaf: number) => factor * answerFor(leaves, leaf, code);
    if (factor !== 0) yield { routes, root, end: roots[tree + 1] ?? kinds.length, weights, valueAt };
  }
}

function answerFor({ classCount, answers, mixes }: Leaves, leaf: number, code: number): number {
  const answer = answers[leaf];
  if (classCount === 0) return answer;
  if (answer >= 0) return Number(answer === code);
  const start = ~answer;
  for (let at = start + 1; at < start + 2 * mixes[start]; at += 2) if (mixes[at] === code) return mixes[at + 1];
  return 0;
}
