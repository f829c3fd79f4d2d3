import type { Rows } from "../../data/input.js";
import type { Fitted } from "../../data/learner.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { MOST_ROWS, stepTable } from "../../data/trace.js";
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
  positions: Int32Array | undefined,
  model: () => Fitted,
): Step {
  const order = indices(weights.length);
  if (order.length > MOST_ROWS) order.sort((a, b) => weights[b] - weights[a] || a - b);
  const table = stepTable(["row", "weight", "class", "predicted", ""], order, (row) => [
    positions?.[row] ?? row,
    weights[row],
    classes[codes[row]],
    classes[votes[row]],
    codes[row] === votes[row] ? "" : "wrong",
  ]);
  return {
    kind: "round",
    title: `Round ${count}: ${memberText(member, { schema: X.schema, classes })}`,
    facts: { error, alpha },
    table,
    snapshot: { values: positions ? undefined : weights.slice(), model },
  };
}

export function explainVotes(state: Voters, X: Rows, tally: Matrix): Explanation[] {
  const { members, alphas, classes } = state;
  const loudest = largestFirst(alphas)
    .slice(0, MOST_ROWS)
    .sort((a, b) => a - b);
  const shown = Array.from(loudest, (round) => ({
    round,
    text: memberText(members[round], state),
    votes: votesOf(members[round], X, classes),
  }));
  const title =
    shown.length < members.length
      ? `The ${shown.length} rounds with most say, of ${members.length}`
      : "Each round's vote";
  return Array.from(indices(X.rows), (row) => {
    const totals = rowOf(tally, row);
    const votes = shown.map(({ round, text, votes }) => [round + 1, text, classes[votes[row]], alphas[round]]);
    const shares = classes.map((label, code) => [label, totals[code], totals[code] / sum(alphas)]);
    const steps = [
      { kind: "votes", title, table: excerpt(["round", "classifier", "vote", "alpha"], votes, members.length) },
      {
        kind: "totals",
        title: "All votes, weighted by alpha",
        table: { columns: ["class", "total", "share"], rows: shares },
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
