/**
 * One storage for every decision tree: typed arrays, level by level. A node's children are neighbours and come after
 * it, so nothing needs recursion. builder.ts makes them.
 */
import type { Label } from "../../data/labels.js";
import type { Schema } from "../../data/schema.js";
import { sum } from "../../data/vector.js";

/** Values up to the threshold take branch 0, and larger ones branch 1. */
export const THRESHOLD = 1;
/** The listed categories take branch 0, and the others branch 1. */
export const SUBSET = 2;
/** Each category takes the branch numbered by its code. */
export const MULTIWAY = 3;
export const LEAF = 0;

/** A `gapBranch` that shares the row among all the branches, in proportion to their training weight. */
export const EVERY_BRANCH = -1;

export type Test = {
  readonly column: number;
  /** Where a gap or an unseen category goes: 0, 1 or EVERY_BRANCH. */
  readonly gapBranch: number;
  /** The `gapBranch` was learned from rows with gaps, so the tree's text mentions it. */
  readonly sawGaps?: boolean;
  /** The threshold is a row's own value, so its text keeps every digit. */
  readonly isExact?: boolean;
} & (
  | { readonly kind: typeof THRESHOLD; readonly threshold: number }
  | { readonly kind: typeof SUBSET; readonly levels: ArrayLike<number> }
  | { readonly kind: typeof MULTIWAY }
);

/** What a node would be, if it were not split. */
export interface Leaf {
  /** Of the training rows that reach this node. */
  readonly weight: number;
  /** Per unit of weight. */
  readonly impurity: number;
  /** The share of each class, or the mean target alone. */
  readonly value: ArrayLike<number>;
}

/** The part of a tree that takes a row to its leaf. The arrays are by node, and the root is node 0. */
export interface Routes {
  /** LEAF, THRESHOLD, SUBSET or MULTIWAY. */
  readonly kinds: Uint8Array;
  readonly columns: Int32Array;
  /** For a SUBSET, where its entry in `subsets` starts. */
  readonly thresholds: Float64Array;
  readonly gapBranches: Int8Array;
  /** A node's children are `firstChild[node]` up to, but not including, `firstChild[node + 1]`. */
  readonly firstChild: Int32Array;
  /** For each subset, its size and then its category codes in ascending order. */
  readonly subsets: Int32Array;
}

export interface Tree extends Routes {
  readonly sawGaps: Uint8Array;
  readonly weights: Float64Array;
  readonly impurities: Float64Array;
  /** Each node's `value`, one after another. */
  readonly values: Float64Array;
}

/** What a tree's columns and classes are called. */
export interface Names {
  readonly schema: Schema;
  /** Absent for regression. */
  readonly classes?: readonly Label[];
}

export interface LabelledTree extends Names {
  readonly tree: Tree;
  /** As for a `Test`, of all its thresholds. It follows from the kind of model, and is not saved. */
  readonly isExact?: boolean;
}

export function testAt(tree: Routes & Partial<Tree>, node: number): Test | undefined {
  const kind = tree.kinds[node];
  if (kind === LEAF) return undefined;
  const column = tree.columns[node];
  const gapBranch = tree.gapBranches[node];
  const sawGaps = tree.sawGaps?.[node] === 1;
  const threshold = tree.thresholds[node];
  if (kind === THRESHOLD) return { kind, column, gapBranch, sawGaps, threshold };
  if (kind !== SUBSET) return { kind: MULTIWAY, column, gapBranch, sawGaps };
  const levels = tree.subsets.subarray(threshold + 1, threshold + 1 + tree.subsets[threshold]);
  return { kind, column, gapBranch, sawGaps, levels };
}

/** The number of classes, or 1 for regression. */
export function valueWidth({ values, weights }: Tree): number {
  return values.length / weights.length;
}

export function valueAt(tree: Tree, node: number): Float64Array {
  const width = valueWidth(tree);
  return tree.values.subarray(node * width, (node + 1) * width);
}

export function leafCount({ kinds }: Routes): number {
  return kinds.reduce((count, kind) => count + Number(kind === LEAF), 0);
}

/** The number of tests on the longest path, in the tree whose nodes are `root` to `end - 1`. */
export function depthOf({ kinds, firstChild }: Routes, root = 0, end = kinds.length): number {
  let depth = 0;
  for (let levelStart = firstChild[root]; levelStart < end; levelStart = firstChild[levelStart]) depth++;
  return depth;
}

/** The impurity that a node's split removes, times the node's weight. */
export function gainAt({ weights, impurities, firstChild }: Tree, node: number): number {
  let gain = weights[node] * impurities[node];
  for (let child = firstChild[node]; child < firstChild[node + 1]; child++) gain -= weights[child] * impurities[child];
  return Math.max(gain, 0);
}

/** Each column's share of all the impurity that the splits remove; zeros if they remove none. */
export function importancesOf(tree: Tree, columnCount: number): Float64Array {
  const gains = new Float64Array(columnCount);
  for (let node = 0; node < tree.kinds.length; node++) {
    if (tree.kinds[node] !== LEAF) gains[tree.columns[node]] += gainAt(tree, node);
  }
  return asShares(gains);
}

export function asShares(amounts: Float64Array): Float64Array {
  const total = sum(amounts);
  return total > 0 ? amounts.map((amount) => amount / total) : amounts;
}
