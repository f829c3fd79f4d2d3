/** Learners that hold rows out for themselves must not be judged on a copy of a row that they trained on. */
import { adaBoost, cart, cartRegressor, randomForest, randomForestRegressor } from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";

/** Labels that nothing predicts, so any skill on held-out rows is memory. */
function noise(rows, copies) {
  const { uniform, below } = generator(3);
  const distinct = Array.from({ length: rows }, () => [[uniform(), uniform(), uniform()], below(2)]);
  const all = Array.from({ length: copies }, () => distinct).flat();
  return { X: all.map(([row]) => row), y: all.map(([, label]) => label) };
}

/** Every row of three flags, many times over. To hold out all the repeats of one would hide their parity. */
const flags = Array.from({ length: 240 }, (_, row) => [row & 1, (row >> 1) & 1, (row >> 2) & 1]);
const parity = flags.map(([a, b, c]) => a ^ b ^ c);

describe.each([cart, cartRegressor].map((make) => make({ ccpAlpha: "cv" })))("$kind's pruning", (learner) => {
  const { X, y } = noise(300, 4);
  const shareRemembered = (model) =>
    model.predict(X).filter((value, row) => Math.round(value) === y[row]).length / y.length;

  test("cuts copied noise away", () => {
    expect(shareRemembered(learner.fit(X, y))).toBeLessThan(0.7);
  });

  test("holds copies out together when the first of them has no weight", () => {
    const sampleWeight = y.map((_, row) => Number(row >= 300));
    expect(shareRemembered(learner.fit(X, y, { sampleWeight }))).toBeLessThan(0.7);
  });

  test("keeps a rule whose rows repeat naturally", () => {
    expect([...learner.fit(flags, parity).predict(flags)]).toEqual(parity);
  });
});

describe("AdaBoost's early stopping", () => {
  const learner = adaBoost({ estimator: cart({ maxDepth: 6 }), nIterNoChange: 10, validationFraction: 0.3 });

  test("finds no skill in copied noise", () => {
    const { X, y } = noise(300, 4);
    expect(Math.max(...learner.fit(X, y).validationScores)).toBeLessThan(0.65);
  });

  test("finds it in rows that repeat naturally", () => {
    expect(Math.max(...learner.fit(flags, parity).validationScores)).toBe(1);
  });
});

describe("the out-of-bag score", () => {
  test("finds no skill in copied noise, and gives copies one estimate", () => {
    const { X, y } = noise(300, 2);
    expect(randomForest({ oobScore: true }).fit(X, y).oobScore).toBeCloseTo(0.5, 0.7);
    const { oobScore, oobPrediction } = randomForestRegressor({ oobScore: true }).fit(X, y);
    expect(oobScore).toBeLessThan(0.05);
    expect(oobPrediction.slice(0, 300)).toEqual(oobPrediction.slice(300));
  });

  test("is absent if every tree saw a copy of every row", () => {
    const { X, y } = noise(40, 30);
    expect(randomForest({ oobScore: true, nEstimators: 5 }).fit(X, y).oobScore).toBeUndefined();
  });

  test("finds it in rows that repeat naturally", () => {
    expect(randomForest({ oobScore: true }).fit(flags, parity).oobScore).toBe(1);
  });
});
