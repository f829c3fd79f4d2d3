import fc from "fast-check";
import { isolationForest, loadModel, ModelFileError } from "orebody";
import { expect, test } from "vitest";
import { isolationForest as plainForest } from "../../examples/from-scratch/isolation-forest.ts";
import { blobs, column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { onThreads } from "../support/threads.js";

const lowest = (scores) => scores.indexOf(Math.min(...scores));

test.each([20, 256])("scores are the from-scratch forest's, up to chance, with samples of %i", (maxSamples) => {
  const X = blobs({ rows: 100, cols: 3 }).X.map((row) => [...row, 7]);
  const expected = X.map(plainForest(X, 2000, maxSamples, generator(5).uniform)).map((score) => -score);
  expectClose(isolationForest({ nEstimators: 2000, maxSamples }).fit(X).scoreSamples(X), expected, 0.02, 1);
});

test("a large batch scores to the bit as small ones do, with gaps, ties and cells on the thresholds", () => {
  const shape = fc.record({
    seed: fc.nat(),
    cols: fc.integer({ min: 1, max: 6 }),
    nEstimators: fc.integer({ min: 9, max: 30 }),
    maxSamples: fc.constantFrom(2, 5, 100, 256, 300),
  });
  const property = fc.property(shape, ({ cols, ...options }) => {
    const { normal, below } = generator(options.seed);
    const rowsOf = (length, cell) => Array.from({ length }, () => Array.from({ length: cols }, cell));
    const cell = () => [Number.NaN, 0, below(3), normal(), normal()][below(5)];
    const model = isolationForest(options).fit(rowsOf(400, cell));
    const { thresholds } = model.state.trees;
    const X = rowsOf(2100, () => (below(2) ? cell() : thresholds[below(thresholds.length)]));
    expect([...model.scoreSamples(X)]).toEqual(
      [X.slice(0, 1000), X.slice(1000)].flatMap((part) => [...model.scoreSamples(part)]),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a large batch scores alike on threads", () => {
  const { X } = blobs({ rows: 30_000 });
  const model = isolationForest().fit(X);
  const [alone, shared] = [1, 3].map((threads) => onThreads(threads, () => model.scoreSamples(X)).result);
  expect(shared.every((score, row) => score === alone[row])).toBe(true);
});

test("contamination flags that share, and the three methods agree", () => {
  const { X } = blobs({ rows: 200 });
  const model = isolationForest({ contamination: 0.1 }).fit(X);
  const scores = model.scoreSamples(X);
  expect(model.predict(X).filter((label) => label === -1)).toHaveLength(20);
  expect(model.decisionFunction(X)).toEqual(scores.map((score) => score - model.offset));
  expect(isolationForest().fit(X).offset).toBe(-0.5);
});

test.each([
  ["auto", 256],
  [0.25, 75],
  [40, 40],
  [1000, 300],
  [1e-6, 2],
])("maxSamples %s draws %i of 300 rows", (maxSamples, drawn) => {
  expect(isolationForest({ maxSamples, nEstimators: 1 }).fit(blobs({ rows: 300 }).X).maxSamples).toBe(drawn);
});

test.each([1, 2, 7, 100, 300])("%i equal rows are no outliers", (rows) => {
  const X = column(Array(rows).fill(0.1));
  expect(new Set(isolationForest().fit(X).scoreSamples(X))).toEqual(new Set([-0.5]));
});

test("values at the ends of the floats' range, or one step apart, are cut", () => {
  for (const values of [
    [-1.7e308, 1.7e308, 1.7e308, 1.7e308],
    [1, ...Array(3).fill(1 + Number.EPSILON)],
  ]) {
    const scores = isolationForest().fit(column(values)).scoreSamples(column(values));
    expect(scores[0]).toBeLessThan(scores[1]);
  }
});

test("a gap is no sign of an outlier, and a rare or unseen category is one", () => {
  const { normal } = generator(2);
  const rows = Array.from({ length: 200 }, (_, row) => ({
    size: row % 10 ? normal() : null,
    colour: row % 3 ? "red" : "blue",
  }));
  const model = isolationForest().fit([...rows, { size: 0, colour: "mauve" }]);
  const colours = ["red", "mauve", "teal", null].map((colour) => ({ size: 0, colour }));
  const [red, mauve, teal, unknown] = model.predict(colours);
  expect([red, mauve, teal, unknown]).toEqual([1, -1, -1, 1]);
  expect([...model.predict([null, 9].map((size) => ({ size, colour: "red" })))]).toEqual([1, -1]);
  expect(model.explain(colours).map(({ prediction }) => prediction)).toEqual([1, -1, -1, 1]);
});

test("each figure of the working follows from those before it, and the last are the model's", () => {
  const X = column([1, 2, 3, 4, 5, 6, 7, 50]);
  const steps = [];
  const model = isolationForest({ nEstimators: 5 }).fit(X, undefined, { onStep: (step) => steps.push(step) });
  const usual = steps[0].facts["c(sample size)"];
  expect(usual).toBeCloseTo(3.2963, 4);
  for (const { table } of steps.filter(({ kind }) => kind === "tree")) {
    expect(table.rows.reduce((total, [, , size]) => total + size, 0)).toBe(8);
    for (const [, depth, , rest, length] of table.rows) expect(length).toBe(depth + rest);
  }
  const { rows } = steps.find(({ kind }) => kind === "scores").table;
  const scores = model.scoreSamples(X);
  for (const [row, ...figures] of rows) {
    const lengths = figures.slice(0, 5);
    const mean = lengths.reduce((a, b) => a + b) / 5;
    expectClose(figures.slice(5), [mean, 2 ** (-mean / usual)], 1e-12);
    expect(figures[6]).toBe(-scores[row - 1]);
    expect(model.explain([X[row - 1]])[0].steps[0].table.rows.map((cells) => cells.at(-1))).toEqual(lengths);
  }
  expect(lowest(scores)).toBe(7);
});

test("a damaged model is refused", () => {
  const model = isolationForest({ nEstimators: 3 }).fit(blobs().X);
  const { trees } = model.state;
  const damages = [
    { nodes: trees.nodes.slice(1) },
    { leafValues: trees.leafValues.map(() => -1) },
    { leafWeights: undefined },
  ];
  for (const changes of [{ maxSamples: 0 }, ...damages.map((damage) => ({ trees: { ...trees, ...damage } }))]) {
    expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError);
  }
});
