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

export function spectrumOf({ count, share }: Wanted, total: number) {
  const values: number[] = [];
  const isEnough = (found: number, sum: number) => found >= count || (share !== undefined && sum > share * total);
  let sum = 0;
  // What the errors in the vectors set aside so far could add to a later value.
  let noise = 0;
  return {
    /** All positive. */
    values,
    isComplete: () => isEnough(values.length, sum),
    /** How many of a level's values are both wanted and accurate. With none, the rest cannot be told from 0. */
    settledAmong(level: Float64Array): number {
      let needed = 0;
      for (let reached = sum; needed < level.length && !isEnough(values.length + needed, reached); needed++) {
        reached += level[needed];
      }
      const floor = level[0] * (level[needed - 1] > VISIBLE * level[0] ? TRUSTED : STRONG);
      return level.subarray(0, needed).filter((value) => value > Math.max(floor, noise)).length;
    },
    take(settled: Float64Array): void {
      for (const value of settled) {
        values.push(Math.min(value, values.at(-1) ?? value));
        sum += value;
        noise = Math.max(noise, ROUNDING ** 2 * settled[0] * (settled[0] / value));
      }
    },
  };
}
