import {
  baselineClassifier,
  cart,
  compareLearners,
  correctedTTest,
  crossValidate,
  experimentNote,
  gridSearch,
  groupKFold,
  knn,
  knnRegressor,
  learningCurve,
  learningCurveAsync,
  outOfFoldRoc,
  repeatExperiment,
  rocAucScore,
  timeSeriesSplit,
  toFrame,
  toRows,
  validationCurve,
  validationCurveAsync,
} from "orebody";
import { describe, expect, test } from "vitest";

const times = (length, valueAt) => Array.from({ length }, (_, at) => valueAt(at));
const X = times(60, (at) => [Math.sin(at * 1.7), Math.cos(at * at * 0.3)]);
const quantity = X.map(([a, b]) => a * 2 + b ** 2);
const y = X.map(([a], at) => (a + Math.sin(at * 5) / 2 > 0.3 ? "yes" : "no"));
const meansOf = ({ points }, side) => points.map((point) => point[side].mean);
const near = (values) => values.map((value) => expect.closeTo(value, 10));

/** A learner that lists the first column of the rows of each fit. */
function spy() {
  const fits = [];
  const fit = (rows, labels) =>
    fits.push({ ids: rows.map(([id]) => id), labels }) && baselineClassifier().fit(rows, labels);
  return { fits, learner: { kind: "spy", task: "classification", options: {}, traits: {}, fit } };
}

describe("repeated folds", () => {
  test("start with the plain folds, whose answers they give, and go on with others", () => {
    const [once, thrice] = [1, 3].map((nRepeats) => crossValidate(knn(), X, y, { nRepeats, predictions: true }));
    expect(thrice.scores).toHaveLength(15);
    expect(thrice.scores.slice(0, 5)).toEqual(once.scores);
    expect(thrice.scores.slice(5, 10)).not.toEqual(once.scores);
    expect(thrice.outOfFold).toEqual(once.outOfFold);
  });

  test("keep groups whole, and differ even if every group has a size of its own", () => {
    const groups = times(12, (group) => times(group + 1, () => group)).flat();
    const folds = groupKFold({ nSplits: 3, nRepeats: 4 }).split(groups.length, undefined, groups);
    const tested = folds.map(({ test }) => new Set(Array.from(test, (row) => groups[row])));
    for (const [at, { train }] of folds.entries())
      expect(train.filter((row) => tested[at].has(groups[row]))).toHaveLength(0);
    expect(new Set(tested.map((set) => [...set].join())).size).toBeGreaterThan(9);
  });

  test("keep copies together", () => {
    const { fits, learner } = spy();
    expect(crossValidate(learner, [...X, ...X], [...y, ...y], { nRepeats: 3 }).copies).toBe(60);
    expect(fits.map(({ ids }) => ids.length / new Set(ids).size)).toEqual(times(15, () => 2));
  });

  test("are recorded in a search's note", () => {
    const found = gridSearch(knn(), { nNeighbors: [1, 5] }, X, y, { nRepeats: 2 });
    expect(found.results[0].scores).toHaveLength(10);
    expect(repeatExperiment(experimentNote(found), X, y).reproduced).toBe(true);
  });

  test.each([
    [{ shuffle: false }, /not shuffled/],
    [{ cv: timeSeriesSplit() }, /goes with a number of folds/],
    [{ cv: 60 }, /a fold for each row/],
    [{ groups: times(60, (at) => at % 5) }, /a fold for each group/],
  ])("are refused where they would all be the same: %#", (options, message) => {
    expect(() => crossValidate(knn(), X, y, { ...options, nRepeats: 2 })).toThrow(message);
  });
});

test("a comparison tests each learner against the best, and can give their answers", () => {
  const learners = {
    baseline: baselineClassifier(),
    near: knn({ nNeighbors: 5 }),
    twin: knn({ nNeighbors: 5 }),
    tree: cart(),
  };
  const { results, ties } = compareLearners(learners, X, y, { nRepeats: 2, predictions: true });
  for (const { scores, pValue } of results)
    expect(pValue).toBeCloseTo(correctedTTest(results[0].scores, scores, { testToTrain: 1 / 4 }).pValue, 12);
  expect(ties).toContain("twin");
  expect(ties).not.toContain("baseline");
  const { outOfFold } = results.find(({ name }) => name === "tree");
  expect(outOfFold).toEqual(crossValidate(cart(), X, y, { predictions: true }).outOfFold);
  expect(outOfFoldRoc(y, outOfFold).area).toBe(rocAucScore(y, outOfFold.probabilities));
});

