// The long figures are those of SciPy, scikit-learn and pandas for the same inputs.
import {
  classesToClusters,
  correctedTTest,
  correlations,
  informationGain,
  normalizedMutualInfoScore,
  purityScore,
  selectKBest,
} from "orebody";
import { readTable } from "orebody/node";
import { describe, expect, test } from "vitest";

const times = (length, valueAt) => Array.from({ length }, (_, at) => valueAt(at));

describe("the corrected t-test", () => {
  test.each([
    [2, 37.12650192292892, 0.01714316869201693],
    [3, 1.1499453752826763, 0.3691110405403829],
    [4, 1.0791868432351301, 0.3595370869949934],
    [5, 0.8264344791112156, 0.45500301360452455],
    [10, 1.500960999814215, 0.16760642786849406],
    [101, 2.0838186081696093, 0.0397261869949024],
    [1000, 1.8629098199393634, 0.06276827695555572],
  ])("agrees with SciPy on %i folds", (folds, statistic, pValue) => {
    const [ahead, behind] = [times(folds, (at) => 0.02 + 0.03 * Math.sin(at * at + 1)), times(folds, () => 0)];
    const expected = (sign) => ({
      statistic: expect.closeTo(sign * statistic, 10),
      pValue: expect.closeTo(pValue, 12),
      df: folds - 1,
    });
    expect(correctedTTest(ahead, behind, { testToTrain: 0.25 })).toEqual(expected(1));
    expect(correctedTTest(behind, ahead, { testToTrain: 0.25 })).toEqual(expected(-1));
  });

  test("gives 1 for equal scores and 0 for a constant lead, and refuses unpaired ones", () => {
    const pOf = (a, b) => correctedTTest(a, b, { testToTrain: 1 }).pValue;
    expect([pOf([1, 2], [1, 2]), pOf([2, 3], [1, 2]), pOf([2, 3, 4], [1, 2, 3])]).toEqual([1, 0, 0]);
    expect(() => pOf([1, 2], [1, 2, 3])).toThrow(/same two or more folds/);
    expect(() => pOf([1], [2])).toThrow(/same two or more folds/);
  });
});

describe("classes against clusters", () => {
  test("NMI and purity agree with scikit-learn", () => {
    const classes = times(60, (at) => at % 4);
    const clusters = times(60, (at) => (at % 4 > 0 ? Math.floor((at * at) / 7) % 3 : 0));
    expect(normalizedMutualInfoScore(classes, clusters)).toBeCloseTo(0.15824512000953658, 12);
    expect(purityScore(classes, clusters)).toBeCloseTo(25 / 60, 12);
    expect(
      [
        [7, 7],
        [1, 2],
      ].map((found) => normalizedMutualInfoScore(["a", "a"], found)),
    ).toEqual([1, 0]);
  });

  test("the table leaves out rows with no class, and is not made when it would be rows by rows", () => {
    expect(classesToClusters(["b", "a", null, "a", "b"], [0, 1, 1, -1, 0])).toMatchObject({
      rows: 4,
      classes: ["a", "b"],
      clusters: [-1, 0, 1],
      counts: [
        [1, 0, 1],
        [0, 2, 0],
      ],
      purity: 1,
    });
    const own = times(5000, (at) => at);
    expect(classesToClusters(own, own)).toMatchObject({ counts: undefined, nmi: expect.closeTo(1, 12) });
  });
});

describe("information gain", () => {
  const bits = (...counts) => {
    const total = counts.reduce((a, b) => a + b);
    return counts.reduce((sum, count) => sum - (count / total) * Math.log2(count / total), 0);
  };

  test("of a category is the textbook's, with missing values shared out", () => {
    const X = [..."aaaabb??"].map((value) => ({ letter: value === "?" ? null : value, same: "x" }));
    const y = [..."yyynnnyy"];
    const gain = bits(5, 3) - (4 / 6) * bits(3 + 4 / 3, 1) - (2 / 6) * bits(2 / 3, 2);
    expect(informationGain([...X, X[0]], [...y, null])).toEqual({
      entropy: expect.closeTo(bits(5, 3), 12),
      columns: [
        { column: "letter", gain: expect.closeTo(gain, 12) },
        { column: "same", gain: 0 },
      ],
    });
  });

  test("cuts a number only where that pays", () => {
    const X = times(90, (at) => ({ noise: (at * 37) % 11, band: at }));
    expect(
      informationGain(
        X,
        times(90, (at) => at >= 30 && at < 60),
      ).columns,
    ).toEqual([
      { column: "band", gain: expect.closeTo(bits(1, 2), 12), cuts: [29.5, 59.5] },
      { column: "noise", gain: 0, cuts: [] },
    ]);
  });

  test("ranks the irises' petals as Weka does, and selectKBest can use it", async () => {
    const iris = await readTable("samples/iris.csv");
    const [X, y] = [iris.drop("species"), iris.column("species")];
    const ranked = informationGain(X, y).columns.map(({ column, gain }) => `${column} ${gain.toFixed(3)}`);
    expect(ranked.slice(0, 3)).toEqual(["petal_length 1.418", "petal_width 1.378", "sepal_length 0.698"]);
    expect(selectKBest({ k: 1, scoreFunc: "info_gain" }).fit(iris, y).transform(iris).schema.columns[0].name).toBe(
      "species",
    );
  });
});

describe("correlations", () => {
  const [a, b, c] = [
    [1, 2, null, 4, 8, 3],
    [2, null, 5, 3, 9, 1],
    [6, 5, 4, 3, 1, 7],
  ];

  test.each([
    [1, 0],
    [1, 1e12],
    [1e200, 0],
    [1e-200, 0],
  ])("use the rows that have both values, scaled by %d and moved by %d", (scale, shift) => {
    const X = times(6, (at) => ({ a: a[at], word: "x", b: b[at], c: c[at] * scale + shift, flat: 0.1 }));
    const { columns, r, rows } = correlations(X);
    expect(columns).toEqual(["a", "b", "c", "flat"]);
    expect(r[0]).toEqual([
      1,
      expect.closeTo(0.9136407686253349, 12),
      expect.closeTo(-0.852938182255416, 12),
      Number.NaN,
    ]);
    expect(r[2]).toEqual([r[0][2], expect.closeTo(-0.8940593410189045, 12), 1, Number.NaN]);
    expect(rows[0]).toEqual([5, 4, 5, 5]);
  });

  test("name the columns that are beyond the limit", () => {
    const X = times(3, (row) => times(62, (at) => Math.sin(row * at)));
    expect(correlations(X).leftOut).toHaveLength(2);
    expect(correlations(X, { maxColumns: 62 }).r).toHaveLength(62);
  });
});
