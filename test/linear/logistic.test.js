import { loadModel, logisticRegression, toRows, toSparse } from "orebody";
import { expect, test } from "vitest";
import { logisticRegression as plain } from "../../examples/from-scratch/logistic-regression.ts";
import { forged } from "../svm/support.js";
import { examples, expectNear, expectOptimal } from "./support.js";

function expectBest(model, X, y, { C = 1, l1Ratio = 0 }, weights, tolerance = 1e-4) {
  expect(model.converged).toBe(true);
  const shares = toRows(model.predictProba(X));
  for (const [plane, coef] of toRows(model.coef).entries()) {
    const label = model.coef.rows === 1 ? 1 : plane;
    const slopes = shares.map((p, row) => C * (weights?.[row] ?? 1) * (p[label] - Number(y[row] === label)));
    expectOptimal(X, slopes, coef, { lasso: l1Ratio, ridge: 1 - l1Ratio }, tolerance);
  }
}

test.each([
  [2, 0],
  [2, 1],
  [3, 0],
  [3, 0.5],
])("%i classes at l1Ratio %d agree with gradient descent", (classes, l1Ratio) => {
  const { X, labels } = examples({ rows: 40, cols: 4, seed: classes });
  const y = labels(classes);
  const model = logisticRegression({ C: 0.5, l1Ratio, tol: 1e-9 }).fit(X, y);
  expectNear(model.predictProba(X).data, X.flatMap(plain(X, y, classes, 0.5, l1Ratio).predictProba), 1e-6);
});

test.each([
  { rows: 200, cols: 7 },
  { rows: 30, cols: 151 },
  { rows: 900, cols: 81 },
  { rows: 200, cols: 300, filled: 0.05 },
  { rows: 5000, cols: 3 },
])("reaches the optimum of $rows x $cols, dense or sparse, with weights", (shape) => {
  const { X, labels, weights } = examples(shape);
  for (const y of [labels(2), labels(3)]) {
    for (const [rows, l1Ratio] of [
      [X, 0],
      [X, 1],
      [toSparse(X), 0],
      [toSparse(X), 0.5],
    ]) {
      const model = logisticRegression({ l1Ratio, tol: 1e-8 }).fit(rows, y, { sampleWeight: weights });
      expectBest(model, X, y, { l1Ratio }, weights);
    }
  }
});

test("finds a column that a sample of many rows would miss", () => {
  const { X, labels } = examples({ rows: 20_000, cols: 2 });
  const rows = X.map((row, at) => [...row, at % 4001 === 7 ? 50 : 0]);
  expectBest(logisticRegression({ tol: 1e-8 }).fit(rows, labels(2)), rows, labels(2), {});
});

test.each([2, 3])("%i classes that a plane parts have a finite optimum under a weak penalty", (classes) => {
  const { X, labels } = examples({ rows: 100, cols: 3, noise: 0 });
  const y = labels(classes);
  const model = logisticRegression({ C: 1e8, tol: 1e-8 }).fit(X, y);
  expect(model.predict(X)).toEqual(y);
  expectBest(model, X, y, { C: 1e8 }, undefined, 1e-3);
});

test.each([2, 3])("far and constant columns change only the intercepts of %i classes", (classes) => {
  const { X, labels } = examples({ rows: 700, cols: 3 });
  const far = X.map(([a, b, c]) => [a + 1e8, b - 2000, c, 0.1]);
  const near = logisticRegression().fit(X, labels(classes));
  for (const rows of [far, toSparse(far)]) {
    const model = logisticRegression().fit(rows, labels(classes));
    expectNear(
      model.coef.data,
      toRows(near.coef).flatMap((row) => [...row, 0]),
      1e-4,
    );
    expectNear(model.predictProba(rows).data, near.predictProba(X).data, 1e-4);
  }
});

test("a class with no weight has probability 0, also after saving", () => {
  const { X, labels } = examples({ rows: 60, cols: 3 });
  const chances = (classes, classWeight) => {
    const model = loadModel(JSON.stringify(logisticRegression({ classWeight }).fit(X, labels(classes))));
    return toRows(model.predictProba(X))[0];
  };
  expect([chances(2, { 0: 0 }), chances(2, { 1: 0 }), chances(3, { 0: 0, 2: 0 })]).toEqual([
    [0, 1],
    [1, 0],
    [0, 1, 0],
  ]);
  const [first, none, last] = chances(3, { 1: 0 });
  expectNear([none, first + last], [0, 1], 1e-12);
});

test("says when it has not converged, and its steps never raise the objective", () => {
  const { X, labels } = examples({ rows: 100, cols: 3 });
  expect(logisticRegression({ maxIter: 1 }).fit(X, labels(2))).toMatchObject({ converged: false, nIter: 1 });
  const rounds = [];
  logisticRegression({ C: 2 }).fit(X, labels(2), {
    onStep: ({ kind, facts }) => kind === "round" && rounds.push(facts),
  });
  const objectives = rounds.map((facts) => 2 * facts["summed log loss"] + facts.penalty);
  expect(objectives).toEqual(objectives.toSorted((a, b) => b - a));
  const share = labels(2).filter(Boolean).length / 100;
  expect(rounds[0]["summed log loss"]).toBeCloseTo(
    -100 * (share * Math.log(share) + (1 - share) * Math.log(1 - share)),
    9,
  );
});

test("explains a row by its terms and then its probabilities", () => {
  const { X, labels } = examples({ rows: 100, cols: 3 });
  const model = logisticRegression().fit(X, labels(2));
  const [terms, chances] = model.explain([X[0]])[0].steps;
  const [, score, , probability] = chances.table.rows.find(([label]) => label === 1);
  expectNear([score, probability], [terms.facts.score, 1 / (1 + Math.exp(-terms.facts.score))], 1e-12);
});

test("names a missing cell among many rows, and refuses a damaged state", () => {
  const { X, labels } = examples({ rows: 6000, cols: 2 });
  for (const l1Ratio of [0, 1])
    expect(() => logisticRegression({ l1Ratio }).fit(X.with(4321, [1, Number.NaN]), labels(2))).toThrow(
      /4321.*missing/,
    );
  const model = logisticRegression().fit(X, labels(3));
  for (const value of [Number.NaN, -Infinity])
    expect(() => loadModel(forged(model, (state) => state.intercept.fill(value)))).toThrow(/no class to predict/);
});
