/** CART's working: each node's candidate splits, then the pruning. */
import type { Fitted } from "../../data/learner.js";
import { MOST_ROWS, stepTable, type Trace } from "../../data/trace.js";
import type { Step, StepTable } from "../../data/working.js";
import type { TreeBuilder } from "../trees/builder.js";
import { testText } from "../trees/conditions.js";
import { answerText } from "../trees/describe.js";
import type { SplitFinder } from "../trees/fast/split-finder.js";
import type { GrowingNode, GrowthRules, Split } from "../trees/growth.js";
import { leafCount, type Names, type Tree } from "../trees/tree.js";
import { excerpt, MIN_REPORTED_SHARE } from "../trees/working.js";
import type { AlphaSearch } from "./choose-alpha.js";
import { pruningPath } from "./pruning.js";

/** Each split that is reported costs a second search. */
const MAX_REPORTED_NODES = 1000;

/** Given a tree that starts to grow, returns what to call when a node has been split, or has become a leaf. */
export type Watcher = (
  builder: TreeBuilder,
  finder: SplitFinder,
  rules: GrowthRules,
  root: GrowingNode,
) => (node: GrowingNode, children: readonly GrowingNode[]) => void;

export function nodeSteps(trace: Trace, names: Names, modelOf: (tree: Tree) => Fitted): Watcher {
  const turns = new Map<number, number>();
  const places = new Map<number, string>();
  return (builder, finder, rules, root) => (node, children) => {
    const { id, weight, impurity, depth, split } = node;
    const [turn, place, rows] = [turns.size, places.get(id) ?? "All rows", node.end - node.start];
    if (rows < MIN_REPORTED_SHARE * root.end || turn >= MAX_REPORTED_NODES) return;
    turns.set(id, turn);
    const facts = { rows, weight, impurity };
    if (!split || children.length === 0) {
      trace.step(() => ({ kind: "leaf", title: `${place}: predict ${answerText(names, node.value)}`, depth, facts }));
      return;
    }
    for (const [branch, child] of children.entries()) places.set(child.id, testText(names.schema, split.test, branch));
    trace.step(() => ({
      kind: "split",
      title: `${place}: split on ${testText(names.schema, split.test, 0)}`,
      depth,
      facts: { ...facts, gain: split.gain / weight },
      table: candidates(names, finder, rules, node),
      snapshot: { model: () => modelOf(builder.toTree((other) => (turns.get(other) ?? Infinity) <= turn)) },
    }));
  };
}

/** Each column's best split, from the search that grows the tree. A subset whose gain is only chance is not one. */
function candidates({ schema }: Names, finder: SplitFinder, rules: GrowthRules, node: GrowingNode): StepTable {
  const { start, end, weight, impurity } = node;
  const splits: Split[] = [];
  finder.load(start, end);
  for (let column = 0; column < rules.columnCount; column++) {
    finder.begin(rules);
    finder.consider(column);
    const split = finder.best();
    if (split) splits.push(split);
  }
  splits.sort((a, b) => b.merit - a.merit);
  const isDiscounted = splits.some(({ gain, merit }) => merit < gain);
  const columns = ["best split", "impurity after", "gain", ...(isDiscounted ? ["gain that holds"] : [])];
  return stepTable(columns, splits, ({ test, gain, merit }) => [
    testText(schema, test, 0),
    Math.max(impurity - gain / weight, 0),
    gain / weight,
    ...(isDiscounted ? [merit / weight] : []),
  ]);
}

export function searchStep({ alphas, nLeaves, errors, best }: AlphaSearch): Step {
  const stride = Math.ceil(alphas.length / MOST_ROWS);
  const isShown = (at: number) => at === best || at === 0 || (alphas.length - 1 - at) % stride === 0;
  const rows = [...alphas.keys()].filter(isShown).map((at) => [alphas[at], nLeaves[at], errors[at]]);
  return {
    kind: "validate",
    title: `Cross-validation favours ${leavesText(nLeaves[best])}`,
    facts: { alpha: alphas[best], error: errors[best] },
    table: excerpt(["alpha", "leaves", "held-out error"], rows, alphas.length),
  };
}

export function pruningStep(full: Tree, tree: Tree, alpha: number, model: () => Fitted): Step {
  const leaves = leavesText(leafCount(tree));
  if (alpha === 0) return { kind: "tree", title: `The tree has ${leaves}`, snapshot: { model } };
  const { ccpAlphas, nLeaves, impurities } = pruningPath(full);
  const stop = ccpAlphas.findLastIndex((cutFrom) => cutFrom <= alpha);
  const nearStop = [...ccpAlphas.keys()].filter((at) => at > 0 && Math.abs(at - stop) <= MOST_ROWS / 2);
  const rows = nearStop.map((at) => [ccpAlphas[at], nLeaves[at], impurities[at], at <= stop ? "cut" : "kept"]);
  const columns = ["weakest link's alpha", "leaves without it", "impurity without it", "decision"];
  return {
    kind: "prune",
    title: `Pruning keeps ${leaves} of ${leafCount(full)}`,
    facts: { alpha },
    table: excerpt(columns, rows, ccpAlphas.length - 1),
    snapshot: { model },
  };
}

function leavesText(count: number): string {
  return count === 1 ? "1 leaf" : `${count} leaves`;
}
