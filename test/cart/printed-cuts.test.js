// A printed rule parts the rows as its model does.
import { adaBoost, c45, cart, gradientBoosting, isolationForest } from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";

const rowsOf = (values) => values.map((x) => ({ x }));
const stump = (low, high) => cart().fit(rowsOf([low, high]), ["a", "b"]);
const firstTitle = (model, x) => model.explain([{ x }])[0].steps[0].title;
const LATITUDES = rowsOf([51.50731, 51.50733, 51.50736, 51.50738, 51.50739, 51.50744]);
const SIDES = [..."aaabbb"];

describe("a printed cut", () => {
  test.each([
    [51.50736, 51.50738, "51.50737"],
    [14999.98, 14999.99, "14999.985"],
    [1.9, 3, "2.45"],
    [0.1, 0.2, "0.15"],
    [-100.1, 100.2, "0.05"],
    [1699999999999999, 1700000000000000, "1699999999999999.5"],
    [1.2345671e-9, 1.2345673e-9, "1.2345672e-9"],
    [new Date("2024-01-01"), new Date("2024-01-02"), "2024-01-01T12:00:00.000Z"],
    [new Date(-2), new Date(-1), "1969-12-31T23:59:59.998Z"],
  ])("between %s and %s is %s", (low, high, cut) => {
    expect(stump(low, high).toRules()[0].conditions).toEqual([`x ≤ ${cut}`]);
  });

  test("between short values is short", () => {
    const { below } = generator(1);
    for (let trial = 0; trial < 2000; trial++) {
      const low = below(20000) - 10000;
      const high = low + 1 + below(500);
      expect(stump(low / 100, high / 100).nodes()[1].branch).toBe(`≤ ${(low + high) / 200}`);
    }
  });

  test("of C4.5 is a row's own value, with every digit", () => {
    const { uniform } = generator(2);
    for (let trial = 0; trial < 50; trial++) {
      const values = Array.from({ length: 6 }, () => uniform() / 3).sort((a, b) => a - b);
      expect(c45().fit(rowsOf(values), SIDES).nodes()[1].branch).toBe(`≤ ${values[2]}`);
    }
    const steps = [];
    const model = c45().fit(rowsOf([1, 2, 3, 4, 5, 6].map((tenths) => tenths * 0.1)), SIDES, {
      onStep: (step) => steps.push(step),
    });
    expect(model.toRules()[0].conditions).toEqual(["x ≤ 0.30000000000000004"]);
    expect(firstTitle(model, 0.1)).toBe("x is 0.1, so x ≤ 0.30000000000000004");
    expect(JSON.stringify(steps)).not.toMatch(/≤ 0\.3\b/);
  });

  test("is true of the row that is explained, even one within rounding error of it", () => {
    expect(firstTitle(stump(51.50736, 51.50738), 51.50738)).toBe("x is 51.50738, so x > 51.50737");
    expect(firstTitle(stump(0.1, 0.2), 0.15)).toBe("x is 0.15, so x ≤ 0.15");
    expect(firstTitle(stump(0.1, 0.7), 0.4)).toBe("x is 0.4, so x > 0.39999999999999997");
  });

  test("and a row's value keep their digits in the ensembles' working", () => {
    const steps = [];
    adaBoost().fit(LATITUDES, SIDES, { onStep: (step) => steps.push(step) });
    expect(JSON.stringify(steps)).toMatch(/≤ 51\.50737\b/);
    const boosted = gradientBoosting({ minSamplesLeaf: 1 }).fit(LATITUDES, SIDES);
    expect(JSON.stringify(boosted.explain([{ x: 51.50738 }]))).toContain("x 51.50738");
  });

  test("of an isolation tree holds the rows that its leaf does", () => {
    const steps = [];
    isolationForest().fit(LATITUDES, undefined, { onStep: (step) => steps.push(step) });
    const leaves = steps.filter(({ kind }) => kind === "tree").flatMap(({ table }) => table.rows);
    expect(leaves.length).toBeGreaterThan(5);
    for (const [text, , size] of leaves) {
      const cuts = text.match(/[\d.]+/g).map(Number);
      const [above, upTo = Infinity] = text.includes("≤") ? [-Infinity, ...cuts] : cuts;
      expect(LATITUDES.filter(({ x }) => x > above && x <= upTo)).toHaveLength(size);
      expect(text).not.toMatch(/\d{10}/);
    }
  });
});
