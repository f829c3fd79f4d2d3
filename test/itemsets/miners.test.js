import fc from "fast-check";
import { apriori, DataError, fpGrowth, LimitError, loadModel, OptionError } from "orebody";
import { describe, expect, test } from "vitest";
import { apriori as plainApriori } from "../../examples/from-scratch/apriori.ts";
import { fpGrowth as plainFpGrowth } from "../../examples/from-scratch/fp-growth.ts";
import { onThreads } from "../support/threads.js";
import { anyBaskets, check, countsOf, isSubset, letters, randomBaskets, repeated } from "./support.js";

const anySupport = fc.constantFrom(0.01, 0.1, 0.25, 0.5, 1);
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

describe.each([
  ["apriori", apriori],
  ["fpGrowth", fpGrowth],
])("%s", (_, mine) => {
  test("decides the threshold on counts", () => {
    const baskets = [...repeated(7, ["p", "q"]), ...repeated(93, ["r"])];
    expect(countsOf(mine(baskets, { minSupport: 0.07 }))).toEqual({ r: 93, p: 7, q: 7, "p,q": 7 });
    expect(countsOf(mine(baskets, { minSupport: 0.0700001 }))).toEqual({ r: 93 });
    expect(mine(baskets, { minCount: 7 }).size).toBe(4);
    expect([...mine(baskets, { minCount: 101 })]).toEqual([]);
  });

  test("counts a repeated item once, and an empty basket in the total", () => {
    expect([...mine([["a", "a", "b"], ["a"], [], ["b", "b"]], { minSupport: 0.25 })]).toEqual([
      { items: ["a"], count: 2, support: 0.5 },
      { items: ["b"], count: 2, support: 0.5 },
      { items: ["a", "b"], count: 1, support: 0.25 },
    ]);
    expect(mine([[], []]).size).toBe(0);
  });

  test("ends an explosion in an error that names the ways out, and those work", () => {
    const twins = repeated(2, letters(40));
    expect(() => mine(twins, { minSupport: 1 })).toThrow(LimitError);
    expect(() => mine(twins, { maxItemsets: 99 })).toThrow(/more than 99 .*minSupport.*maxLength/);
    expect(mine(twins, { minSupport: 1, maxLength: 2 }).size).toBe(820);
    expect(mine([letters(5)], { maxItemsets: 31 }).size).toBe(31);
    expect(() => mine([letters(5)], { maxItemsets: 30 })).toThrow(LimitError);
    for (const options of [{ closed: true }, { maximal: true }, { closed: true, topK: 5, maxLength: 40 }]) {
      expect([...mine(twins, { ...options, maxItemsets: 1 })]).toEqual([{ items: letters(40), count: 2, support: 1 }]);
    }
    expect([...mine(twins, { topK: 41 })].map(({ items }) => items.length)).toEqual([...Array(40).fill(1), 2]);
    expect([...mine(twins, { topK: 3, minLength: 30 })].map(({ items }) => items.length)).toEqual([30, 30, 30]);
  });

  test("limits closed, maximal and top itemsets too", () => {
    const allButOne = letters(12).map((left) => letters(12).filter((item) => item !== left));
    for (const options of [{ closed: true }, { maximal: true }, { topK: 1000 }]) {
      expect(() => mine(allButOne, { ...options, minCount: 6, maxItemsets: 500 })).toThrow(LimitError);
    }
    expect(mine(allButOne, { maximal: true, minCount: 6 }).size).toBe(924); // 12 choose 6
  });

  test("keeps names and their types, also through saving", () => {
    const baskets = [["a,b", "c"], ["a", "b,c"], ["__proto__", "constructor"], new Set([10, 9, "9"]), Int8Array.of(-1)];
    const itemsets = mine(baskets.values());
    const longest = [...itemsets].filter(({ items }) => items.length > 1).map(({ items }) => items);
    expect(longest).toEqual(expect.arrayContaining([baskets[0], baskets[1], baskets[2], [9, 10, "9"]]));
    expect(itemsets.top(1)).toEqual([{ items: [-1], count: 1, support: 0.2 }]);
    expect([...loadModel(JSON.stringify(itemsets))]).toEqual([...itemsets]);
  });

  test("agrees with the from-scratch versions", () => {
    check(60, anyBaskets(), anySupport, (baskets, minSupport) => {
      const expected = countsOf(plainApriori(baskets, minSupport));
      expect(countsOf(plainFpGrowth(baskets, minSupport))).toEqual(expected);
      expect(countsOf(mine(baskets, { minSupport }))).toEqual(expected);
    });
  });

  test.each([
    { rows: 300, items: 16, density: 0.75, seed: 1, minSupport: 0.3 },
    { rows: 400, items: 40, density: 0.1, seed: 2, minSupport: 0.02 },
  ])("agrees with them on $items items, where trees nest and rows of bits are long", ({ minSupport, ...shape }) => {
    const baskets = randomBaskets(shape);
    const expected = plainFpGrowth(baskets, minSupport);
    expect(countsOf(mine(baskets, { minSupport }))).toEqual(countsOf(expected));
    const short = expected.filter(({ items }) => items.length <= 3);
    expect(countsOf(mine(baskets, { minSupport, maxLength: 3 }))).toEqual(countsOf(short));
  });

  test("selects as a filter of all the itemsets would", () => {
    const anyOptions = fc.record({
      minSupport: anySupport,
      closed: fc.boolean(),
      maximal: maybe(fc.boolean()),
      minLength: maybe(fc.integer({ min: 1, max: 2 })),
      maxLength: maybe(fc.integer({ min: 2, max: 6 })),
      topK: maybe(fc.integer({ min: 1, max: 30 })),
    });
    check(400, anyBaskets(), anyOptions, (baskets, options) => {
      const { minSupport, closed, maximal, minLength = 1, maxLength = 99, topK } = options;
      const all = [...mine(baskets, { minSupport })].filter(({ items }) => items.length <= maxLength);
      const rulesOut = (set, other) =>
        other !== set && (maximal || (closed && other.count === set.count)) && isSubset(set.items, other.items);
      const kept = all.filter((set) => set.items.length >= minLength && !all.some((other) => rulesOut(set, other)));
      const expected = topK ? kept.sort((a, b) => b.count - a.count).slice(0, topK) : kept;
      expect([...loadModel(JSON.stringify(mine(baskets, options)))]).toEqual(expected);
    });
  });

  test("needs no threshold for the top k", () => {
    const baskets = [...repeated(99, ["a"]), ["b", "c"]];
    expect(countsOf(mine(baskets, { topK: 1, minLength: 2 }))).toEqual({ "b,c": 1 });
    expect(countsOf(mine(baskets, { topK: 9, closed: true }))).toEqual({ a: 99, "b,c": 1 });
  });

  test("looks counts up, from closed itemsets too", () => {
    const baskets = [["a", "b", "c"], ["a", "b"], ["a", "b", "d"], ["c"]];
    for (const closed of [false, true]) {
      const itemsets = mine(baskets, { minCount: 2, closed });
      const asked = [["b"], ["b", "a", "b"], ["c"], [], ["a", "c"], ["a", "d"]];
      expect(asked.map((items) => itemsets.countOf(items))).toEqual([3, 3, 2, 4, undefined, undefined]);
    }
  });

  test("mines alike when watched, and leaves its input alone", () => {
    const baskets = Object.freeze(randomBaskets({ rows: 60, items: 14, density: 0.6, seed: 3 }).map(Object.freeze));
    const [steps, shares] = [[], []];
    const watched = mine(baskets, { onStep: (step) => steps.push(step), onProgress: (share) => shares.push(share) });
    // The working joins by name, so it makes and prunes other candidates, but must count the same ones.
    const outcome = ({ state, levels }) => ({
      ...state,
      levels: levels.map(({ length, candidates, pruned, kept }) => [length, candidates - pruned, kept]),
    });
    expect(outcome(watched)).toEqual(outcome(mine(baskets)));
    expect(Math.max(...steps.map(({ table }) => table?.rows.length ?? 0))).toBe(20);
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(shares.at(-1)).toBe(1);
  });

  test.each([
    [[], /no baskets/],
    ["a b", /array of arrays/],
    [["a b"], /index 0 is "a b"/],
    [[["a"], ["b", null]], /index 1 holds null/],
    [[[Number.NaN]], /holds NaN/],
  ])("refuses the baskets %j", (baskets, message) => {
    expect(() => mine(baskets)).toThrow(DataError);
    expect(() => mine(baskets)).toThrow(message);
  });

  test.each([
    { minSupport: 0 },
    { minSupport: 2 },
    { minSupport: 0.5, minCount: 1 },
    { minLength: 3, maxLength: 2 },
    { topK: 0 },
    { support: 0.1 },
    { onStep: true },
  ])("refuses the options %j", (options) => {
    expect(() => mine([["a"]], options)).toThrow(OptionError);
  });
});

