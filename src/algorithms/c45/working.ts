/** C4.5's working: each node's candidates with their entropy, gain and gain ratio, and each pruning decision. */
import { columnAt } from "../../data/schema.js";
import { MOST_ROWS, type Trace } from "../../data/trace.js";
import { argMax } from "../../data/vector.js";
import type { Step } from "../../data/working.js";
import { testText } from "../trees/conditions.js";
import type { Names } from "../trees/tree.js";
import { excerpt, MIN_REPORTED_SHARE } from "../trees/working.js";
import type { Candidate, Choice } from "./candidates.js";
import { C45Model } from "./model.js";
import { entropyOf, errorsAsLeaf, type Node, type Question, testOf, toTree } from "./node.js";
import type { Settings } from "./options.js";

/** Snapshots copy the tree, so they stop once this many nodes have been grown. */
const MAX_NODES_TO_COPY = 2000;

export type Working = ReturnType<typeof c45Working>;

export function c45Working(trace: Trace, names: Required<Names>, { criterion }: Settings) {
  const { schema, classes } = names;
  const places = new Map<Node, { name: string; depth: number }>();
  let root: Node;

  function report(node: Node, what: string, step: Omit<Step, "title">, changesTree = false): void {
    const least = MIN_REPORTED_SHARE * root.weight;
    if (node.weight > 0 ? node.weight < least : least > 1) return;
    const { name, depth } = places.get(node) ?? { name: "All rows", depth: 0 };
    const tree = changesTree && places.size < MAX_NODES_TO_COPY ? toTree(root) : undefined;
    const snapshot = tree && { model: () => new C45Model({ ...names, tree }) };
    trace.step(() => ({ ...step, title: `${name}: ${what}`, depth, snapshot }));
  }

  function questionText(question: Question): string {
    return question.cut ? testText(schema, testOf(question), 0) : columnAt(schema, question.column).name;
  }

  function candidateTable(candidates: readonly Candidate[], { best, averageGain }: Choice) {
    const hasPenalty = candidates.some(({ penalty }) => penalty > 0);
    const leading = new Set([best, ...candidates.toSorted((a, b) => b.gain - a.gain).slice(0, MOST_ROWS - 1)]);
    const rowOf = (candidate: Candidate) => {
      const { entropy, gain, penalty, splitInformation, ratio } = candidate;
      const gains = hasPenalty ? [gain + penalty, penalty] : [gain];
      const doubt = criterion === "gain_ratio" && gain < averageGain ? "below average gain" : "";
      return [
        questionText(candidate),
        entropy,
        ...gains,
        splitInformation,
        ratio,
        candidate === best ? "chosen" : doubt,
      ];
    };
    const gainColumns = hasPenalty ? ["gain", "less cost of cut"] : ["gain"];
    const columns = ["split", "entropy", ...gainColumns, "split information", "gain ratio", ""];
    return excerpt(columns, candidates.filter((candidate) => leading.has(candidate)).map(rowOf), candidates.length);
  }

  return {
    leftOut(column: number): void {
      const title = `Leave out ${columnAt(schema, column).name}: its many categories would mostly fit noise`;
      trace.step(() => ({ kind: "leave out", title }));
    },

    settled(node: Node, candidates: readonly Candidate[], choice: Choice): void {
      root ??= node;
      const facts = { rows: node.weight, entropy: entropyOf(node.counts) };
      const { split } = node;
      if (!split) {
        const reason = candidates.length === 0 ? "" : ", since no split gains anything";
        report(node, `predict ${classes[argMax(node.basis)]}${reason}`, { kind: "leaf", facts });
        return;
      }
      const depth = (places.get(node)?.depth ?? 0) + 1;
      for (const [branch, child] of split.children.entries())
        places.set(child, { name: testText(schema, testOf(split), branch), depth });
      const guard = criterion === "gain_ratio" && { "average gain": choice.averageGain };
      const step = { kind: "split", facts: { ...facts, ...guard }, table: candidateTable(candidates, choice) };
      report(node, `split on ${questionText(split)}`, step, true);
    },

    collapsed(node: Node): void {
      const facts = { rows: node.weight, "training errors": errorsAsLeaf(node.counts) };
      report(node, "collapse to a leaf, since the subtree makes no fewer errors", { kind: "collapse", facts }, true);
    },

    weighed(node: Node, asLeaf: number, asSubtree: number, asLargestBranch: number, raised: boolean): void {
      const raising = Number.isFinite(asLargestBranch) && { "as largest branch": asLargestBranch };
      const facts = { "estimated errors as a leaf": asLeaf, "as a subtree": asSubtree, ...raising };
      const decision = node.split ? "keep the subtree" : "prune to a leaf";
      report(node, raised ? "raise the largest branch" : decision, { kind: "prune", facts }, raised || !node.split);
    },
  };
}
