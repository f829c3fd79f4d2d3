/** The textbook's search for a split, for any impurity: sort the rows, and move them to the left one at a time. */
import { OptionError, quote } from "../../data/errors.js";
import { indices, sum } from "../../data/vector.js";
import type { NodeSums } from "./fast/node-sums.js";
import { GAP } from "./fast/ranked-columns.js";
import { COST, RANK_BELOW, type SplitSearch, type SplitWorkspace } from "./fast/split-workspace.js";
import type { GrowthRules, Impurity } from "./growth.js";

export function plainSearch(impurity: Impurity, node: NodeSums, { found, leftSums }: SplitWorkspace): SplitSearch {
  const isRegression = node.classCount === 0;
  let rules: GrowthRules;

  /** The weight of some of the node's rows, and that times their impurity. */
  function measure(sumAt: (slot: number) => number) {
    const sums = new Array<number>(node.classCount || node.width).fill(0);
    for (let slot = 0; slot < node.width; slot++) {
      // Rounding can leave a weight just below zero.
      if (isRegression) sums[slot] = sumAt(slot);
      else sums[node.classOfSlot[slot]] = Math.abs(sumAt(slot));
    }
    const weight = isRegression ? sums[0] : sum(sums);
    const value = weight > 0 ? impurity(sums) : 0;
    if (Number.isFinite(value) && weight * value >= -node.tolerance) return { weight, cost: weight * value };
    const problem = `criterion gave ${quote(value)} for [${sums.join(", ")}]`;
    throw new OptionError(`${problem}. An impurity is a finite number, at least 0.`, "criterion");
  }

  function offerSums(leftRows: number): boolean {
    if (Math.min(leftRows, node.rows - leftRows) < rules.minLeafRows) return false;
    const left = measure((slot) => leftSums[slot]);
    const right = measure((slot) => node.total(slot) - leftSums[slot]);
    const isAllowed = Math.min(left.weight, right.weight) >= rules.minLeafWeight;
    const wins = isAllowed && left.cost + right.cost < found[COST] - node.tolerance;
    if (wins) found.set([left.cost + right.cost, left.weight], COST);
    return wins;
  }

  function moveLeft(position: number): void {
    const weight = node.weightOf(position);
    leftSums[isRegression ? 0 : node.slotOf(position)] += weight;
    if (!isRegression) return;
    const deviation = node.deviationOf(position);
    leftSums[1] += weight * deviation;
    leftSums[2] += weight * deviation * deviation;
  }

  /** Tries the cut after each known value. */
  function sweep(order: readonly number[], ranks: Int32Array, gapBranch: number): boolean {
    let won = false;
    leftSums.fill(0);
    for (let leftRows = 1; leftRows < order.length; leftRows++) {
      moveLeft(order[leftRows - 1]);
      const [below, above] = [ranks[order[leftRows - 1]], ranks[order[leftRows]]];
      if (below === above || below === GAP || !offerSums(leftRows)) continue;
      found.set([below, above === GAP ? Infinity : above, gapBranch], RANK_BELOW);
      won = true;
    }
    return won;
  }

  return {
    nodeCost: () => Math.max(measure((slot) => node.total(slot)).cost, 0),
    begin(given) {
      rules = given;
      found[COST] = Infinity;
    },
    reprice: (cost) => found.set([cost], COST),
    offerSums,
    offerCuts({ ranks }) {
      const positions = Array.from(indices(node.rows));
      const missing = positions.filter((at) => ranks[at] === GAP);
      const known = positions.filter((at) => ranks[at] !== GAP).sort((a, b) => ranks[a] - ranks[b]);
      if (missing.length === 0) return sweep(known, ranks, GAP);
      const wonOnRight = sweep([...known, ...missing], ranks, 1);
      return sweep([...missing, ...known], ranks, 0) || wonOnRight;
    },
  };
}
