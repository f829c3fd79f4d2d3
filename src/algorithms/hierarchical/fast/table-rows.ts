/**
 * The rows of a table of distances, without its columns: writing one would wait for memory at every cell. A pair's
 * distance is in the newer of its two rows, and the older copies it when it is next asked for. A lone point has no row
 * until then, so most of the table never exists.
 */
import { firstAtLeast } from "../../../compute/bisect.js";
import { type Points, takePoints } from "../../../compute/geometry/points.js";
import { checkDistances, type RowDistances, rowDistances } from "../../../compute/geometry/row-distances.js";
import type { Space } from "../../../compute/geometry/space.js";
import { tableRowsKernel } from "../../../compute/kernels/generated/table-rows.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { indices } from "../../../data/vector.js";
import type { Linkage } from "../linkages.js";
import { isUsual } from "./assumed.js";

/** Listing the lone points again takes about as long as measuring from this many. */
const LISTING_COST = 18;
/** The kernel reads this many cells past the end of a row. */
const PADDING = 3;
const NO_ROW = 0;

export class TableRows {
  /** By cluster: 0 once it is gone. */
  readonly sizes: Float64Array;
  /** The first cluster that is left. */
  lowest = 0;
  readonly #space: Space;
  readonly #points: Points;
  readonly #memory;
  /** The addresses of unused rows. The last was used last, or else is the first that was never mapped. */
  readonly #free: number[];
  #held = 0;
  #time = 0;
  /** The cluster last asked for, whose row may still be in use. */
  #latest = 0;
  /** By cluster, the time up to which its row is complete. */
  readonly #updated: Int32Array;
  /** Among the points that were alone when they were last listed; and how many of those have merged since. */
  #amongLone: RowDistances;
  #merged = 0;

  constructor(space: Space, points: Points) {
    const { rows } = points;
    // Merged clusters are at most half the points, and a merge may need two rows more.
    const [most, width] = [(rows >> 1) + 3, rows + PADDING];
    this.#memory = scratch(tableRowsKernel, {
      sizes: [Float64Array, width],
      rows: [Int32Array, rows],
      written: [Int32Array, rows],
      held: [Int32Array, most],
      lone: [Int32Array, rows],
      measured: [Float64Array, rows],
      cells: [Float64Array, most * width],
    });
    const { sizes, lone, cells } = this.#memory;
    this.sizes = sizes.fill(0).subarray(0, rows).fill(1);
    this.#memory.rows.fill(NO_ROW);
    lone.set(indices(rows));
    this.#space = space;
    this.#points = points;
    this.#free = Array.from(indices(most), (at) => cells.byteOffset + (most - 1 - at) * width * 8);
    this.#updated = new Int32Array(rows);
    this.#amongLone = rowDistances(space, points);
  }

  /** A cluster's distance to each other that is left, by number. It outlasts the next call. */
  of(cluster: number): Float64Array {
    return new Float64Array(this.sizes.buffer, this.#addressOf(cluster), this.sizes.length);
  }

  /** The lowest of the nearest, unless `rival` is as near. */
  nearest(cluster: number, rival: number): number {
    const { kernel, cells } = this.#memory;
    const row = this.#addressOf(cluster);
    cells[(row - cells.byteOffset) / 8 + cluster] = Infinity;
    return kernel.nearest(row, this.lowest, this.sizes.length, rival);
  }

  /** Rewrites the row of `kept` and returns true, if the kernel has the formula that linkages.ts has now. */
  mergeQuickly(linkage: Linkage, gone: number, kept: number): boolean {
    const { sizes } = this;
    if (!isUsual(linkage, "complete", "average")) return false;
    const [from, to] = [this.#addressOf(gone), this.#addressOf(kept)];
    this.#memory.kernel.merge(from, to, this.lowest, sizes.length, sizes[gone], sizes[kept], +(linkage === "average"));
    return true;
  }

  /** The row of `kept` has become that of both. */
  join(gone: number, kept: number): void {
    const { sizes } = this;
    this.#merged += Number(sizes[gone] === 1) + Number(sizes[kept] === 1);
    sizes[kept] += sizes[gone];
    sizes[gone] = 0;
    while (sizes[this.lowest] === 0) this.lowest++;
    this.#release(gone);
    this.#release(kept);
    this.#hold(kept); // In the same place, but as the newest.
  }

  #addressOf(cluster: number): number {
    const { kernel, rows } = this.#memory;
    if (rows[cluster] === NO_ROW) this.#measure(cluster);
    kernel.update(cluster, this.#held, this.#updated[cluster]);
    this.#updated[cluster] = this.#time;
    this.#latest = cluster;
    return rows[cluster];
  }

  #measure(point: number): void {
    const { kernel, rows, held, lone, measured } = this.#memory;
    // Only a very long chain uses up the rows, and its first points can be measured again.
    if (this.#free.length === 0)
      this.#release(held.find((at) => this.sizes[at] === 1 && at !== this.#latest) as number);
    if (this.#merged ** 2 > 2 * LISTING_COST * this.#amongLone.rows) {
      const still = lone.subarray(0, this.#amongLone.rows).filter((at) => this.sizes[at] === 1);
      lone.set(still);
      this.#amongLone = rowDistances(this.#space, takePoints(this.#points, still));
      this.#merged = 0;
    }
    const { rows: count, from, between } = this.#amongLone;
    const own = firstAtLeast(lone, point, 0, count);
    this.#updated[point] = 0;
    this.#hold(point);
    // A norm measures them all at once. Any other metric is asked only for what no row has.
    if (this.#space.norm !== undefined) measured.set(from(own));
    else {
      for (let at = 0; at < count; at++) {
        const isNew = this.sizes[lone[at]] === 1 && rows[lone[at]] === NO_ROW;
        measured[at] = isNew ? between(Math.max(at, own), Math.min(at, own)) : 0;
      }
    }
    checkDistances(measured.subarray(0, count));
    kernel.spread(rows[point], count);
  }

  #hold(cluster: number): void {
    const { held, rows, written } = this.#memory;
    held[this.#held++] = cluster;
    rows[cluster] = this.#free.pop() as number;
    written[cluster] = ++this.#time;
  }

  #release(cluster: number): void {
    const { held, rows } = this.#memory;
    const at = held.lastIndexOf(cluster, --this.#held);
    held.copyWithin(at, at + 1, this.#held + 1);
    this.#free.push(rows[cluster]);
    rows[cluster] = NO_ROW;
  }
}
