import fc from "fast-check";
import { dbscan, kDistances, loadModel, ModelFileError, OptionError, toFrame, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { dbscan as plainDbscan } from "../../examples/from-scratch/dbscan.ts";
import { ALGORITHMS, awkwardRows, FORMULAS, places, rowsOf } from "../knn/inputs.js";
import { blobs, column } from "../support/data.js";
import { resaved } from "../support/saved.js";
import { onThreads } from "../support/threads.js";

const outcome = (model) => ({ labels: [...model.labels], cores: [...model.coreSampleIndices] });
const filled = (rows, cols, cell) => ({
  rows,
  cols,
  data: new Float64Array(rows * cols).map((_, at) => cell(Math.floor(at / cols), at % cols)),
});

test("the grid and every index give the from-scratch labels, with eps exactly on a distance", () => {
  const metrics = fc.constantFrom("euclidean", "euclidean", "manhattan", "chebyshev");
  const [sizes, shares] = [fc.integer({ min: 1, max: 8 }), fc.constantFrom(0.1, 0.5, 0.9)];
  const property = fc.property(
    awkwardRows({ maxRows: 200, maxCols: 4 }),
    metrics,
    sizes,
    shares,
    (shape, metric, minSamples, share) => {
      const rows = rowsOf(shape);
      const eps = kDistances(rows, { metric, minSamples: 4 })[Math.floor(share * rows.length)];
      const expected = plainDbscan(rows, eps, minSamples, FORMULAS[metric]);
      for (const algorithm of ALGORITHMS) {
        const model = dbscan({ eps, minSamples, metric, algorithm, leafSize: 3 }).fit(rows);
        expect(outcome(model)).toEqual(expected);
        expect([...model.predict(rows)]).toEqual(expected.labels);
      }
      expect(outcome(dbscan({ eps, minSamples, metric }).fit(toSparse(toFrame(rows))))).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 80) });
});

test("the indexes agree with the grid on thousands of rows, on threads", () => {
  const property = fc.property(
    awkwardRows({ maxRows: 5000, maxCols: 3 }),
    fc.constantFrom(0.3, 0.9),
    (shape, share) => {
      const rows = toFrame(rowsOf(shape));
      const eps = kDistances(rows)[Math.floor(share * rows.rows)];
      const fitted = (algorithm) => JSON.stringify(outcome(dbscan({ eps, algorithm }).fit(rows)));
      expect(onThreads(2, () => new Set(ALGORITHMS.map(fitted))).result.size).toBe(1);
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 120) / 10 });
});

test.each([
  ["cosine", 0.002, blobs({ rows: 300, cols: 3 }).X],
  ["haversine", 45, places(300)],
])("%s gives the from-scratch labels", (metric, eps, rows) => {
  const expected = plainDbscan(rows, eps, 5, FORMULAS[metric]);
  expect(Math.max(...expected.labels)).toBeGreaterThan(1);
  for (const algorithm of ALGORITHMS) expect(outcome(dbscan({ eps, metric, algorithm }).fit(rows))).toEqual(expected);
  const own = (a, b) => Math.max(0, FORMULAS[metric]([...a], [...b]));
  expect(outcome(dbscan({ eps, metric: own }).fit(rows))).toEqual(expected);
});

test.each([3, 16, 17, 18, 40])(
  "border points with few neighbours or many get their labels at minSamples %i",
  (count) => {
    const { X } = blobs({ rows: 400, cols: 5, classes: 4, spread: 1.5 });
    const eps = kDistances(X, { minSamples: count })[120];
    const expected = plainDbscan(X, eps, count, FORMULAS.euclidean);
    expect(expected.labels.filter((label) => label >= 0).length).toBeGreaterThan(expected.cores.length);
    for (const algorithm of ALGORITHMS) {
      expect(outcome(dbscan({ eps, minSamples: count, algorithm }).fit(X))).toEqual(expected);
    }
  },
);

