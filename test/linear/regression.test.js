import { autoPipeline, configure, elasticNet, lasso, linearRegression, loadModel, ridge, toSparse } from "orebody";
import { expect, test } from "vitest";
import { linearRegression as plain } from "../../examples/from-scratch/linear-regression.ts";
import { forged } from "../svm/support.js";
import { dot, examples, expectNear, expectOptimal } from "./support.js";

const figuresOf = (model) => [...model.coef.data, ...model.intercept];

test.each([1, 2, 3])("all four agree with plain coordinate descent (seed %i)", (seed) => {
  const { X, y } = examples({ rows: 50, cols: 6, seed });
  for (const [learner, l1, l2] of [
    [linearRegression(), 0, 0],
    [ridge({ alpha: 5 }), 0, 5 / 50],
    [lasso({ alpha: 0.2, tol: 1e-12 }), 0.2, 0],
    [lasso({ alpha: 0 }), 0, 0],
    [elasticNet({ alpha: 0.4, l1Ratio: 0.25, tol: 1e-12 }), 0.1, 0.3],
    [elasticNet({ alpha: 0.4, l1Ratio: 0 }), 0, 0.4],
  ]) {
    const { coef, intercept } = plain(X, y, l1, l2);
    expectNear(figuresOf(learner.fit(X, y)), [...coef, intercept], 1e-9);
  }
});

test.each([
  { rows: 12_000, cols: 7 },
  { rows: 30, cols: 151 },
  { rows: 500, cols: 700, filled: 0.02 },
])("each reaches the optimum of $rows x $cols, dense or sparse, weighted or not", (shape) => {
  const { X, y, weights } = examples(shape);
  for (const [rows, sampleWeight] of [[X], [X, weights], [toSparse(X), weights]]) {
    const total = sampleWeight?.reduce((a, b) => a + b) ?? X.length;
    for (const [learner, penalty] of [
      [ridge({ alpha: 2, tol: 1e-10 }), { lasso: 0, ridge: 2 }],
      [lasso({ alpha: 0.004, tol: 1e-10 }), { lasso: 0.004 * total, ridge: 0 }],
      [elasticNet({ alpha: 0.004, tol: 1e-10 }), { lasso: 0.002 * total, ridge: 0.002 * total }],
    ]) {
      const model = learner.fit(rows, y, { sampleWeight });
      const slopes = model.predict(X).map((value, row) => (sampleWeight?.[row] ?? 1) * (value - y[row]));
      expect(model.converged).toBe(true);
      expectOptimal(X, slopes, model.coef.data, penalty, 1e-5);
    }
  }
});

test("dependent columns get the shortest answer, near or far from the origin, and constant ones 0", () => {
  const { X, y } = examples({ rows: 600, cols: 2 });
  const [a, b] = plain(X, y).coef;
  for (const shift of [0, 1e7]) {
    const rows = X.map(([u, v]) => [u + shift, 3 * (u + shift), 1e-7 * v, 0.1]);
    for (const given of [rows, toSparse(rows)])
      expectNear(linearRegression().fit(given, y).coef.data, [a / 10, (3 * a) / 10, 1e7 * b, 0], 1e-6);
  }
});

test("more columns than rows give the one exact fit that is a sum of rows", () => {
  const { X } = examples({ rows: 20, cols: 90 });
  const shortest = X[0].map((_, column) => X[1][column] - 2 * X[5][column] + X[9][column]);
  const y = X.map((row) => 4 + dot(row, shortest));
  for (const rows of [X, toSparse(X)]) expectNear(figuresOf(linearRegression().fit(rows, y)), [...shortest, 4], 1e-9);
});

test("nearly dependent powers keep their digits", () => {
  const X = Array.from({ length: 200 }, (_, row) =>
    Array.from({ length: 10 }, (_, power) => (row / 200) ** (power + 1)),
  );
  const truth = X[0].map((_, power) => power - 4);
  expectNear(
    figuresOf(
      linearRegression().fit(
        X,
        X.map((row) => 2 + dot(row, truth)),
      ),
    ),
    [...truth, 2],
    1e-6,
  );
});

test("without an intercept, a constant column does its work", () => {
  const { X, y } = examples({ rows: 40, cols: 3 });
  const { coef, intercept } = plain(X, y);
  const model = linearRegression({ fitIntercept: false }).fit(
    X.map((row) => [...row, 2]),
    y,
  );
  expectNear(figuresOf(model), [...coef, intercept / 2, 0], 1e-9);
});

test.each([lasso, elasticNet])("autoPipeline gives the same model in any units of the target (%#)", (make) => {
  const { X, y } = examples({ rows: 200, cols: 5 });
  const model = autoPipeline(make()).fit(X, y);
  expectNear(model.predict(X), linearRegression().fit(X, y).predict(X), 0.2);
  for (const unit of [1e-9, 1e9]) {
    const scaled = autoPipeline(make()).fit(
      X,
      y.map((value) => value * unit),
    );
    expectNear(
      scaled.predict(X).map((value) => value / unit),
      model.predict(X),
      1e-6,
    );
  }
  const { alpha, l1Ratio } = model.final;
  expectNear(autoPipeline(elasticNet({ alpha, l1Ratio })).fit(X, y).predict(X), model.predict(X), 1e-6);
});

test("a relativeAlpha of 1 is just enough to keep no column, and it excludes alpha", () => {
  const { X, y } = examples({ rows: 80, cols: 5 });
  const kept = (relativeAlpha) => lasso({ relativeAlpha }).fit(X, y).coef.data.filter(Boolean).length;
  expect([kept(1.0001), kept(0.999)]).toEqual([0, 1]);
  expect(() => lasso({ alpha: 1, relativeAlpha: 0.1 })).toThrow(/not both/);
});

test("each says when it has not converged", () => {
  const { X, y } = examples({ rows: 500, cols: 700, filled: 0.02 });
  for (const learner of [ridge({ maxIter: 2 }), lasso({ alpha: 0.001, maxIter: 2 })])
    expect(learner.fit(toSparse(X), y)).toMatchObject({ converged: false, nIter: 2 });
});

test("many rows give the same bits on two threads, and a bad cell among them is named", () => {
  const { X, y } = examples({ rows: 30_000, cols: 20 });
  const [alone, shared] = [1, 2].map((threads) => {
    configure({ threads, forceThreads: true });
    return figuresOf(ridge().fit(X, y));
  });
  configure({ threads: 1, forceThreads: false });
  expect(shared).toEqual(alone);
  expect(() => ridge().fit(X.with(23_456, X[0].with(3, Number.NaN)), y)).toThrow(/23456.*missing/);
});

test("a saved model must have one finite intercept", () => {
  const { X, y } = examples({ rows: 20, cols: 2 });
  for (const intercept of [Float64Array.of(Infinity), new Float64Array(2)])
    expect(() => loadModel(forged(ridge().fit(X, y), (state) => Object.assign(state, { intercept })))).toThrow(
      /finite|match/,
    );
});

test("ridge on more columns than rows still iterates when their units differ", () => {
  const { X, y } = examples({ rows: 400, cols: 500 });
  const scaled = X.map((row) => row.map((value, at) => value * (at < 30 ? 1.2 ** at : 1)));
  const model = ridge({ alpha: 1000 }).fit(scaled, y);
  expect(model.nIter).toBeGreaterThan(0);
  const slopes = Array.from(model.predict(scaled), (value, row) => value - y[row]);
  expectOptimal(scaled, slopes, model.coef.data, { lasso: 0, ridge: 1000 }, 1e-4);
});
