/**
 * Brings a node's ranks to the kernel, a column at a time. The kernel keeps a *block* of rows with all their columns,
 * and serves any node inside it from the cache with no help. A small table is one block. In a large one, each small
 * subtree becomes the block in its turn, and the nodes above are fetched from the table.
 *
 * The workspace's `rows` hold places in the block for the nodes that it covers, and rows of the table elsewhere.
 */

import { transposeInto } from "../../../data/matrix.js";
import type { NodeSums } from "./node-sums.js";
import { BLOCK_SHARE, blockRowsOf, isSmallTable, type RankedTable } from "./ranked-columns.js";
import type { ColumnRanks, SplitWorkspace } from "./split-workspace.js";

const RANK_BYTES = 4;
/** Fetching a rank from the table costs about as much as copying this many into a block. */
const COPIES_PER_FETCH = 3;
/** Rows are copied this many at a time, so that their trips to memory overlap. */
const ROWS_TOGETHER = 32;

export class NodeRanks {
  readonly #ranked: RankedTable;
  readonly #space: SplitWorkspace;
  readonly #capacity: number;
  readonly #isWhole: boolean;
  /** A node with fewer rows reads its bins row by row, which keeps all their columns in the cache for its subtree. */
  readonly #few: number;
  #blockStart = 0;
  #blockEnd = 0;

  constructor(ranked: RankedTable, space: SplitWorkspace) {
    this.#ranked = ranked;
    this.#space = space;
    this.#capacity = blockRowsOf(ranked);
    this.#isWhole = this.#capacity === ranked.rows;
    if (this.#isWhole) space.block.set(ranked.ranks);
    if (ranked.binned) space.bins.set(ranked.binned.bins);
    if (space.binsByRow.length > 0) transposeInto(space.binsByRow, space.bins, ranked.cols, ranked.rows);
    this.#few = isSmallTable(ranked) ? 0 : ranked.rows * BLOCK_SHARE;
  }

  take(rows: Int32Array, start: number, end: number): void {
    this.#space.rows.set(rows.subarray(start, end), start);
    this.#blockStart = 0;
    this.#blockEnd = this.#isWhole ? this.#capacity : 0;
  }

  /** Makes these rows the block, if it fits and reading so many ranks for each row would repay that. */
  focus(start: number, end: number, readsPerRow: number): void {
    if (this.#covers(start, end) || end - start > this.#capacity) return;
    if (readsPerRow * COPIES_PER_FETCH < this.#ranked.cols) return;
    const rows = this.#space.rows.subarray(start, end);
    copyRows(this.#ranked, rows, this.#space.block);
    for (let place = 0; place < rows.length; place++) rows[place] = place;
    this.#blockStart = start;
    this.#blockEnd = end;
  }

  /** Copies the node's ranks in a column. */
  fetch(column: number, { start, rows }: NodeSums, into: ColumnRanks): void {
    const { kernel, at } = this.#space;
    if (!this.#covers(start, start + rows)) this.#fetchFromTable(column, start, start + rows, into.ranks);
    else kernel.gather(at.block + column * (this.#blockEnd - this.#blockStart) * RANK_BYTES, into.at);
  }

  /** Copies the node's bins in a column instead, and tells whether it has any. */
  fetchBins(column: number, node: NodeSums, into: ColumnRanks): boolean {
    const { binned, rows } = this.#ranked;
    if (!binned?.sizes[column]) return false;
    const { kernel, at } = this.#space;
    if (node.rows < this.#few) kernel.gatherBins(at.binsByRow + column, this.#ranked.cols, into.at);
    else kernel.gatherBins(at.bins + column * rows, 1, into.at);
    return true;
  }

  #covers(start: number, end: number): boolean {
    return start >= this.#blockStart && end <= this.#blockEnd;
  }

  #fetchFromTable(column: number, start: number, end: number, fetched: Int32Array): void {
    const { ranks } = this.#ranked;
    const { rows } = this.#space;
    const offset = Math.imul(column, this.#ranked.rows);
    for (let at = start; at < end; at++) fetched[(at - start) | 0] = ranks[(offset + rows[at]) | 0];
  }
}

/** Fills the block column by column. */
function copyRows({ ranksByRow, cols }: RankedTable, rows: Int32Array, block: Int32Array): void {
  for (let first = 0; first < rows.length; first += ROWS_TOGETHER) {
    const end = Math.min(first + ROWS_TOGETHER, rows.length);
    for (let column = 0, to = 0; column < cols; column++, to += rows.length) {
      for (let at = first; at < end; at++) block[(to + at) | 0] = ranksByRow[(Math.imul(rows[at], cols) + column) | 0];
    }
  }
}
