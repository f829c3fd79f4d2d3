import type { Floats } from "../../../compute/geometry/points.js";
import type { SolverSpace } from "./space.js";

const ABSENT = -1;

/**
 * Columns of the kernel matrix among the active rows, in a fixed block of memory that holds at least two. The one
 * least recently used makes way for a new one. What is cached never changes a result.
 */
export class KernelCache {
  readonly #space: SolverSpace;
  readonly #compute: (row: number) => Floats;
  readonly #base: number;
  readonly #cellBytes: number;
  #length = 0;
  #slotOf = new Int32Array(0);
  #owners: number[] = [];
  #lastUse: number[] = [];
  #vacated: number[] = [];
  #clock = 0;

  constructor(space: SolverSpace, compute: (row: number) => Floats) {
    this.#space = space;
    this.#compute = compute;
    this.#base = space.cache.byteOffset;
    this.#cellBytes = space.cache.BYTES_PER_ELEMENT;
  }

  /** Starts afresh with `length` rows. */
  reset(length: number): void {
    this.#length = length;
    this.#slotOf = new Int32Array(length).fill(ABSENT);
    this.#owners = [];
    this.#lastUse = [];
    this.#vacated = [];
  }

  /** The byte address of a row's column. */
  address(row: number): number {
    return this.#base + this.#start(row) * this.#cellBytes;
  }

  value(row: number, other: number): number {
    return this.#space.cache[this.#start(row) + other];
  }

  /** Drops a cached column, so that the next one reuses its memory. */
  forget(row: number): void {
    this.#vacated.push(this.#slotOf[row]);
    this.#owners[this.#slotOf[row]] = ABSENT;
    this.#slotOf[row] = ABSENT;
  }

  /** Cuts the matrix down to the rows and columns `rows`, which rise. Shorter columns leave room for more of them. */
  keepOnly(rows: readonly number[]): void {
    const { kernel, kept, wide } = this.#space;
    const [oldBytes, oldOwners, oldUse] = [this.#length * this.#cellBytes, this.#owners, this.#lastUse];
    const renumbered = new Int32Array(this.#length).fill(ABSENT);
    for (let row = 0; row < rows.length; row++) renumbered[rows[row]] = row;
    kept.set(rows);
    this.reset(rows.length);
    for (let oldSlot = 0; oldSlot < oldOwners.length; oldSlot++) {
      const row = oldOwners[oldSlot] === ABSENT ? ABSENT : renumbered[oldOwners[oldSlot]];
      if (row === ABSENT) continue;
      const slot = this.#owners.push(row) - 1;
      this.#slotOf[row] = slot;
      this.#lastUse[slot] = oldUse[oldSlot];
      const to = this.#base + slot * rows.length * this.#cellBytes;
      kernel.keepCells(this.#base + oldSlot * oldBytes, kept.byteOffset, rows.length, wide, to);
    }
  }

  #start(row: number): number {
    const slot = this.#slotOf[row] === ABSENT ? this.#load(row) : this.#slotOf[row];
    this.#lastUse[slot] = ++this.#clock;
    return slot * this.#length;
  }

  #load(row: number): number {
    const slot = this.#vacated.pop() ?? this.#vacantSlot();
    this.#space.cache.set(this.#compute(row), slot * this.#length);
    this.#owners[slot] = row;
    this.#slotOf[row] = slot;
    return slot;
  }

  #vacantSlot(): number {
    const lastUse = this.#lastUse;
    if ((lastUse.length + 1) * this.#length <= this.#space.cache.length) return lastUse.length;
    let oldest = 0;
    for (let slot = 1; slot < lastUse.length; slot++) if (lastUse[slot] < lastUse[oldest]) oldest = slot;
    this.#slotOf[this.#owners[oldest]] = ABSENT;
    return oldest;
  }
}
