import fc from "fast-check";
import { DataError, nearestNeighbors, OptionError, Table, toFrame, toRows, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { nearest } from "../../examples/from-scratch/knn.ts";
import { blobs, column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { onThreads } from "../support/threads.js";
import { ALGORITHMS, awkwardRows, FORMULAS, places, rowsOf } from "./inputs.js";

const sparse = (rows) => toSparse(toFrame(rows));
const plain = ({ indices, distances }) => ({ indices: toRows(indices), distances: toRows(distances) });
const lists = ({ indices, distances }) => ({
  indices: indices.map((list) => [...list]),
  distances: distances.map((list) => [...list]),
});
const search = (options, rows, queries) => plain(nearestNeighbors(options).fit(rows).kneighbors(queries));
const unzip = (found) => ({
  indices: found.map((list) => list.map(({ row }) => row)),
  distances: found.map((list) => list.map(({ distance }) => distance)),
});

test("every index, dense or sparse, finds exactly what a plain sort finds", () => {
  const metrics = fc.constantFrom("euclidean", "euclidean", "manhattan", "chebyshev");
  const small = fc.integer({ min: 1, max: 6 });
  const property = fc.property(
    awkwardRows({ maxRows: 1600, maxCols: 12 }),
    metrics,
    small,
    small,
    (shape, metric, k, leafSize) => {
      const all = rowsOf(shape);
      const [queries, rows] = [all.slice(0, 7), all.slice(5)];
      const sorted = queries.map((query) => nearest(rows, query, rows.length, FORMULAS[metric]));
      const radius = sorted[0][k].distance;
      const forms = [...ALGORITHMS.slice(1).map((algorithm) => [algorithm, rows]), ["auto", sparse(rows)]];
      for (const [algorithm, X] of forms) {
        const model = nearestNeighbors({ nNeighbors: k, radius, metric, algorithm, leafSize }).fit(X);
        expect(plain(model.kneighbors(queries))).toEqual(unzip(sorted.map((list) => list.slice(0, k))));
        const within = unzip(sorted.map((list) => list.filter(({ distance }) => distance <= radius)));
        expect(JSON.stringify(lists(model.radiusNeighbors(queries)))).toBe(JSON.stringify(within));
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 60) });
});

test.each([
  ["cosine", blobs({ rows: 700, cols: 7 }).X],
  ["haversine", places(700)],
])("%s follows its formula, and the indexes agree to the bit", (metric, all) => {
  const [queries, rows] = [all.slice(0, 20), all.slice(20)];
  const expected = unzip(queries.map((query) => nearest(rows, query, 5, FORMULAS[metric])));
  const [first, ...others] = ALGORITHMS.map((algorithm) => search({ metric, algorithm }, rows, queries));
  expect(first.indices).toEqual(expected.indices);
  expectClose(first.distances, expected.distances, 1e-9);
  for (const other of others) expect(other).toEqual(first);
});

describe.each(ALGORITHMS)("%s", (algorithm) => {
  test("is exact far from the origin", () => {
    const found = search({ nNeighbors: 3, algorithm }, column([0, 3, 7, 20].map((x) => x + 1.7e12)), [[1.7e12 + 6]]);
    expect(found).toEqual({ indices: [[2, 1, 0]], distances: [[1, 3, 6]] });
  });

  test.each([1e-250, 1e250])("is right at a scale of %d, whose square float64 cannot hold", (scale) => {
    const found = search({ nNeighbors: 3, algorithm, leafSize: 1 }, column([0, 3, 7, 20].map((x) => x * scale)), [
      [6 * scale],
    ]);
    expect(found.indices).toEqual([[2, 1, 0]]);
    expectClose(
      found.distances[0].map((distance) => distance / scale),
      [1, 3, 6],
      1e-12,
    );
  });

  test("gives equal distances to the lower row", () => {
    const rows = [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
      [5, 5],
    ];
    expect(search({ nNeighbors: 2, algorithm, leafSize: 1 }, rows, [[0, 0]]).indices).toEqual([[0, 1]]);
  });

  test("copes with 200,000 rows of two values", () => {
    const rows = { rows: 200_000, cols: 1, data: new Float64Array(200_000).map((_, row) => row % 2) };
    expect(search({ nNeighbors: 3, algorithm }, rows, [[0.75]])).toEqual({
      indices: [[1, 3, 5]],
      distances: [[0.25, 0.25, 0.25]],
    });
  });

  test("copes with one-hot rows, which shed one row at each cut", () => {
    const rows = Array.from({ length: 150 }, (_, row) => Array.from({ length: 150 }, (_, at) => Number(at === row)));
    expect(search({ nNeighbors: 3, algorithm, leafSize: 1 }, rows, [rows[140]]).indices).toEqual([[140, 0, 1]]);
  });

  test("returns every row when asked for them all", () => {
    const { X } = blobs({ rows: 1100 });
    expect(search({ nNeighbors: 1100, algorithm }, X, [X[3]])).toEqual(unzip([nearest(X, X[3], 1100)]));
  });

  test("leaves each row out of its own neighbours, though not its copies", () => {
    const model = nearestNeighbors({ nNeighbors: 1, radius: 2, algorithm }).fit(column([4, 4, 4, 6, 9]));
    expect(plain(model.kneighbors())).toEqual({ indices: column([1, 0, 0, 0, 3]), distances: column([0, 0, 0, 2, 3]) });
    expect(lists(model.radiusNeighbors()).indices).toEqual([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2], []]);
  });
});

test("a query gets the same neighbours alone as in a crowd, whose reach is guessed from its forerunners", () => {
  const property = fc.property(
    awkwardRows({ maxRows: 1400, maxCols: 7 }),
    fc.constantFrom(1, 4, 40),
    fc.constantFrom(...ALGORITHMS),
    (shape, k, algorithm) => {
      const rows = rowsOf({ ...shape, rows: shape.rows + 80 });
      const model = nearestNeighbors({ nNeighbors: k, algorithm }).fit(rows.filter((_, row) => row % 2));
      const alone = rows.flatMap((row) => [...model.kneighbors([row]).indices.data]);
      expect(model.kneighbors(rows).indices.data.join()).toBe(alone.join());
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 60) / 3 });
});

