/**
 * Brings a node's ranks to the kernel, a column at a time. The kernel keeps a *block* of rows with all their columns,
 * and serves any node inside it from the cache with no help. A small table is one block. In a large one, each small
 * subtree becomes the block in its turn, and the nodes above are fetched from the table.
 *
 * The workspace's `allRows` hold places in the block for the nodes that it covers, and rows of the table elsewhere.
 */

import type { NodeSums } from "./node-sums.js";
import type { RankedColumns } from "./ranked-columns.js";
import type { ColumnRanks, SplitWorkspace } from "./split-workspace.js";

const RANK_BYTES = 4;
/** Fetching a rank from the table costs about as much as copying this many into a block. */
const COPIES_PER_FETCH = 3;

export class NodeRanks {
  readonly #ranked: RankedColumns;
  readonly #space: SplitWorkspace;
  readonly #capacity: number;
  readonly #isWhole: boolean;
  #blockStart = 0;
  #blockEnd = 0;

  constructor(ranked: RankedColumns, space: SplitWorkspace) {
    this.#ranked = ranked;
    this.#space = space;
    this.#capacity = space.block.length / ranked.cols;
    this.#isWhole = this.#capacity === ranked.rows;
    if (this.#isWhole) space.block.set(ranked.ranks);
  }

  take(rows: Int32Array, start: number, end: number): void {
    this.#space.allRows.set(rows.subarray(start, end), start);
    this.#blockStart = 0;
    this.#blockEnd = this.#isWhole ? this.#capacity : 0;
  }

  /** Makes these rows the block, if it fits and reading so many ranks for each row would repay that. */
  focus(start: number, end: number, readsPerRow: number): void {
    if (this.#covers(start, end) || end - start > this.#capacity) return;
    if (readsPerRow * COPIES_PER_FETCH < this.#ranked.cols) return;
    const rows = this.#space.allRows.subarray(start, end);
    for (let column = 0; column < this.#ranked.cols; column++) {
      this.#fetchFromTable(column, start, end, this.#space.block, column * rows.length);
    }
    for (let place = 0; place < rows.length; place++) rows[place] = place;
    this.#blockStart = start;
    this.#blockEnd = end;
  }

  /** Copies the node's ranks in a column. */
  fetch(column: number, node: NodeSums, into: ColumnRanks): void {
    const address = this.locate(column, node, into);
    if (address) this.#space.kernel.gather(address, into.at);
  }

  /** The address of a column in the block, for the kernel to gather from; or 0, once its ranks have been copied. */
  locate(column: number, { start, rows }: NodeSums, { ranks }: ColumnRanks): number {
    if (this.#covers(start, start + rows))
      return this.#space.at.block + column * (this.#blockEnd - this.#blockStart) * RANK_BYTES;
    this.#fetchFromTable(column, start, start + rows, ranks, 0);
    ranks[rows] = ranks[rows + 1] = ranks[rows + 2] = ranks[0];
    return 0;
  }

  #covers(start: number, end: number): boolean {
    return start >= this.#blockStart && end <= this.#blockEnd;
  }

  #fetchFromTable(column: number, start: number, end: number, fetched: Int32Array, to: number): void {
    const { ranks } = this.#ranked;
    const { allRows: rows } = this.#space;
    const offset = Math.imul(column, this.#ranked.rows);
    for (let at = start; at < end; at++) fetched[(to + at - start) | 0] = ranks[(offset + rows[at]) | 0];
  }
}
