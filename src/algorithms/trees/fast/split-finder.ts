/**
 * Finds and applies binary splits. Ties go to the column tried first, then to gaps on the right, then to the lowest
 * threshold.
 */
import type { GrowthRules, NodeRows, Split, Targets } from "../growth.js";
import { hasManyCategories, heldOutShare } from "../held-out-gain.js";
import { plainSearch } from "../plain-search.js";
import { type Leaf, SUBSET, type Test, THRESHOLD } from "../tree.js";
import { NodeRanks } from "./node-ranks.js";
import { NodeSums } from "./node-sums.js";
import { GAP, type RankedTable } from "./ranked-columns.js";
import {
  COST,
  type ColumnRanks,
  GAP_BRANCH,
  LEFT_WEIGHT,
  RANK_ABOVE,
  RANK_BELOW,
  type SplitSearch,
  type SplitWorkspace,
  splitWorkspace,
} from "./split-workspace.js";
import { SubsetSearch } from "./subset-search.js";

/** Plain data, which threads can share. `targets.y`, `weights` and `rows` may be refilled between trees. */
export interface TrainingSet {
  readonly ranked: RankedTable;
  readonly targets: Targets;
  readonly weights: Float64Array;
  /** Starts with the rows whose weight is positive: see `rootOf`. */
  readonly rows: Int32Array;
  readonly isBoosted?: boolean;
}

/** Lists the rows that have weight. */
export function rootOf({ weights, rows }: TrainingSet): NodeRows {
  let end = 0;
  for (let row = 0; row < weights.length; row++) {
    rows[end] = row;
    end += +(weights[row] > 0);
  }
  return { start: 0, end, depth: 0 };
}

export class SplitFinder {
  readonly #set: TrainingSet;
  readonly #space: SplitWorkspace;
  readonly #node: NodeSums;
  readonly #search: SplitSearch;
  readonly #ranks: NodeRanks;
  readonly #subsets: SubsetSearch;
  readonly #heldOutShare: ReturnType<typeof heldOutShare>;
  /** Where the next column's ranks go. */
  #free: ColumnRanks;
  // The best split so far, with its column's ranks; the rest of it is in the workspace.
  #kept: ColumnRanks;
  #column = 0;
  /** For a subset, the categories of branch 0. */
  #listed: number[] | undefined;
  #sawGaps = false;
  /** The part of its gain that does not hold for held-out rows. */
  #optimism = 0;
  /** Whether the current node's targets are all alike. */
  isPure = true;

  constructor(set: TrainingSet) {
    const { ranked, targets } = set;
    const space = splitWorkspace(ranked, targets);
    const node = new NodeSums(targets, space);
    this.#set = set;
    this.#space = space;
    this.#node = node;
    this.#free = { ranks: space.ranks, at: space.at.ranks };
    this.#kept = { ranks: space.otherRanks, at: space.at.otherRanks };
    this.#search =
      typeof targets.impurity === "function" ? plainSearch(targets.impurity, node, space) : kernelSearch(node, space);
    this.#ranks = new NodeRanks(ranked, space);
    this.#subsets = new SubsetSearch(node, this.#search, space);
    this.#heldOutShare = heldOutShare(node, space, set.isBoosted);
  }

  /** Readies some of the set's rows, with their present weights and targets, for a tree to be grown on them. */
  take({ start, end }: NodeRows): void {
    const { weights, rows } = this.#set;
    this.#node.take(weights, rows, start, end);
    this.#ranks.take(rows, start, end);
  }

  /** Gives the set these rows in their new order, for another finder to go on from. Not for use after `focus`. */
  giveBack({ start, end }: NodeRows): void {
    this.#set.rows.set(this.#space.rows.subarray(start, end), start);
  }

  /** Promises that this node's subtree is grown next, and whole, which lets its rows be kept in the cache. */
  focus({ start, end, depth }: NodeRows, { maxDepth, maxFeatures }: GrowthRules): void {
    const levelsBelow = Math.min(maxDepth - depth - 1, 31 - Math.clz32(end - start));
    this.#ranks.focus(start, end, maxFeatures * levelsBelow);
  }

  /** Makes these rows the current node, and returns what it would be as a leaf. */
  load(start: number, end: number): Leaf {
    const node = this.#node;
    node.load(start, end);
    this.isPure = node.cost <= node.tolerance;
    node.cost = this.#search.nodeCost();
    if (node.cost <= node.tolerance) this.isPure = true;
    return { weight: node.weight, impurity: node.cost / node.weight, value: node.value };
  }

