import fc from "fast-check";
import { loadModel, localOutlierFactor, ModelFileError, toFrame, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { localOutlierFactor as plainFactor } from "../../examples/from-scratch/local-outlier-factor.ts";
import { ALGORITHMS, FORMULAS } from "../knn/inputs.js";
import { blobs, column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";

const negated = (scores) => Array.from(scores, (score) => -score);
const factorsOf = (X, options) => negated(localOutlierFactor(options).fit(X).negativeOutlierFactor);
const copies = (count, row) => Array(count).fill(row);

test("every index and metric gives the from-scratch factors, for new rows too, with up to k equal rows", () => {
  const metrics = fc.constantFrom("euclidean", "manhattan", "chebyshev");
  const property = fc.property(
    fc.nat(),
    fc.integer({ min: 1, max: 7 }),
    fc.integer({ min: 1, max: 9 }),
    metrics,
    (seed, cols, nNeighbors, metric) => {
      const { X } = blobs({ rows: 60, cols, seed });
      const [rows, queries] = [[...X.slice(0, 50), ...copies(nNeighbors - 1, X[0])], X.slice(45)];
      const { factors, factorOf } = plainFactor(rows, nNeighbors, FORMULAS[metric]);
      for (const options of [...ALGORITHMS.map((algorithm) => ({ algorithm, metric })), { metric: FORMULAS[metric] }]) {
        const model = localOutlierFactor({ nNeighbors, ...options }).fit(rows);
        expectClose(negated(model.negativeOutlierFactor), factors, 1e-10);
        expectClose(negated(model.scoreSamples(queries)), queries.map(factorOf), 1e-10);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("the working of four points is the one found by hand", () => {
  const steps = [];
  const X = [
    [0, 0],
    [0, 1],
    [1, 1],
    [3, 0],
  ];
  const model = localOutlierFactor({ nNeighbors: 2, metric: "manhattan" }).fit(X, undefined, {
    onStep: (step) => steps.push(step),
  });
  const figures = (wanted, at) => steps.find(({ kind }) => kind === wanted).table.rows.map((row) => row.at(at));
  expect(figures("neighbours", 1)).toEqual(["2, 3", "1, 3", "2, 1", "1, 3"]);
  expect(figures("k-distances", 1)).toEqual([2, 1, 2, 3]);
  expect(figures("densities", 1)).toEqual(["1, 2", "2, 2", "1, 2", "3, 3"]);
  expectClose(figures("densities", -1), [2 / 3, 1 / 2, 2 / 3, 1 / 3]);
  expectClose(figures("factors", -1), [7 / 8, 4 / 3, 7 / 8, 2]);
  expect(figures("factors", -1)).toEqual(negated(model.negativeOutlierFactor));
  expect([...model.labels]).toEqual([1, 1, 1, -1]);
  const [{ prediction, steps: why }] = model.explain([[0, 9]]);
  expect(prediction).toBe(-1);
  expectClose(why.at(-1).facts.factor, (8.5 * (1 / 2 + 2 / 3)) / 2);
});

describe("rows with k or more copies", () => {
  const { normal, below } = generator(3);
  const cloud = Array.from({ length: 300 }, () => [normal(), normal()]);

  test.each([
    ["exact", () => [0.3, 0.3]],
    ["equal but for rounding", (_, at) => [at % 2 ? 0.1 + 0.2 : 0.3, at % 7 ? 0.3 : 0.1 + 0.2]],
  ])("%s copies make no outliers of their neighbours, and change no distant row", (_, copy) => {
    const far = cloud.map(([x, y]) => [x + 100, y]);
    const X = [...far, ...cloud, ...Array.from({ length: 500 }, copy), [0, 15]];
    const factors = factorsOf(X);
    expectClose(factors.slice(0, 300), plainFactor(far, 20).factors, 1e-10);
    const near = factors.filter((_, row) => Math.hypot(X[row][0] - 0.3, X[row][1] - 0.3) < 0.7);
    expect(Math.max(...near)).toBeLessThan(1.5);
    expect(Math.max(...factors)).toBe(factors.at(-1));
    expect(factors.at(-1)).toBeLessThan(50);
  });

  test("a stray is found among rows that all have many copies, dense or sparse, in any unit", () => {
    const X = [...Array.from({ length: 900 }, () => [below(3), below(2)]), [12, 0]];
    const factors = factorsOf(X);
    expectClose(factors, [...copies(900, 1), 20]);
    expectClose(factorsOf(toSparse(toFrame(X))), factors);
    for (const unit of [1e-200, 1e200])
      expectClose(factorsOf(X.map((row) => row.map((value) => value * unit))), factors);
  });

  test("one different row is an outlier, and equal rows are not", () => {
    expectClose(factorsOf(column([...copies(50, 4), 9])), [...copies(50, 1), 2]);
    expectClose(factorsOf(column(copies(50, 4))), copies(50, 1));
  });

  test("copies are those of the metric", () => {
    const parallel = Array.from({ length: 60 }, (_, at) => [0.1 * (at + 1), 0.3 * (at + 1)]);
    const beside = Array.from({ length: 40 }, (_, at) => [1, 3 + (at + 1) / 100]);
    expect(Math.max(...factorsOf([...parallel, ...beside], { metric: "cosine" }))).toBeLessThan(5);
    const records = Array.from({ length: 200 }, (_, row) => ({ a: row % 9 ? "x" : null, b: row % 2 ? "p" : "q" }));
    const factors = factorsOf([...records, { a: "y", b: "r" }], { metric: "gower" });
    expect(Math.max(...factors)).toBe(factors.at(-1));
    expect(factors.at(-1)).toBeLessThan(10);
  });
});

test("contamination flags that share, and nNeighbors shrinks to fit", () => {
  const model = localOutlierFactor({ contamination: 0.1 }).fit(blobs({ rows: 200 }).X);
  expect(model.labels.filter((label) => label === -1)).toHaveLength(20);
  expect(localOutlierFactor().fit(column([1, 2, 4])).nNeighbors).toBe(2);
});

test("many new rows score as a few do", () => {
  const model = localOutlierFactor({ nNeighbors: 2 }).fit(column([1, 2, 4, 8, 16]));
  const few = model.scoreSamples(column([0, 1, 2, 3, 4, 5, 6]));
  const many = model.scoreSamples({ rows: 70_000, cols: 1, data: new Float64Array(70_000).map((_, at) => at % 7) });
  expect(many.every((score, at) => score === few[at % 7])).toBe(true);
});

test("a damaged model is refused", () => {
  const model = localOutlierFactor().fit(blobs().X);
  const zeros = new Float64Array(90);
  for (const changes of [{ nNeighbors: 90 }, { kDistances: zeros }, { densities: zeros }, { scores: zeros.slice(1) }]) {
    expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError);
  }
});
