/** Rows that use few of very many columns. Naming the columns keeps them all, which gives the answers to compare with. */
import * as orebody from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { onThreads } from "../support/threads.js";

const { kMeans, linearSvm, loadModel, multinomialNB, takeRows, toDense } = orebody;

const WIDTH = 70_000;
const names = Array.from({ length: WIDTH }, (_, at) => ({ name: `x${at}`, type: "number" }));
const named = (X) => ({ ...X, schema: { width: WIDTH, named: true, columns: names } });

/** Three classes with columns of their own, and noise anywhere below WIDTH, so that new rows bring unseen columns. */
function hashed(rows, seed, cols = WIDTH) {
  const { uniform } = generator(seed);
  const draw = (count) => Math.floor(uniform() * count);
  const y = Array.from({ length: rows }, (_, row) => row % 3);
  const cells = y.map((label) => {
    const own = Array.from({ length: 5 }, () => 5 + 9001 * label + 700 * draw(6));
    return [...new Set([...own, draw(WIDTH), draw(WIDTH), draw(WIDTH)])].sort((a, b) => a - b);
  });
  const indptr = new Int32Array(rows + 1);
  for (let row = 0; row < rows; row++) indptr[row + 1] = indptr[row] + cells[row].length;
  const indices = Int32Array.from(cells.flat(), (column) => column * Math.floor(cols / WIDTH));
  return { X: { rows, cols, indptr, indices, values: Float64Array.from(indices, () => 0.5 + 2 * uniform()) }, y };
}

const [train, later, fresh] = [hashed(36, 1), hashed(18, 2), hashed(9, 3).X];

const LEARNERS = [
  ["kMeans", { nClusters: 3 }, ["centers", "inertia", "labels", "nIter"]],
  ["kMeans", { nClusters: 3, metric: "cosine", tol: 50 }, ["centers", "nIter"]],
  ["miniBatchKMeans", { nClusters: 3, batchSize: 8, initSize: 12 }, ["centers", "inertia"]],
  ["svm", { probability: true, tol: 1e-9 }, ["intercept"]],
  ["svm", { gamma: "auto", kernel: "poly", coef0: 1, C: 1e4, tol: 1e-9 }, ["intercept"]],
  ["svm", { kernel: "linear", tol: 1e-9 }, ["coef"]],
  ["svmRegressor", { tol: 1e-9 }, ["intercept"]],
  ["linearSvm", { tol: 1e-10 }, ["coef", "margins"]],
  ["multinomialNB", { alpha: 0.01 }, []],
  ["bernoulliNB", { alpha: 0.01, binarize: 1 }, []],
  ["pca", { nComponents: 3, whiten: true }, ["components", "mean", "explainedVarianceRatio"]],
  ["incrementalPca", { nComponents: 2 }, ["components", "mean"]],
  ["maxAbsScaler", {}, ["scale", "center"]],
  ["selectKBest", { k: 300 }, ["scores"]],
];

function answers(model, X) {
  const methods = ["predict", "decisionFunction", "transform"];
  if (model.kind === "naiveBayes" || model.state.sigmoids) methods.push("predictProba");
  const outputs = methods.filter((method) => model[method]).map((method) => model[method](X));
  return outputs.map((output) => (output.indptr ? [output.cols, output.indices, output.values] : output));
}