test("hundreds of items come back sorted, in short itemsets and long", () => {
  const names = Array.from({ length: 300 }, (_, at) => at);
  const baskets = names.map((last) => names.slice(last, last + 3).reverse());
  const expected = [...names.slice(1).map((item) => [item]), ...names.slice(1, -1).map((item) => [item, item + 1])];
  for (const mine of [apriori, fpGrowth]) {
    expect(Object.keys(countsOf(mine(baskets, { minCount: 2 }))).sort()).toEqual(expected.map(String).sort());
  }
  expect(fpGrowth([names, names.slice(100)], { maximal: true }).top(1)[0].items).toEqual(names);
});

test("both miners give the same order, whatever the order of the baskets", () => {
  check(40, anyBaskets(13), anySupport, (baskets, minSupport) => {
    const shuffled = baskets.map((basket) => basket.toReversed()).reverse();
    expect(JSON.stringify([...apriori(baskets, { minSupport })])).toBe(
      JSON.stringify([...fpGrowth(shuffled, { minSupport })]),
    );
  });
});

test("fpGrowth gives Apriori's itemsets in its order on 1, 2 and 4 threads, which share the limit", () => {
  const baskets = randomBaskets({ rows: 300, items: 90, density: 0.05, seed: 5 });
  const expected = [...apriori(baskets, { minCount: 5 })];
  for (const threads of [1, 2, 4]) {
    const mine = (maxItemsets) => onThreads(threads, () => fpGrowth(baskets, { minCount: 5, maxItemsets }));
    const { result, workerChunks } = mine(expected.length);
    expect(JSON.stringify([...result])).toBe(JSON.stringify(expected));
    expect(workerChunks > 0).toBe(threads > 1);
    expect(() => mine(expected.length - 1)).toThrow(LimitError);
  }
});
