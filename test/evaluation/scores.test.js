// Expected values are scikit-learn 1.9's, unless they are worked out beside the test.
import fc from "fast-check";
import {
  accuracyScore,
  adjustedRandScore,
  averagePrecisionScore,
  balancedAccuracyScore,
  brierScoreLoss,
  classificationReport,
  cohenKappaScore,
  confusionMatrix,
  DataError,
  explainedVarianceScore,
  f1Score,
  logLoss,
  matrix,
  matthewsCorrcoef,
  maxError,
  meanAbsoluteError,
  meanAbsolutePercentageError,
  meanSquaredError,
  medianAbsoluteError,
  precisionRecallCurve,
  precisionScore,
  r2Score,
  recallScore,
  rocAucScore,
  rocCurve,
  rootMeanSquaredError,
  toRows,
} from "orebody";
import { describe, expect, test } from "vitest";
import { expectClose } from "../support/expect.js";

const [truth, guess] = [[..."aabbbcccccab"], [..."abbbccccadab"]];
const weights = [1, 2, 3, 1, 2, 3, 1, 2, 3, 0, 1, 2];
const chances = matrix(
  12,
  3,
  Float64Array.from(
    truth.flatMap((_, row) => {
      const raw = [((row * 3) % 5) + 1, ((row * 7) % 4) + 1, ((row * 5) % 6) + 1];
      return raw.map((value) => value / (raw[0] + raw[1] + raw[2]));
    }),
  ),
);
const binary = [0, 1, 1, 0, 1, 0, 1, 1];
const scores = [0.1, 0.4, 0.35, 0.8, 0.8, 0.35, 0.9, 0];
const near = (actual, expected) => expectClose(actual, expected, 1e-10);

describe("scores of labels", () => {
  test.each([
    [
      undefined,
      [0.666666666667, 0.672222222222, 0.520842198506, 0.515151515152],
      [
        0.541666666667, 0.666666666667, 0.729166666667, 0.504166666667, 0.666666666667, 0.666666666667, 0.520833333333,
        0.666666666667, 0.694444444444,
      ],
    ],
    [
      weights,
      [0.666666666667, 0.638888888889, 0.485963696469, 0.484210526316],
      [
        0.475, 0.666666666667, 0.683333333333, 0.479166666667, 0.666666666667, 0.666666666667, 0.475081699346,
        0.666666666667, 0.672891378774,
      ],
    ],
  ])("with weights %j", (sampleWeight, plain, averaged) => {
    const metrics = [accuracyScore, balancedAccuracyScore, matthewsCorrcoef, cohenKappaScore];
    near(
      metrics.map((score) => score(truth, guess, { sampleWeight })),
      plain,
    );
    const averages = (score) =>
      ["macro", "micro", "weighted"].map((average) => score(truth, guess, { average, sampleWeight }));
    near([precisionScore, recallScore, f1Score].map(averages), averaged);
  });

  test("the confusion matrix has true labels down its side", () => {
    const counts = confusionMatrix(truth, guess);
    expect(counts.labels).toEqual([..."abcd"]);
    expect(toRows(counts)).toEqual([
      [2, 1, 0, 0],
      [0, 3, 1, 0],
      [1, 0, 3, 1],
      [0, 0, 0, 0],
    ]);
    const chosen = confusionMatrix(truth, guess, { labels: ["c", "a"], sampleWeight: weights });
    expect(toRows(chosen)).toEqual([
      [6, 3],
      [0, 2],
    ]);
  });

  test("the report has a line for each class, whatever its name", () => {
    const report = classificationReport(["__proto__", "__proto__", "toString"], ["__proto__", "toString", "toString"]);
    expect(report.classes).toEqual([
      { label: "__proto__", precision: 1, recall: 0.5, f1: 2 / 3, support: 2 },
      { label: "toString", precision: 0.5, recall: 1, f1: 2 / 3, support: 1 },
    ]);
    near(
      [report.accuracy, report.macro.precision, report.weighted.precision, report.weighted.support],
      [2 / 3, 0.75, 5 / 6, 3],
    );
  });

  test("the positive class is the conventional one unless it is named", () => {
    const [actual, predicted] = [
      ["no", "yes", "yes"],
      ["no", "no", "yes"],
    ];
    expect(recallScore(actual, predicted)).toBe(0.5);
    expect(recallScore(actual, predicted, { posLabel: "no" })).toBe(1);
    expect([f1Score([0, 0], [0, 0]), f1Score([false], [false]), f1Score([1], [1])]).toEqual([0, 0, 1]);
    expect(() => f1Score(actual, predicted, { posLabel: "Yes" })).toThrow(/no row has that label/);
    expect(() => f1Score(truth, guess)).toThrow(/pass average/);
  });

  test.each([
    ["f", "t"],
    ["N", "Y"],
    ["negative", "positive"],
    ["-", "+"],
  ])("of %s and %s it is the second, though it is the commoner", (no, yes) => {
    expect(recallScore([no, yes, yes, yes, yes], [no, no, yes, yes, yes])).toBe(0.75);
  });

  test("one predicted class has no correlation, whatever the weights", () => {
    const sampleWeight = weights.map((weight) => weight / 7 + 0.1);
    expect(
      matthewsCorrcoef(
        truth,
        truth.map(() => "a"),
        { sampleWeight },
      ),
    ).toBe(0);
  });

  test("numbers against their texts are an error, not a score", () => {
    for (const score of [accuracyScore, f1Score, confusionMatrix])
      expect(() => score([1, 0], ["1", "0"])).toThrow(/Mixed label types/);
  });
});

