/** Grows any number of trees on the same rows, whose columns are ranked once. Weights and targets may change. */
import { COST } from "../../../compute/threads/costs.js";
import { type Task, Team, withTeam } from "../../../compute/threads/team.js";
import type { ArrayType } from "../../../compute/typed-array.js";
import { Random } from "../../../data/random.js";
import { TreeBuilder } from "../../trees/builder.js";
import { rankTable } from "../../trees/fast/ranked-columns.js";
import { rootOf, SplitFinder, type TrainingSet } from "../../trees/fast/split-finder.js";
import type { GrowingNode, GrowthRules, NodeRows, Targets } from "../../trees/growth.js";
import type { Tree } from "../../trees/tree.js";
import { checkedTotal, type Examples } from "../examples.js";
import { featureCount, type GrowthSettings, growthRules } from "../options.js";

/** The loop in cart.ts. */
export type GrowTree = (finder: SplitFinder, rules: GrowthRules, rows: NodeRows) => { tree: Tree; root: GrowingNode };

/** A finder that has taken all the rows. */
export interface Search {
  readonly finder: SplitFinder;
  readonly rules: GrowthRules;
  readonly root: NodeRows;
}

export interface Grower {
  /** New targets `y`, such as a round's gradients, hold until they are replaced. */
  (weights: Float64Array, changes?: { y?: Targets["y"] }): Tree;
  /** For going over a grown tree's splits again. It is good until the next tree is grown. */
  searchOf(weights: Float64Array): Search;
}

/** Roughly how long these trees take on one core, or 0 if they cannot leave this thread. */
export function growingMs({ X, targets }: Examples, trees: number, columnsPerNode: number, maxDepth = Infinity) {
  if (typeof targets.impurity === "function") return 0;
  const levels = Math.min(maxDepth, Math.log2(X.rows) + 1);
  return X.rows * (X.cols * COST.rankedCell + trees * columnsPerNode * levels * COST.splitCell);
}

/** Runs `body` with a grower that has as many threads as one of its trees deserves. */
export function withGrower<R>(grow: GrowTree, examples: Examples, settings: GrowthSettings, body: (g: Grower) => R): R {
  const ms = growingMs(examples, 1, examples.X.cols, settings.maxDepth);
  return withTeam(ms < COST.leastSharedTree ? Math.min(ms, Number.MIN_VALUE) : ms, (team) =>
    body(treeGrower(grow, examples, settings, { team })),
  );
}

export function treeGrower(
  growTree: GrowTree,
  { X, targets }: Examples,
  settings: GrowthSettings,
  { team = new Team(), isBoosted = false },
): Grower {
  const random = featureCount(settings.maxFeatures, X.cols) < X.cols ? Random.seeded(settings.seed, "cart") : undefined;
  const set = {
    ranked: rankTable(X, team),
    targets: { ...targets, y: team.reserve(targets.y.constructor as ArrayType<Targets["y"]>, X.rows) },
    weights: team.allocate(Float64Array, X.rows),
    rows: team.allocate(Int32Array, X.rows),
    isBoosted,
  };
  set.targets.y.set(targets.y);
  const finder = new SplitFinder(set);
  const weigh = (weights: Float64Array) => {
    set.weights.set(weights);
    return growthRules(settings, X, checkedTotal(weights), random);
  };
  const grow: Grower = (weights, { y } = {}) => {
    if (y) set.targets.y.set(y);
    const rules = weigh(weights);
    const orderMatters = random || rules.maxLeaves < Infinity;
    if (orderMatters || team.threads === 1) return growTree(finder, rules, rootOf(set)).tree;
    return growOnThreads(team, growingTask(growTree), set, rules);
  };
  grow.searchOf = (weights) => {
    const [rules, root] = [weigh(weights), rootOf(set)];
    finder.take(root);
    return { finder, rules, root };
  };
  return grow;
}

/** A subtree has at most this share of the rows, so that no thread is left long with the last one. */
const SUBTREE_SHARE = 1 / 12;
const ONE_SPLIT = 0;
const WHOLE_SUBTREE = 1;
const NODE_FIELDS = 3;

/** `nodes` has the start, end and depth of each in this round; `middle` is where the second child's rows start. */
type GrowingTask = Task<{ set: TrainingSet; rules: GrowthRules; nodes: Int32Array }, { tree: Tree; middle?: number }>;

export const growingTask = (growTree: GrowTree): GrowingTask => ({
  name: "cart/grow",
  start({ set, rules, nodes }) {
    const finder = new SplitFinder(set);
    return (chunk, phase) => {
      const [start, end, depth] = nodes.subarray(chunk * NODE_FIELDS);
      const maxDepth = phase === ONE_SPLIT ? Math.min(depth + 1, rules.maxDepth) : rules.maxDepth;
      const { tree, root } = growTree(finder, { ...rules, maxDepth }, { start, end, depth });
      if (phase === ONE_SPLIT) finder.giveBack(root);
      return { tree, middle: root.split && root.middle };
    };
  },
});

/**
 * Large nodes are split a level at a time, and what is left is grown as whole subtrees, side by side. A node's split
 * depends on its rows alone, so the tree is the one that a single thread grows.
 */
function growOnThreads(team: Team, task: GrowingTask, set: TrainingSet, rules: GrowthRules): Tree {
  const root = { ...rootOf(set), id: 0 };
  const nodes = team.allocate(Int32Array, root.end * NODE_FIELDS);
  const run = team.prepare(task, { set, rules, nodes });
  const builder = new TreeBuilder();
  const rowsOf = ({ start, end }: NodeRows) => end - start;
  const growEach = (leaves: (typeof root)[], phase: number) => {
    leaves.sort((a, b) => rowsOf(b) - rowsOf(a));
    for (const [at, { start, end, depth }] of leaves.entries()) nodes.set([start, end, depth], at * NODE_FIELDS);
    return run(leaves.length, { phase }).flatMap(({ tree, middle }, at) => {
      const { id, start, end, depth } = leaves[at];
      const firstChild = builder.attach(tree, id);
      if (middle === undefined) return [];
      const left = { id: firstChild, start, end: middle, depth: depth + 1 };
      const right = { id: firstChild + 1, start: middle, end, depth: depth + 1 };
      return [left, right].filter((_, branch) => tree.impurities[1 + branch] > 0);
    });
  };
  const small: (typeof root)[] = [];
  for (let large = [root]; large.length > 0; ) {
    const children = growEach(large, ONE_SPLIT);
    large = [];
    for (const child of children) (rowsOf(child) > SUBTREE_SHARE * rowsOf(root) ? large : small).push(child);
  }
  growEach(small, WHOLE_SUBTREE);
  return builder.toTree();
}
