/** C4.5's working: each node's candidates with their entropy, gain and gain ratio, and each pruning decision. */
import { conditionOf, conditionText } from "../../compute/trees/conditions.js";
import type { Tree } from "../../compute/trees/tree.js";
import type { Label } from "../../data/labels.js";
import type { Fitted } from "../../data/learner.js";
import { columnAt, type Schema } from "../../data/schema.js";
import { argMax } from "../../data/vector.js";
import type { Figure, Snapshot, Step, StepTable } from "../../data/working.js";
import type { Choice, GrowthRules } from "./c45.js";
import type { Candidate } from "./candidates.js";
import { entropyOf, errorsAsLeaf, type Node, type Question, testOf, toTree } from "./node.js";
import type { Estimates } from "./pruning.js";

const MAX_TABLE_ROWS = 20;
/** On a large input, nodes with a smaller share of the weight go unreported. */
const MIN_SHARE = 1 / 200;
/** Snapshots copy the tree, so they stop once this many nodes have been grown. */
const MAX_NODES_TO_COPY = 2000;

export interface Audience {
  readonly onStep: (step: Step) => void;
  readonly schema: Schema;
  readonly classes: readonly Label[];
  readonly criterion: GrowthRules["criterion"];
  modelOf(tree: Tree): Fitted;
}

export class Working {
  readonly #audience: Audience;
  readonly #places = new Map<Node, { name: string; depth: number }>();
  #root?: Node;

  constructor(audience: Audience) {
    this.#audience = audience;
  }

  leftOut(column: number): void {
    const { name } = columnAt(this.#audience.schema, column);
    this.#audience.onStep({
      kind: "leave out",
      title: `Leave out ${name}: its many categories would mostly fit noise`,
    });
  }

  settled(node: Node, candidates: readonly Candidate[], choice: Choice): void {
    this.#root ??= node;
    const facts = { rows: node.weight, entropy: entropyOf(node.counts) };
    const { split } = node;
    if (!split) {
      const reason = candidates.length === 0 ? "" : ", since no split gains anything";
      this.#report(node, `predict ${this.#audience.classes[argMax(node.basis)]}${reason}`, { kind: "leaf", facts });
      return;
    }
    const depth = (this.#places.get(node)?.depth ?? 0) + 1;
    for (const [branch, child] of split.children.entries())
      this.#places.set(child, { name: this.#text(split, branch), depth });
    const guard = this.#audience.criterion === "gain_ratio" && { "average gain": choice.averageGain };
    const table = this.#table(candidates, choice);
    this.#report(
      node,
      `split on ${this.#questionText(split)}`,
      { kind: "split", facts: { ...facts, ...guard }, table },
      true,
    );
  }

  collapsed(node: Node): void {
    const facts = { rows: node.weight, "training errors": errorsAsLeaf(node.counts) };
    this.#report(
      node,
      "collapse to a leaf, since the subtree makes no fewer errors",
      { kind: "collapse", facts },
      true,
    );
  }

  weighed(node: Node, { asLeaf, asSubtree, asLargestBranch }: Estimates, raised: boolean): void {
    const raising = Number.isFinite(asLargestBranch) && { "as largest branch": asLargestBranch };
    const facts = { "estimated errors as a leaf": asLeaf, "as a subtree": asSubtree, ...raising };
    const decision = node.split ? "keep the subtree" : "prune to a leaf";
    this.#report(node, raised ? "raise the largest branch" : decision, { kind: "prune", facts }, raised || !node.split);
  }

  #report(node: Node, what: string, step: Omit<Step, "title">, changesTree = false): void {
    const root = this.#root ?? node;
    if (node.weight > 0 ? node.weight < MIN_SHARE * root.weight : root.weight * MIN_SHARE > 1) return;
    const { name, depth } = this.#places.get(node) ?? { name: "All rows", depth: 0 };
    const snapshot = changesTree && this.#places.size < MAX_NODES_TO_COPY ? this.#snapshot(root) : undefined;
    this.#audience.onStep({ ...step, title: `${name}: ${what}`, depth, snapshot });
  }

  #snapshot(root: Node): Snapshot {
    const tree = toTree(root);
    return { model: () => this.#audience.modelOf(tree) };
  }

  #table(candidates: readonly Candidate[], { best, averageGain }: Choice): StepTable {
    const hasPenalty = candidates.some(({ penalty }) => penalty > 0);
    const leading = new Set([best, ...candidates.toSorted((a, b) => b.gain - a.gain).slice(0, MAX_TABLE_ROWS - 1)]);
    const verdict = (candidate: Candidate) => {
      if (candidate === best) return "chosen";
      return this.#audience.criterion === "gain_ratio" && candidate.gain < averageGain ? "below average gain" : "";
    };
    const rowOf = (candidate: Candidate): Figure[] => {
      const { entropy, gain, penalty, splitInformation, ratio } = candidate;
      const gains = hasPenalty ? [gain + penalty, penalty] : [gain];
      return [this.#questionText(candidate), entropy, ...gains, splitInformation, ratio, verdict(candidate)];
    };
    const columns = [
      "split",
      "entropy",
      "gain",
      ...(hasPenalty ? ["less cost of cut"] : []),
      "split information",
      "gain ratio",
      "",
    ];
    return { columns, rows: candidates.filter((candidate) => leading.has(candidate)).map(rowOf) };
  }

  #questionText(question: Question): string {
    return question.cut ? this.#text(question, 0) : columnAt(this.#audience.schema, question.column).name;
  }

  #text(question: Question, branch: number): string {
    const column = columnAt(this.#audience.schema, question.column);
    return `${column.name} ${conditionText(conditionOf(testOf(question), branch), column)}`;
  }
}
