import { lasso, logisticRegression, ridge, toFrame, toSparse } from "orebody";
import { expect, test } from "vitest";
import { onThreads } from "../support/threads.js";
import { examples } from "./support.js";

test.each([
  { rows: 30_001, cols: 11 },
  { rows: 121, cols: 901 },
  { rows: 2001, cols: 601, filled: 0.05 },
])("$rows x $cols gives the same bits on any number of threads", (shape) => {
  const { X, y, labels, weights } = examples(shape);
  const rows = shape.filled ? toSparse(toFrame(X)) : toFrame(X.map(([first, ...rest]) => [first + 100, ...rest]));
  for (const fit of [
    () => logisticRegression().fit(rows, labels(2)),
    () => logisticRegression({ l1Ratio: 1, C: 0.1 }).fit(rows, labels(3), { sampleWeight: weights }),
    () => ridge().fit(rows, y),
    () => lasso({ alpha: 0.05 }).fit(rows, y, { sampleWeight: weights }),
  ]) {
    const [alone, shared] = [1, 3].map((threads) => onThreads(threads, () => JSON.stringify(fit())));
    expect(shared.result === alone.result).toBe(true);
    expect(shared.workerChunks).toBeGreaterThan(0);
  }
});

test("neighbouring chunks of sparse rows leave each other's values alone", () => {
  const [rows, cols] = [40_000, 3000];
  // The first row has an odd number of values, so every later chunk starts at an odd one.
  const indptr = Int32Array.from({ length: rows + 1 }, (_, row) => Math.max(0, 8 * row - 1));
  const indices = Int32Array.from({ length: indptr[rows] }, (_, at) => ((at + 1) % 8) * 375 + (((at + 1) >> 3) % 375));
  const X = { rows, cols, indptr, indices, values: Float64Array.from(indices, (_, at) => 2 + (at % 5)) };
  const y = Float64Array.from({ length: rows }, (_, row) => Math.sin(row));
  const fits = [1, 2, 2, 3].map((threads) => onThreads(threads, () => JSON.stringify(ridge({ maxIter: 3 }).fit(X, y))));
  expect(new Set(fits.map(({ result }) => result)).size).toBe(1);
});

test("a watcher may fit other models while the rows are held", () => {
  const { X, labels } = examples({ rows: 300, cols: 150 });
  const fit = (options) => JSON.stringify(logisticRegression({ l1Ratio: 1 }).fit(X, labels(2), options));
  const onStep = () => lasso({ alpha: 0.1 }).fit(X.slice(0, 40), labels(3).slice(0, 40));
  for (const threads of [1, 2]) expect(onThreads(threads, () => fit({ onStep })).result).toBe(fit());
});
