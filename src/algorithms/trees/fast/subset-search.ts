/**
 * The best way to part a column's categories in two; gaps count as one more category.
 *
 * For regression or two classes, the best subset is a cut in the order of the categories' means (Breiman et al.,
 * 1984). For more classes no order is sure to hold it: a few categories are tried in every combination, and many are
 * ordered along the first principal component of their class shares (Coppersmith, Hong and Hosking, 1999).
 */
import { argMax, sum } from "../../../data/vector.js";
import type { NodeSums } from "./node-sums.js";
import { GAP } from "./ranked-columns.js";
import type { SplitSearch, SplitWorkspace } from "./split-workspace.js";

/** These have 511 ways to part. */
const MAX_EXHAUSTIVE_LEVELS = 10;
const POWER_ITERATIONS = 12;
/** Up to this many levels, an insertion sort is several times quicker than the built-in one. */
const FEW_LEVELS = 24;

export interface Subsets {
  /** Category codes, or GAP. */
  readonly left: number[];
  readonly right: number[];
}

export class SubsetSearch {
  readonly #node: NodeSums;
  readonly #search: SplitSearch;
  /** Its arrays are by level, which is a category's code less GAP. Only the levels present in the node have sums. */
  readonly #space: SplitWorkspace;
  readonly #keys: Float64Array;

  constructor(node: NodeSums, search: SplitSearch, space: SplitWorkspace) {
    this.#node = node;
    this.#search = search;
    this.#space = space;
    this.#keys = new Float64Array(space.levelCounts.length);
  }

  /** The rows' categories are at this address in the workspace. Undefined unless a subset is the new best. */
  find(codesAt: number): Subsets | undefined {
    const { kernel, presentLevels, levelCounts, at } = this.#space;
    const count = kernel.tally(codesAt, at.presentLevels, at.levelCounts, at.levelStarts, at.levelSums);
    const levels: number[] = [];
    for (let place = 0; place < count; place++) levels.push(presentLevels[place]);
    const subsets = count > 1 ? this.#bestSubsets(levels) : undefined;
    for (const level of levels) levelCounts[level] = 0;
    return subsets;
  }

  /** Replaces each row's category by its branch: 0 if it is listed, or else 1. */
  assignBranches(listed: ArrayLike<number>, codesAt: number): void {
    const { kernel, levelCounts: marks } = this.#space;
    for (let at = 0; at < listed.length; at++) marks[listed[at] - GAP] = 1;
    kernel.assignSides(codesAt, this.#space.at.levelCounts);
    for (let at = 0; at < listed.length; at++) marks[listed[at] - GAP] = 0;
  }

  #bestSubsets(levels: number[]): Subsets | undefined {
    const { width, classCount } = this.#node;
    const { leftSums, levelSums: sums, levelStarts } = this.#space;
    const keys = this.#keys;
    for (let slot = 0; slot < width; slot++) leftSums[slot] = 0;
    if (classCount === 0 || width <= 2) {
      for (const level of levels) {
        const at = levelStarts[level];
        keys[level] = classCount === 0 ? sums[at + 1] / sums[at] : sums[at] / (sums[at] + sums[at + 1]);
      }
      return this.#bestPrefix(sortedBy(levels, keys));
    }
    for (const level of levels) keys[level] = 0;
    sortedBy(levels, keys);
    if (levels.length <= MAX_EXHAUSTIVE_LEVELS) return this.#bestOfAll(levels);
    const weights = levels.map((level) => sums.subarray(levelStarts[level], levelStarts[level] + width));
    for (const [at, score] of principalScores(weights).entries()) keys[levels[at]] = score;
    return this.#bestPrefix(sortedBy(levels, keys));
  }

  #bestPrefix(ordered: readonly number[]): Subsets | undefined {
    let bestLength = 0;
    for (let at = 0, leftRows = 0; at < ordered.length - 1; at++) {
      leftRows += this.#move(ordered[at], 1);
      if (this.#search.offerSums(leftRows)) bestLength = at + 1;
    }
    return bestLength > 0 ? parted(ordered, (at) => at < bestLength) : undefined;
  }

  /** In the order of the Gray code, each subset differs from the one before by a single level. */
  #bestOfAll(levels: readonly number[]): Subsets | undefined {
    let bestSubset = 0;
    for (let step = 1, subset = 0, leftRows = 0; step < 1 << (levels.length - 1); step++) {
      const changed = step & -step;
      subset ^= changed;
      leftRows += this.#move(levels[31 - Math.clz32(changed)], subset & changed ? 1 : -1);
      if (this.#search.offerSums(leftRows)) bestSubset = subset;
    }
    return bestSubset > 0 ? parted(levels, (at) => (bestSubset & (1 << at)) !== 0) : undefined;
  }

  /** Moves a level to the left (1) or back (-1), and returns the change in the left's rows. */
  #move(level: number, direction: number): number {
    const { leftSums, levelSums, levelStarts, levelCounts } = this.#space;
    const start = levelStarts[level];
    for (let slot = 0; slot < this.#node.width; slot++) leftSums[slot] += direction * levelSums[start + slot];
    return direction * levelCounts[level];
  }
}

function parted(levels: readonly number[], goesLeft: (at: number) => boolean): Subsets {
  const left: number[] = [];
  const right: number[] = [];
  for (let at = 0; at < levels.length; at++) (goesLeft(at) ? left : right).push(levels[at] + GAP);
  return { left, right };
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

function dot(a: Float64Array, b: Float64Array): number {
  let product = 0;
  for (let at = 0; at < a.length; at++) product += a[at] * b[at];
  return product;
}
