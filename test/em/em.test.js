import fc from "fast-check";
import {
  DataError,
  gaussianMixture,
  loadModel,
  ModelFileError,
  matrix,
  OptionError,
  pca,
  scanGaussianMixture,
  toRows,
} from "orebody";
import { describe, expect, test } from "vitest";
import { em } from "../../examples/from-scratch/em.ts";
import { blobs, column } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { iris } from "./iris.js";

const TYPES = ["full", "tied", "diag", "spherical"];
const identity = (size, scale = 1) =>
  Array.from({ length: size }, (_, i) => Array.from({ length: size }, (_, j) => (i === j ? scale : 0)));
const size = (min, max) => fc.integer({ min, max });
const sorted = (values) => [...values].sort((a, b) => a - b);
const TWO_GROUPS = [-1, 0, 1, 99, 100, 101];

function startAt(means, variance = 1) {
  const covariancesInit = means.map(() => identity(means[0].length, variance));
  return { meansInit: means, weightsInit: means.map(() => 1 / means.length), covariancesInit };
}

test.each([
  [
    "full",
    19,
    [0.333333333, 0.301288339, 0.365378328],
    [5.917093342, 2.778050003, 4.205438231, 1.298495653],
    [-1.20131225, 580.861627987, 448.393675047],
    [[0.0, 0.060152188, 0.939847812]],
  ],
  [
    "tied",
    10,
    [0.333333333, 0.346740063, 0.319926604],
    [5.957361723, 2.756747426, 4.309701133, 1.330001267],
    [-1.711924144, 633.832490408, 561.57724335],
    [[0.0, 0.174231291, 0.825768709]],
  ],
  [
    "diag",
    6,
    [0.333333333, 0.407884969, 0.258781697],
    [5.923050756, 2.748220743, 4.397477082, 1.408178734],
    [-2.048054027, 744.692725833, 666.416208187],
    [[0.0, 0.843162698, 0.156837302]],
  ],
  [
    "spherical",
    5,
    [0.333333334, 0.409812459, 0.256854207],
    [5.90004519, 2.747428676, 4.39631009, 1.429959769],
    [-2.562201542, 853.841262672, 802.660462672],
    [[0.0, 0.988409418, 0.011590582]],
  ],
])(
  "gives scikit-learn's answers on iris from the same start: %s",
  (covarianceType, nIter, weights, mean, scores, shares) => {
    const model = gaussianMixture({ covarianceType, ...startAt([iris[0], iris[50], iris[100]]) }).fit(iris);
    expect([model.nIter, model.converged]).toEqual([nIter, true]);
    expectClose(model.weights, weights);
    expectClose(toRows(model.means)[1], mean);
    expectClose([model.score(iris), model.bic(iris), model.aic(iris)], scores);
    expectClose(model.predictProba([iris[70]]), shares, 1e-6, 1);
  },
);