  /** Whether `consider` has found a split since `begin`. */
  get hasSplit(): boolean {
    return this.#space.found[COST] < Infinity;
  }

  /** Whether that split leaves both sides pure, so that nothing can beat it. */
  get hasPerfectSplit(): boolean {
    return this.#space.found[COST] <= this.#node.tolerance;
  }

  /** Starts a search of the current node, which must not be pure. */
  begin(rules: GrowthRules): void {
    this.#search.begin(rules);
  }

  /** Tries every split on a column. */
  consider(column: number): void {
    const ranks = this.#free;
    this.#ranks.fetch(column, this.#node, ranks);
    const isCategory = this.#set.ranked.isCategory[column];
    if (!(isCategory ? this.#offerSubsets(column, ranks) : this.#search.offerCuts(ranks))) return;
    if (!isCategory) this.#listed = undefined;
    this.#column = column;
    this.#free = this.#kept;
    this.#kept = ranks;
  }

  /** The best split since `begin`. Unless gaps were seen, they will follow the heavier side. */
  best(): Split | undefined {
    if (!this.hasSplit) return undefined;
    const merit = Math.max(this.#node.cost - this.#space.found[COST], 0);
    if (!this.#listed) return { test: this.#thresholdTest(), gain: merit, merit };
    const levels = this.#listed.sort((a, b) => a - b);
    const test = { kind: SUBSET, column: this.#column, gapBranch: 1, sawGaps: this.#sawGaps, levels } as const;
    return { test, gain: merit + this.#optimism, merit };
  }

  /** Applies the best split: moves the node's rows of branch 0 to the front, in order. Returns where they end. */
  partition(test: Test): number {
    const { kernel, found, at } = this.#space;
    const ranks = this.#kept;
    if (test.kind === SUBSET) this.#subsets.assignBranches(test.levels, ranks.at);
    else {
      // The search wrote over the gaps.
      if (test.sawGaps) this.#ranks.fetch(test.column, this.#node, ranks);
      kernel.assignBranches(ranks.at, found[RANK_BELOW], test.gapBranch);
    }
    return this.#node.start + kernel.partition(ranks.at, at.spare, at.opened);
  }

  /** Whether a subset of the column's categories is the new best. */
  #offerSubsets(column: number, codes: ColumnRanks): boolean {
    const { found } = this.#space;
    const { sizes, rows } = this.#set.ranked;
    const [rivalCost, rivalLeftWeight] = [found[COST], found[LEFT_WEIGHT]];
    const sides = this.#subsets.find(codes.at);
    if (!sides) return false;
    // The side without the gaps is listed, or else the lighter one; every category that the node lacks joins the other.
    const { left, right } = sides;
    const sawGaps = left.includes(GAP) || right.includes(GAP);
    const listsLeft = sawGaps ? right.includes(GAP) : this.#heavierBranch === 1;
    const listed = listsLeft ? left : right;
    let optimism = 0;
    if (hasManyCategories(sizes[column], rows)) {
      const { cost, tolerance } = this.#node;
      optimism = (cost - found[COST]) * (1 - this.#heldOutShare(listed, listsLeft ? right : left, codes.ranks));
      const wins = found[COST] + optimism < Math.min(rivalCost, cost) - tolerance;
      this.#search.reprice(wins ? found[COST] + optimism : rivalCost);
      if (!wins) {
        found[LEFT_WEIGHT] = rivalLeftWeight;
        return false;
      }
    }
    this.#listed = listed;
    this.#sawGaps = sawGaps;
    this.#optimism = optimism;
    return true;
  }

  get #heavierBranch(): number {
    return Number(2 * this.#space.found[LEFT_WEIGHT] <= this.#node.weight);
  }

  /** The threshold lies midway between the node's two values on either side of the cut. */
  #thresholdTest(): Test {
    const { values, rows } = this.#set.ranked;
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

function kernelSearch(node: NodeSums, { kernel, at }: SplitWorkspace): SplitSearch {
  return {
    nodeCost: () => node.cost,
    begin: (rules) => kernel.begin(rules.minLeafRows, rules.minLeafWeight),
    reprice: kernel.reprice,
    offerSums: (leftRows) => kernel.offerSums(at.leftSums, leftRows) !== 0,
    offerCuts: (ranks) => kernel.offerCuts(ranks.at) !== 0,
  };
}

/** At least `low` and below `high`, even if they are neighbouring floats or their sum overflows. */
export function midpoint(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  return middle >= low && middle < high ? middle : low;
}
