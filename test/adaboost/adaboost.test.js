import fc from "fast-check";
import { adaBoost, c45, cart, kMeans, loadModel } from "orebody";
import { expect, test } from "vitest";
import { adaBoost as plainAdaBoost } from "../../examples/from-scratch/adaboost.ts";
import { blobs, column } from "../support/data.js";
import { expectClose, flat } from "../support/expect.js";
import { resaved } from "../support/saved.js";

const X = column([1, 2, 3, 4, 5, 6, 7, 8]);
const y = [0, 0, 0, 1, 1, 0, 1, 1];

test("agrees with the from-scratch version", () => {
  const property = fc.property(fc.nat(10_000), fc.constantFrom(2, 3, 4), (seed, classes) => {
    const data = blobs({ rows: 61, cols: 3, classes, spread: 0.7, seed });
    const [model, plain] = [adaBoost({ nEstimators: 8 }).fit(data.X, data.y), plainAdaBoost(data.X, data.y, 8)];
    expectClose(
      model.estimatorWeights,
      plain.members.map(({ alpha }) => alpha),
    );
    expect(model.predict(data.X)).toEqual(data.X.map(plain.predict));
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test.each([
  [0, 1],
  [-1, 1],
  ["no", "yes"],
])("works three rounds as by hand, with labels %j and %j", (...labels) => {
  const named = y.map((code) => labels[code]);
  const model = adaBoost({ nEstimators: 3 }).fit(X, named);
  expect(model.estimators.map((stump) => stump.nodes()[1].branch)).toEqual(["≤ 3.5", "≤ 6.5", "≤ 5.5"]);
  expectClose(model.estimatorErrors, [1 / 8, 1 / 7, 5 / 24]);
  expectClose(model.estimatorWeights, [7, 6, 3.8].map(Math.log));
  expect(model.predict(X)).toEqual(named);
  expect([...model.stagedScore(X, named)]).toEqual([7 / 8, 7 / 8, 1]);
});

test("stops after a perfect stump", () => {
  expect([...adaBoost().fit(X.slice(0, 4), [0, 0, 1, 1]).estimatorWeights]).toEqual([1]);
});

test("says so when no stump beats chance", () => {
  expect(() =>
    adaBoost().fit(
      [
        [0, 0],
        [0, 1],
        [1, 0],
        [1, 1],
      ],
      [0, 1, 1, 0],
    ),
  ).toThrow(/no better than chance/);
});

test("accepts an error of a half among four classes", () => {
  const model = adaBoost({ nEstimators: 1 }).fit(X, [0, 0, 1, 1, 2, 2, 3, 3]);
  expectClose([model.estimatorErrors, model.estimatorWeights], [0.5, Math.log(3)]);
});

test("stays finite at a huge learning rate", () => {
  const model = loadModel(JSON.stringify(adaBoost({ learningRate: 10, nEstimators: 500 }).fit(X, y)));
  const figures = flat([model.estimatorWeights, model.predictProba(X), model.featureImportances]);
  expect(figures.filter((figure) => !Number.isFinite(figure))).toEqual([]);
});

test("boosts C4.5, whose leaves count rows", () => {
  const data = blobs({ rows: 200, spread: 0.6 });
  const scores = adaBoost({ estimator: c45(), nEstimators: 10 }).fit(data.X, data.y).stagedScore(data.X, data.y);
  const alone = c45().fit(data.X, data.y).predict(data.X);
  expect(scores[0]).toBe(alone.filter((label, row) => label === data.y[row]).length / 200);
  expect(scores.at(-1)).toBeGreaterThan(scores[0]);
});

test("a user's wrapper around CART gives the same rounds as CART itself", () => {
  const tree = cart({ maxDepth: 2 });
  const data = blobs({ rows: 120, spread: 0.6 });
  const alphas = (estimator) => adaBoost({ estimator, nEstimators: 6 }).fit(data.X, data.y).estimatorWeights;
  expectClose(alphas({ ...tree, kind: "mine" }), alphas(tree));
});

test("early stopping keeps the round with the best held-out score", () => {
  const data = blobs({ rows: 400, spread: 0.6 });
  const { validationScores, estimators } = adaBoost({
    nEstimators: 500,
    nIterNoChange: 7,
    validationFraction: 0.25,
  }).fit(data.X, data.y);
  expect(validationScores.indexOf(Math.max(...validationScores))).toBe(estimators.length - 1);
  expect(validationScores.length).toBe(estimators.length + 7);
});

test("shows each round's weights, and each vote", () => {
  const steps = [];
  const model = adaBoost({ nEstimators: 3 }).fit(X, y, { onStep: (step) => steps.push(step) });
  expect(steps[0].title).toBe("Round 1: x0 ≤ 3.5: 0; x0 > 3.5: 1");
  expectClose(
    steps[1].snapshot.values,
    [1, 1, 1, 1, 1, 7, 1, 1].map((weight) => weight / 14),
  );
  const [{ prediction, steps: why }] = model.explain([[6]]);
  expect([prediction, why[0].table.rows.map((row) => row[2])]).toEqual([0, [1, 0, 0]]);
});

test("refuses an estimator that is not a classifier, and a saved model with a member missing", () => {
  expect(() => adaBoost({ estimator: kMeans() })).toThrow(/a classifier that takes weights/);
  const model = adaBoost({ nEstimators: 3 }).fit(X, y);
  expect(() => loadModel(resaved(model, { members: model.state.members.slice(1) }))).toThrow(/do not fit together/);
});

test("refuses more rounds than memory holds, unless it stops early", () => {
  expect(() => adaBoost({ nEstimators: 1e9 })).toThrow(/over the limit of 100000. Lower `nEstimators`/);
  expect(() => adaBoost({ nEstimators: 1e9, nIterNoChange: 1e9 })).toThrow(/over the limit/);
  const data = blobs({ rows: 200, spread: 1 });
  const [vast, ample] = [1e9, 1000].map((nEstimators) =>
    adaBoost({ nEstimators, nIterNoChange: 5 }).fit(data.X, data.y),
  );
  expect(vast.estimatorWeights).toEqual(ample.estimatorWeights);
});
