/** On seeded tables: each figure of the working follows from those before it, and the last are the model's. */
import { dbscan, gaussianMixture, graph, kMeans, pageRank, pca } from "orebody";
import { describe, expect, test } from "vitest";
import { blobs, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";

const SEEDS = [1, 2, 3, 4, 5, 6];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const ofKind = (steps, wanted) => steps.filter(({ kind }) => kind === wanted);
/** Each row's cells in the columns whose names match. */
const cells = ({ table }, pattern) => table.rows.map((row) => row.filter((_, at) => pattern.test(table.columns[at])));
const column = (step, name) => cells(step, new RegExp(`^${name}$`)).flat();
const rowsIn = (list) =>
  (list.match(/[\d-]+/g) ?? []).flatMap((run) => {
    const [first, last = first] = run.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, at) => first - 1 + at);
  });
const rowsWith = (labels, label) => [...labels.keys()].filter((row) => labels[row] === label);

function watched(learner, X) {
  const steps = [];
  const model = learner.fit(X, undefined, { onStep: (step) => steps.push(step) });
  expect(JSON.stringify(model)).toBe(JSON.stringify(learner.fit(X)));
  return { steps, model };
}

describe.each(SEEDS)("seed %d", (seed) => {
  const { X } = blobs({ rows: 10 + 5 * seed, cols: 2 + (seed % 2), seed });

  test.each(["euclidean", "cosine"])("k-means, %s", (metric) => {
    const { steps, model } = watched(kMeans({ startRows: [1, 2], maxIter: seed, metric }), X);
    const last = ofKind(steps, "assign").at(-1);
    expectClose(cells(last, /^to centre/).flat(), model.transform(X).data, 1e-9, 1);
    expect(column(last, "cluster")).toEqual([...model.labels]);
    expect(column(steps.at(-1), "members").map(rowsIn)).toEqual([0, 1].map((at) => rowsWith(model.labels, at)));
    expectClose([cells(steps.at(-1), /^x/).flat(), steps.at(-1).facts.inertia], [model.centers.data, model.inertia]);
  });

  test.each(["full", "tied", "diag", "spherical"])("EM, %s", (covarianceType) => {
    const start = { startRows: [1, 2], covariancesInit: 4, weightsInit: [1, 3], maxIter: 3 };
    const { steps, model } = watched(gaussianMixture({ ...start, covarianceType }), X);
    const identity = X[0].flatMap((_, i) => X[0].map((_, j) => (i === j ? 4 : 0)));
    expect(cells(steps[0], /^cov/).flat()).toEqual([...identity, ...identity]);
    const shares = cells(steps[1], /^resp/);
    const byBayes = cells(steps[1], /^pdf|^p\(/).map(([a, b, total]) => [a / 4 / total, (3 * b) / 4 / total]);
    expectClose(shares, byBayes, 1e-9, 1);
    expectClose(column(steps[2], "weight")[0], sum(shares.map(([first]) => first)) / X.length);
    expectClose(cells(steps.at(-2), /^resp/).flat(), model.predictProba(X).data, 1e-9, 1);
    expectClose(sum(column(steps.at(-2), "p\\(row\\)").map(Math.log)) / X.length, model.score(X));
    expectClose(column(steps.at(-1), "mean"), model.means.data);
    expectClose(
      cells(steps.at(-1), /^cov/).flat(),
      model.covariances.flatMap(({ data }) => [...data]),
    );
  });

  test.each(["euclidean", "manhattan", "cosine"])("DBSCAN, %s", (metric) => {
    const { steps, model } = watched(dbscan({ eps: "auto", minSamples: 4, metric }), X);
    const [marking] = ofKind(steps, "cores");
    const counts = column(marking, "rows within eps").map((list) => rowsIn(list).length);
    expect(counts).toEqual(column(marking, "count"));
    expect([...counts.keys()].filter((row) => counts[row] >= 4)).toEqual([...model.coreSampleIndices]);
    const members = column(steps.at(-1), "members").map(rowsIn);
    for (const [cluster, step] of ofKind(steps, "cluster").entries()) {
      const grown = [column(step, "core point")[0] - 1, ...column(step, "rows that it adds").flatMap(rowsIn)];
      expect([grown.sort((a, b) => a - b), members[cluster]]).toEqual(Array(2).fill(rowsWith(model.labels, cluster)));
    }
  });

  test("PCA", () => {
    for (const rows of [X, X.slice(0, 2)]) {
      const { steps, model } = watched(pca({ nComponents: 1, whiten: seed > 3 }), rows);
      const [, covariance, values, vectors, scores] = steps;
      const vector = column(vectors, "pc1");
      const product = cells(covariance, /^x/).map((row) => sum(row.map((cell, at) => cell * vector[at])));
      expectClose(
        product,
        vector.map((loading) => loading * column(values, "variance")[0]),
      );
      expectClose([vector, column(values, "variance")[0]], [model.components.data, model.explainedVariance[0]]);
      expectClose(column(scores, "pc1"), model.transform(rows).data, 1e-9, 1);
    }
  });

  test.each([0.7, 1])("PageRank at %d", (damping) => {
    const { normal } = generator(seed);
    const draw = () => Math.floor(Math.abs(normal()) * 100) % 9;
    const edges = Array.from({ length: 16 }, () => [draw(), draw(), 1 + draw()]);
    const [steps, web] = [[], graph(edges, { directed: seed > 2 })];
    const ranking = pageRank(web, { damping, onStep: (step) => steps.push(step) });
    expect(ranking.ranks).toEqual(pageRank(web, { damping }).ranks);
    const rows = ofKind(steps, "round").flatMap(({ table }) => table.rows);
    expectClose(
      rows.map(([, rank]) => rank),
      rows.map(([, , received, restart]) => damping * received + restart),
      1e-9,
      1,
    );
    expect(column(steps.at(-1), "rank")).toEqual([...ranking.ranks]);
  });
});

test.each([100, 90_000])("undamped, each of two sinks keeps what flows into it from %d nodes", (count) => {
  const from = Array.from({ length: count }, (_, node) => node + 3);
  const edges = [
    [0, 0],
    [1, 1],
    [2, 1],
    ...from.flatMap((node) => [
      [node, 0],
      [node, 2, 3],
    ]),
  ];
  const ranking = pageRank(graph(edges), { damping: 1 });
  expect(ranking.converged).toBe(true);
  expectClose(
    [ranking.rankOf(0), ranking.rankOf(1)],
    [1 + count / 4, 2 + (3 * count) / 4].map((n) => n / (count + 3)),
    1e-9,
  );
});

test("a swing that dies away slowly is not taken for a cycle", () => {
  const swing = graph([
    ["a", "b", 20],
    ["a", "a", 1],
    ["b", "a"],
  ]);
  expect(pageRank(swing, { damping: 1 }).converged).toBe(true);
});
