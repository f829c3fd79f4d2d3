import { distanceOf, type Space, TIE_FACTOR } from "../geometry/space.js";
import { type Collector, FINISHED, type Search } from "./collector.js";

/** Stands in a heap until a real row displaces it, which any row does. */
const NO_ROW = 2 ** 31 - 1;
/** Up to this size a heap is kept fully sorted, worst first, which takes fewer unpredictable branches than sifting. */
const MAX_SORTED = 32;
/** How many standard deviations above the last batch's mean reach the next starts. About one query in 100 needs more. */
const GUESS_MARGIN = 3;

/** For each query, a heap of the k best rows so far with the worst on top. That one sets the query's reach. */
export class NearestHeaps implements Collector {
  readonly reach: Float64Array;
  readonly #rows: Int32Array;
  readonly #keys: Float64Array;
  #guess = Infinity;

  constructor(
    private readonly space: Space,
    readonly k: number,
    slots: number,
  ) {
    this.reach = new Float64Array(slots);
    this.#rows = new Int32Array(slots * k);
    this.#keys = new Float64Array(slots * k);
  }

  /**
   * Fills the heaps. Batches that follow each other lie close together, so the reach that the last one ended with is a
   * good start for this one, and saves most offers. The few queries for which it proves too short are searched again.
   */
  fill(search: Search, batch: Int32Array): void {
    const guess = this.#guess;
    for (let slot = 0; slot < batch.length; slot++) this.#restart(slot, guess);
    search(batch, this);
    let again = false;
    for (let slot = 0; slot < batch.length; slot++) {
      if (this.#neededReach(slot) <= guess) this.reach[slot] = FINISHED;
      else {
        this.#restart(slot, Infinity);
        again = true;
      }
    }
    if (again) search(batch, this);
    this.#guess = this.#nextGuess();
  }

  offer(slot: number, row: number, key: number): boolean {
    const rows = this.#rows;
    const keys = this.#keys;
    const k = this.k;
    const top = slot * k;
    if (!isWorse(this.space, keys[top], rows[top], key, row)) return false;
    if (k > MAX_SORTED) this.#sift(top, k, row, key);
    else {
      let hole = top;
      for (; hole < top + k - 1 && isWorse(this.space, keys[hole + 1], rows[hole + 1], key, row); hole++) {
        rows[hole] = rows[hole + 1];
        keys[hole] = keys[hole + 1];
      }
      rows[hole] = row;
      keys[hole] = key;
    }
    if (rows[top] !== NO_ROW) this.reach[slot] = this.#neededReach(slot);
    return true;
  }

  /** Empties a heap into `rows` and `distances` from `to` on, nearest first. */
  drain(slot: number, rows: Int32Array, distances: Float64Array, to: number): void {
    const k = this.k;
    const top = slot * k;
    for (let rank = k - 1; rank >= 0; rank--) {
      const worst = k > MAX_SORTED ? top : top + k - 1 - rank;
      rows[to + rank] = this.#rows[worst];
      distances[to + rank] = distanceOf(this.space, this.#keys[worst]);
      if (k > MAX_SORTED) this.#sift(top, rank, this.#rows[top + rank], this.#keys[top + rank]);
    }
  }

  #restart(slot: number, reach: number): void {
    this.reach[slot] = reach;
    for (let at = slot * this.k; at < (slot + 1) * this.k; at++) {
      this.#rows[at] = NO_ROW;
      this.#keys[at] = Infinity;
    }
  }

  #neededReach(slot: number): number {
    return this.#keys[slot * this.k] * TIE_FACTOR;
  }

  #nextGuess(): number {
    const slots = this.reach.length;
    let mean = 0;
    let meanSquare = 0;
    for (let slot = 0; slot < slots; slot++) {
      mean += this.#neededReach(slot) / slots;
      meanSquare += this.#neededReach(slot) ** 2 / slots;
    }
    const guess = mean * TIE_FACTOR + GUESS_MARGIN * Math.sqrt(Math.abs(meanSquare - mean * mean));
    return Number.isNaN(guess) ? Infinity : guess;
  }

  /** Replaces the top of a heap of `size` rows. */
  #sift(top: number, size: number, row: number, key: number): void {
    const space = this.space;
    const rows = this.#rows;
    const keys = this.#keys;
    const end = top + size;
    let hole = top;
    for (let child = top + 1; child < end; child = 2 * hole - top + 1) {
      if (child + 1 < end && isWorse(space, keys[child + 1], rows[child + 1], keys[child], rows[child])) child++;
      if (!isWorse(space, keys[child], rows[child], key, row)) break;
      rows[hole] = rows[child];
      keys[hole] = keys[child];
      hole = child;
    }
    rows[hole] = row;
    keys[hole] = key;
  }
}

function isWorse(space: Space, key: number, row: number, otherKey: number, otherRow: number): boolean {
  if (key > otherKey * TIE_FACTOR) return true;
  if (otherKey > key * TIE_FACTOR) return false;
  return distanceOf(space, key) === distanceOf(space, otherKey) ? row > otherRow : key > otherKey;
}
