import fc from "fast-check";
import { associationRules, findRules, fpGrowth, hitRate, loadModel, recommend } from "orebody";
import { describe, expect, test, vi } from "vitest";
import { generator } from "../support/data.js";
import { anyBaskets, check, isSubset, letters, repeated } from "./support.js";

function scan(rules, basket, top) {
  const found = new Map();
  for (const rule of rules.toSorted((a, b) => b.confidence - a.confidence || b.lift - a.lift || b.count - a.count)) {
    if (!isSubset(rule.antecedent, basket)) continue;
    for (const item of rule.consequent) if (!basket.includes(item) && !found.has(item)) found.set(item, { item, rule });
  }
  return [...found.values()].slice(0, top);
}

const rulesOf = (baskets, minConfidence = 0) => associationRules(fpGrowth(baskets, { minCount: 1 }), { minConfidence });
const itemsFor = (...given) => recommend(...given).map(({ item }) => item);

describe("recommend", () => {
  test("agrees with a plain scan, on any part of the rules in any order", () => {
    const asked = fc.array(fc.tuple(fc.shuffledSubarray(letters(8)), fc.integer({ min: 1, max: 8 })), { minLength: 5 });
    check(150, anyBaskets(7), asked, fc.nat(), (baskets, requests, seed) => {
      const { uniform } = generator(seed);
      const all = rulesOf(baskets);
      for (const rules of [all, all.filter(() => uniform() < 0.2).reverse()]) {
        for (const [basket, top] of requests)
          expect(recommend(rules, basket, { top })).toEqual(scan(rules, basket, top));
      }
    });
  });

  test("saved rules and plain JSON answer alike", () => {
    const rules = rulesOf([["tea", "jam"], ["tea", "jam", "bun"], ["tea"], ["egg"]]);
    expect(itemsFor(rules, ["jam"])).toEqual(["tea", "bun"]);
    expect(recommend(loadModel(JSON.stringify(rules)), ["jam"])).toEqual(recommend(rules, ["jam"]));
    expect(itemsFor(JSON.parse(JSON.stringify([...rules])), new Set(["jam"]))).toEqual(["tea", "bun"]);
  });

  test("numbers match their spelling, and unknown or repeated items change nothing", () => {
    expect(itemsFor(rulesOf([["39", "48", "7"]]), [39, 48, 39, "nothing", "__proto__"])).toEqual(["7"]);
    expect(itemsFor(rulesOf([[39, 48, 7]]), ["39", "48"])).toEqual([7]);
    expect(itemsFor(rulesOf([[39, 48]]), Int32Array.of(48))).toEqual([39]);
    expect(itemsFor(rulesOf([[39, 48]]), ["039"])).toEqual([]);
    expect(itemsFor([], ["a"])).toEqual([]);
  });

  test("rules are indexed once, and again if some are added", () => {
    const rules = [...rulesOf([["a", "b"]])];
    recommend(rules, ["a"]);
    const read = vi.fn().mockReturnValue(rules[0].antecedent);
    Object.defineProperty(rules[0], "antecedent", { get: read });
    expect(itemsFor(rules, ["b"])).toEqual(["a"]);
    expect(read).not.toHaveBeenCalled();
    rules.push(...rulesOf([["a", "c"]]));
    expect(itemsFor(rules, ["a"])).toEqual(["b", "c"]);
  });

  test("bad input is named, and leaves the index usable", () => {
    const rules = rulesOf([["a", "b"]]);
    expect(() => recommend(fpGrowth([["a"]]), ["a"])).toThrow(/array of rules.*"itemsets"/);
    expect(() => recommend(undefined, ["a"])).toThrow(/array of rules/);
    expect(() => recommend([{ ...rules[0], antecedent: "a" }], ["a"])).toThrow(/rule at index 0/);
    expect(() => recommend(rules, "a")).toThrow(/A basket is an array/);
    expect(() => recommend(rules, ["b", null])).toThrow(/holds null/);
    expect(() => recommend(rules, ["a"], { top: 0 })).toThrow(/top must be/);
    expect(itemsFor(rules, ["a"])).toEqual(["b"]);
  });
});

