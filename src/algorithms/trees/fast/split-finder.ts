/**
 * Finds and applies binary splits. Ties go to the column tried first, then to gaps on the right, then to the lowest
 * threshold.
 */
import { TreeBuilder } from "../builder.js";
import type { GrowthRules, NodeRows, Split, Targets } from "../growth.js";
import { hasManyCategories } from "../held-out-gain.js";
import { plainSearch } from "../plain-search.js";
import { type Leaf, SUBSET, type Test, THRESHOLD } from "../tree.js";
import { midpoint } from "./bins.js";
import { NodeRanks } from "./node-ranks.js";
import { NodeSums } from "./node-sums.js";
import { GAP, type RankedColumns } from "./ranked-columns.js";
import {
  CONSTANT,
  COST,
  type ColumnRanks,
  CUT,
  GAP_BRANCH,
  LEFT_WEIGHT,
  LOST,
  RANK_ABOVE,
  RANK_BELOW,
  type SplitSearch,
  type SplitWorkspace,
  splitWorkspace,
  WON,
} from "./split-workspace.js";
import { type Subset, subsetSearch } from "./subset-search.js";

/** Plain data, which threads can share. `targets.y`, `weights` and `rows` may be refilled between trees. */
export interface TrainingSet {
  readonly ranked: RankedColumns;
  readonly targets: Targets;
  readonly weights: Float64Array;
  /** Starts with the rows whose weight is positive: see `rootOf`. */
  readonly rows: Int32Array;
  readonly isBoosted?: boolean;
  /** Without it, every threshold is tried. */
  readonly maxBins?: number;
}

/** Lists the rows that have weight. */
export function rootOf({ weights, rows }: TrainingSet): NodeRows {
  let end = 0;
  for (let row = 0; row < weights.length; row++) {
    rows[end] = row;
    end += Number(weights[row] > 0);
  }
  return { start: 0, end, depth: 0 };
}

/** Columns this many tolerances from the best could still sway a tie, through a chain of others. */
const SCOUTING_MARGIN = 10_000;

export class SplitFinder {
  /** For each tree that is grown with this finder, in turn. */
  readonly builder = new TreeBuilder();
  readonly #set: TrainingSet;
  readonly #space: SplitWorkspace;
  readonly #node: NodeSums;
  readonly #search: SplitSearch;
  readonly #ranks: NodeRanks;
  readonly #offerSubsets: ReturnType<typeof subsetSearch>;
  /** By column, the start and end of the last node in which it had one value, as it has in all the nodes below. */
  readonly #constantIn: Int32Array;
  /** A column whose scouted cost is above the bar cannot win. */
  #scouted: Float64Array | undefined;
  #bar = 0;
  /** Where the next column's ranks go. */
  #free: ColumnRanks;
  // The best split so far, with its column's ranks; the rest of it is in the workspace.
  #kept: ColumnRanks;
  #column = 0;
  #subset: Subset | undefined;
  /** Whether the current node's targets are all alike. */
  isPure = true;

