import type { Floats } from "../../../compute/geometry/points.js";
import { copyInto } from "../../../compute/kernels/copy.js";

const ABSENT = -1;

/**
 * Columns of the kernel matrix among `length` rows, in `cells`, which hold at least two. The one least recently used
 * makes way for a new one. What is cached never changes a result.
 */
export class KernelCache {
  readonly #base: number;
  readonly #slotOf: Int32Array;
  readonly #owners: number[] = [];
  readonly #lastUse: number[] = [];
  readonly #vacated: number[] = [];
  #clock = 0;

  constructor(
    private readonly cells: Floats,
    private readonly length: number,
    private readonly compute: (row: number) => Floats,
  ) {
    this.#base = cells.byteOffset;
    this.#slotOf = new Int32Array(length).fill(ABSENT);
  }

  /** The byte address of a row's column. */
  address(row: number): number {
    return this.#base + this.#start(row) * this.cells.BYTES_PER_ELEMENT;
  }

  value(row: number, other: number): number {
    return this.cells[this.#start(row) + other];
  }

  /** Drops a cached column, so that the next one reuses its memory. */
  forget(row: number): void {
    this.#vacated.push(this.#slotOf[row]);
    this.#slotOf[row] = ABSENT;
  }

  /** The cache of just the rows `kept`, which rise, in the same memory. Shorter columns leave room for more of them. */
  keepOnly(kept: Int32Array): KernelCache {
    const { cells, length } = this;
    const smaller = new KernelCache(cells, kept.length, this.compute);
    const slots = kept.map((row) => this.#slotOf[row]);
    const cached = [...slots.keys()].filter((row) => slots[row] !== ABSENT).sort((a, b) => slots[a] - slots[b]);
    for (const row of cached) {
      const [from, to] = [slots[row] * length, smaller.#claim(row) * kept.length];
      for (let at = 0; at < kept.length; at++) cells[to + at] = cells[from + kept[at]];
    }
    return smaller;
  }

  #start(row: number): number {
    if (this.#slotOf[row] === ABSENT) copyInto(this.cells, this.compute(row), this.#claim(row) * this.length);
    this.#lastUse[this.#slotOf[row]] = ++this.#clock;
    return this.#slotOf[row] * this.length;
  }

  #claim(row: number): number {
    const slot = this.#vacated.pop() ?? this.#vacantSlot();
    [this.#owners[slot], this.#slotOf[row], this.#lastUse[slot]] = [row, slot, 0];
    return slot;
  }

  #vacantSlot(): number {
    const lastUse = this.#lastUse;
    if ((lastUse.length + 1) * this.length <= this.cells.length) return lastUse.length;
    let oldest = 0;
    for (let slot = 1; slot < lastUse.length; slot++) if (lastUse[slot] < lastUse[oldest]) oldest = slot;
    this.#slotOf[this.#owners[oldest]] = ABSENT;
    return oldest;
  }
}
