import { svm, svmRegressor } from "orebody";
import { expect, test } from "vitest";
import { blobs } from "../support/data.js";
import { onThreads } from "../support/threads.js";

const { X, y } = blobs({ rows: 1501, cols: 110, classes: 2, spread: 0.25 });
const withOneHot = X.map((values, row) => [...values, ...Array.from({ length: 9 }, (_, at) => +(row % 9 === at))]);

test.each([
  ["RBF in float32", svm(), X],
  ["RBF in float64, with one-hot columns", svm({ tol: 1e-8 }), withOneHot],
  ["a polynomial", svm({ kernel: "poly" }), X],
  ["regression", svmRegressor(), withOneHot],
])("threads that share the columns of one problem change nothing: %s", (_, learner, rows) => {
  const alone = onThreads(1, () => JSON.stringify(learner.fit(rows, y)));
  const shared = onThreads(3, () => JSON.stringify(learner.fit(rows, y)));
  expect(shared.workerChunks).toBeGreaterThan(100);
  expect(shared.result).toBe(alone.result);
});