test("a k-d tree too large for the kernel to hold at once agrees with brute force", () => {
  const { uniform } = generator(1);
  const lattice = (rows) => ({ rows, cols: 3, data: new Float64Array(rows * 3).map(() => Math.round(uniform() * 60)) });
  const [rows, queries] = [lattice(200_000), lattice(3000)];
  const [tree, brute] = ["kd_tree", "brute"].map(
    (algorithm) => onThreads(2, () => nearestNeighbors({ algorithm }).fit(rows).kneighbors(queries)).result,
  );
  expect(tree.indices.data.join()).toBe(brute.indices.data.join());
});

test("many queries on threads come back in their own order", () => {
  const { X } = blobs({ rows: 1200, cols: 8 });
  const model = nearestNeighbors({ radius: 2 }).fit(X);
  const { result, workerChunks } = onThreads(2, () => lists(model.radiusNeighbors(X)));
  expect(workerChunks).toBeGreaterThan(0);
  for (const row of [0, 499, 1199]) {
    const within = nearest(X, X[row], X.length).filter(({ distance }) => distance <= 2);
    expect(result.indices[row]).toEqual(unzip([within]).indices[0]);
  }
});

test("cosine puts multiples at 0, and right angles and zero rows at exactly 1", () => {
  const rows = [
    [0, 0, 0, 0],
    [0, 0, 3, 7],
    [0, 0, 1, 3],
    [3, 21, 0, 0],
    [-1e300, -7e300, 0, 0],
  ];
  for (const X of [rows, sparse(rows)]) {
    expect(
      search({ metric: "cosine" }, X, [
        [1, 7, 0, 0],
        [0, 0, 0, 0],
      ]),
    ).toEqual({
      indices: [
        [3, 0, 1, 2, 4],
        [0, 1, 2, 3, 4],
      ],
      distances: [
        [0, 1, 1, 1, 2],
        [0, 1, 1, 1, 1],
      ],
    });
  }
});

