// Work that threads share only when it is large, against the same on one thread and against plain answers.
import { adaBoost, cart, dbscan, gradientBoosting, kMeans, matrix, nearestNeighbors, svm } from "orebody";
import { expect, test } from "vitest";
import { FloatOrder } from "../../src/compute/float-order.js";
import { blobs, generator } from "../support/data.js";
import { onThreads } from "../support/threads.js";

const squaredDistance = (a, b) => a.reduce((total, value, at) => total + (value - b[at]) ** 2, 0);

function onOneAndThree(body) {
  const [alone, shared] = [1, 3].map((threads) => onThreads(threads, body));
  expect(shared.workerChunks).toBeGreaterThan(0);
  expect(shared.result).toEqual(alone.result);
  return shared.result;
}

test.each(["euclidean", "manhattan"])("DBSCAN's grid of many chunks agrees with its index under %s", (metric) => {
  const { X } = blobs({ rows: 12_000, cols: 3 });
  const options = { eps: metric === "euclidean" ? 0.2 : 0.3, metric };
  const labels = onOneAndThree(() => dbscan(options).fit(X).labels);
  expect(new Set(labels).size).toBeGreaterThan(20);
  expect(labels).toEqual(dbscan({ ...options, algorithm: "brute" }).fit(X).labels);
});

test("a k-d tree that threads build finds the nearest rows, copies among them", () => {
  const { below } = generator(1);
  const X = Array.from({ length: 3000 }, (_, row) => (row % 3 ? [below(40), below(40), below(40)] : [7, 7, 7]));
  const queries = X.slice(0, 200).map((row) => row.map((value) => value + 0.25));
  const { data } = onOneAndThree(() => nearestNeighbors({ nNeighbors: 3 }).fit(X).kneighbors(queries).indices);
  const byDistance = (query) =>
    [...X.keys()].sort((a, b) => squaredDistance(X[a], query) - squaredDistance(X[b], query));
  expect([...data]).toEqual(queries.flatMap((query) => byDistance(query).slice(0, 3)));
});

test.each([1, 3])(
  "AdaBoost's trees of depth %i break ties between repeated columns alike on any threads",
  (maxDepth) => {
    const { X, y } = blobs({ rows: 600, cols: 4, spread: 1 });
    const repeated = X.map((row) => [...row, 0, ...row].map((value) => Math.round(2 * value)));
    const learner = adaBoost({ estimator: cart({ maxDepth, minImpurityDecrease: 1e-4 }), nEstimators: 30 });
    const members = onOneAndThree(() => learner.fit(repeated, y).state.members);
    expect(Math.max(...members.flatMap(({ columns }) => [...columns]))).toBeLessThan(4);
  },
);

test("boosting grows the same trees as it goes between one thread and several", () => {
  const { X } = blobs({ rows: 6000, cols: 5 });
  const y = X.map(([a, b, c]) => a * b > c);
  onOneAndThree(() => gradientBoosting({ maxIter: 30, earlyStopping: false }).fit(X, y).predictProba(X));
});

test.each([0.05, 30])("an SVM on one-hot columns scores by the plain RBF kernel, with gamma %f", (gamma) => {
  const { below, normal } = generator(2);
  const oneHot = (level) => Array.from({ length: 6 }, (_, at) => Number(at === level));
  const X = Array.from({ length: 300 }, () => [...oneHot(below(6)), normal() / 4, ...oneHot(below(6))]);
  const y = X.map((row) => row[0] + row[1] + row[8] + row[6] + normal() / 4 > 0.5);
  const queries = [...X.slice(0, 30), X[0].map((value) => value + 0.01)];
  const plain = (a, b) => Math.exp(-gamma * squaredDistance(a, b));
  const [ours, theirs] = [{ gamma }, { kernel: plain }].map((options) => {
    const scores = svm({ ...options, tol: 1e-5 })
      .fit(X, y)
      .decisionFunction(queries);
    return scores.data ?? scores;
  });
  for (const [at, score] of ours.entries()) expect(score).toBeCloseTo(theirs[at], 3);
});

test("floats are put in a stable order, with zeros of both signs among them", () => {
  const { below, normal } = generator(3);
  for (const length of [0, 1, 5, 300, 5000]) {
    const values = Float64Array.from({ length }, () => [0, 0, -0, Number.NaN, 1, normal()][below(6)]);
    const known = [...values.keys()].filter((at) => !Number.isNaN(values[at]));
    const rank = (at) => (Object.is(values[at], -0) ? -Number.MIN_VALUE : values[at]);
    expect([...new FloatOrder(length).of(values)]).toEqual(known.sort((a, b) => rank(a) - rank(b)));
  }
});

test("rows in a shared buffer of 4 GiB, of which V8 can post no view, reach the threads", () => {
  const { X } = blobs({ rows: 3000, cols: 5 });
  const model = kMeans({ nClusters: 30 }).fit(X);
  const data = new Float64Array(new SharedArrayBuffer(2 ** 32), 2 ** 31, 3000 * 5);
  data.set(X.flat());
  expect(onOneAndThree(() => model.predict(matrix(3000, 5, data)))).toEqual(model.labels);
});