  constructor(set: TrainingSet) {
    const { ranked, targets } = set;
    const space = splitWorkspace(ranked, targets, set.maxBins);
    const node = new NodeSums(targets, space);
    this.#set = set;
    this.#space = space;
    this.#node = node;
    this.#constantIn = new Int32Array(2 * ranked.cols);
    this.#free = { ranks: space.ranks, at: space.at.ranks };
    this.#kept = { ranks: space.otherRanks, at: space.at.otherRanks };
    this.#ranks = new NodeRanks(ranked, space);
    this.#search =
      typeof targets.impurity === "function"
        ? plainSearch(targets.impurity, node, this.#ranks, space)
        : kernelSearch(node, this.#ranks, space);
    this.#offerSubsets = subsetSearch(node, this.#search, space, set.isBoosted);
  }

  /** Readies some of the set's rows, with their present weights and targets, for a tree to be grown on them. */
  take({ start, end }: NodeRows): void {
    const { weights, rows } = this.#set;
    this.#node.take(weights, rows, start, end);
    this.#ranks.take(rows, start, end);
    this.#constantIn.fill(0);
  }

  /** Gives the set these rows in their new order, for another finder to go on from. Not for use after `focus`. */
  giveBack({ start, end }: NodeRows): void {
    this.#set.rows.set(this.#space.allRows.subarray(start, end), start);
  }

  /** Promises that this node's subtree is grown next, and whole, which lets its rows be kept in the cache. */
  focus({ start, end, depth }: NodeRows, { maxDepth, maxFeatures }: GrowthRules): void {
    const levelsBelow = Math.min(maxDepth - depth - 1, 31 - Math.clz32(end - start));
    this.#ranks.focus(start, end, maxFeatures * levelsBelow);
  }

  /** Makes these rows the current node, and returns what it would be as a leaf. Its `value` lasts until the next call. */
  load(start: number, end: number): Leaf {
    const node = this.#node;
    node.load(start, end);
    this.isPure = node.cost <= node.tolerance;
    if (typeof this.#set.targets.impurity === "function") node.cost = Math.max(this.#search.cost(), 0);
    this.isPure ||= node.cost <= node.tolerance;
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
  begin({ minLeafRows, minLeafWeight, rootCosts }: GrowthRules): void {
    this.#scouted = rootCosts;
    this.#bar = rootCosts
      ? rootCosts.reduce((a, b) => Math.min(a, b)) + (SCOUTING_MARGIN / 2) * this.#node.tolerance
      : 0;
    this.#space.kernel.begin(minLeafRows, minLeafWeight, this.#node.tolerance);
  }

  /**
   * For threads that share out a node's columns. From `first`, in steps of `step`, writes the cost of each column's best
   * split, or Infinity if an earlier one is clearly better.
   */
  scout(node: NodeRows, rules: GrowthRules, first: number, step: number, costs: Float64Array): void {
    const { found } = this.#space;
    this.take(node);
    this.load(node.start, node.end);
    this.begin(rules);
    for (let column = first, least = Infinity; column < costs.length && !this.isPure; column += step) {
      const bar = least + SCOUTING_MARGIN * this.#node.tolerance;
      found[COST] = bar;
      this.consider(column);
      costs[column] = found[COST] < bar ? found[COST] : Infinity;
      least = Math.min(least, costs[column]);
    }
  }

  /** Tries every split on a column, or those between its bins. */
  consider(column: number): void {
    const { start, rows } = this.#node;
    const constantIn = this.#constantIn;
    if (this.#scouted && this.#scouted[column] > this.#bar) return;
    if (start >= constantIn[2 * column] && start + rows <= constantIn[2 * column + 1]) return;
    const ranks = this.#free;
    const outcome = this.#set.ranked.isCategory[column]
      ? this.#trySubsets(column)
      : this.#search.tryCuts(column, ranks);
    if (outcome === CONSTANT) {
      constantIn[2 * column] = start;
      constantIn[2 * column + 1] = start + rows;
    } else if (outcome === WON) {
      this.#column = column;
      this.#free = this.#kept;
      this.#kept = ranks;
    }
  }

  #trySubsets(column: number): number {
    const { sizes, rows } = this.#set.ranked;
    this.#ranks.fetch(column, this.#node, this.#free);
    const levels = this.#space.kernel.tally(this.#free.at);
    const subset = this.#offerSubsets(this.#free, levels, hasManyCategories(sizes[column], rows));
    this.#subset = subset ?? this.#subset;
    return subset ? WON : levels === 1 ? CONSTANT : LOST;
  }

  /** The best split since `begin`. Unless gaps were seen, they will follow the heavier side. */
  best(): Split | undefined {
    if (!this.hasSplit) return undefined;
    const merit = Math.max(this.#node.cost - this.#space.found[COST], 0);
    if (!(this.#set.ranked.isCategory[this.#column] && this.#subset))
      return { test: this.#thresholdTest(), gain: merit, merit };
    const { listed, sawGaps, optimism } = this.#subset;
    const levels = listed.map((level) => level + GAP).sort((a, b) => a - b);
    return {
      test: { kind: SUBSET, column: this.#column, gapBranch: 1, sawGaps, levels },
      gain: merit + optimism,
      merit,
    };
  }

  /** Applies the best split: moves the node's rows of branch 0 to the front, in order. Returns where they end. */
  partition(test: Test): number {
    const { kernel, found, levelCounts: marks } = this.#space;
    const { start, rows } = this.#node;
    const { ranks } = this.#kept;
    if (test.kind === SUBSET && this.#subset) {
      // Each row's category is replaced by its branch, which a cut after 0 then parts.
      for (const level of this.#subset.listed) marks[level] = 1;
      for (let position = 0; position < rows; position++) ranks[position] = 1 - marks[ranks[position] - GAP];
      for (const level of this.#subset.listed) marks[level] = 0;
    }
    const cut = test.kind === SUBSET ? 0 : found[CUT];
    return start + kernel.partition(this.#kept.at, cut, test.gapBranch);
  }

  /** The threshold lies midway between the node's two values on either side of the cut. */
  #thresholdTest(): Test {
    const { kernel, found } = this.#space;
    const { values, rows } = this.#set.ranked;
    const column = this.#column;
    kernel.findNeighbours(this.#kept.at);
    const sawGaps = found[GAP_BRANCH] !== GAP;
    const below = column * rows + (found[RANK_BELOW] | 0);
    const above = column * rows + (found[RANK_ABOVE] | 0);
    const threshold = found[RANK_ABOVE] === GAP ? Infinity : midpoint(values[below], values[above]);
    const gapBranch = sawGaps ? found[GAP_BRANCH] | 0 : Number(2 * found[LEFT_WEIGHT] <= this.#node.weight);
    return { kind: THRESHOLD, column, gapBranch, sawGaps, threshold };
  }
}

function kernelSearch(node: NodeSums, table: NodeRanks, { kernel, at }: SplitWorkspace): SplitSearch {
  return {
    cost: () => kernel.costOf(at.leftSums),
    leastCost: (levels) => kernel.costApart(at.levelSums, levels),
    tryCuts: (column, ranks) => kernel.tryCuts(table.locate(column, node, ranks), ranks.at),
  };
}
