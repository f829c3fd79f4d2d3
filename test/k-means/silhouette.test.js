import fc from "fast-check";
import { kMeans, scanKMeans, silhouetteSamples, silhouetteScore, toFrame, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { FORMULAS, places } from "../knn/inputs.js";
import { blobs, column } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { onThreads } from "../support/threads.js";

const FORMS = [
  ["dense", (rows) => rows],
  ["sparse", (rows) => toSparse(toFrame(rows))],
];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const isBlank = (row) => row.every((value) => value === 0);
const DISTANCES = {
  ...FORMULAS,
  cosine: (a, b) => (isBlank(a) || isBlank(b) ? Number(isBlank(a) !== isBlank(b)) : FORMULAS.cosine(a, b)),
};

function plainSilhouettes(X, labels, distance) {
  return X.map((point, row) => {
    const meanTo = (cluster) =>
      mean(X.filter((_, at) => labels[at] === cluster && at !== row).map((other) => distance(point, other)));
    const own = meanTo(labels[row]);
    const other = Math.min(...[...new Set(labels)].filter((cluster) => cluster !== labels[row]).map(meanTo));
    return (other - own) / Math.max(own, other) || 0;
  });
}

describe.each(FORMS)("the silhouette of %s rows", (_, form) => {
  test.each([
    [0, 1],
    [1.7e12, 1],
    [0, 1e-9],
  ])("is right at offset %d and scale %d", (offset, scale) => {
    const X = column([0, 1, 2, 10, 11, 12].map((value) => offset + value * scale));
    expectClose(silhouetteScore(form(X), [0, 0, 0, 1, 1, 1]), 0.865657);
  });

  test("is the plain definition", () => {
    const problems = fc.record({
      rows: fc.integer({ min: 12, max: 300 }),
      cols: fc.constantFrom(3, 6, 9),
      classes: fc.integer({ min: 2, max: 11 }),
      metric: fc.constantFrom("euclidean", "cosine", "manhattan", "chebyshev"),
      gulf: fc.constantFrom(0, 1e7),
      seed: fc.nat(1000),
    });
    const property = fc.property(problems, ({ metric, gulf, ...shape }) => {
      const { X: normal, y } = blobs(shape);
      const shift = (row) => (metric === "euclidean" ? gulf * (y[row] % 2) : 0);
      const X = normal.map((values, row) => values.map((value) => (Math.abs(value) < 1 ? 0 : value) + shift(row)));
      expectClose(silhouetteSamples(form(X), y, { metric }), plainSilhouettes(X, y, DISTANCES[metric]), 1e-9, 1);
    });
    fc.assert(property, { seed: 2, numRuns: 40 });
  });

  test("puts rows of zeros at 0 from each other under cosine, and at 1 from the rest, as kNN does", () => {
    expect([...silhouetteSamples(form(column([0, 0, 2, 3])), [0, 0, 1, 1], { metric: "cosine" })]).toEqual([
      1, 1, 1, 1,
    ]);
  });

  test("is 0 for a row alone and for rows that all coincide, under any labels", () => {
    expect([...silhouetteSamples(form(column([1, 2, 5])), ["b", "b", "a"])]).toEqual([0.75, 2 / 3, 0]);
    expect(silhouetteScore(form(column([3, 3, 3, 3])), [true, true, false, false])).toBe(0);
  });
});

describe("the silhouette under other metrics", () => {
  const X = places(200);
  const y = X.map((_, row) => row % 3);

  test.each([
    ["haversine", "haversine"],
    ["a function", FORMULAS.haversine],
  ])("follows %s", (_, metric) => {
    expectClose(silhouetteSamples(X, y, { metric }), plainSilhouettes(X, y, FORMULAS.haversine), 1e-9, 1);
  });

  test("takes categories and gaps under Gower's distance", () => {
    const people = [{ age: 20, job: "cook" }, { age: 40, job: "cook" }, { age: 60, job: "poet" }, { job: "poet" }];
    expectClose(silhouetteSamples(people, [0, 0, 1, 1], { metric: "gower" }), [0.75, 5 / 7, 1, 1]);
    expect(() => silhouetteSamples(people, [0, 0, 1, 1], { metric: "manhattan" })).toThrow(/categories/);
  });

  test("keeps the user's function on one thread, and shares a named metric", () => {
    const score = (metric) => onThreads(2, () => silhouetteScore(X, y, { metric }));
    expect(score(FORMULAS.manhattan).workerChunks).toBe(0);
    expectClose(score("manhattan").result, score(FORMULAS.manhattan).result, 1e-12);
  });

  test("refuses what is no distance", () => {
    expect(() => silhouetteScore(X, y, { metric: () => -1 })).toThrow(/returned -1/);
    expect(() => silhouetteScore(X, y, { metric: () => Infinity })).toThrow(/too large/);
    expect(() => silhouetteScore(column([1, 2, 3]), [0, 0, 1], { metric: "haversine" })).toThrow(/two columns/);
  });
});

describe("silhouetteScore", () => {
  const { X, y } = blobs({ rows: 1500 });

  test("estimates from a sample, which the seed decides", () => {
    const whole = silhouetteScore(X, y);
    const [a, again, b] = [1, 1, 2].map((seed) => silhouetteScore(X, y, { sampleSize: 400, seed }));
    expect(again).toBe(a);
    expect(b).not.toBe(a);
    expectClose([a, b], [whole, whole], 0.05);
    expect(silhouetteScore(X, y, { sampleSize: 9000 })).toBe(whole);
  });

  test("is the same to the bit on threads", () => {
    const { result, workerChunks } = onThreads(2, () => silhouetteSamples(X, y));
    expect(workerChunks).toBeGreaterThan(0);
    expect(result).toEqual(onThreads(1, () => silhouetteSamples(X, y)).result);
  });

  test.each([
    [[1, 2, 3], [0, 0, 0], /at least 2 clusters/],
    [[1, 2, 3], [0, 1, 2], /fewer clusters than rows/],
    [[1, 2, 3], [0, 1], /labels has 2 values, but X has 3 rows/],
    [[1, null, 3], [0, 1, 1], /row index 1 is missing/],
    [[1e200, 0, -1e200], [0, 1, 1], /too large/],
  ])("refuses %j with labels %j", (values, labels, message) => {
    expect(() => silhouetteScore(column(values), labels)).toThrow(message);
  });
});

describe("scanKMeans", () => {
  const { X } = blobs({ rows: 400, cols: 6, classes: 4, spread: 8 });

  test.each(FORMS)("finds the number of blobs in %s rows", (_, form) => {
    const { results, bestK, model } = scanKMeans(form(X), { seed: 3, sampleSize: 200 });
    expect(results.map(({ k }) => k)).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect(bestK).toBe(4);
    expect(model.state).toEqual(kMeans({ nClusters: 4, seed: 3 }).fit(form(X)).state);
    expect(results[2]).toEqual({
      k: 4,
      inertia: model.inertia,
      silhouette: silhouetteScore(form(X), model.labels, { sampleSize: 200, seed: 3 }),
    });
  });

  test("has no silhouette for one cluster or a cluster a row, and ends a range at the rows", () => {
    const { results, bestK } = scanKMeans(column([1, 2, 9]), { ks: { from: 1, to: 50 } });
    expect(results.map(({ silhouette }) => silhouette === null)).toEqual([true, false, true]);
    expect(bestK).toBe(2);
  });

  test("prefers the smaller k when more clusters stay empty", () => {
    expect(scanKMeans(column([4, 4, 4, 9, 9, 9]), { ks: [4, 2, 3] }).bestK).toBe(2);
  });

  test("reports each k, and passes weights on", () => {
    const [titles, shares] = [[], []];
    const options = {
      sampleWeight: [1, 1, 0, 1],
      onStep: ({ title }) => titles.push(title),
      onProgress: (share) => shares.push(share),
    };
    expect(scanKMeans(column([0, 2, 3, 50]), { ks: [2, 3] }, options).results[0].inertia).toBe(2);
    expect([titles, shares]).toEqual([
      ["k = 2", "k = 3"],
      [0.5, 1],
    ]);
  });

  test("refuses what it cannot scan", () => {
    expect(() => scanKMeans(X, { ks: [] })).toThrow(/ks must be a list/);
    expect(() => scanKMeans(X, { ks: { from: 5, to: 2 } })).toThrow(/or a range/);
    expect(() => scanKMeans(X, { nClusters: 3 })).toThrow(/no option "nClusters"/);
    expect(() => scanKMeans([[1]])).toThrow(/too few/);
  });
});
