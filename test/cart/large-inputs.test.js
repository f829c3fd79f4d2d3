import { adaBoost, c45, cart, cartRegressor, DataError, randomForestRegressor, toRows } from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";

/** Numbers and categories, both with gaps. */
function mixedRecords(rows, levels, seed) {
  const { uniform } = generator(seed);
  const orGap = (value) => (uniform() < 0.1 ? null : value);
  const X = Array.from({ length: rows }, () => ({
    size: orGap(uniform() * 4 - 2),
    count: Math.floor(uniform() * 6),
    town: orGap(`town ${Math.floor(uniform() * levels)}`),
  }));
  const y = X.map(({ size, count, town }) => ((size > 0) + (count > 2) + (town?.at(-1) < "4") + (uniform() < 0.1)) % 3);
  return { X, y };
}

describe("a batch of rows walks to the leaves that each row's own descent finds", () => {
  const { X, y } = mixedRecords(600, 15, 1);
  // These have unseen towns, and fill more than one block.
  const queries = mixedRecords(1100, 18, 2).X;

  test.each([
    ["cart", cart()],
    ["a bare root", cart({ ccpAlpha: 1 })],
    ["c45, which shares gaps among branches", c45({ prune: false })],
    ["boosted trees", adaBoost({ nEstimators: 6, estimator: cart({ maxDepth: 3 }) })],
  ])("%s", (_, learner) => {
    const model = learner.fit(X, y);
    expect(toRows(model.predictProba(queries))).toEqual(queries.map((row) => toRows(model.predictProba([row]))[0]));
    expect(model.predict(queries)).toEqual(queries.map((row) => model.predict([row])[0]));
  });

  test("a forest", () => {
    const model = randomForestRegressor({ nEstimators: 3 }).fit(X, y);
    const meanOfThree = ({ steps: [{ facts }] }) => (facts.lowest + facts.median + facts.highest) / 3;
    expectClose(model.predict(queries), model.explain(queries).map(meanOfThree), 1e-12);
  });

  test.each([Infinity, -Infinity])("%d is refused in the last cell of a batch, beside gaps", (value) => {
    const rows = Array.from({ length: 1501 }, (_, row) => [row, Number.NaN, row % 7]);
    const model = cart().fit(
      rows,
      rows.map(([row]) => row > 700),
    );
    expect(() => model.predict(rows.with(-1, [0, Number.NaN, value]))).toThrow(DataError);
    expect(model.predict(rows.slice(0, -1))).toHaveLength(1500);
  });
});

test.each([
  ["cart", cart({ minSamplesLeaf: 3 }), 11_000, 770],
  ["cart, with ranks beyond 16 bits", cart({ minSamplesLeaf: 20 }), 66_000, 16],
  ["cartRegressor", cartRegressor({ minSamplesLeaf: 20 }), 66_000, 16],
  ["the best leaves first", cart({ maxLeafNodes: 200 }), 66_000, 16],
])("%s: constant columns that make the table too large to keep whole change nothing", (_, learner, rows, cols) => {
  const { uniform } = generator(3);
  const narrow = Array.from({ length: rows }, () => [
    uniform(),
    uniform() < 0.1 ? Number.NaN : uniform(),
    Math.floor(uniform() * 9),
  ]);
  const y = narrow.map(([a, b, c]) => (a > b) + (c > 4) * (uniform() < 0.8));
  const wide = { rows, cols, data: new Float64Array(rows * cols) };
  for (const [row, cells] of narrow.entries()) wide.data.set(cells, row * cols);
  const expected = learner.fit(narrow, y);
  expect(expected.nLeaves).toBeGreaterThanOrEqual(200);
  expect(learner.fit(wide, y).toText()).toBe(expected.toText());
  expect(learner.fit(wide, y).predict(wide)).toEqual(expected.predict(narrow));
});

test.each([32_769, 65_535, 65_536])("the highest of %i values is not taken for a gap", (count) => {
  const values = [...Array(count).keys(), Number.NaN, Number.NaN];
  const [X, y] = [values.map((value) => [value]), values.map((value) => value === count - 1)];
  const model = cart().fit(X, y);
  expect(model.nLeaves).toBe(2);
  expect(model.predict([[count - 1.6], [count - 1.4], [Number.NaN]])).toEqual([false, true, false]);
});
