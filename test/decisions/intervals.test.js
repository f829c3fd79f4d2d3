import {
  autoPipeline,
  baselineRegressor,
  cartRegressor,
  knnRegressor,
  svmRegressor,
  toFrame,
  toRows,
  toSparse,
  withIntervals,
} from "orebody";
import { expect, test } from "vitest";
import { conformalMultiplier } from "../../examples/from-scratch/decisions.ts";
import { generator } from "../support/data.js";

const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** The first column gives the mean, and the second the size of the noise. */
function sample(seed, rows, noise) {
  const random = generator(seed);
  const X = Array.from({ length: rows }, () => [random.uniform(), random.uniform()]);
  return { X, y: X.map(([a, b]) => 10 * a + noise(b, random)) };
}

function judged(model, { X, y }) {
  return toRows(model.predictInterval(X)).map(([low, high], row) => ({
    inside: Number(low <= y[row] && y[row] <= high),
    width: high - low,
    b: X[row][1],
  }));
}

const NOISES = {
  even: (_, { normal }) => normal(),
  growing: (b, { normal }) => (0.2 + 4 * b) * normal(),
  "heavy-tailed": (_, { normal }) => normal() / Math.abs(normal()),
};
const tree = cartRegressor({ minSamplesLeaf: 15 });

test.each(Object.keys(NOISES))("covers what it promises over seeds, with %s noise", (name) => {
  for (const coverage of [0.5, 0.9]) {
    const covered = Array.from({ length: 20 }, (_, seed) => {
      const model = withIntervals(tree, { coverage, seed }).fit(...Object.values(sample(seed, 250, NOISES[name])));
      return mean(judged(model, sample(100 + seed, 500, NOISES[name])).map(({ inside }) => inside));
    });
    // The luck of 20 samples of 250 rows to fit and 500 to test.
    const standardError = Math.sqrt((coverage * (1 - coverage) * (1 / 250 + 1 / 500)) / 20);
    expect(mean(covered)).toBeGreaterThan(coverage - 3 * standardError);
    expect(mean(covered)).toBeLessThan(coverage + 0.04);
  }
});

test("is wider where errors are larger, and so covers the quiet rows and the noisy ones", () => {
  const { X, y } = sample(1, 3000, NOISES.growing);
  const rows = judged(withIntervals(knnRegressor({ nNeighbors: 30 })).fit(X, y), sample(2, 4000, NOISES.growing));
  const [quiet, noisy] = [rows.filter(({ b }) => b < 0.25), rows.filter(({ b }) => b > 0.75)];
  expect(mean(noisy.map(({ width }) => width))).toBeGreaterThan(3 * mean(quiet.map(({ width }) => width)));
  for (const part of [quiet, noisy]) expect(Math.abs(mean(part.map(({ inside }) => inside)) - 0.9)).toBeLessThan(0.06);
});

test.each([0.5, 0.75, 0.9])(
  "takes the plain version's multiplier from the figures in its working, at %f",
  (coverage) => {
    const { X, y } = sample(3, 19, NOISES.even);
    const steps = [];
    withIntervals(tree, { coverage }).fit(X, y, { onStep: (step) => steps.push(step) });
    const { facts, table } = steps.at(-1);
    const errors = table.rows.map(([row, , prediction]) => y[row - 1] - prediction);
    const spreads = table.rows.map((row) => row[3]);
    expect(facts.multiplier).toBe(conformalMultiplier(errors, spreads, coverage));
  },
);

test("refuses too few rows for the coverage, and keeps its promise on just enough", () => {
  const fit = (seed, rows, options) =>
    withIntervals(baselineRegressor(), options).fit(...Object.values(sample(seed, rows, NOISES.even)));
  expect(() => fit(1, 8)).toThrow(/0.9 needs at least 9 held-out rows, and there are 8/);
  expect(() => fit(1, 98, { coverage: 0.99 })).toThrow(/at least 99/);
  const fresh = sample(999, 200, NOISES.even);
  const covered = Array.from({ length: 100 }, (_, seed) =>
    mean(judged(fit(seed, 9), fresh).map(({ inside }) => inside)),
  );
  expect(mean(covered)).toBeGreaterThan(0.88);
  expect(() => withIntervals(tree, { coverage: 90 })).toThrow(/below 1/);
});

test("a target that is always met has intervals of no width", () => {
  const { X } = sample(1, 30, NOISES.even);
  expect(
    toRows(
      withIntervals(tree)
        .fit(X, Array(30).fill(4))
        .predictInterval([[0, 0]]),
    ),
  ).toEqual([[4, 4]]);
});

test("takes sparse rows, words and unseen categories, and leaves the predictions as they were", () => {
  const { X, y } = sample(1, 200, NOISES.even);
  const records = X.map(([a, b]) => ({
    a,
    kind: b < 0.5 ? "p" : "q",
    note: `row of ${b < 0.3 ? "red" : "blue"} things`,
  }));
  const strange = [{ a: null, kind: "new", note: "never seen" }];
  const [thousands, words] = [y.map((target) => 1000 * target), { text: ["note"] }];
  const plain = autoPipeline(svmRegressor(), words);
  for (const learner of [withIntervals(plain), autoPipeline(withIntervals(svmRegressor()), words)]) {
    const model = learner.fit(records, thousands);
    const [[low, high]] = toRows(model.predictInterval(strange));
    expect((low + high) / 2).toBeCloseTo(plain.fit(records, thousands).predict(strange)[0], 6);
    expect(high).toBeGreaterThan(low);
  }
  const sparse = toSparse(toFrame(X));
  const model = withIntervals(knnRegressor()).fit(sparse, y);
  expect(model.predictInterval(X)).toEqual(model.predictInterval(sparse));
});
