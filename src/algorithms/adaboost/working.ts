import { withoutNoise } from "../../data/figures.js";
import type { Rows } from "../../data/input.js";
import type { Fitted } from "../../data/learner.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { isSmall, rowsShown, stepTable } from "../../data/trace.js";
import { argMax, indices, sum } from "../../data/vector.js";
import type { Explanation, Step } from "../../data/working.js";
import { treeText } from "../trees/describe.js";
import type { Names } from "../trees/tree.js";
import { excerpt, largestFirst } from "../trees/working.js";
import { isTree, type Member, type Round, type Voters, votesOf, type WeightedRows } from "./members.js";

/** A small table shows its rows in order, and a larger one the heaviest first. `positions` are the rows' in X. */
export function roundStep(
  count: number,
  { member, error, alpha, weights, votes }: Round,
  { X, classes, codes }: WeightedRows,
  { positions, learningRate }: { positions?: Int32Array; learningRate: number },
  model: () => Fitted,
): Step {
  const order = indices(weights.length);
  if (!isSmall(order.length)) order.sort((a, b) => weights[b] - weights[a] || a - b);
  // The next weights are worked out as adaboost.ts's are, by shrinking the right rows, which cannot overflow.
  const [factor, shrink] = [Math.exp(alpha), Math.exp(-alpha)];
  const shrunkTotal = error + (1 - error) * shrink;
  const reweighs = error > 0 && Number.isFinite(factor);
  const columns = [
    "row",
    "weight",
    "class",
    "predicted",
    "",
    ...(reweighs ? ["× e^alpha if wrong", "next weight"] : []),
  ];
  const table = stepTable(columns, order, (row) => {
    const [weight, isWrong] = [weights[row], codes[row] !== votes[row]];
    const next = reweighs ? [weight * (isWrong ? factor : 1), (weight * (isWrong ? 1 : shrink)) / shrunkTotal] : [];
    return [
      (positions?.[row] ?? row) + 1,
      weight,
      classes[codes[row]],
      classes[votes[row]],
      isWrong ? "wrong" : "",
      ...next,
    ];
  });
  const formula = count === 1 && error > 0 && { "alpha is": alphaFormula(classes.length, learningRate) };
  const halved = classes.length === 2 && { "half alpha": alpha / 2 };
  const text = memberText(member, { schema: X.schema, classes });
  return {
    kind: "round",
    title: `Round ${count}: ${text}${error === 0 ? ", which is never wrong, so boosting stops" : ""}`,
    facts: {
      error,
      ...formula,
      alpha,
      ...(reweighs && { ...halved, "e^alpha": factor, "new total": shrunkTotal * factor }),
    },
    table: { ...table, hasFactors: true },
    snapshot: { values: positions ? undefined : weights.slice(), model },
  };
}

function alphaFormula(classCount: number, learningRate: number): string {
  const odds = `ln((1 − error) / error)${classCount > 2 ? ` + ln ${classCount - 1}` : ""}`;
  return learningRate === 1 ? odds : `${learningRate} × (${odds})`;
}

export function explainVotes(state: Voters, X: Rows, tally: Matrix): Explanation[] {
  const { members, alphas, classes } = state;
  const loudest = largestFirst(alphas)
    .slice(0, rowsShown(members.length))
    .sort((a, b) => a - b);
  const shown = Array.from(loudest, (round) => ({
    round,
    text: memberText(members[round], state),
    votes: votesOf(members[round], X, classes),
  }));
  const isCut = shown.length < members.length;
  const title = isCut ? `The ${shown.length} rounds with most say, of ${members.length}` : "Each round's vote";
  return Array.from(indices(X.rows), (row) => {
    const totals = rowOf(tally, row);
    const votes = shown.map(({ round, text, votes }) => [round + 1, text, classes[votes[row]], alphas[round]]);
    const unshown = (code: number) =>
      withoutNoise(totals[code] - sum(shown.map(({ round, votes }) => (votes[row] === code ? alphas[round] : 0))));
    const shares = classes.map((label, code) => [
      label,
      totals[code],
      totals[code] / sum(alphas),
      ...(isCut ? [unshown(code)] : []),
    ]);
    const steps = [
      { kind: "votes", title, table: excerpt(["round", "classifier", "vote", "alpha"], votes, members.length) },
      {
        kind: "totals",
        title: "All votes, weighted by alpha",
        table: { columns: ["class", "total", "share", ...(isCut ? ["from the rounds not shown"] : [])], rows: shares },
      },
    ];
    return { prediction: classes[argMax(totals)], steps };
  });
}

/** A stump in full, such as "x ≤ 3.5: a; x > 3.5: b". */
function memberText(member: Member, { schema, classes }: Names): string {
  if (!isTree(member)) return String(Reflect.get(member, "kind") ?? "classifier");
  if (member.kinds.length > 3) return `a tree of ${member.kinds.length} nodes`;
  return treeText({ schema, classes, tree: member })
    .replace(/ \([^()]*\)$/gm, "")
    .replace("\n", "; ");
}