describe("curves", () => {
  const plain = { cv: 3, shuffle: false };

  test("of learning agree with scikit-learn, on another thread too", async () => {
    for (const curveOf of [learningCurve, learningCurveAsync]) {
      const curve = await curveOf(knnRegressor({ nNeighbors: 3 }), X, quantity, {
        ...plain,
        trainSizes: [0.25, 20, 1],
      });
      expect(curve.points.map(({ value }) => value)).toEqual([10, 20, 40]);
      expect(meansOf(curve, "train")).toEqual(near([0.9166168584266501, 0.9676373407710573, 0.9796716587470137]));
      expect(meansOf(curve, "test")).toEqual(near([0.6967705858051416, 0.8102671785689338, 0.9178139108201805]));
    }
  });

  test("of an option agree with scikit-learn, on another thread too", async () => {
    for (const curveOf of [validationCurve, validationCurveAsync]) {
      const curve = await curveOf(knnRegressor(), X, quantity, {
        ...plain,
        paramName: "nNeighbors",
        paramRange: [1, 4, 9],
      });
      expect(meansOf(curve, "train")).toEqual(near([1, 0.9702523072843818, 0.9095484546746411]));
      expect(meansOf(curve, "test")).toEqual(near([0.9329723715711823, 0.9283409416619669, 0.8671952936805373]));
    }
  });

  test("take every class from a sorted table, and the latest rows from one in time order", () => {
    const [rows, sorted] = [times(60, (at) => [at]), times(60, (at) => "abc"[Math.floor(at / 20)])];
    const [mixed, timed] = [spy(), spy()];
    learningCurve(mixed.learner, rows, sorted, { trainSizes: [6] });
    expect(mixed.fits.map(({ labels }) => labels.join(""))).toEqual(times(5, () => "aabbcc"));
    learningCurve(timed.learner, rows, sorted, { trainSizes: [2], cv: timeSeriesSplit({ nSplits: 2 }) });
    expect(timed.fits.map(({ ids }) => ids)).toEqual([
      [18, 19],
      [38, 39],
    ]);
  });

  test("go on past a size that cannot be fitted, and refuse one that no fold has", () => {
    const fit = (rows, labels) => (rows.length < 5 ? undefined.fit : knn().fit(rows, labels));
    const { points, failures } = learningCurve({ ...spy().learner, fit }, X, y, { trainSizes: [2, 30] });
    expect([points, failures].map((list) => list.map(({ value }) => value))).toEqual([[30], [2]]);
    expect(() => learningCurve(knn(), X, y, { trainSizes: [49] })).toThrow(/only 48/);
  });
});

test("one more row right in each of two folds is no win", () => {
  const y = Array.from({ length: 40 }, (_, row) => row % 2);
  const X = y.map((label, row) => [row, label]);
  const halves = [0, 20].map((start) => Int32Array.from({ length: 20 }, (_, at) => start + at));
  const cv = {
    kind: "halves",
    options: { nSplits: 2 },
    split: () => halves.map((test, at) => ({ test, train: halves[1 - at] })),
  };
  const wrongIn = (count) => ({
    kind: "wrong",
    options: {},
    traits: {},
    task: "classification",
    fit: () => ({
      classes: [0, 1],
      predict: (rows) => toRows(toFrame(rows)).map(([row, label]) => (row % 20 < count ? 1 - label : label)),
    }),
  });
  const { results, ties } = compareLearners({ a: wrongIn(2), b: wrongIn(3) }, X, y, { cv });
  // t = 1 / √(1/2 + 1), with one degree of freedom.
  expect(results[1].pValue).toBeCloseTo(1 - (2 / Math.PI) * Math.atan(1 / Math.sqrt(1.5)), 9);
  expect(ties).toEqual(["b"]);
});
