import { cart, OptionError, randomForest, randomForestRegressor } from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { onThreads } from "../support/threads.js";

const table = (rows, cols, cell) => Array.from({ length: rows }, () => Array.from({ length: cols }, cell));
const ONE_TREE = { nEstimators: 1, bootstrap: false, maxFeatures: "all" };

describe("bins change nothing", () => {
  const saved = (X, y, options) => JSON.stringify(randomForest({ nEstimators: 5, ...options }).fit(X, y));

  test("in a table of 255 rows", () => {
    const { normal, below } = generator(1);
    const [X, y] = [table(255, 5, normal), Array.from({ length: 255 }, () => below(3))];
    expect(saved(X, y)).toBe(saved(X, y, { maxBins: "exact" }));
    expect(saved(X, y, { maxBins: 16 })).not.toBe(saved(X, y));
  });

  test("in columns of few values, with gaps, and in categories of any number of levels", () => {
    const { below } = generator(2);
    const X = Array.from({ length: 3000 }, () => ({
      full: below(10) === 0 ? null : below(255) ** 2,
      sparse: below(10) === 0 ? below(40) : 0,
      few: below(10) === 0 ? null : `k${below(5)}`,
      many: `k${below(300)}`,
    }));
    const y = X.map(({ full, sparse, few }) => (below(4) === 0 ? below(5) : +(full > 9000) + +(sparse > 9) + +!few));
    for (const options of [{}, { minSamplesLeaf: 7, criterion: "entropy", classWeight: "balanced_subsample" }]) {
      expect(saved(X, y, options)).toBe(saved(X, y, { ...options, maxBins: "exact" }));
    }
  });
});

describe("what is inside a bin is still found", () => {
  test("a rare class in a column's far tail, among two noisy ones", () => {
    const { uniform, normal } = generator(3);
    const X = table(20_000, 4, uniform);
    const y = X.map(([a, b]) => (a > 0.999 ? "rare" : b + normal() / 3 > 0.5 ? "high" : "low"));
    const model = randomForest({ nEstimators: 15 }).fit(X, y);
    const shareRare = (a) =>
      model.predict(table(200, 4, (_, at) => (at ? uniform() : a))).filter((label) => label === "rare").length / 200;
    // Both are in the last bin, where the rare class is outnumbered.
    expect(shareRare(0.9996)).toBeGreaterThan(0.95);
    expect(shareRare(0.998)).toBeLessThan(0.05);
  });

  test("a target that swings within each bin", () => {
    const { uniform } = generator(4);
    const [X, queries] = [table(5000, 1, uniform), table(1000, 1, uniform)];
    const target = ([x]) => Math.sin(300 * x);
    const errorWith = (maxBins) => {
      const predicted = randomForestRegressor({ nEstimators: 5, maxBins }).fit(X, X.map(target)).predict(queries);
      return queries.reduce((total, query, row) => total + (predicted[row] - target(query)) ** 2, 0);
    };
    expect(errorWith(32)).toBeLessThan(1.1 * errorWith("exact"));
  });

  test.each([2, 255])("a full tree on %i bins fits its rows, gaps and heavy tails included", (maxBins) => {
    const { normal, below } = generator(5);
    const X = table(2000, 3, (_, at) => (at > 0 && below(5) === 0 ? Number.NaN : Math.exp(20 * normal())));
    const y = X.map(() => below(4));
    expect(
      randomForest({ ...ONE_TREE, maxBins })
        .fit(X, y)
        .predict(X),
    ).toEqual(y);
  });
});

test("a threshold lies midway across an empty stretch, wherever the bins' edges fall", () => {
  const { uniform } = generator(6);
  for (let low = 1000; low < 1010; low++) {
    const X = Array.from({ length: 2000 }, (_, row) => [uniform() + (row < low ? 0 : 100)]);
    const model = randomForest({ nEstimators: 20 }).fit(
      X,
      X.map(([x]) => x > 50),
    );
    expectClose(model.predictProba([[50], [51]]).data, [1, 0, 0, 1], 0);
  }
});

test("a stump on bins gains nearly what the exact one does", () => {
  const { normal } = generator(7);
  const X = table(8000, 4, normal);
  const y = X.map(([a, b]) => a + b / 2 + normal() > 0.3);
  const brier = (model) => {
    const { data } = model.predictProba(X);
    return y.reduce((total, label, row) => total + (data[2 * row + 1] - label) ** 2, 0);
  };
  const ratio = brier(randomForest({ ...ONE_TREE, maxDepth: 1 }).fit(X, y)) / brier(cart({ maxDepth: 1 }).fit(X, y));
  expect(ratio).toBeGreaterThan(1 - 1e-9);
  expect(ratio).toBeLessThan(1.002);
});

test("a table too large for the cache gives the exact forest of its few values, on any threads", () => {
  const { below } = generator(8);
  const [rows, cols] = [3000, 360];
  const X = { rows, cols, data: Float64Array.from({ length: rows * cols }, () => below(50)) };
  const y = Array.from({ length: rows }, (_, row) => X.data[row * cols] + below(30) > 40);
  const saved = (maxBins) => JSON.stringify(randomForest({ nEstimators: 3, maxBins }).fit(X, y));
  expect(onThreads(2, () => saved(255)).result).toBe(saved("exact"));
});

test.each([1, 256, 2.5, "all"])("refuses a maxBins of %s", (maxBins) => {
  expect(() => randomForest({ maxBins })).toThrow(OptionError);
});