describe.each(ALGORITHMS)("%s", (algorithm) => {
  const fitted = (values, eps, minSamples, options) =>
    dbscan({ eps, minSamples, algorithm }).fit(column(values), undefined, options);

  test("finds clusters and noise", () => {
    const model = fitted([0, 1, 2, 10, 11, 12, 50], 1.5, 2);
    expect([[...model.labels], model.nClusters]).toEqual([[0, 0, 0, 1, 1, 1, -1], 2]);
  });

  test("counts a distance of eps, and the point itself", () => {
    const model = fitted([0, 1, 2, 9], 1, 3);
    expect(outcome(model)).toEqual({ labels: [0, 0, 0, -1], cores: [1] });
    expect(model.pointTypes).toEqual(["border", "core", "border", "noise"]);
  });

  test("gives a shared border point to the first cluster, and does not merge them", () => {
    const model = fitted([0, 1, 2, 3, 6, 9, 10, 11, 12], 3, 4);
    expect([...model.labels]).toEqual([0, 0, 0, 0, 0, 1, 1, 1, 1]);
    expect([...model.predict(column([6, 6.1, 15, 15.1]))]).toEqual([0, 1, 1, -1]);
  });

  test("adds weights, and treats a row of weight 0 as absent", () => {
    expect(outcome(fitted([0, 1, 2], 1, 3, { sampleWeight: [3, 0, 3] }))).toEqual({ labels: [0, 0, 1], cores: [0, 2] });
    expect(fitted(Array(10).fill(0), 1, 1, { sampleWeight: Array(10).fill(0.1) }).nClusters).toBe(1);
  });

  test("copes with 50,000 rows that are all neighbours", () => {
    const rows = filled(50_000, 2, (row, at) => (at ? Math.floor(row / 250) : row % 250));
    expect(new Set(dbscan({ eps: 1000, algorithm }).fit(rows).labels)).toEqual(new Set([0]));
  });
});

test.each(["auto", "kd_tree"])("%s follows a chain of 200,000 rows", (algorithm) => {
  expect(new Set(dbscan({ eps: 1, minSamples: 2, algorithm }).fit(filled(200_000, 1, (row) => row)).labels)).toEqual(
    new Set([0]),
  );
});

test("two crowded cells are joined by their one close pair, and not without it", () => {
  const rows = (last) => filled(100_000, 1, (row) => (row === 99_999 ? last : (row % 2) * 1.5));
  expect(dbscan({ eps: 1 }).fit(rows(1.1)).nClusters).toBe(2);
  expect(dbscan({ eps: 1 }).fit(rows(1)).nClusters).toBe(1);
});

test("Gower's distance keeps the ranges of all the rows, noise included, when saved", () => {
  const people = [20, 21, 22, 120].map((age) => ({ age, job: "cook" }));
  const model = loadModel(JSON.stringify(dbscan({ metric: "gower", eps: 0.05, minSamples: 3 }).fit(people)));
  expect([...model.labels]).toEqual([0, 0, 0, -1]);
  expect([
    ...model.predict([{ age: 31, job: "cook" }, { age: 33, job: "cook" }, { age: 21, job: "poet" }, { job: "cook" }]),
  ]).toEqual([0, -1, -1, 0]);
});

test("with no core points everything is noise", () => {
  const model = loadModel(JSON.stringify(dbscan().fit(column([0, 5]))));
  expect([model.nClusters, ...model.predict([[0]]), model.explain([[0]])[0].prediction]).toEqual([0, -1, -1]);
});

test("shows its working, and explains a prediction", () => {
  const steps = [];
  const rows = column([0, 1, 2, 3, 6, 9, 10, 11, 12, 40]);
  const model = dbscan({ eps: 3, minSamples: 4 }).fit(rows, undefined, { onStep: (step) => steps.push(step) });
  expect(steps.map(({ kind }) => kind)).toEqual(["distances", "cores", "cluster", "cluster", "borders"]);
  expect(steps[0].table.rows[1]).toEqual([2, 1, 0, 1, 2, 5, 8, 9, 10, 11, 39]);
  expect([...steps[2].snapshot.labels]).toEqual([0, 0, 0, 0, -1, -1, -1, -1, -1, -1]);
  expect(steps[4].facts).toEqual({ clusters: 2, "border points": 1, noise: 1 });
  const [border, noise] = model.explain(column([6, 20]));
  expect([border.prediction, border.steps[0].table.rows]).toEqual([
    0,
    [
      [0, 1, 4, 3],
      [1, 1, 6, 3],
    ],
  ]);
  expect([noise.prediction, noise.steps[0].facts]).toEqual([
    -1,
    { eps: 3, "nearest core point": 9, "its cluster": 1, distance: 8 },
  ]);
});

test("refuses bad options", () => {
  for (const options of [{ eps: -1 }, { eps: "best" }, { minSamples: 0 }, { metric: "gower", algorithm: "kd_tree" }]) {
    expect(() => dbscan(options)).toThrow(OptionError);
  }
});

test.each([
  ["a core point beyond the rows", { cores: Int32Array.of(9) }],
  ["a core point that is noise", { cores: Int32Array.of(3) }],
  ["more core points than values", { cores: Int32Array.of(0, 1) }],
  ["a cluster with no core point", { labels: Int32Array.of(0, 0, 0, 2 ** 30) }],
  ["an eps of NaN", { eps: Number.NaN }],
  ["Gower without ranges", { metric: "gower" }],
  ["ranges without Gower", { ranges: Float64Array.of(1) }],
])("refuses a saved model with %s", (_, changes) => {
  const model = dbscan({ eps: 1, minSamples: 3 }).fit(column([0, 1, 2, 9]));
  expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError);
});
