import {
  adaBoost,
  autoPipeline,
  calibrated,
  crossValidate,
  fitAsync,
  gradientBoosting,
  gradientBoostingRegressor,
  gridSearch,
  pipeline,
  poseProblem,
  standardScaler,
  timeSeriesSplit,
} from "orebody";
import { expect, test } from "vitest";
import { generator } from "../support/data.js";

/** Each person's rows are alike and share a label, which says nothing about anybody else's. */
function visits(people, each) {
  const { normal, below } = generator(3);
  const X = [];
  const [y, groups] = [[], []];
  for (let person = 0; person < people; person++) {
    const [a, b, label] = [normal(), normal(), below(2)];
    for (let visit = 0; visit < each; visit++) {
      X.push({ a: a + normal() / 1000, b: b + normal() / 1000 });
      y.push(label);
      groups.push(`p${person}`);
    }
  }
  return { X, y, groups };
}

const FEW_ROUNDS = 15;
const booster = gradientBoosting({ maxIter: 30 });

test.each([
  [60, 8],
  [300, 8],
  [45, 50],
])("%i people of %i rows are not learnt by heart", (people, each) => {
  const { X, y, groups } = visits(people, each);
  expect(booster.fit(X, y).nIter).toBe(30);
  for (const layout of [{ groups }, { timeOrdered: true }, { groups, timeOrdered: { gap: 3 } }])
    expect(booster.fit(X, y, layout).nIter).toBeLessThan(FEW_ROUNDS);
});

test("the groups and the order reach it through whatever is around it", async () => {
  const { X, y, groups } = visits(60, 8);
  const problem = poseProblem(
    X.map((row, at) => ({ ...row, person: groups[at], y: y[at] })),
    { group: "person" },
  );
  const automatic = problem.learner("gradient-boosting", { maxIter: 30 });
  const models = [
    pipeline(standardScaler(), booster).fit(X, y, { groups }),
    calibrated(autoPipeline(booster)).fit(X, y, { groups }).inner,
    pipeline(standardScaler(), calibrated(booster)).fit(X, y, { groups }).final.inner,
    calibrated(booster, { cv: timeSeriesSplit() }).fit(X, y).inner,
    gridSearch(booster, { maxDepth: [5] }, X, y, { groups }).model,
    automatic.fit(problem.X, problem.y),
    await fitAsync(automatic, problem.X, problem.y),
  ];
  for (const { nIter } of models) expect(nIter).toBeLessThan(FEW_ROUNDS);
  for (const folds of [{ groups }, { cv: timeSeriesSplit() }])
    expect(crossValidate(booster, X, y, { ...folds, scoring: "neg_log_loss" }).mean).toBeGreaterThan(-0.85);
});

test.each([400, 2500])("in time order, the model of %i rows learns from the latest too", (rows) => {
  const X = Array.from({ length: rows }, (_, day) => [day]);
  const model = gradientBoostingRegressor({ maxIter: 60 }).fit(X, X.flat(), { timeOrdered: true });
  expect(model.predict([[rows]])[0]).toBeGreaterThan(0.95 * rows);
});

test("with nothing to hold out, it does not stop early or fail", () => {
  const [X, y] = [[[1], [2], [3]], [..."aba"]];
  expect(booster.fit(X, y, { timeOrdered: { gap: 5 } }).validationScore).toBeUndefined();
  expect(booster.fit(X, y, { groups: [1, 1, 1] }).predict(X)).toHaveLength(3);
  expect(() => booster.fit(X, y, { groups: [1] })).toThrow(/groups has 1/);
  expect(() => booster.fit(X, y, { timeOrdered: "yes" })).toThrow(/timeOrdered/);
});

test("AdaBoost's early stopping follows them too", () => {
  const { X, y, groups } = visits(100, 8);
  const learner = adaBoost({ estimator: gradientBoosting({ earlyStopping: false, maxIter: 20 }), nIterNoChange: 1 });
  const best = (layout) => Math.max(...learner.fit(X, y, layout).state.validationScores);
  expect(best()).toBeGreaterThan(0.9);
  for (const layout of [{ groups }, { timeOrdered: true }]) expect(best(layout)).toBeLessThan(0.8);
});
