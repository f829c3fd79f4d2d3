/**
 * CART: classification and regression trees (Breiman, Friedman, Olshen and Stone, 1984).
 *
 * Ask the yes-or-no question that best separates the targets, then do the same on each side. A question compares a
 * number with a threshold, or looks a category up in a subset, and the best one has the greatest
 *
 *     gain = W·impurity(node) − W_left·impurity(left) − W_right·impurity(right),
 *
 * where W is the weight of the rows. A leaf answers with its rows' class shares or their mean.
 * A column of many categories can fit noise, so it competes with only the gain that holds for held-out rows.
 *
 * Cost: rows × columns for each level of the tree, after one sort of each column.
 * It fails by memorising noise unless it is limited or pruned (pruning.ts), it needs a staircase for a slanted
 * boundary, and a small change in the data can change the whole tree.
 */
import { Sapling } from "../../compute/trees/sapling.js";
import type { LeafLimits, Split, Splitter } from "../../compute/trees/splitter.js";
import type { Branching } from "../../compute/trees/tree.js";
import type { Random } from "../../data/random.js";

export interface GrowthRules {
  readonly maxDepth: number;
  readonly maxLeaves: number;
  readonly minRowsToSplit: number;
  readonly minGain: number;
  readonly leaf: LeafLimits;
  readonly columnCount: number;
  /** How many columns each node considers. */
  readonly maxFeatures: number;
}

/** A node's rows are those from `start` to `end` in the splitter's list. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly depth: number;
}

export interface GrowingNode extends Branching, Stretch {
  /** Its number in the sapling. */
  readonly id: number;
  /** The split that it will take when its turn comes. */
  readonly split: Split | undefined;
  /** Where the rows that the split sends right start. */
  readonly middle: number;
}

export interface GrowthOptions {
  /** Draws each node's columns. Without it they are considered in order. */
  readonly random?: Random;
  /** Called when a node has been split, or has become a leaf with no children. */
  readonly onSettled?: (node: GrowingNode, children: readonly GrowingNode[], sapling: Sapling) => void;
}

export function growTree(splitter: Splitter, rules: GrowthRules, all: Stretch, options: GrowthOptions = {}) {
  const columns = Array.from({ length: rules.columnCount }, (_, column) => column);
  const sapling = new Sapling();
  const examine = (start: number, end: number, depth: number): GrowingNode => {
    const leaf = splitter.load(start, end);
    const { weight, impurity, value } = leaf;
    const maySplit = !splitter.isPure && depth < rules.maxDepth && end - start >= rules.minRowsToSplit;
    const split = maySplit ? bestSplit(splitter, rules, columns, options.random) : undefined;
    const middle = split ? splitter.partition(split.test) : end;
    return { id: sapling.add(leaf), weight, impurity, value, start, middle, end, depth, split };
  };

  splitter.take(all.start, all.end);
  const root = examine(all.start, all.end, all.depth);
  const waiting = [root];
  const isDepthFirst = rules.maxLeaves === Infinity;
  const wait = isDepthFirst ? push : insertByGain;
  for (let node = waiting.pop(), leaves = 1; node; node = waiting.pop()) {
    const { start, middle, end, depth, split } = node;
    if (!split || leaves === rules.maxLeaves) {
      options.onSettled?.(node, [], sapling);
      continue;
    }
    if (isDepthFirst) splitter.focus(start, end, rules.maxFeatures * levelsBelow(node, rules));
    sapling.split(node.id, split.test);
    const left = examine(start, middle, depth + 1);
    const right = examine(middle, end, depth + 1);
    wait(waiting, right);
    wait(waiting, left);
    leaves++;
    options.onSettled?.(node, [left, right], sapling);
  }
  return { tree: sapling.toTree(), root };
}

/** A split that gains nothing is still taken, since the next may gain a lot, as in XOR. */
function bestSplit(splitter: Splitter, rules: GrowthRules, columns: number[], random?: Random): Split | undefined {
  splitter.begin(rules.leaf);
  for (let tried = 0; tried < columns.length && !splitter.hasPerfectSplit; tried++) {
    // If none of the drawn columns can split the node, more are drawn.
    if (tried >= rules.maxFeatures && splitter.hasSplit) break;
    if (random) swap(columns, tried, tried + random.below(columns.length - tried));
    splitter.consider(columns[tried]);
  }
  const split = splitter.best();
  return split && split.merit >= rules.minGain ? split : undefined;
}

/** About how many more times the node's rows will be split. */
function levelsBelow({ start, end, depth }: Stretch, { maxDepth }: GrowthRules): number {
  return Math.min(maxDepth - depth - 1, 31 - Math.clz32(end - start));
}

function push(waiting: GrowingNode[], node: GrowingNode): void {
  waiting.push(node);
}

/** When leaves are rationed, the greatest gain is served first. */
function insertByGain(waiting: GrowingNode[], node: GrowingNode): void {
  const gainOf = ({ split }: GrowingNode) => split?.merit ?? Infinity;
  waiting.splice(waiting.findLastIndex((other) => gainOf(other) <= gainOf(node)) + 1, 0, node);
}

function swap(items: number[], first: number, second: number): void {
  const item = items[first];
  items[first] = items[second];
  items[second] = item;
}
