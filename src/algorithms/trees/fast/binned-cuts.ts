/**
 * What keeps a forest on bins as accurate as one on exact values. Bins serve while a node's rows are spread over many
 * of them. Where the impurity is inside a bin, as with a rare class in a column's tail or a node that covers a small
 * patch of a map, the column is searched again by rank.
 */
import { BIN_SLOTS } from "./bins.js";
import type { NodeSums } from "./node-sums.js";
import type { BinnedRanks } from "./binned-ranks.js";
import { GAP, type RankedColumns } from "./ranked-columns.js";
import { ADDED_ABOVE, ADDED_BELOW, COST, type ColumnRanks, HIGHEST, LOWEST, RANK_ABOVE, RANK_BELOW, type SplitWorkspace } from "./split-workspace.js";

/** A node that spans no more bins than this has too few cuts between them to stand for the column. */
const FEW_BINS = +(process.env.FB ?? 2);
/** A cut is sought inside a bin whose rows bring more than this share of the impurity that is left. */
const TELLING_SHARE = +(process.env.TS ?? 1 / 4);

export class BinnedCuts {
  readonly #ranked: RankedColumns;
  readonly #binned: BinnedRanks;
  readonly #space: SplitWorkspace;

  constructor(ranked: RankedColumns, binned: BinnedRanks, space: SplitWorkspace) {
    this.#ranked = ranked;
    this.#binned = binned;
    this.#space = space;
  }

  /** Whether a cut inside a bin might be much better than those just offered, one of which may have `won`. */
  areTooCoarse(column: number, won: boolean): boolean {
    if (this.#binned.sizes[column] >= this.#ranked.sizes[column]) return false;
    const { found } = this.#space;
    const lowest = found[LOWEST] | 0;
    const highest = found[HIGHEST] | 0;
    if (highest - lowest < FEW_BINS || found[COST] === Infinity) return lowest >= 0 && this.#mixes(column, lowest, highest);
    const telling = TELLING_SHARE * found[COST];
    return won && (this.#hides(column, found[RANK_BELOW], found[ADDED_BELOW], telling) || this.#hides(column, found[RANK_ABOVE], found[ADDED_ABOVE], telling));
  }

  /** The greatest value in a bin, or else the least. In a wide one, only the node's rows count. */
  endOf(column: number, bin: number, greatest: boolean, bins: ColumnRanks, { start }: NodeSums): number {
    const end = this.#binned.ends[2 * (column * BIN_SLOTS + bin) + (greatest ? 1 : 0)];
    if (!Number.isNaN(end)) return end;
    const { ranks, values } = this.#ranked;
    const { kernel, rows, positions, at } = this.#space;
    const offset = column * this.#ranked.rows;
    let outermost = GAP;
    for (let left = kernel.positionsOf(bins.at, bin, at.positions); left > 0; left--) {
      const rank = ranks[offset + rows[start + positions[left - 1]]];
      if (outermost === GAP || rank > outermost === greatest) outermost = rank;
    }
    return values[offset + outermost];
  }

  #hides(column: number, bin: number, added: number, telling: number): boolean {
    return telling > 0 && added > telling && bin < Infinity && this.#mixes(column, bin | 0, bin | 0);
  }

  /** Whether any of these bins has several values. */
  #mixes(column: number, first: number, last: number): boolean {
    const { starts } = this.#binned;
    return starts[column * BIN_SLOTS + last + 1] - starts[column * BIN_SLOTS + first] > last + 1 - first;
  }
}