test("agrees with the from-scratch version, round for round", () => {
  const property = fc.property(
    size(150, 280),
    size(1, 7),
    size(1, 3),
    size(1, 4),
    fc.nat(),
    (rows, cols, classes, maxIter, seed) => {
      const { X } = blobs({ rows, cols, classes, seed });
      const means = X.slice(0, classes);
      const model = gaussianMixture({ ...startAt(means, 4), maxIter, tol: 0, regCovar: 0 }).fit(X);
      const start = means.map((mean) => ({ weight: 1 / classes, mean, covariance: identity(cols, 4) }));
      const { components, logLikelihood } = em(X, start, maxIter);
      const ours = toRows(model.means).map((mean, at) => [model.weights[at], mean, model.covariances[at]]);
      expectClose(ours, components.map(Object.values), 1e-10, 1);
      expectClose(model.logLikelihoods.at(-1), logLikelihood, 1e-12);
      expect([model.nIter, model.converged]).toEqual([maxIter, false]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});

describe.each(TYPES)("%s covariances", (covarianceType) => {
  test("never let the log-likelihood fall", () => {
    const property = fc.property(
      size(6, 150),
      size(1, 5),
      size(1, 6),
      fc.boolean(),
      fc.nat(),
      (rows, cols, nComponents, rounded, seed) => {
        const X = blobs({ rows, cols, seed }).X.map((row) => (rounded ? row.map(Math.round) : row));
        const model = gaussianMixture({ nComponents, covarianceType, seed, tol: 0, maxIter: 30 }).fit(X);
        const { logLikelihoods } = model;
        const gains = logLikelihoods.subarray(1).map((value, round) => value - logLikelihoods[round]);
        // A collapsed covariance has a condition number of 1e9, which leaves about seven digits.
        expect(Math.min(...gains)).toBeGreaterThan(-1e-6);
        expectClose(logLikelihoods.at(-1), model.score(X), 1e-12, 1);
        expect(model.labels).toEqual(model.predict(X));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    [1e9, 1],
    [0, 1e-100],
    [0, 1e100],
  ])("are right at offset %d and scale %d", (offset, scale) => {
    const model = gaussianMixture({ nComponents: 2, covarianceType }).fit(
      column(TWO_GROUPS.map((value) => offset + value * scale)),
    );
    expectClose(model.weights, [0.5, 0.5]);
    expectClose(
      sorted(model.means.data).map((mean) => (mean - offset) / scale),
      [0, 100],
      1e-9,
      1,
    );
    expectClose(model.covariances, [(2 / 3) * scale ** 2, (2 / 3) * scale ** 2], 1e-5, 0);
  });

  test("are not swayed by a constant column beside tiny ones", () => {
    const { X } = blobs();
    const learner = gaussianMixture({ nComponents: 3, covarianceType });
    const scaled = (factor) => X.map((row) => [...row.map((value) => value * factor), 0.1]);
    expect(learner.fit(scaled(1e-9)).labels).toEqual(learner.fit(scaled(1)).labels);
  });

  test("cope with fewer distinct rows than components", () => {
    const X = column([4, 4, 4, 9, 9]);
    const model = loadModel(JSON.stringify(gaussianMixture({ nComponents: 3, covarianceType }).fit(X)));
    expectClose(sorted(model.weights), [0, 0.4, 0.6], 1e-9, 1);
    expect(model.score(X)).toBeGreaterThan(0);
  });

  test("draw samples with the model's weights, means and covariances", () => {
    const model = gaussianMixture({ nComponents: 2, covarianceType }).fit(iris.map((row) => row.slice(0, 3)));
    const { X, labels } = model.sample(20_000, { seed: 4 });
    const own = toRows(X).filter((_, row) => labels[row] === 1);
    const { components, explainedVariance, mean } = pca().fit(own);
    const covariance = (i, j) =>
      toRows(components).reduce((sum, axis, at) => sum + axis[i] * axis[j] * explainedVariance[at], 0);
    expectClose(own.length / labels.length, model.weights[1], 0.015, 1);
    expectClose(mean, toRows(model.means)[1], 0.03, 1);
    expectClose(
      identity(3).map((row, i) => row.map((_, j) => covariance(i, j))),
      model.covariances[1],
      0.05,
      0.4,
    );
    expect(model.sample(5, { seed: 4 })).toEqual(model.sample(5, { seed: 4 }));
    expect(model.sample(5)).not.toEqual(model.sample(5, { seed: 4 }));
  });
});

test("a component on equal values rests on the floor", () => {
  const model = gaussianMixture({ meansInit: [[4], [25]] }).fit(column([5, 5, 5, 20, 21, 22]));
  expectClose(model.means, [5, 21]);
  expectClose(model.covariances, [(193 / 3) * 1e-9, 2 / 3], 1e-6, 0);
});

test("the floor grows with the data's scale", () => {
  const X = [0, 1, 2, 3].map((at) => [at * 1e7, at * 2e7]);
  const model = gaussianMixture().fit(X);
  expectClose(model.means, [1.5e7, 3e7]);
  expect(Number.isFinite(model.score(X))).toBe(true);
});

test("rows far from every component still get responsibilities and a density", () => {
  const model = gaussianMixture({ meansInit: [[0], [100]] }).fit(column(TWO_GROUPS));
  expectClose(model.predictProba([[10_000], [50]]), [0, 1, 0.5, 0.5]);
  expectClose(model.scoreSamples([[10_000], [50]]), [-7.3507e7, -1875.71], 1e-5);
  expect(() => model.predict([[1], [1e200]])).toThrow(expect.objectContaining({ row: 1 }));
  expect(() => model.predict([[1], [null]])).toThrow(/row index 1 is missing/);
  expect(() => model.score([])).toThrow(DataError);
});

test("the log-likelihood of hundreds of overlapping components does not overflow", () => {
  const X = blobs({ rows: 500, cols: 1 }).X;
  const model = gaussianMixture({ ...startAt(X, 1e4), maxIter: 1 }).fit(X);
  expectClose(model.logLikelihoods[0], model.score(X), 1e-12);
});

test("keeps the best of its starts, and shows each round with what a chart needs", () => {
  const steps = [];
  const model = gaussianMixture({ nComponents: 5, nInit: 4, covarianceType: "diag" }).fit(iris, undefined, {
    onStep: (step) => steps.push(step),
  });
  const lastRounds = steps.filter(({ kind }, at) => kind === "round" && steps[at + 1].kind !== "round");
  const finals = lastRounds.map(({ facts }) => facts["mean log-likelihood"]);
  expect([finals.length, new Set(finals).size > 1]).toEqual([4, true]);
  expectClose(model.score(iris), Math.max(...finals), 1e-9);
  const { centers, covariances, labels, model: asItStood } = steps[1].snapshot;
  expect([centers.rows, covariances.length, covariances[0].data.length]).toEqual([5, 5, 16]);
  expect(asItStood().predict(iris)).toEqual(labels);
  expectClose(steps.at(-1).facts.bic, model.bic(iris));
});

test("explains a prediction by Bayes' rule", () => {
  const model = gaussianMixture({ meansInit: [[0], [100]], regCovar: 0 }).fit(column([-1, 1, 98, 102, 98, 102]));
  const [{ prediction, steps }] = model.explain([[97]]);
  const logNormal = (distance, deviation) => -(distance ** 2) / 2 - Math.log(deviation * Math.sqrt(2 * Math.PI));
  expect(prediction).toBe(1);
  expectClose(steps[0].table.rows, [
    [1, 2 / 3, 1.5, logNormal(1.5, 2), Math.exp(logNormal(1.5, 2)), (2 / 3) * Math.exp(logNormal(1.5, 2)), 1],
    [0, 1 / 3, 97, logNormal(97, 1), 0, 0, 0],
  ]);
});

describe("scanGaussianMixture", () => {
  test("finds the number of blobs, with a constant and a derived column too", () => {
    const noise = blobs({ rows: 400, cols: 2, spread: 0 }).X;
    const X = noise.map(([a, b], row) => [a + 8 * (row & 1), b + 4 * (row & 2)]);
    for (const rows of [X, X.map(([a, b]) => [a, b, 7, a + b])]) {
      const { results, bestK, model } = scanGaussianMixture(rows, { ks: { from: 1, to: 6 } });
      expect([results.map(({ k }) => k), bestK, model.weights.length]).toEqual([[1, 2, 3, 4, 5, 6], 4, 4]);
      expectClose([results[3].bic, results[3].aic], [model.bic(rows), model.aic(rows)]);
    }
  });

  test("picks by either criterion", () => {
    const picks = ["bic", "aic"].map((criterion) => scanGaussianMixture(iris, { ks: [2, 3], criterion }).bestK);
    expect(picks).toEqual([2, 3]);
  });

  test.each(["full", "diag"])("is not fooled by components that collapse: %s", (covarianceType) => {
    const fewRows = column([1, 2, 3, 4, 21, 22, 24, 25]);
    const tiedValues = column([...blobs({ rows: 60, cols: 1, classes: 2, spread: 20 }).X.flat().map(Math.round)]);
    for (const X of [fewRows, tiedValues]) {
      const { results, bestK } = scanGaussianMixture(X, { covarianceType });
      expect(bestK).toBe(2);
      expect(results.some(({ bic, collapsed }) => collapsed && bic < results[1].bic)).toBe(true);
    }
  });

  test.each(["full", "diag", "spherical"])(
    "gives an extreme row, but no row of a tail, a component: %s",
    (covarianceType) => {
      const noise = blobs({ rows: 300, cols: 2, spread: 0 }).X;
      const X = noise.map((row, at) => row.map((value) => value + 10 * (at % 3)));
      const sizes = (...more) =>
        [...scanGaussianMixture([...X, ...more], { covarianceType }).model.sizes].sort((a, b) => a - b);
      expect(sizes([2000, 10])).toEqual([1, 100, 100, 100]);
      expect(sizes([2000, 10], [10, -900])).toEqual([1, 1, 100, 100, 100]);
      expect(sizes([-4, 0], [24, 21], [10, 14])).toEqual([101, 101, 101]);
    },
  );

  test("refuses a range beyond the rows", () => {
    expect(() => scanGaussianMixture([[1], [2]], { ks: { from: 3, to: 4 } })).toThrow(/too few/);
  });
});

describe("refuses", () => {
  const meansInit = [[0], [100]];

  test.each([
    [{ nComponents: 0 }, "nComponents"],
    [{ covarianceType: "round" }, "covarianceType"],
    [{ meansInit, nComponents: 3 }, "meansInit has 2 entries"],
    [{ meansInit: [[0, 1]] }, "meansInit has 2 columns"],
    [{ nComponents: 2, weightsInit: [0.5, 0.5] }, "weightsInit needs meansInit"],
    [{ meansInit, weightsInit: [0.5, 0] }, "positive numbers"],
    [{ meansInit, covariancesInit: [[[1]], [[-1]]] }, "positive definite"],
    [{ meansInit, covariancesInit: [identity(2), identity(2)] }, "1 x 1"],
  ])("%j", (options, message) => {
    const attempt = () => gaussianMixture(options).fit(column(TWO_GROUPS));
    expect(attempt).toThrow(OptionError);
    expect(attempt).toThrow(message);
  });

  test("data that it cannot fit", () => {
    expect(() => gaussianMixture({ nComponents: 3 }).fit([[1], [2]])).toThrow(/2 rows, too few for 3/);
    expect(() => gaussianMixture({ regCovar: 0 }).fit([[1], [1]])).toThrow(/Raise regCovar/);
    expect(() => gaussianMixture().fit([[1e200], [-1e200]])).toThrow(/"x0" is too large/);
    expect(() => gaussianMixture().fit([[1e-200], [-1e-200]])).toThrow(/"x0" is too small/);
    expect(() =>
      gaussianMixture()
        .fit([[1], [2]])
        .sample(-1),
    ).toThrow(OptionError);
  });

  test.each([
    { weights: Float64Array.of(1.5, -0.5) },
    { weights: Float64Array.of(0.5, 0.6) },
    { weights: Float64Array.of(1) },
    { means: matrix(2, 2) },
    { spreads: matrix(2, 1) },
    { spreads: matrix(1, 1, Float64Array.of(1)) },
    { covarianceType: "tied" },
    { labels: Int32Array.of(2) },
    { logLikelihoods: new Float64Array(0) },
  ])("a saved state with %o", (changes) => {
    const model = gaussianMixture({ meansInit }).fit(column(TWO_GROUPS));
    expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError);
  });
});
