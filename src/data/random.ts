import CRC32 from "crc-32";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus, xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** A generator's position, as plain data that can cross a thread or a network. */
export type RandomState = readonly number[];

export class Random {
  readonly #generator: ReturnType<typeof xoroshiro128plus>;

  constructor(state: RandomState) {
    this.#generator = xoroshiro128plusFromState(state);
  }

  /** The component's name is mixed in, so that folds and a forest with one seed do not draw the same numbers. */
  static seeded(seed: number, component: string): Random {
    const generator = xoroshiro128plus(seed ^ CRC32.str(component));
    generator.jump(); // A fresh generator's first draws barely depend on its seed.
    return new Random(generator.getState());
  }

  /** Starting points of `count` streams that never overlap this one or each other: one per tree, restart or fold. */
  streams(count: number): RandomState[] {
    return Array.from({ length: count }, () => {
      const state = this.#generator.getState();
      this.#generator.jump();
      return state;
    });
  }

  /** Uniform in [0, 1). */
  uniform(): number {
    return uniformFloat64(this.#generator);
  }

  /** Uniform among 0, 1, ..., count - 1. */
  below(count: number): number {
    if (count !== (count | 0)) return uniformInt(this.#generator, 0, count - 1);
    // The same numbers, several times sooner: a remainder is slow unless both sides are seen to be 32-bit.
    for (;;) {
      const draw = (this.#generator.next() ^ (1 << 31)) >>> 0;
      const rest = (draw % (count >>> 0)) | 0;
      if (draw - rest <= 2 ** 32 - count) return rest;
    }
  }

  /** The first position whose running total of weights passes a uniform point, which one of weight 0 never is. */
  byWeight(cumulative: Float64Array): number {
    const point = this.uniform() * cumulative[cumulative.length - 1];
    let low = 0;
    for (let span = cumulative.length; span > 1; span -= span >> 1) {
      low += (span >> 1) * +(cumulative[low + (span >> 1) - 1] <= point);
    }
    return low;
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** Fisher-Yates, in place. With `count`, only that many leading items are drawn: a sample without replacement. */
  shuffle<A extends { length: number; [at: number]: unknown }>(items: A, count = items.length): A {
    for (let at = 0; at < Math.min(count, items.length - 1); at++) {
      const other = at + this.below(items.length - at);
      const item = items[at];
      items[at] = items[other];
      items[other] = item;
    }
    return items;
  }
}
