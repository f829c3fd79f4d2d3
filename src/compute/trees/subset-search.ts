/**
 * The best way to part a column's categories in two; gaps count as one more category.
 *
 * For regression or two classes, the best subset is a cut in the order of the categories' means (Breiman et al.,
 * 1984). For more classes no order is sure to hold it: a few categories are tried in every combination, and many are
 * ordered along the first principal component of their class shares (Coppersmith, Hong and Hosking, 1999).
 */
import { argMax } from "../../data/vector.js";
import type { Criterion } from "./criteria.js";
import { GAP } from "./ranked-columns.js";
import type { SplitWorkspace } from "./split-workspace.js";
import { SUBSET } from "./tree.js";

/** These have 511 ways to part. */
const MAX_EXHAUSTIVE_LEVELS = 10;
const POWER_ITERATIONS = 12;
/** Up to this many levels, an insertion sort is several times quicker than the built-in one. */
const FEW_LEVELS = 24;

export interface Subsets {
  /** Category codes, or GAP. */
  readonly left: readonly number[];
  readonly right: readonly number[];
}

export class SubsetSearch {
  readonly #criterion: Criterion;
  readonly #kernel: SplitWorkspace["kernel"];
  /** These three are by level, which is a category's code less GAP. */
  readonly #counts: Int32Array;
  readonly #starts: Int32Array;
  readonly #keys: Float64Array;
  readonly #left: Float64Array;
  /** Only the levels present in the node have sums. */
  readonly #sums: Float64Array;
  readonly #present: Int32Array;
  /** Reading a `byteOffset` is slow enough to matter in small nodes. */
  readonly #at: Readonly<Record<"present" | "counts" | "starts" | "sums" | "left", number>>;

  constructor(criterion: Criterion, space: SplitWorkspace) {
    this.#criterion = criterion;
    this.#kernel = space.kernel;
    this.#counts = space.levelCounts;
    this.#starts = space.levelStarts;
    this.#keys = new Float64Array(space.levelCounts.length);
    this.#left = space.leftSums;
    this.#sums = space.levelSums;
    this.#present = space.presentLevels;
    this.#at = {
      present: this.#present.byteOffset,
      counts: this.#counts.byteOffset,
      starts: this.#starts.byteOffset,
      sums: this.#sums.byteOffset,
      left: this.#left.byteOffset,
    };
  }

  /** The rows' categories are at this address in the workspace. Undefined unless a subset is the new best. */
  find(codesAt: number): Subsets | undefined {
    const { present, counts, starts, sums } = this.#at;
    const count = this.#kernel.tally(codesAt, present, counts, starts, sums);
    const levels: number[] = [];
    for (let at = 0; at < count; at++) levels.push(this.#present[at]);
    const subsets = count > 1 ? this.#bestSubsets(levels) : undefined;
    for (const level of levels) this.#counts[level] = 0;
    return subsets;
  }

  /** Replaces each row's category by its branch: 0 if it is listed, or else 1. */
  assignBranches(listed: ArrayLike<number>, codesAt: number): void {
    const marks = this.#counts;
    for (let at = 0; at < listed.length; at++) marks[listed[at] - GAP] = 1;
    this.#kernel.assignSides(codesAt, this.#at.counts);
    for (let at = 0; at < listed.length; at++) marks[listed[at] - GAP] = 0;
  }

  #bestSubsets(levels: number[]): Subsets | undefined {
    const criterion = this.#criterion;
    const keys = this.#keys;
    for (let slot = 0; slot < criterion.width; slot++) this.#left[slot] = 0;
    if (criterion.ordersCategories) {
      for (const level of levels) keys[level] = criterion.meanOf(this.#sums, this.#starts[level]);
      return this.#bestPrefix(sortedBy(levels, keys));
    }
    for (const level of levels) keys[level] = 0;
    sortedBy(levels, keys);
    if (levels.length <= MAX_EXHAUSTIVE_LEVELS) return this.#bestOfAll(levels);
    const { width } = criterion;
    const weights = levels.map((level) => this.#sums.subarray(this.#starts[level], this.#starts[level] + width));
    for (const [at, score] of principalScores(weights).entries()) keys[levels[at]] = score;
    return this.#bestPrefix(sortedBy(levels, keys));
  }

  #bestPrefix(ordered: readonly number[]): Subsets | undefined {
    let bestLength = 0;
    for (let at = 0, leftRows = 0; at < ordered.length - 1; at++) {
      leftRows += this.#move(ordered[at], 1);
      if (this.#kernel.offerSums(this.#at.left, leftRows)) bestLength = at + 1;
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
      if (this.#kernel.offerSums(this.#at.left, leftRows)) bestSubset = subset;
    }
    return bestSubset > 0 ? parted(levels, (at) => (bestSubset & (1 << at)) !== 0) : undefined;
  }

  /** Moves a level to the left (1) or back (-1), and returns the change in the left's rows. */
  #move(level: number, direction: number): number {
    const left = this.#left;
    const start = this.#starts[level];
    for (let slot = 0; slot < this.#criterion.width; slot++) left[slot] += direction * this.#sums[start + slot];
    return direction * this.#counts[level];
  }
}

/** Lists the side without the gaps, or else the lighter one; every category that the node lacks joins the other. */
export function subsetTest(column: number, { left, right }: Subsets, heavierBranch: number) {
  const sawGaps = left.includes(GAP) || right.includes(GAP);
  const listsLeft = sawGaps ? right.includes(GAP) : heavierBranch === 1;
  const levels = (listsLeft ? left : right).toSorted((a, b) => a - b);
  return { kind: SUBSET, column, gapBranch: 1, sawGaps, levels } as const;
}

export type SubsetTest = ReturnType<typeof subsetTest>;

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
  const total = (weights: Float64Array) => weights.reduce((sum, weight) => sum + weight, 0);
  const weights = classWeights.map(total);
  const overall = classWeights[0].map((_, slot) => classWeights.reduce((sum, level) => sum + level[slot], 0));
  const overallWeight = total(overall);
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