test.each([
  ["euclidean", 9000, 6],
  ["manhattan", 9000, 6],
  ["euclidean", 1500, 800],
])("sparse rows that fill several blocks have the %s neighbours of dense ones (%i x %i)", (metric, rows, cols) => {
  const all = rowsOf({ rows, cols, seed: 3, distortion: "none" }).map((row) => row.map((x) => Math.max(x + 1, 0)));
  const queries = all.slice(-11);
  expect(search({ metric }, sparse(all), queries)).toEqual(search({ metric }, all, queries));
});

test("sparse rows are never made dense", () => {
  const cols = 2 ** 31 - 2;
  const rows = {
    rows: 3,
    cols,
    indptr: Int32Array.of(0, 1, 2, 2),
    indices: Int32Array.of(5, cols - 1),
    values: Float64Array.of(3, 4),
  };
  expect(search({ nNeighbors: 3 }, rows, rows).distances[0]).toEqual([0, 3, 5]);
});

test("Gower's distance takes categories, gaps and unseen values as they are", () => {
  const rows = Table.fromColumns({
    age: [20, 60, null, 30],
    job: ["cook", "pilot", "cook", null],
    legs: [2, 2, 2, null],
  });
  const queries = [
    { age: 30, job: "cook", legs: 2 },
    { age: null, job: "poet", legs: null },
    { age: 100, job: "pilot", legs: 4 },
  ];
  const { indices, distances } = search({ nNeighbors: 4, metric: "gower" }, rows, queries);
  expect(indices).toEqual([
    [2, 3, 0, 1],
    [0, 1, 2, 3],
    [1, 2, 0, 3],
  ]);
  expectClose(distances, [
    [0, 0, 0.25 / 3, 1.75 / 3],
    [1, 1, 1, 1],
    [2 / 3, 1, 4 / 3, 1.75],
  ]);
});

test.each(["auto", "ball_tree"])("the user's function is given only real rows by %s", (algorithm) => {
  const words = Array.from({ length: 200 }, (_, at) => ((at * 7919) % 1024).toString(2).padStart(10, "0"));
  const metric = ([a], [b]) => [...words[a]].filter((bit, at) => bit !== words[b][at]).length;
  const rows = column(words.keys());
  const expected = unzip(rows.slice(0, 9).map((query) => nearest(rows, query, 5, metric)));
  expect(search({ metric, algorithm, leafSize: 3 }, rows, rows.slice(0, 9))).toEqual(expected);
});

test("bad options and rows are named", () => {
  const model = nearestNeighbors().fit(column([1, 2, 3]));
  expect(() => model.kneighbors([[0]])).toThrow(/nNeighbors is 5, but there are only 3 training rows/);
  expect(() => model.kneighbors(undefined, { nNeighbors: 3 })).toThrow(/only 2 other training rows/);
  expect(() => model.kneighbors([[0]], { k: 1 })).toThrow(OptionError);
  expect(() => model.radiusNeighbors([[0]], { radius: -1 })).toThrow(OptionError);
  expect(() => nearestNeighbors({ metric: "minkowski" })).toThrow(/"euclidean".*or a function/);
  expect(() => nearestNeighbors({ metric: "gower", algorithm: "ball_tree" })).toThrow(/triangle inequality/);
  expect(() => nearestNeighbors({ metric: () => 1, algorithm: "kd_tree" })).toThrow(/ball_tree/);
  expect(() => search({ metric: () => Number.NaN, nNeighbors: 1 }, [[1]], [[1]])).toThrow(/returned NaN/);
  expect(() => nearestNeighbors().fit([{ job: "cook" }])).toThrow(/autoPipeline/);
  const onEarth = nearestNeighbors({ metric: "haversine", nNeighbors: 1 });
  expect(() => onEarth.fit([[1, 2, 3]])).toThrow(DataError);
  expect(() => onEarth.fit([[0, 0]]).kneighbors([[139.7, 35.7]])).toThrow(/row index 0 is 139.7.*latitude and then/);
});
