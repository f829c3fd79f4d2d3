import * as orebody from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { onThreads } from "../support/threads.js";

const { adaBoost, c45, cart, cartRegressor, randomForest, randomForestRegressor, Table } = orebody;
const ROWS = 2000;

/** Twice ROWS rows whose target depends on two numbers, and on a shop with deviation `effect`. */
function sales(shops, effect) {
  const { normal, below } = generator(shops);
  const effects = Array.from({ length: shops }, () => effect * normal());
  const rows = Array.from({ length: 2 * ROWS }, () => ({ a: normal(), b: normal(), shop: below(shops) }));
  const y = rows.map(({ a, b, shop }) => 1.5 * a + b + effects[shop] + normal());
  return { X: Table.fromRecords(rows, { types: { shop: "category" } }), y };
}

function heldOutScore(learner, X, numbers, cuts) {
  const y = cuts ? numbers.map((value) => cuts.filter((cut) => value > cut).length) : numbers;
  const rows = [...y.keys()];
  const answers = learner.fit(X.take(rows.slice(0, ROWS)), y.slice(0, ROWS)).predict(X.take(rows.slice(ROWS)));
  return (cuts ? orebody.accuracyScore : orebody.r2Score)(y.slice(ROWS), answers);
}

describe.each([
  ["a full tree", cartRegressor()],
  ["a pruned tree", cartRegressor({ ccpAlpha: "cv" })],
  ["a regression forest", randomForestRegressor({ nEstimators: 10 })],
  ["a tree of three classes", cart({ criterion: "entropy" }), [-1, 1]],
  ["a forest of two classes", randomForest({ nEstimators: 20 }), [0]],
  ["AdaBoost", adaBoost(), [0]],
  ["C4.5", c45(), [0]],
])("%s", (_, learner, cuts) => {
  const benefit = ({ X, y }) => heldOutScore(learner, X, y, cuts) - heldOutScore(learner, X.drop("shop"), y, cuts);

  test.each([20, 300, 10_000])("loses little to %i categories of noise", (shops) => {
    expect(benefit(sales(shops, 0))).toBeGreaterThan(-0.03);
  });

  test("gains from 100 categories that matter", () => {
    expect(benefit(sales(100, 2))).toBeGreaterThan(0.05);
  });
});

test("a forest gains from categories of three rows each", () => {
  const [{ X, y }, forest] = [sales(700, 2.5), randomForestRegressor({ nEstimators: 10 })];
  expect(heldOutScore(forest, X, y)).toBeGreaterThan(heldOutScore(forest, X.drop("shop"), y) + 0.1);
});

test("learns a look-up table of many categories exactly", () => {
  const X = Array.from({ length: 400 }, (_, row) => ({ code: `c${row % 200}` }));
  const y = X.map((_, row) => (row % 200) ** 2 % 37);
  expectClose(cartRegressor().fit(X, y).predict(X), y);
});

test("a worked example's row names still win, as the textbooks warn", () => {
  const X = Array.from({ length: 14 }, (_, row) => ({ windy: row < 6 ? "yes" : "no", day: `D${row}` }));
  const model = cart().fit(
    X,
    X.map((_, row) => row % 3 === 0),
  );
  expect([model.nLeaves, ...model.featureImportances]).toEqual([2, 0, 1]);
});

test("the working gives the gain, and the part that is left when each row is held out", () => {
  const { X, y } = sales(400, 4);
  const [shops, steps] = [X.column("shop"), []];
  const stump = cartRegressor({ maxDepth: 1 }).fit(X.drop("a", "b"), y, { onStep: (step) => steps.push(step) });
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const answers = stump.predict(X);
  const [overall, unseen] = [mean(y), stump.predict([{ shop: -1 }])[0]];
  const listed = answers.find((answer) => answer !== unseen);
  let heldOut = 0;
  for (const [row, target] of y.entries()) {
    const others = mean(y.filter((_, other) => other !== row && shops[other] === shops[row]));
    if (Math.abs(others - listed) < Math.abs(others - unseen)) heldOut += (listed - unseen) * (target - overall);
  }
  const gain = mean(Array.from(answers, (answer) => (answer - overall) ** 2));
  expect(steps[0].table.columns.slice(2)).toEqual(["gain", "gain that holds"]);
  expectClose([steps[0].facts.gain, ...steps[0].table.rows[0].slice(2)], [gain, gain, heldOut / y.length]);
});

test("C4.5 says which column it leaves out", () => {
  const [{ X, y }, steps] = [sales(300, 0), []];
  c45().fit(X, y.map(Math.sign), { onStep: (step) => steps.push(step) });
  expect(steps[0].title).toMatch(/^Leave out shop/);
});

test("the tree is the same on any number of threads", () => {
  const { X, y } = sales(100, 2);
  const [one, four] = [1, 4].map((threads) => onThreads(threads, () => JSON.stringify(cartRegressor().fit(X, y))));
  expect(four.result === one.result).toBe(true);
});
