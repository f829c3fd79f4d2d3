/**
 * Finds and applies binary splits. A node is a stretch of one array of row numbers, and splitting it rearranges that
 * stretch in place. Ties go to the column tried first, then to gaps on the right, then to the lowest threshold.
 */
import { type Criterion, criterionFor, type Targets } from "./criteria.js";
import { HeldOutGain, hasManyCategories } from "./held-out-gain.js";
import { NodeRanks } from "./node-ranks.js";
import { GAP, type RankedTable } from "./ranked-columns.js";
import {
  COST,
  GAP_BRANCH,
  LEFT_WEIGHT,
  RANK_ABOVE,
  RANK_BELOW,
  type SplitWorkspace,
  splitWorkspace,
} from "./split-workspace.js";
import { SubsetSearch, type SubsetTest, subsetTest } from "./subset-search.js";
import { type Branching, SUBSET, type Test, THRESHOLD } from "./tree.js";

export interface LeafLimits {
  readonly minRows: number;
  readonly minWeight: number;
}

/** Plain data, which threads can share. `weights` and `rows` may be refilled between trees. */
export interface TrainingSet {
  readonly ranked: RankedTable;
  readonly targets: Targets;
  readonly weights: Float64Array;
  /** Starts with the rows whose weight is positive: see `listRows`. */
  readonly rows: Int32Array;
}

export interface Split {
  readonly test: Test;
  /** The fall in impurity, times the node's weight. */
  readonly gain: number;
  /** What it competes with: its gain or, for a column of many categories, the part that holds for held-out rows. */
  readonly merit: number;
}

/** Lists the rows that have weight, and returns how many do. */
export function listRows({ weights, rows }: TrainingSet): number {
  let count = 0;
  for (let row = 0; row < weights.length; row++) {
    rows[count] = row;
    count += +(weights[row] > 0);
  }
  return count;
}

export class Splitter {
  readonly #ranked: RankedTable;
  readonly #rows: Int32Array;
  readonly #space: SplitWorkspace;
  readonly #spareCasesAt: number;
  readonly #spareRowsAt: number;
  readonly #criterion: Criterion;
  readonly #ranks: NodeRanks;
  readonly #subsets: SubsetSearch;
  readonly #heldOut: HeldOutGain;
  #start = 0;
  #end = 0;
  /** Where the next column's ranks go. */
  #freeAt: number;
  // The best split so far, with its column's ranks; the rest of it is in the workspace.
  #keptAt: number;
  #column = 0;
  #subset: SubsetTest | undefined;
  /** The part of its gain that does not hold for held-out rows. */
  #optimism = 0;

  constructor({ ranked, targets, weights, rows }: TrainingSet, isBoosted = false) {
    const maxLevels = ranked.sizes.reduce((most, size, at) => Math.max(most, size * ranked.isCategory[at]), 0);
    const space = splitWorkspace(ranked, targets, maxLevels);
    this.#ranked = ranked;
    this.#rows = rows;
    this.#space = space;
    this.#freeAt = space.ranks.byteOffset;
    this.#keptAt = space.otherRanks.byteOffset;
    this.#spareCasesAt = space.spare.byteOffset;
    this.#spareRowsAt = space.opened.byteOffset;
    this.#criterion = criterionFor(targets, weights, space);
    this.#ranks = new NodeRanks(ranked, space);
    this.#subsets = new SubsetSearch(this.#criterion, space);
    this.#heldOut = new HeldOutGain(space, "numbers" in targets, isBoosted);
  }

  /** Readies a stretch of the set's rows, with their present weights, for a tree to be grown on it. */
  take(start: number, end: number): void {
    this.#criterion.take(this.#rows, start, end);
    this.#ranks.take(this.#rows, start, end);
  }

  /** Gives the set these rows in their new order, for another splitter to go on from. Not for use after `focus`. */
  giveBack(start: number, end: number): void {
    this.#rows.set(this.#space.rows.subarray(start, end), start);
  }

  /**
   * Promises that this stretch's subtree is grown next, and whole, which lets its rows be kept in the cache.
   * It will try about `readsPerRow` columns on each row's way down.
   */
  focus(start: number, end: number, readsPerRow: number): void {
    this.#ranks.focus(start, end, readsPerRow);
  }

  /** Makes this stretch the current node, and returns what it would be as a leaf. */
  load(start: number, end: number): Branching {
    this.#start = start;
    this.#end = end;
    return this.#criterion.load(start, end);
  }

