import fc from "fast-check";
import {
  groupKFold,
  kFold,
  stratifiedGroupKFold,
  stratifiedKFold,
  Table,
  timeSeriesSplit,
  trainTestSplit,
} from "orebody";
import { describe, expect, test } from "vitest";
import { column } from "../support/data.js";

const range = (length) => Array.from({ length }, (_, at) => at);
const tested = (folds) => folds.map(({ test }) => [...test]);
const spread = (counts) => Math.max(...counts) - Math.min(...counts);
const countOf = (values, wanted) => Array.from(values).filter((value) => value === wanted).length;

describe("unshuffled folds are scikit-learn's", () => {
  const options = { nSplits: 3, shuffle: false };

  test("kFold", () => {
    expect(tested(kFold(options).split(8))).toEqual([
      [0, 1, 2],
      [3, 4, 5],
      [6, 7],
    ]);
  });

  test("stratifiedKFold", () => {
    expect(tested(stratifiedKFold(options).split(12, [..."cabbbcccccab"]))).toEqual([
      [0, 1, 2, 5],
      [3, 6, 7, 10],
      [4, 8, 9, 11],
    ]);
  });

  test("groupKFold", () => {
    const folds = groupKFold(options).split(12, undefined, [0, 0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 4]);
    expect(tested(folds)).toEqual([
      [0, 1, 2, 3],
      [6, 7, 8, 9],
      [4, 5, 10, 11],
    ]);
  });

  test("timeSeriesSplit", () => {
    const folds = timeSeriesSplit({ nSplits: 3, gap: 1, maxTrainSize: 4 }).split(12);
    expect(folds.map(({ train }) => [...train])).toEqual([
      [0, 1],
      [1, 2, 3, 4],
      [4, 5, 6, 7],
    ]);
    expect(tested(folds)).toEqual([
      [3, 4, 5],
      [6, 7, 8],
      [9, 10, 11],
    ]);
  });
});

test("every splitter tests each row once, and keeps its promise", () => {
  const rows = fc.array(fc.tuple(fc.nat(3), fc.nat(9)), { minLength: 5, maxLength: 60 });
  const holds = (drawn, nSplits, seed) => {
    const [y, groups] = [drawn.map(([label]) => label), drawn.map(([, group], row) => (row < 5 ? row : group))];
    for (const make of [kFold, stratifiedKFold, groupKFold, stratifiedGroupKFold]) {
      const folds = make({ nSplits, seed }).split(y.length, y, groups);
      expect(
        tested(folds)
          .flat()
          .sort((a, b) => a - b),
      ).toEqual(range(y.length));
      for (const { train, test } of folds) {
        expect(test.length).toBeGreaterThan(0);
        expect([...train]).toEqual(range(y.length).filter((row) => !test.includes(row)));
        const sharesGroup = test.some((row) => train.some((other) => groups[other] === groups[row]));
        if (make === groupKFold || make === stratifiedGroupKFold) expect(sharesGroup).toBe(false);
      }
      if (make === kFold || make === stratifiedKFold)
        expect(spread(folds.map(({ test }) => test.length))).toBeLessThan(2);
      const perFold = (label) =>
        tested(folds).map((test) =>
          countOf(
            test.map((row) => y[row]),
            label,
          ),
        );
      if (make === stratifiedKFold)
        expect(Math.max(...range(4).map((label) => spread(perFold(label))))).toBeLessThan(2);
    }
  };
  fc.assert(fc.property(rows, fc.integer({ min: 2, max: 5 }), fc.nat(99), holds), { seed: 1, numRuns: 50 });
});

test("folds are shuffled by default, the same way for the same seed", () => {
  expect(kFold().split(50)).toEqual(kFold({ seed: 0 }).split(50));
  expect(kFold().split(50)).not.toEqual(kFold({ seed: 1 }).split(50));
  expect(tested(kFold().split(50))[0]).not.toEqual(range(10));
});

test("stratified groups spread a rare class over every fold", () => {
  const groups = range(100).map((row) => row >> 1);
  const y = groups.map((group) => group % 10 === 0);
  const folds = stratifiedGroupKFold().split(100, y, groups);
  expect(folds.map(({ test }) => test.filter((row) => y[row]).length)).toEqual([2, 2, 2, 2, 2]);
});

describe("trainTestSplit", () => {
  const X = column(range(100));
  const y = range(100).map((row) => (row < 80 ? "common" : "rare"));

  test("stratifies, keeps rows with their labels, and keeps each input's form", () => {
    const { XTest, yTest, yTrain, test } = trainTestSplit(X, y);
    expect([yTest.length, countOf(yTest, "rare"), countOf(yTrain, "rare")]).toEqual([25, 5, 15]);
    expect([XTest.flat(), yTest]).toEqual([[...test], Array.from(test, (row) => y[row])]);
    const typed = trainTestSplit(Table.fromColumns({ x: range(100) }), Float64Array.from(range(100)));
    expect(typed.yTest).toEqual(typed.XTest.column("x"));
  });

  test("rounds the test size up, but not for a rounding error", () => {
    expect([0.07, 0.071, 3].map((testSize) => trainTestSplit(X, y, { testSize }).test.length)).toEqual([7, 8, 3]);
  });

  test("takes the last rows when it does not shuffle", () => {
    expect([...trainTestSplit(X, y, { testSize: 2, shuffle: false }).test]).toEqual([98, 99]);
    expect([...trainTestSplit(X, y, { testSize: 5, shuffle: false, stratify: true }).test]).toEqual([
      76, 77, 78, 79, 99,
    ]);
  });

  test("leaves a class's only row to train on", () => {
    const labels = [..."aaaaaaaab"];
    for (const seed of range(10))
      expect(trainTestSplit(X.slice(0, 9), labels, { testSize: 0.6, seed }).yTrain).toContain("b");
  });

  test("keeps groups whole", () => {
    const { train, test } = trainTestSplit(X, y, { groups: range(100).map((row) => `g${row % 20}`) });
    expect(test.length).toBe(25);
    expect(test.some((row) => train.some((other) => other % 20 === row % 20))).toBe(false);
  });
});

test.each([
  [() => kFold({ nSplits: 1 }), /nSplits must be a whole number, at least 2/],
  [() => kFold().split(3), /5 folds need at least 5 rows/],
  [() => stratifiedKFold().split(10), /need the labels/],
  [() => groupKFold().split(10), /need `groups`/],
  [() => groupKFold().split(6, undefined, [1, 1, 1, 2, 2, 2]), /at least 5 groups, but there are 2/],
  [() => groupKFold({ nSplits: 2 }).split(2, undefined, [1, null]), /In groups: .* row index 1 is missing/],
  [() => timeSeriesSplit({ gap: 4 }).split(12), /leave none of the 12 rows/],
  [() => trainTestSplit([[1]], [1]), /leaves none of the 1 rows/],
  [() => trainTestSplit([[1], [2]], [1]), /y has 1 values/],
])("%s is refused", (call, message) => {
  expect(call).toThrow(message);
});

test.each([Number, (amount) => `${amount}.50`])(
  "the rare large values of a quantity reach the test rows",
  (written) => {
    const amounts = Array.from({ length: 400 }, (_, row) => (row < 100 ? 1000 + row : row % 20));
    const X = amounts.map((_, row) => [row]);
    const { test: rows } = trainTestSplit(X, amounts.map(written));
    expect(rows.filter((row) => row < 100).length).toBeGreaterThan(15);
  },
);
