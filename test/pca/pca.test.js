import {
  DataError,
  incrementalPca,
  loadModel,
  ModelFileError,
  matrix,
  OptionError,
  pca,
  pipeline,
  standardScaler,
  toFrame,
  toSparse,
} from "orebody";
import { describe, expect, test } from "vitest";
import { iris } from "../em/iris.js";
import { blobs } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { counts, expectOrthonormal, withSingularValues } from "./support.js";

const FIVE = [
  [1, 2],
  [3, 1],
  [4, 6],
  [7, 5],
  [10, 11],
];

describe("pca", () => {
  test("gives scikit-learn's answers on iris", () => {
    const model = pca({ nComponents: 2, whiten: true }).fit(iris);
    expectClose(model.components, [
      [0.361386592, -0.084522514, 0.856670606, 0.358289197],
      [0.656588771, 0.730161435, -0.173372663, -0.07548102],
    ]);
    expectClose(model.explainedVariance, [4.228241706, 0.242670748]);
    expectClose(model.explainedVarianceRatio, [0.924618723, 0.053066483]);
    expectClose(model.singularValues, [25.099960442, 6.013147382]);
    expectClose(model.transform([iris[0]]), [[-1.305337863, 0.648369316]]);
    expectClose(model.inverseTransform([[1, -1]]), [[6.262995052, 2.523842946, 5.604951294, 1.973255435]]);
  });

  test("is right far from the origin", () => {
    const corners = [
      [2, 2],
      [-2, -2],
      [1, -1],
      [-1, 1],
    ];
    const model = pca().fit(
      Array(10)
        .fill(corners)
        .flat()
        .map((row) => row.map((value) => value + 1e9)),
    );
    expectClose(model.explainedVariance, [160 / 39, 40 / 39], 1e-12);
    expectClose(model.explainedVarianceRatio, [0.8, 0.2], 1e-12);
    expectClose(
      model.components,
      [1, 1, 1, -1].map((sign) => sign * Math.SQRT1_2),
      1e-12,
    );
    expectClose(model.transform([[1e9 + 2, 1e9 + 2]]), [2 * Math.SQRT2, 0], 1e-12, 1);
  });

  test("gives constant columns no variance", () => {
    const X = [
      [1, 7],
      [2, 7],
      [6, 7],
    ];
    expectClose(pca().fit(X).explainedVariance, [7, 0], 1e-12, 0);
    expectClose(pipeline(standardScaler(), pca()).fit(X).final.explainedVarianceRatio, [1, 0], 1e-12, 0);
    const flat = pca().fit(Array(3).fill([7, 7]));
    expect([...flat.explainedVariance, ...flat.explainedVarianceRatio]).toEqual([0, 0, 0, 0]);
    expect(pca({ nComponents: 0.9 }).fit(Array(3).fill([7, 7])).nComponents).toBe(1);
  });

  test("does not whiten the rounding error of a derived column into a component", () => {
    const X = blobs({ cols: 2 }).X.map(([a, b]) => [a + 1e9, b + 1e9, a + b + 1e9]);
    expect(pca({ whiten: true }).fit(X).explainedVariance[2]).toBe(0);
  });

  test("keeps the fewest components that exceed a share", () => {
    const { X } = withSingularValues(30, 5, [50, 30, 15, 5].map(Math.sqrt));
    const kept = [0.1, 0.49, 0.51, 0.81, 0.999].map((nComponents) => pca({ nComponents }).fit(X).nComponents);
    expect(kept).toEqual([1, 1, 2, 3, 4]);
  });

  test("names its outputs, and gives loadings and reconstructions by column name", () => {
    const records = FIVE.map(([a, b]) => JSON.parse(`{"__proto__": ${a}, "b": ${b}}`));
    const model = loadModel(JSON.stringify(pca().fit(records)));
    const names = ({ schema }) => schema.columns.map(({ name }) => name);
    expect(names(model.transform(records))).toEqual(["pc1", "pc2"]);
    expect([...model.loadings.keys()]).toEqual(["__proto__", "b"]);
    expect([...model.loadings.get("b")]).toEqual([model.components.data[1], model.components.data[3]]);
    const restored = model.inverseTransform([{ pc2: 0, pc1: 0 }]);
    expect(names(restored)).toEqual(["__proto__", "b"]);
    expectClose(restored, [5, 5]);
  });

  test("shows its working", () => {
    const steps = [];
    pca().fit(FIVE, undefined, { onStep: (step) => steps.push(step) });
    expect(steps.map(({ kind }) => kind)).toEqual(["centre", "covariance", "eigenvalues", "components", "scores"]);
    expectClose(steps[1].table.rows, [
      ["x0", 12.5, 12.25],
      ["x1", 12.25, 15.5],
    ]);
    expectClose(steps[2].table.rows[1], ["pc2", 1.658505, 1.658505 / 28, 1]);
    expect(steps[3].snapshot.axes.rows).toBe(2);
  });
});