describe("scores of rankings and probabilities", () => {
  test("curves", () => {
    const { fpr, tpr, thresholds } = rocCurve(binary, scores);
    near(
      [fpr, tpr],
      [
        [0, 0, 1 / 3, 1 / 3, 2 / 3, 1, 1],
        [0, 0.2, 0.4, 0.6, 0.8, 0.8, 1],
      ],
    );
    expect([...thresholds]).toEqual([Infinity, 0.9, 0.8, 0.4, 0.35, 0.1, 0]);
    const curve = precisionRecallCurve(binary, scores);
    near(curve.precision, [0.625, 4 / 7, 2 / 3, 0.75, 2 / 3, 1, 1]);
    near(
      [curve.recall, curve.thresholds],
      [
        [1, 0.8, 0.8, 0.6, 0.4, 0.2, 0],
        [0, 0.1, 0.35, 0.4, 0.8, 0.9],
      ],
    );
  });

  test("two classes", () => {
    near(
      [averagePrecisionScore, logLoss, brierScoreLoss].map((score) => score(binary, scores)),
      [0.741666666667, 5.060481457081, 0.325625],
    );
    near(rocAucScore(binary, scores, { sampleWeight: weights.slice(0, 8) }), 0.59);
  });

  test("three classes", () => {
    const variants = [
      {},
      { average: "weighted" },
      { multiClass: "ovo" },
      { multiClass: "ovo", average: "weighted" },
      { sampleWeight: weights },
    ];
    near(
      variants.map((options) => rocAucScore(truth, chances, options)),
      [0.334997795414, 0.348048941799, 0.320833333333, 0.331770833333, 0.429131054131],
    );
    near(
      [logLoss(truth, chances), logLoss(truth, chances, { sampleWeight: weights }), brierScoreLoss(truth, chances)],
      [1.348441601579, 1.274089413146, 0.807240230459],
    );
  });

  test("only exactly equal scores tie, and a tie counts half", () => {
    expect(rocAucScore([0, 1, 0, 1], [1e-15, 3e-15, 2e-15, 4e-15])).toBe(1);
    expect(rocAucScore([1, 0, 1, 0], [0.5, 0.2, 0.9, 0.5])).toBe(0.875);
  });

  test("the area is the share of pairs that are ranked rightly", () => {
    const score = fc.oneof(fc.constantFrom(-Infinity, -0, 0, 1, Infinity), fc.double({ noNaN: true }));
    const rows = fc.array(fc.tuple(fc.boolean(), score), { maxLength: 150, size: "max" });
    const agrees = (drawn) => {
      const all = [[true, 0], [false, 1], ...drawn];
      const side = (wanted) => all.filter(([label]) => label === wanted).map(([, value]) => value);
      const wins = side(true).flatMap((high) => side(false).map((low) => (high === low ? 0.5 : Number(high > low))));
      near(
        rocAucScore(
          all.map(([label]) => label),
          all.map(([, value]) => value),
        ),
        wins.reduce((a, b) => a + b) / wins.length,
      );
    };
    fc.assert(fc.property(rows, agrees), { seed: 1, numRuns: 60 });
  });

  test("columns are matched by `labels` when the rows lack a class", () => {
    const three = matrix(2, 3, Float64Array.of(0.5, 0.25, 0.25, 0.25, 0.25, 0.5));
    expect(() => logLoss(["a", "c"], three)).toThrow(/Pass the model's classes/);
    near(logLoss(["a", "c"], three, { labels: [..."abc"] }), Math.LN2);
    expect(rocAucScore(["a", "c"], three, { labels: [..."abc"] })).toBe(1);
    expect(() => logLoss(["a", "z"], three, { labels: [..."abc"] })).toThrow(/"z" has no column/);
  });
});

describe("scores of numbers and clusters", () => {
  const [actual, predicted] = [
    [3, -0.5, 2, 7, 4.2, 1],
    [2.5, 0, 2, 8, 3, 1.5],
  ];
  const metrics = [
    meanSquaredError,
    rootMeanSquaredError,
    meanAbsoluteError,
    meanAbsolutePercentageError,
    r2Score,
    explainedVarianceScore,
  ];

  test.each([
    [undefined, [0.531666666667, 0.729154761808, 0.616666666667, 0.349206349206, 0.907289900702, 0.907725841608]],
    [
      weights.slice(0, 6),
      [0.448333333333, 0.669576980887, 0.533333333333, 0.365079365079, 0.893885601578, 0.894477317554],
    ],
  ])("with weights %j", (sampleWeight, expected) => {
    near(
      metrics.map((score) => score(actual, predicted, { sampleWeight })),
      expected,
    );
    near([medianAbsoluteError(actual, predicted), maxError(actual, predicted)], [0.5, 1.2]);
  });

  test("a constant target scores 1 or 0, and a huge offset costs no digits", () => {
    const tenths = new Array(1000).fill(0.1);
    expect([r2Score(tenths, tenths), r2Score(tenths, tenths.with(0, 0.2))]).toEqual([1, 0]);
    expect(r2Score([1e12 + 1, 1e12 + 3], [1e12 + 2, 1e12 + 3])).toBe(0.5);
  });

  test("the adjusted Rand index ignores the clusters' names", () => {
    near(adjustedRandScore(truth, guess), 0.21146953405);
    expect([
      adjustedRandScore([..."aab"], [7, 7, -1]),
      adjustedRandScore([1, 2, 3], [3, 2, 1]),
      adjustedRandScore([1], [1]),
    ]).toEqual([1, 1, 1]);
  });
});

test("300,000 frozen rows overflow neither 32 bits nor the stack", () => {
  const column = Object.freeze(Array.from({ length: 300_000 }, (_, row) => row));
  const actual = Object.freeze(column.map((row) => row % 2));
  const predicted = Object.freeze(actual.map((label, row) => (row % 10 < 2 ? 1 - label : label)));
  near([matthewsCorrcoef(actual, predicted), adjustedRandScore(actual, predicted)], [0.6, 0.35999786665]);
  expect(maxError(column, new Float64Array(column.length))).toBe(299_999);
  expect([r2Score(column, column), accuracyScore(column, column), adjustedRandScore(column, column)]).toEqual([
    1, 1, 1,
  ]);
  near(rocAucScore(actual, column), 150_001 / 300_000);
});

test.each([
  [() => accuracyScore([], []), /no rows/],
  [() => accuracyScore([1, 2], [1]), /2 true values but 1 predictions/],
  [() => accuracyScore([1, null], [1, 1]), /row index 1 is missing/],
  [() => accuracyScore([1], [1], { sampleWeight: [0] }), /Every sample weight is 0/],
  [() => r2Score([1, 2], [1, Number.NaN]), /row index 1 is NaN/],
  [() => r2Score([1], [1]), /One row/],
  [() => rocAucScore([1, 1], [0.2, 0.3]), /one class/],
  [() => rocAucScore([0, 1], [0.2, Number.NaN]), /row index 1 is NaN/],
  [() => rocAucScore([0, 1, 2], [1, 2, 3]), /which is positive/],
  [() => logLoss([0, 1], [0.2, 1.5]), /row index 1 are not all from 0 to 1/],
  [() => logLoss([0, 1], matrix(2, 2)), /add up to 0/],
])("bad input is an error, never NaN: %s", (call, message) => {
  expect(call).toThrow(DataError);
  expect(call).toThrow(message);
});
