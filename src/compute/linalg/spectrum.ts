/** Collects eigenvalues level by level, largest first, and knows which can be trusted and when there are enough. */
import { ROUNDING } from "./eigen.js";

export interface Wanted {
  readonly count: number;
  /** Stop sooner, once the values add up to more than this share of their total. */
  readonly share?: number;
}

/** A value above this share of its level's largest keeps at least eight digits. */
const TRUSTED = 1e-8;
/** A value above this share is far larger than the error that trusted vectors leak into the next level. */
const VISIBLE = 1e-12;
/** If a smaller one is wanted, all below this share wait for the next level, so that less error leaks into it. */
const STRONG = 1e-4;

export class Spectrum {
  /** All positive. */
  readonly values: number[] = [];
  levels = 0;
  readonly #count: number;
  readonly #enough: number;
  #sum = 0;
  /** What the errors in the vectors set aside so far could add to a later value. */
  #noise = 0;
  #isExhausted = false;

  constructor({ count, share }: Wanted, total: number) {
    this.#count = count;
    this.#enough = share === undefined ? Infinity : share * total;
  }

  get isComplete(): boolean {
    return this.#isEnough(this.values.length, this.#sum);
  }

  /** It has what was wanted, or else all that can be told from 0. */
  get isFinished(): boolean {
    return this.isComplete || this.#isExhausted;
  }

  /** How many of a level's values are both wanted and accurate. */
  settledAmong(level: Float64Array): number {
    const needed = level.subarray(0, this.#neededAmong(level));
    const share = needed[needed.length - 1] > VISIBLE * level[0] ? TRUSTED : STRONG;
    return needed.filter((value) => value > Math.max(share * level[0], this.#noise)).length;
  }

  /** Adds a level's settled values, and says how many they are. */
  take(settled: Float64Array): number {
    this.levels++;
    this.#isExhausted = settled.length === 0;
    for (const value of settled) {
      this.values.push(Math.min(value, this.values.at(-1) ?? value));
      this.#sum += value;
      this.#noise = Math.max(this.#noise, ROUNDING ** 2 * settled[0] * (settled[0] / value));
    }
    return settled.length;
  }

  #neededAmong(level: Float64Array): number {
    let count = 0;
    for (let sum = this.#sum; count < level.length && !this.#isEnough(this.values.length + count, sum); )
      sum += level[count++];
    return count;
  }

  #isEnough(count: number, sum: number): boolean {
    return count >= this.#count || sum > this.#enough;
  }
}
