import fc from "fast-check";
import {
  dbscan,
  knn,
  knnRegressor,
  loadModel,
  ModelFileError,
  nearestNeighbors,
  OptionError,
  toFrame,
  toSparse,
} from "orebody";
import { expect, test } from "vitest";
import { knn as plainKnn } from "../../examples/from-scratch/knn.ts";
import { column } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { ALGORITHMS, awkwardRows, rowsOf } from "./inputs.js";

test("predicts as the from-scratch version does, tied votes included", () => {
  const property = fc.property(
    awkwardRows({ maxRows: 200, maxCols: 9 }),
    fc.integer({ min: 1, max: 6 }),
    (shape, k) => {
      const all = rowsOf(shape);
      const [queries, rows] = [all.slice(0, 6), all.slice(6)];
      const labels = rows.map((_, row) => "cab"[row % 3]);
      expect(knn({ nNeighbors: k }).fit(rows, labels).predict(queries)).toEqual(
        queries.map((query) => plainKnn(rows, labels, query, k)),
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each(ALGORITHMS)("with distance weights, only exact matches vote (%s)", (algorithm) => {
  const fitted = (nNeighbors) =>
    knn({ nNeighbors, weights: "distance", algorithm }).fit(column([2, 2, 2, 2.001]), ["a", "b", "b", "c"]);
  expect([...fitted(4).predictProba([[2]]).data]).toEqual([1 / 3, 2 / 3, 0]);
  expect(() => fitted(5)).toThrow(OptionError);
});

test("regression takes the mean, or weighs by 1 / distance at any scale", () => {
  const predict = (weights, scale) =>
    knnRegressor({ nNeighbors: 2, weights, metric: "manhattan" })
      .fit(column([0, 4 * scale, 9 * scale]), [10, 30, 99])
      .predict([[scale]]);
  expectClose(predict("uniform", 1), [20]);
  expectClose(predict("distance", 1), [15]);
  expectClose(predict("distance", 1e-320), [15]);
});

test("traits follow the metric", () => {
  expect(knn().traits).toEqual({ needsScaling: true, sparse: true });
  expect(knn({ metric: "haversine" }).traits).toEqual({});
  expect(knn({ metric: "gower" }).traits).toEqual({ categories: true, gaps: true });
});

test("explains a vote and a mean by the neighbours", () => {
  const rows = column([0, 4, 5, 20]);
  const [vote] = knn({ nNeighbors: 3, weights: "distance" })
    .fit(rows, ["a", "b", "b", "c"])
    .explain([[1]]);
  expect(vote.prediction).toBe("a");
  expectClose(vote.steps[0].table.rows, [
    [1, 1, "a", 12 / 19, 1],
    [2, 3, "b", 4 / 19, 1 / 3],
    [3, 4, "b", 3 / 19, 1 / 4],
  ]);
  expectClose(vote.steps[1].table.rows, [
    ["a", 12 / 19],
    ["b", 7 / 19],
  ]);
  expect(
    knn({ nNeighbors: 2 })
      .fit(rows, ["b", "a", "b", "c"])
      .explain([[1]])[0].steps[1].title,
  ).toMatch(/tied, and a/);
  const [mean] = knnRegressor({ nNeighbors: 2 })
    .fit(rows, [1, 2, 3, 4])
    .explain([[19]]);
  expect(mean.prediction).toBe(3.5);
  expect(mean.steps[0].table.rows).toEqual([
    [4, 1, 4, 0.5],
    [3, 14, 3, 0.5],
  ]);
});

test.each([
  ["knn", (metric) => knn({ nNeighbors: 1, metric }), "predict", [0, 1]],
  ["knnRegressor", (metric) => knnRegressor({ nNeighbors: 1, metric, algorithm: "ball_tree" }), "predict", [0, 1]],
  ["dbscan", (metric) => dbscan({ eps: 2, minSamples: 1, metric }), "predict", [0, 1]],
  ["nearestNeighbors", (metric) => nearestNeighbors({ nNeighbors: 1, metric }), "transform", [2, 1]],
])("%s with a named metric is saved, and opens only with that function", (_, make, method, expected) => {
  const hoursApart = ([a], [b]) => Math.min(Math.abs(a - b), 24 - Math.abs(a - b));
  const saved = JSON.stringify(make(hoursApart).fit(column([1, 12]), [0, 1]));
  const answers = loadModel(saved, { functions: { hoursApart } })[method](column([23, 13]));
  expect([...(answers.data ?? answers)]).toEqual(expected);
  expect(() => loadModel(saved)).toThrow(/your function "hoursApart". Pass it to loadModel/);
});

test("a metric with no name cannot be saved", () => {
  const [metric] = [() => 1];
  expect(() => JSON.stringify(knn({ nNeighbors: 1, metric }).fit([[1]], ["a"]))).toThrow(/function with no name/);
});

test("a loaded search keeps its radius", () => {
  const saved = JSON.stringify(nearestNeighbors({ radius: 3 }).fit(column([0, 3, 4])));
  expect([...loadModel(saved).radiusNeighbors([[0]]).indices[0]]).toEqual([0, 1]);
});

const oneColumn = (...values) => ({ rows: values.length, cols: 1, data: Float64Array.from(values) });

test.each([
  ["more neighbours than rows", { nNeighbors: 4 }],
  ["no neighbours", { nNeighbors: 0 }],
  ["an empty leaf", { leafSize: 0 }],
  ["a gap", { rows: oneColumn(1, Number.NaN, 3) }],
  ["an infinite cell under Gower", { metric: "gower", rows: oneColumn(1, Infinity, 3) }],
  ["sparse rows under Gower", { metric: "gower", rows: toSparse(oneColumn(1, 2, 3)) }],
  ["a tree under Gower", { metric: "gower", algorithm: "kd_tree" }],
  ["one column under haversine", { metric: "haversine" }],
  ["another width", { schema: toFrame([[1, 2]]).schema }],
  ["too few answers", { rows: oneColumn(1, 2, 3, 4) }],
])("refuses a saved model with %s", (_, changes) => {
  for (const make of [knn, knnRegressor]) {
    const model = make({ nNeighbors: 2 }).fit(column([1, 2, 3]), [0, 1, 1]);
    expect(loadModel(resaved(model, {})).kind).toBe(model.kind);
    expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError);
  }
});

test("refuses a saved class that does not exist", () => {
  const model = knn({ nNeighbors: 1 }).fit(column([1, 2]), ["a", "b"]);
  expect(() => loadModel(resaved(model, { codes: Int32Array.of(0, 2) }))).toThrow(ModelFileError);
});
