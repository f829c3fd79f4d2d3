import fc from "fast-check";
import { kMedoids, loadModel, ModelFileError, toRows } from "orebody";
import { describe, expect, test } from "vitest";
import { cost, pam } from "../../examples/from-scratch/k-medoids.ts";
import { awkwardRows, FORMULAS, rowsOf } from "../knn/inputs.js";
import { blobs, column } from "../support/data.js";
import { resaved } from "../support/saved.js";

test("it stops only where PAM finds no better swap, and its figures agree with each other", () => {
  const [metrics, ks] = [fc.constantFrom("euclidean", "manhattan", "chebyshev"), fc.integer({ min: 1, max: 5 })];
  const property = fc.property(awkwardRows({ maxRows: 40, maxCols: 4 }), metrics, ks, (shape, metric, nClusters) => {
    const rows = rowsOf({ ...shape, rows: Math.min(shape.rows, 30) });
    const model = kMedoids({ nClusters, metric, init: "random", nInit: 1, seed: shape.seed }).fit(rows);
    const medoids = [...model.medoidIndices];
    expect(new Set(medoids).size).toBe(nClusters);
    expect(model.inertia).toBe(cost(rows, medoids, FORMULAS[metric]));
    expect(pam(rows, nClusters, FORMULAS[metric], medoids).cost).toBeGreaterThanOrEqual(model.inertia * (1 - 1e-10));
    expect(model.predict(rows)).toEqual(model.labels);
    expect(toRows(model.centers)).toEqual(medoids.map((row) => rows[row]));
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 60) });
});

test("it starts where PAM does, and by default ends at least as low over many tables", () => {
  let [ours, theirs] = [0, 0];
  for (let seed = 0; seed < 12; seed++) {
    // Whole numbers add up exactly, so that ties are ties on both sides.
    const rows = blobs({ rows: 40, seed }).X.map((row) => row.map((value) => Math.round(value * 5)));
    const [expected, options] = [pam(rows, 5, FORMULAS.manhattan), { nClusters: 5, metric: "manhattan" }];
    const start = kMedoids({ ...options, nInit: 1, maxIter: 0 }).fit(rows);
    expect([[...start.medoidIndices], start.converged]).toEqual([expected.built.sort((a, b) => a - b), false]);
    ours += kMedoids(options).fit(rows).inertia;
    theirs += expected.cost;
  }
  expect(ours).toBeLessThanOrEqual(theirs);
});

test("on many rows it measures in proportion to them, and loses little", () => {
  const { X } = blobs({ rows: 2500, classes: 4, cols: 3 });
  let calls = 0;
  const metric = (a, b) => {
    calls++;
    return Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2]);
  };
  const sampled = kMedoids({ nClusters: 4, metric, sampleSize: 200 }).fit(X);
  expect(calls).toBeLessThan(1500 * X.length);
  expect(sampled.inertia).toBeLessThan(
    1.005 * kMedoids({ nClusters: 4, metric: "manhattan", nInit: 1 }).fit(X).inertia,
  );
  expect([...kMedoids({ init: [2400, 7], sampleSize: 50, maxIter: 0 }).fit(X).medoidIndices]).toEqual([7, 2400]);
});

describe("from the first two of 1, 2, 3, 8, 9, 10 and 25", () => {
  const [rows, steps] = [column([1, 2, 3, 8, 9, 10, 25]), []];
  const model = kMedoids({ init: [0, 1] }).fit(rows, undefined, { onStep: (step) => steps.push(step) });

  test("the outlier does not take a cluster", () => {
    expect([model.inertia, [...model.labels]]).toEqual([20, [0, 0, 0, 1, 1, 1, 1]]);
    expect(model.explain(column([5]))[0].steps[0].table.rows).toEqual([
      [0, 2, 3],
      [1, 5, 4],
    ]);
  });

  test("the working prices every swap, and ends with the model's cost", () => {
    const tables = steps.filter(({ kind }) => kind === "costs").map(({ table }) => table);
    expect(tables.length).toBeGreaterThan(1);
    for (const table of tables) {
      const medoids = table.columns.slice(1).map((name) => name.match(/\d+/)[0] - 1);
      for (const [row, ...changes] of table.rows)
        expect(changes).toEqual(medoids.map((_, at) => cost(rows, medoids.with(at, row - 1)) - cost(rows, medoids)));
    }
    expect(steps.at(-1)).toMatchObject({ facts: { cost: model.inertia }, snapshot: { labels: model.labels } });
  });

  test.each([{ medoids: Int32Array.of(1, 7) }, { medoids: Int32Array.of(1) }, { labels: new Int32Array(7).fill(2) }])(
    "it does not open with %o",
    (changes) => expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError),
  );
});

test.each([
  [{ nClusters: 4 }, /3 rows cannot make 4/],
  [{ init: [0, 3] }, /row index 3/],
  [{ init: [1, 1] }, /different row indices/],
  [{ init: [0, 1], nClusters: 3 }, /lists 2 rows/],
  [{ nClusters: 2, metric: () => Infinity }, /infinite/],
])("refuses %o", (options, message) => {
  expect(() => kMedoids(options).fit(column([1, 2, 3]))).toThrow(message);
});

test.each([{}, { init: "random" }, { sampleSize: 20 }])("a nearly empty row is no medoid, with %j", (options) => {
  const rows = Array.from({ length: 40 }, (_, at) => ({ kind: "ab"[at % 2], x: (at * 7) % 11, y: (at * 5) % 13 }));
  for (const at of [4, 9]) rows[at] = { ...rows[at], x: null, y: null };
  const steps = [];
  const model = kMedoids({ ...options, nClusters: 2, metric: "gower" }).fit(rows, undefined, {
    onStep: (step) => steps.push(step),
  });
  expect(Array.from(model.medoidIndices, (at) => rows[at].x)).not.toContain(null);
  expect([...model.sizes]).toEqual([20, 20]);
  if (!options.sampleSize) expect(steps[0].facts).toEqual({ "such rows": 2 });
});
