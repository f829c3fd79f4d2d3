/**
 * Takes a block of rows down trees. A lone descent waits at every node, for memory and for a jump that cannot be
 * predicted. Here several walks take a step each in turn, with no jump, so the processor overlaps them.
 */

import { copyInto, copyRun } from "../../../compute/kernels/copy.js";
import { walksKernel } from "../../../compute/kernels/generated/walks.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import type { TypedArray } from "../../../compute/typed-array.js";
import type { Matrix } from "../../../data/matrix.js";
import { indices } from "../../../data/vector.js";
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
      all: [Int32Array, MAX_WALKS],
      some: [Int32Array, MAX_WALKS + 1],
    });
    this.#space.all.set(indices(MAX_WALKS));
    for (const name of ["records", "gapBranches", "subsets", "roots"] as const)
      copyInto<TypedArray>(this.#space[name], table[name]);
    this.#cols = cols;
  }

  get table(): WalkingTable {
    const { records, gapBranches, subsets, roots } = this.#space;
    return { records, gapBranches, subsets, roots };
  }

  /** Makes rows `start` to `end - 1` the block. There may be up to `blockRows` of them. */
  load({ cols, data }: Matrix, start: number, end: number): void {
    this.#rows = end - start;
    copyRun(data, start * cols, end * cols, this.#space.cells, 0);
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
    const { kernel, all, stops } = this.#space;
    kernel.walk(first, end, depth, all.byteOffset, this.#rows, this.#cols);
    return stops;
  }

  /** The same in one tree, for the rows of the block that `takesPart` gives 1 and not 0. */
  walkSome(tree: number, depth: number, takesPart: (row: number) => number): { rows: Int32Array; stops: Int32Array } {
    const { kernel, some, stops } = this.#space;
    let count = 0;
    for (let row = 0; row < this.#rows; count += takesPart(row++)) some[count] = row;
    kernel.walk(tree, tree + 1, depth, some.byteOffset, count, this.#cols);
    return { rows: some.subarray(0, count), stops };
  }
}