describe("hitRate", () => {
  /** Independent items, of which the first are the most popular. */
  function shop(rows, items, seed) {
    const { uniform } = generator(seed);
    const draw = () => Math.floor(items * uniform() ** 2);
    return Array.from({ length: rows }, () => Array.from({ length: 1 + Math.floor(4 * uniform()) }, draw));
  }
  const options = { minCount: 1, minConfidence: 0 };

  test("is what a plain count gives, with rules and best sellers from the training baskets alone", () => {
    const baskets = shop(600, 40, 1);
    const result = hitRate(baskets, { ...options, top: 3 });
    const training = Array.from(result.train, (index) => baskets[index]);
    const heldOut = [...baskets.keys()].filter((index) => !result.train.includes(index));
    expect(heldOut).toHaveLength(120);
    expect(result.tested.map(({ index }) => index)).toEqual(heldOut.filter((at) => new Set(baskets[at]).size > 1));
    const { rules } = findRules(training, options);
    const sales = (item) => training.filter((basket) => basket.includes(item)).length;
    const popular = [...new Set(training.flat())].sort((a, b) => sales(b) - sales(a) || a - b);
    const share = (isHit) =>
      result.tested.filter(({ index, hidden }) =>
        isHit(
          baskets[index].filter((item) => item !== hidden),
          hidden,
        ),
      ).length / result.tested.length;
    expect(result.tested.every(({ index, hidden }) => baskets[index].includes(hidden))).toBe(true);
    expect(result.rules).toBeCloseTo(
      share((shown, hidden) => scan(rules, shown, 3).some(({ item }) => item === hidden)),
      12,
    );
    expect(result.coverage).toBeCloseTo(
      share((shown) => scan(rules, shown, 3).length > 0),
      12,
    );
    expect(result.popularity).toBeCloseTo(
      share((shown, hidden) =>
        popular
          .filter((item) => !shown.includes(item))
          .slice(0, 3)
          .includes(hidden),
      ),
      12,
    );
    expect(hitRate(baskets, { ...options, top: 3 })).toEqual(result);
    expect(hitRate(baskets, { ...options, top: 3, seed: 1 }).tested).not.toEqual(result.tested);
  });

  test("copies do not make noise look like a pattern", () => {
    const once = shop(800, 300, 2);
    const result = hitRate([...once, ...once.map((basket) => basket.toReversed())], options);
    expect(result.copies).toBeGreaterThanOrEqual(800);
    expect(result.rules).toBeLessThan(result.popularity + result.margin);
  });

  test("baskets that repeat by nature are split as usual, so their rules are found", () => {
    expect(hitRate(shop(3000, 30, 3), { minCount: 30 }).copies).toBeUndefined();
    const { uniform } = generator(5);
    const meals = Array.from({ length: 400 }, (_, at) =>
      letters(5).flatMap((item) => (uniform() < 0.8 ? item + (at % 8) : [])),
    );
    expect(hitRate(meals).copies).toBeUndefined();
    const pairs = letters(12).flatMap((item) => repeated(30, [item, `with ${item}`]));
    const result = hitRate(pairs, { top: 1 });
    expect([result.copies, result.rules]).toEqual([undefined, 1]);
    expect(result.popularity).toBeLessThan(0.2);
  });

  test("thresholds for recommending serve far more baskets, and a loss to the best sellers suggests them", () => {
    const baskets = shop(3000, 60, 4);
    const [plain, suited] = [hitRate(baskets), hitRate(baskets, { forRecommending: true })];
    expect(plain.notes.at(-1).text).toContain("forRecommending");
    expect(suited.rules).toBeGreaterThan(1.2 * plain.rules);
    expect(suited.coverage).toBeGreaterThan(0.9);
  });

  test("says when there is nothing to hide", () => {
    expect(() => hitRate(repeated(20, ["a", "a"]))).toThrow(/two or more items/);
    expect(() => hitRate("a,b")).toThrow(/hitRate takes a list of baskets/);
    expect(() => hitRate(repeated(20, ["a", "b"]), { testSize: 1 })).toThrow(/testSize must be/);
  });
});