  get isPure(): boolean {
    return this.#criterion.cost <= this.#criterion.tolerance;
  }

  /** Whether `consider` has found a split since `begin`. */
  get hasSplit(): boolean {
    return this.#space.found[COST] < Infinity;
  }

  /** Whether that split leaves both sides pure, so that nothing can beat it. */
  get hasPerfectSplit(): boolean {
    return this.#space.found[COST] <= this.#criterion.tolerance;
  }

  /** Starts a search of the current node, which must not be pure. */
  begin({ minRows, minWeight }: LeafLimits): void {
    this.#space.kernel.begin(minRows, minWeight);
  }

  /** Tries every split on a column. */
  consider(column: number): void {
    const ranksAt = this.#freeAt;
    this.#ranks.fetch(column, this.#start, this.#end, ranksAt);
    const isCategory = this.#ranked.isCategory[column];
    if (!(isCategory ? this.#offerSubsets(column, ranksAt) : this.#space.kernel.offerCuts(ranksAt))) return;
    if (!isCategory) this.#subset = undefined;
    this.#column = column;
    this.#freeAt = this.#keptAt;
    this.#keptAt = ranksAt;
  }

  /** The best split since `begin`. Unless gaps were seen, they will follow the heavier side. */
  best(): Split | undefined {
    if (!this.hasSplit) return undefined;
    const merit = Math.max(this.#criterion.cost - this.#space.found[COST], 0);
    if (this.#subset) return { test: this.#subset, gain: merit + this.#optimism, merit };
    return { test: this.#thresholdTest(), gain: merit, merit };
  }

  /**
   * Applies the best split: moves the rows of branch 0 to the front of the node's stretch, keeping their order.
   * Returns where they end.
   */
  partition(test: Test): number {
    const { kernel, found } = this.#space;
    const ranksAt = this.#keptAt;
    if (test.kind === SUBSET) this.#subsets.assignBranches(test.levels, ranksAt);
    else {
      // The search wrote over the gaps.
      if (test.sawGaps) this.#ranks.fetch(test.column, this.#start, this.#end, ranksAt);
      kernel.assignBranches(ranksAt, found[RANK_BELOW], test.gapBranch);
    }
    return this.#start + kernel.partition(ranksAt, this.#spareCasesAt, this.#spareRowsAt);
  }

  /** Whether a subset of the column's categories is the new best. */
  #offerSubsets(column: number, codesAt: number): boolean {
    const { kernel, found, ranks, otherRanks } = this.#space;
    const [rivalCost, rivalLeftWeight] = [found[COST], found[LEFT_WEIGHT]];
    const sides = this.#subsets.find(codesAt);
    if (!sides) return false;
    const test = subsetTest(column, sides, this.#heavierBranch);
    let optimism = 0;
    if (hasManyCategories(this.#ranked.sizes[column], this.#ranked.rows)) {
      const { cost, width, tolerance } = this.#criterion;
      const codes = (codesAt === ranks.byteOffset ? ranks : otherRanks).subarray(0, this.#end - this.#start);
      optimism = (cost - found[COST]) * (1 - this.#heldOut.share(test.levels, codes, this.#start, width));
      const wins = found[COST] + optimism < Math.min(rivalCost, cost) - tolerance;
      kernel.reprice(wins ? found[COST] + optimism : rivalCost);
      if (!wins) {
        found[LEFT_WEIGHT] = rivalLeftWeight;
        return false;
      }
    }
    this.#subset = test;
    this.#optimism = optimism;
    return true;
  }

  get #heavierBranch(): number {
    return Number(2 * this.#space.found[LEFT_WEIGHT] <= this.#criterion.weight);
  }

  /** The threshold lies midway between the node's two values on either side of the cut. */
  #thresholdTest(): Test {
    const { values, rows } = this.#ranked;
    const { found } = this.#space;
    const column = this.#column;
    const above = found[RANK_ABOVE];
    const below = values[column * rows + found[RANK_BELOW]];
    const threshold = above < Infinity ? midpoint(below, values[column * rows + above]) : Infinity;
    const sawGaps = found[GAP_BRANCH] !== GAP;
    const gapBranch = sawGaps ? found[GAP_BRANCH] | 0 : this.#heavierBranch;
    return { kind: THRESHOLD, column, gapBranch, sawGaps, threshold };
  }
}

/** At least `low` and below `high`, even if they are neighbouring floats or their sum overflows. */
function midpoint(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  return middle >= low && middle < high ? middle : low;
}
