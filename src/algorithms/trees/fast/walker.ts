/**
 * Takes a block of rows down trees. A lone descent waits at every node, for memory and for a jump that cannot be
 * predicted. Here several walks take a step each in turn, with no jump, so the processor overlaps them.
 */

import { walksKernel } from "../../../compute/kernels/generated/walks.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import type { Matrix } from "../../../data/matrix.js";
import type { WalkingTable } from "./walking-table.js";

/** These keep a block's cells and its walks in the cache. */
const BLOCK_CELLS = 16_384;
const MAX_WALKS = 1024;
const MIN_BLOCK_ROWS = 16;
// These match the kernel.
const LANES = 8;
const CELL_PADDING = 3;
const UNLIMITED_STEPS = 2 ** 31 - 1;

export function blockRows(cols: number): number {
  return Math.min(Math.max(Math.floor(BLOCK_CELLS / cols), MIN_BLOCK_ROWS), MAX_WALKS);
}

export class Walker {
  readonly #space;
  readonly #cols: number;
  #rows = 0;

  /** By default it borrows this thread's memory, and lasts until the next such walker is made. */
  constructor(table: WalkingTable, cols: number, allocate = scratch) {
    this.#space = allocate(walksKernel, {
      records: [Int32Array, table.records.length], // The kernel needs this to be first.
      gapBranches: [Int8Array, table.gapBranches.length],
      subsets: [Int32Array, table.subsets.length],
      roots: [Int32Array, table.roots.length],
      cells: [Float64Array, blockRows(cols) * cols + CELL_PADDING],
      stops: [Int32Array, MAX_WALKS + LANES],
      starts: [Int32Array, MAX_WALKS + LANES],
    });
    for (const name of ["records", "gapBranches", "subsets", "roots"] as const) this.#space[name].set(table[name]);
    this.#cols = cols;
  }

  get table(): WalkingTable {
    const { records, gapBranches, subsets, roots } = this.#space;
    return { records, gapBranches, subsets, roots };
  }

  /** Makes rows `start` to `end - 1` the block. There may be up to `blockRows` of them. */
  load({ cols, data }: Matrix, start: number, end: number): void {
    this.#rows = end - start;
    this.#space.cells.set(data.subarray(start * cols, end * cols));
  }

  /** Whether the block has an infinite cell. Checking it here saves a pass through memory. */
  hasInfinity(): boolean {
    const { kernel, cells } = this.#space;
    const count = this.#rows * this.#cols;
    cells.fill(0, count, count + CELL_PADDING);
    return kernel.hasInfinity(count) !== 0;
  }

  /** How many trees the block can walk at once. */
  get treesAtOnce(): number {
    return Math.floor(MAX_WALKS / this.#rows);
  }

  /**
   * Where `descend` would take each row of the block in trees `first` to `end - 1`, tree by tree; valid until the next
   * call. Knowing their `depth` saves the step that finds a walk has ended.
   */
  walk(first: number, end: number, depth = UNLIMITED_STEPS): Int32Array {
    this.#space.kernel.walk(first, end, depth, this.#rows, this.#cols);
    return this.#space.stops;
  }
}