describe("incrementalPca", () => {
  const feed = (learner, batches) => batches.reduce((model, batch) => model.partialFit(batch), learner);

  test("equals plain PCA however the rows arrive", () => {
    const learner = incrementalPca({ nComponents: 2 });
    for (const batches of [[FIVE.slice(0, 2), FIVE.slice(2, 4), [], FIVE.slice(4)], FIVE.map((row) => [row])]) {
      expectClose(feed(learner, batches).explainedVariance, [26.341495, 1.658505]);
    }
  });

  test.each([
    [3, 7],
    [3, 60],
    [0.9, 1],
    [undefined, 25],
  ])("loses nothing when it shows %s components, in batches of %i", (nComponents, batchSize) => {
    const X = blobs({ rows: 130, cols: 12 }).X.map((row) => row.map((value) => value + 1e6));
    const model = incrementalPca({ nComponents, batchSize, whiten: true }).fit(X);
    const whole = pca({ nComponents, whiten: true }).fit(X);
    expectClose(model.explainedVarianceRatio, whole.explainedVarianceRatio, 1e-8);
    expectClose(model.transform(X), whole.transform(X), 1e-6, 1);
  });

  test("stays close when there are too many columns to keep every axis", () => {
    const X = toSparse(toFrame(counts(450, 160)));
    const model = incrementalPca({ nComponents: 3, batchSize: 150 }).fit(X);
    expect(model.state.axes.rows).toBe(128);
    expectClose(model.explainedVarianceRatio, pca({ nComponents: 3 }).fit(X).explainedVarianceRatio, 1e-3);
  });

  test("has its full width after one row, leaves the earlier model alone, and goes on after loading", () => {
    const first = incrementalPca({ nComponents: 2 }).partialFit([FIVE[0]]);
    expectOrthonormal(first.components);
    const saved = JSON.stringify(first);
    const later = first.partialFit(FIVE.slice(1));
    expect(JSON.stringify(first)).toBe(saved);
    expect(loadModel(saved).partialFit(FIVE.slice(1)).toJSON()).toEqual(later.toJSON());
    expect(later.nSamples).toBe(5);
  });
});

describe.each([pca, incrementalPca])("%o refuses", (make) => {
  test("options out of range", () => {
    for (const nComponents of [0, 1.5, -1, "2"]) expect(() => make({ nComponents })).toThrow(OptionError);
    expect(() => make({ nComponents: 3 }).fit(FIVE)).toThrow(/only 2 columns/);
    expect(() => make().fit(FIVE, undefined, { sampleWeight: [1, 1, 1, 1, 1] })).toThrow(/sampleWeight/);
  });

  test("one row, gaps, and values that cannot be squared", () => {
    expect(() => make().fit([[1, 2]])).toThrow(/at least 2 rows/);
    expect(() => make().fit(FIVE.with(3, [7, null]))).toThrow(/"x1" at row index 3 is missing/);
    expect(() =>
      make().fit([
        [1, 2, 3],
        [4, 5, null],
      ]),
    ).toThrow(/"x2" at row index 1 is missing/);
    for (const [factor, size] of [
      [1e200, /too large/],
      [1e-200, /too small/],
    ]) {
      expect(() => make().fit(FIVE.map((row) => row.map((value) => value * factor)))).toThrow(size);
    }
    const model = make().fit(FIVE);
    expect(() =>
      model.transform([
        [1, 2],
        [null, 2],
      ]),
    ).toThrow(/"x0" at row index 1 is missing/);
    expect(() => model.transform([[1.7e308, 1.7e308]])).toThrow(DataError);
  });

  test.each([
    { mean: Float64Array.of(1) },
    { axes: matrix(2, 3) },
    { axes: matrix(0, 2), variances: new Float64Array(0) },
    { axes: matrix(2, 2, Float64Array.of(1e300, 0, 0, 1)) },
    { variances: Float64Array.of(1, -1) },
    { variances: Float64Array.of(1, Number.NaN) },
    { totalVariance: 0 },
    { nSamples: 0 },
    { nComponents: 3 },
  ])("a saved state with %o", (changes) => {
    expect(() => loadModel(resaved(make().fit(FIVE), changes))).toThrow(ModelFileError);
  });
});
