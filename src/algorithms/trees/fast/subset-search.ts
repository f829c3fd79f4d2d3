/**
 * The best way to part a column's categories in two; gaps count as one more category.
 *
 * For regression or two classes, the best subset is a cut in the order of the categories' means (Breiman et al.,
 * 1984). For more classes no order is sure to hold it: a few categories are tried in every combination, and many are
 * ordered along the first principal component of their class shares (Coppersmith, Hong and Hosking, 1999).
 */
import { dot } from "../../../compute/linalg/rows.js";
import { argMax, sum } from "../../../data/vector.js";
import { heldOutShare } from "../held-out-gain.js";
import type { NodeSums } from "./node-sums.js";
import { COST, type ColumnRanks, LEFT_WEIGHT, type SplitSearch, type SplitWorkspace } from "./split-workspace.js";

/** These have 511 ways to part. */
const MAX_EXHAUSTIVE_LEVELS = 10;
const POWER_ITERATIONS = 12;
/** Up to this many levels, an insertion sort is several times quicker than the built-in one. */
const FEW_LEVELS = 24;

/** A category's level is its code plus 1, which leaves this one for the gaps. */
const GAP_LEVEL = 0;

export interface Subset {
  /** The levels of branch 0. Every category that the node lacks joins the other. */
  readonly listed: number[];
  readonly sawGaps: boolean;
  /** The part of its gain that does not hold for held-out rows. */
  readonly optimism: number;
}

type Sides = [left: number[], right: number[]];

/** Returns what gives the best subset of the `count` levels just tallied, if that is the node's new best split. */
export function subsetSearch(node: NodeSums, search: SplitSearch, space: SplitWorkspace, isBoosted = false) {
  // Only the levels present in the node have sums.
  const { kernel, found, leftSums, levelSums: sums, levelStarts, levelCounts, presentLevels, at } = space;
  const keys = new Float64Array(levelCounts.length);
  const shareThatHolds = heldOutShare(node, space, isBoosted);
  let leftRows = 0;

  /** Moves a level to the left (1) or back (-1), and tells whether that makes the new best. */
  function move(level: number, direction: number): boolean {
    for (let slot = 0; slot < node.width; slot++) leftSums[slot] += direction * sums[levelStarts[level] + slot];
    leftRows += direction * levelCounts[level];
    const cost = search.cost();
    return cost < found[COST] && kernel.accept(cost, at.leftSums, leftRows, 0) !== 0;
  }

  function bestPrefix(ordered: number[]): Sides | undefined {
    let best = 0;
    for (let length = 1; length < ordered.length; length++) if (move(ordered[length - 1], 1)) best = length;
    return best > 0 ? [ordered.slice(0, best), ordered.slice(best)] : undefined;
  }

  /** In the order of the Gray code, each subset differs from the one before by a single level. */
  function bestOfAll(levels: number[]): Sides | undefined {
    let best = 0;
    for (let step = 1, subset = 0; step < 1 << (levels.length - 1); step++) {
      const changed = step & -step;
      subset ^= changed;
      if (move(levels[31 - Math.clz32(changed)], subset & changed ? 1 : -1)) best = subset;
    }
    const onSide = (bit: number) => levels.filter((_, place) => ((best >> place) & 1) === bit);
    return best > 0 ? [onSide(1), onSide(0)] : undefined;
  }

  function bestSides(levels: number[]): Sides | undefined {
    node.clearLeft();
    leftRows = 0;
    if (node.isRegression || node.width <= 2) {
      for (const level of levels) {
        const start = levelStarts[level];
        keys[level] = node.isRegression ? sums[start + 1] / sums[start] : sums[start] / (sums[start] + sums[start + 1]);
      }
      return bestPrefix(sortedBy(levels, keys));
    }
    levels.sort((a, b) => a - b);
    if (levels.length <= MAX_EXHAUSTIVE_LEVELS) return bestOfAll(levels);
    const weights = levels.map((level) => sums.subarray(levelStarts[level], levelStarts[level] + node.width));
    for (const [place, score] of principalScores(weights).entries()) keys[levels[place]] = score;
    return bestPrefix(sortedBy(levels, keys));
  }

  return (codes: ColumnRanks, count: number, mayFitNoise: boolean): Subset | undefined => {
    const rivalCost = found[COST];
    const rivalLeftWeight = found[LEFT_WEIGHT];
    let sides: Sides | undefined;
    const levels: number[] = [];
    if (count > 1 && (rivalCost === Infinity || search.leastCost(count) < rivalCost)) {
      for (let place = 0; place < count; place++) levels.push(presentLevels[place]);
      sides = bestSides(levels);
    }
    for (let place = 0; place < count; place++) levelCounts[presentLevels[place]] = 0;
    if (!sides) return undefined;

    // The side without the gaps is listed, or else the lighter one.
    const sawGaps = levels.includes(GAP_LEVEL);
    const listsLeft = sawGaps ? sides[1].includes(GAP_LEVEL) : 2 * found[LEFT_WEIGHT] <= node.weight;
    const [listed, others] = listsLeft ? sides : sides.reverse();
    if (!mayFitNoise) return { listed, sawGaps, optimism: 0 };
    const optimism = (node.cost - found[COST]) * (1 - shareThatHolds(listed, others, codes.ranks));
    found[COST] += optimism;
    if (found[COST] < Math.min(rivalCost, node.cost) - node.tolerance) return { listed, sawGaps, optimism };
    found[COST] = rivalCost;
    found[LEFT_WEIGHT] = rivalLeftWeight;
    return undefined;
  };
}

/** In place, by key and then by level. */
function sortedBy(levels: number[], keys: Float64Array): number[] {
  if (levels.length > FEW_LEVELS) return levels.sort((a, b) => keys[a] - keys[b] || a - b);
  for (let next = 1; next < levels.length; next++) {
    const level = levels[next];
    let at = next;
    for (; at > 0 && (keys[levels[at - 1]] - keys[level] || levels[at - 1] - level) > 0; at--)
      levels[at] = levels[at - 1];
    levels[at] = level;
  }
  return levels;
}

/** Where each category's class shares lie along the direction in which they vary most, by power iteration. */
function principalScores(classWeights: readonly Float64Array[]): number[] {
  const weights = classWeights.map(sum);
  const overall = classWeights[0].map((_, slot) => classWeights.reduce((total, level) => total + level[slot], 0));
  const overallWeight = sum(overall);
  const deviations = classWeights.map((level, at) =>
    level.map((weight, slot) => weight / weights[at] - overall[slot] / overallWeight),
  );
  let direction = deviations[argMax(deviations.map((deviation, at) => weights[at] * dot(deviation, deviation)))];
  for (let round = 0; round < POWER_ITERATIONS; round++) {
    const next = new Float64Array(overall.length);
    const length = Math.sqrt(dot(direction, direction)) || 1;
    for (const [at, deviation] of deviations.entries()) {
      const pull = (weights[at] * dot(deviation, direction)) / length;
      for (let slot = 0; slot < next.length; slot++) next[slot] += pull * deviation[slot];
    }
    direction = next;
  }
  return deviations.map((deviation) => dot(deviation, direction));
}