describe.each(LEARNERS)("%s %j", (kind, options, figures) => {
  const learner = Reflect.get(orebody, kind)(options);

  test("answers as it does with every column kept", () => {
    const [model, whole] = [learner.fit(train.X, train.y), learner.fit(named(train.X), train.y)];
    expect(model.schema).toEqual({ width: WIDTH, named: false });
    expectClose(answers(model, fresh), answers(whole, fresh), 1e-6, 1e-3);
    const dense = toDense(takeRows(fresh, [0]));
    expectClose(answers(model, dense), answers(whole, dense), 1e-6, 1e-3);
    for (const figure of figures) expectClose(model[figure], whole[figure], 1e-6, 1e-3);
    if (!model.partialFit) return;
    const [next, wholeNext] = [model, whole].map((one) => one.partialFit(later.X, later.y));
    expectClose(answers(next, fresh), answers(wholeNext, fresh), 1e-6, 1e-3);
  });

  test("takes two billion columns, and saves small", () => {
    const { X, y } = hashed(36, 1, 2e9);
    const queries = hashed(9, 3, 2e9).X;
    const model = learner.fit(X, y);
    const saved = JSON.stringify(model);
    expect(saved.length).toBeLessThan(100_000);
    expect(answers(loadModel(saved), queries)).toEqual(answers(model, queries));
    expect(() => answers(model, fresh)).toThrow("X has 70000 columns, but the model was fitted on 2000000000");
  });
});

test.each(["euclidean", "manhattan", "cosine"])("%s neighbours do not depend on the width", (metric) => {
  const search = (X, queries) => orebody.nearestNeighbors({ metric }).fit(X).kneighbors(queries);
  const wide = onThreads(2, () => search(hashed(36, 1, 2e9).X, hashed(9, 3, 2e9).X)).result;
  expectClose(wide.distances, search(toDense(train.X), toDense(fresh)).distances, 1e-9);
});

test("nor does the silhouette", () => {
  const expected = orebody.silhouetteScore(toDense(train.X), train.y);
  expect(orebody.silhouetteScore(hashed(36, 1, 2e9).X, train.y)).toBeCloseTo(expected, 10);
});

test("support vectors and explanations speak of the user's columns", () => {
  const model = orebody.svm().fit(train.X, train.y);
  expect(model.supportVectors).toEqual(takeRows(train.X, model.support));
  const [{ steps }] = linearSvm()
    .fit(train.X, train.y)
    .explain(takeRows(train.X, [2]));
  const columns = Array.from(takeRows(train.X, [2]).indices, (column) => `x${column}`);
  expect(steps[1].table.rows.map(([name]) => name).sort()).toEqual(columns.sort());
});

test("gaps in dense rows, and negative counts, are met in unseen columns too", () => {
  const gappy = toDense(takeRows(fresh, [0]));
  gappy.data.fill(Number.NaN, 30_000);
  const [model, whole] = [train.X, named(train.X)].map((X) => orebody.bernoulliNB().fit(X, train.y.map(Math.sign)));
  expectClose(model.predictProba(gappy), whole.predictProba(gappy), 1e-6, 1e-300);
  const negative = { rows: 1, cols: WIDTH, indptr: Int32Array.of(0, 2), indices: Int32Array.of(1, 2) };
  const counts = multinomialNB().fit(train.X, train.y);
  expect(() => counts.predict({ ...negative, values: Float64Array.of(-1, 5) })).toThrow("cannot be negative");
});

test("given centres may use any column, and PCA may be asked for more components than there are columns in use", () => {
  const X = { rows: 4, cols: WIDTH, indptr: Int32Array.of(0, 1, 2, 3, 4), indices: Int32Array.of(9, 9, 9, 9) };
  X.values = Float64Array.of(1, 2, 8, 9);
  const init = [1, 9].map((value) => new Float64Array(WIDTH).fill(value, 9, 11));
  expect([...kMeans({ init }).fit(X).labels]).toEqual([0, 0, 1, 1]);
  expectClose(orebody.pca().fit(X).explainedVariance, [50 / 3, 0, 0, 0]);
});

test("a saved model's columns must rise within its width", () => {
  const model = kMeans({ nClusters: 2 }).fit(train.X);
  const { schema } = model.state;
  for (const change of [{ columns: schema.narrowed.columns.toReversed() }, { width: 100 }]) {
    const saved = resaved(model, { schema: { ...schema, narrowed: { ...schema.narrowed, ...change } } });
    expect(() => loadModel(saved)).toThrow("out of range or order");
  }
});
