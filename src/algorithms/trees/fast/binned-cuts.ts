/**
 * What keeps a forest on bins as accurate as one on exact values. Bins serve while a node's rows are spread over many
 * of them. Where the impurity is inside a bin, as with a rare class in a column's tail or a node that covers a small
 * patch of a map, the column is searched again by rank.
 */

import { BIN_SLOTS, type BinnedRanks, midpoint } from "./bins.js";
import type { NodeSums } from "./node-sums.js";
import { GAP, type RankedColumns } from "./ranked-columns.js";
import {
  ADDED_ABOVE,
  ADDED_BELOW,
  COST,
  type ColumnRanks,
  HIGHEST,
  LOWEST,
  OCCUPIED,
  RANK_ABOVE,
  RANK_BELOW,
  type SplitWorkspace,
} from "./split-workspace.js";

/** Rows in so few bins are searched by rank at once. If that came last, their column would lose every tie. */
const FEW_BINS = 4;
/** The best column is searched again if a bin beside its cut holds this share of the impurity that is left. */
const SHARE_OF_REST = 1 / 16;

export class BinnedCuts {
  readonly #ranked: RankedColumns;
  readonly #binned: BinnedRanks;
  readonly #space: SplitWorkspace;
  readonly #node: NodeSums;
  /** The columns tried in this node whose bins mix values, and about how much impurity is inside a bin of each. */
  readonly #columns: Int32Array;
  readonly #hidden: Float64Array;
  #count = 0;

  constructor(ranked: RankedColumns, binned: BinnedRanks, node: NodeSums, space: SplitWorkspace) {
    this.#ranked = ranked;
    this.#binned = binned;
    this.#space = space;
    this.#node = node;
    this.#columns = new Int32Array(ranked.cols);
    this.#hidden = new Float64Array(ranked.cols);
  }

  /** Whether the bins that have just been offered can stand for their column, at least until the gain is known. */
  suffice(column: number): boolean {
    const { found } = this.#space;
    const { rows, cost } = this.#node;
    const occupied = found[OCCUPIED];
    if (occupied >= rows || found[HIGHEST] === GAP || !this.#mixes(column, found[LOWEST] | 0, found[HIGHEST] | 0))
      return true;
    if (occupied <= FEW_BINS) return false;
    this.#columns[this.#count] = column;
    this.#hidden[this.#count++] = (cost * (rows - occupied)) / (rows * occupied);
    return true;
  }

  /** Whether any column that sufficed is still to be held against the gain. */
  get hasDoubts(): boolean {
    return this.#count > 0;
  }

  /** The next such column, if its bins may hide a better split. `winner` is the column whose bins have the best one. */
  nextDoubtful(winner: number): number | undefined {
    const column = this.#columns[--this.#count];
    const rest = this.#space.found[COST];
    const gain = Math.max(this.#node.cost - rest, 0);
    if (rest <= this.#node.tolerance) return undefined;
    if (this.#hidden[this.#count] > gain) return column;
    if (column !== winner) return undefined;
    const beside = Math.max(
      this.#addedBy(column, RANK_BELOW, ADDED_BELOW),
      this.#addedBy(column, RANK_ABOVE, ADDED_ABOVE),
    );
    return beside > Math.min(gain, SHARE_OF_REST * rest) ? column : undefined;
  }

  /** Midway between the node's values in two of its bins, or nearly so if these are far apart. */
  threshold(column: number, below: number, above: number, bins: ColumnRanks): number {
    const { ends } = this.#binned;
    const lower = 2 * (column * BIN_SLOTS + below);
    const upper = 2 * (column * BIN_SLOTS + above);
    // A bin's end stands for its rows, which saves reading them, unless it is wider than the space between the two.
    const narrow = ends[upper] - ends[lower + 1];
    const low = ends[lower + 1] - ends[lower] <= narrow ? ends[lower + 1] : this.#outermost(column, below, true, bins);
    const high = ends[upper + 1] - ends[upper] <= narrow ? ends[upper] : this.#outermost(column, above, false, bins);
    return midpoint(low, high);
  }

  /** The greatest value among the node's rows in a bin, or else the least. */
  #outermost(column: number, bin: number, greatest: boolean, bins: ColumnRanks): number {
    const { ranks, values } = this.#ranked;
    const { kernel, rows, positions, at } = this.#space;
    const offset = column * this.#ranked.rows;
    let outermost = GAP;
    for (let left = kernel.positionsOf(bins.at, bin, at.positions); left > 0; left--) {
      const rank = ranks[offset + rows[this.#node.start + positions[left - 1]]];
      if (outermost === GAP || rank > outermost === greatest) outermost = rank;
    }
    return values[offset + outermost];
  }

  #addedBy(column: number, side: number, added: number): number {
    const { found } = this.#space;
    return found[side] < Infinity && this.#mixes(column, found[side] | 0, found[side] | 0) ? found[added] : 0;
  }

  /** Whether any of these bins has several values. */
  #mixes(column: number, first: number, last: number): boolean {
    const { starts } = this.#binned;
    return starts[column * BIN_SLOTS + last + 1] - starts[column * BIN_SLOTS + first] > last + 1 - first;
  }
}
