/** The textbook's search for a split, for any impurity: sort the rows, and move them to the left one at a time. */
import { OptionError, quote } from "../../data/errors.js";
import { indices, sum } from "../../data/vector.js";
import type { NodeRanks } from "./fast/node-ranks.js";
import type { NodeSums } from "./fast/node-sums.js";
import { GAP } from "./fast/ranked-columns.js";
import { CONSTANT, CUT, LOST, type SplitSearch, type SplitWorkspace, WON } from "./fast/split-workspace.js";
import type { Impurity } from "./growth.js";

export function plainSearch(impurity: Impurity, node: NodeSums, table: NodeRanks, space: SplitWorkspace): SplitSearch {
  const { kernel, found, nodeSums, leftSums, at } = space;

  /** The weight of one side, times its impurity. */
  function costOf(side: (total: number, left: number) => number): number {
    let slot = 0;
    const sums = Array.from(nodeSums, (total) => {
      if (node.isRegression) return side(total, leftSums[slot++]);
      // Rounding can leave a weight just below zero.
      return total > 0 ? Math.abs(side(total, leftSums[slot++])) : 0;
    });
    const weight = node.isRegression ? sums[0] : sum(sums);
    const value = weight > 0 ? impurity(sums) : 0;
    if (Number.isFinite(value) && weight * value >= -node.tolerance) return weight * value;
    const problem = `criterion gave ${quote(value)} for [${sums.join(", ")}]`;
    throw new OptionError(`${problem}. An impurity is a finite number, at least 0.`, "criterion");
  }

  const cost = () => costOf((_, left) => left) + costOf((total, left) => total - left);

  /** Tries the cut after each known value. */
  function sweep(order: readonly number[], ranks: Int32Array, gapBranch: number): boolean {
    let won = false;
    node.clearLeft();
    for (let leftRows = 1; leftRows < order.length; leftRows++) {
      kernel.addRow(order[leftRows - 1], at.leftSums);
      const [below, above] = [ranks[order[leftRows - 1]], ranks[order[leftRows]]];
      if (below === above || below === GAP || !kernel.accept(cost(), at.leftSums, leftRows, 0)) continue;
      found.set([below, gapBranch], CUT);
      won = true;
    }
    return won;
  }

  return {
    cost,
    leastCost: () => 0,
    tryCuts(column, into) {
      const { ranks } = into;
      table.fetch(column, node, into);
      if (ranks.subarray(0, node.rows).every((rank) => rank === ranks[0])) return CONSTANT;
      const positions = Array.from(indices(node.rows));
      const missing = positions.filter((position) => ranks[position] === GAP);
      const known = positions.filter((position) => ranks[position] !== GAP).sort((a, b) => ranks[a] - ranks[b]);
      if (missing.length === 0) return sweep(known, ranks, GAP) ? WON : LOST;
      const wonOnRight = sweep([...known, ...missing], ranks, 1);
      return sweep([...missing, ...known], ranks, 0) || wonOnRight ? WON : LOST;
    },
  };
}
