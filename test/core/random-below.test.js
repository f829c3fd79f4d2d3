import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { expect, test } from "vitest";
import { Random } from "../../src/data/random.ts";

test.each([1, 2, 3, 1000, 2 ** 16, 1_500_000_000, 2 ** 31 - 1, 2 ** 31, 2 ** 40])(
  "draws below %i are the library's own, rejections included",
  (count) => {
    const [state] = Random.seeded(1, "test").streams(1);
    const [random, generator] = [new Random(state), xoroshiro128plusFromState(state)];
    const draws = (draw) => Array.from({ length: 500 }, draw);
    expect(draws(() => random.below(count))).toEqual(draws(() => uniformInt(generator, 0, count - 1)));
  },
);
