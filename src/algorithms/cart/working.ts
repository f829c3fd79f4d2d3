/** CART's working: each node's candidate splits, then the pruning. */
import { conditionOf, conditionText, numberText } from "../../compute/trees/conditions.js";
import { type LabelledTree, predictionOf } from "../../compute/trees/describe.js";
import type { Split, Splitter } from "../../compute/trees/splitter.js";
import { leafCount, type Test, type Tree } from "../../compute/trees/tree.js";
import type { Fitted } from "../../data/learner.js";
import { columnAt } from "../../data/schema.js";
import type { Step, StepTable } from "../../data/working.js";
import type { GrowingNode, GrowthOptions, GrowthRules } from "./cart.js";
import type { AlphaSearch } from "./choose-alpha.js";
import { pruningPath } from "./pruning.js";
import type { FittedTree } from "./trainer.js";

const MAX_TABLE_ROWS = 20;
/** On a large input, nodes with a smaller share of the rows go unreported, and so does all after MAX_NODES. */
const MIN_SHARE_OF_ROWS = 1 / 200;
const MAX_NODES = 1000;

export class Working {
  readonly #onStep: (step: Step) => void;
  readonly #names: Omit<LabelledTree, "tree">;
  readonly #modelOf: (fitted: FittedTree) => Fitted;

  constructor(onStep: (step: Step) => void, names: Omit<LabelledTree, "tree">, modelOf: (f: FittedTree) => Fitted) {
    this.#onStep = onStep;
    this.#names = names;
    this.#modelOf = modelOf;
  }

  /** Returns what to call as each node is settled. */
  watch(splitter: Splitter, rules: GrowthRules): GrowthOptions["onSettled"] {
    const turns = new Map<number, number>();
    const places = new Map<number, string>();
    let first: GrowingNode | undefined;
    return (node, children, sapling) => {
      first ??= node;
      const [root, turn, place] = [first, turns.size, places.get(node.id) ?? "All rows"];
      const { weight, impurity, depth, split } = node;
      const rows = node.end - node.start;
      if (rows < MIN_SHARE_OF_ROWS * root.end || turn >= MAX_NODES) return;
      turns.set(node.id, turn);
      if (!split || children.length === 0) {
        const answer = this.#names.classes ? predictionOf(this.#names, node.value) : numberText(node.value[0]);
        this.#onStep({ kind: "leaf", title: `${place}: predict ${answer}`, depth, facts: { rows, weight, impurity } });
        return;
      }
      const { test } = split;
      for (const [branch, child] of children.entries()) places.set(child.id, this.#testText(test, branch));
      const treeSoFar = () => sapling.toTree((other) => (turns.get(other) ?? Infinity) <= turn);
      this.#onStep({
        kind: "split",
        title: `${place}: split on ${this.#testText(test, 0)}`,
        depth,
        facts: { rows, weight, impurity, gain: split.gain / weight },
        table: this.#candidates(splitter, rules, node),
        snapshot: { model: () => this.#modelOf({ tree: treeSoFar(), ccpAlpha: 0 }) },
      });
    };
  }

  searched({ alphas, nLeaves, errors, best }: AlphaSearch): void {
    const stride = Math.ceil(alphas.length / MAX_TABLE_ROWS);
    const isShown = (at: number) => at === best || at === 0 || (alphas.length - 1 - at) % stride === 0;
    const rows = [...alphas.keys()].filter(isShown).map((at) => [alphas[at], nLeaves[at], errors[at]]);
    this.#onStep({
      kind: "validate",
      title: `Cross-validation favours ${leavesText(nLeaves[best])}`,
      facts: { alpha: alphas[best], error: errors[best] },
      table: { columns: ["alpha", "leaves", "held-out error"], rows },
    });
  }

  pruned(full: Tree, fitted: FittedTree): void {
    const { ccpAlpha: alpha, tree } = fitted;
    const snapshot = { model: () => this.#modelOf(fitted) };
    if (alpha === 0) {
      this.#onStep({ kind: "tree", title: `The tree has ${leavesText(leafCount(tree))}`, snapshot });
      return;
    }
    const { ccpAlphas, nLeaves, impurities } = pruningPath(full);
    const stop = ccpAlphas.findLastIndex((cutFrom) => cutFrom <= alpha);
    const nearStop = [...ccpAlphas.keys()].filter((at) => at > 0 && Math.abs(at - stop) <= MAX_TABLE_ROWS / 2);
    const rows = nearStop.map((at) => [ccpAlphas[at], nLeaves[at], impurities[at], at <= stop ? "cut" : "kept"]);
    this.#onStep({
      kind: "prune",
      title: `Pruning leaves ${leavesText(leafCount(tree))} of ${leafCount(full)}`,
      facts: { alpha },
      table: { columns: ["weakest link's alpha", "leaves without it", "impurity without it", "decision"], rows },
      snapshot,
    });
  }

  /** Each column's best split, from the search that grows the tree. A subset whose gain is only chance is not one. */
  #candidates(splitter: Splitter, rules: GrowthRules, { start, end, weight, impurity }: GrowingNode): StepTable {
    const splits: Split[] = [];
    splitter.load(start, end);
    for (let column = 0; column < rules.columnCount; column++) {
      splitter.begin(rules.leaf);
      splitter.consider(column);
      const split = splitter.best();
      if (split) splits.push(split);
    }
    const shown = splits.sort((a, b) => b.merit - a.merit).slice(0, MAX_TABLE_ROWS);
    const isDiscounted = shown.some(({ gain, merit }) => merit < gain);
    const rowOf = ({ test, gain, merit }: Split) => [
      this.#testText(test, 0),
      Math.max(impurity - gain / weight, 0),
      gain / weight,
      ...(isDiscounted ? [merit / weight] : []),
    ];
    const columns = ["best split", "impurity after", "gain", ...(isDiscounted ? ["gain that holds"] : [])];
    return { columns, rows: shown.map(rowOf) };
  }

  #testText(test: Test, branch: number): string {
    const column = columnAt(this.#names.schema, test.column);
    return `${column.name} ${conditionText(conditionOf(test, branch), column)}`;
  }
}

function leavesText(count: number): string {
  return count === 1 ? "1 leaf" : `${count} leaves`;
}
