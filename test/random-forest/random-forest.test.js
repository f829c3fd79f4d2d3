import { cart, loadModel, ModelFileError, OptionError, randomForest, randomForestRegressor, toRows } from "orebody";
import { describe, expect, test } from "vitest";
import { randomForest as plainForest, probability } from "../../examples/from-scratch/random-forest.ts";
import { blobs, column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { onThreads } from "../support/threads.js";

const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const accuracy = (model, X, y) => mean(model.predict(X).map((label, row) => Number(label === y[row])));

test("tends to the probabilities of the from-scratch forest", () => {
  const { X, y } = blobs({ rows: 70, classes: 2, spread: 0.6 });
  const [trainX, trainY, queries] = [X.slice(0, 40), y.slice(0, 40), X.slice(40)];
  const plain = plainForest(trainX, trainY, 400, generator(1).uniform);
  const distance = (options) => {
    const shares = toRows(
      randomForest({ nEstimators: 2000, ...options })
        .fit(trainX, trainY)
        .predictProba(queries),
    );
    return mean(queries.map((query, row) => Math.abs(shares[row][1] - probability(plain, query, 1))));
  };
  // 400 trees leave a standard error of at most 0.025.
  expect(distance({})).toBeLessThan(0.025);
  expect(distance({ bootstrap: false })).toBeGreaterThan(0.025);
});

test("with nothing left to chance, is the one tree, mixed leaves and categories included", () => {
  const { X: numbers, y } = blobs({ rows: 2500, spread: 0.7 });
  const X = numbers.map(([a, b, c], row) => ({ a, b: row % 9 === 0 ? null : b, c: `k${Math.round(c * 2)}` }));
  const limits = { maxDepth: 4, minSamplesLeaf: 30 };
  const tree = cart(limits).fit(X, y);
  const forest = randomForest({
    ...limits,
    nEstimators: 3,
    bootstrap: false,
    maxFeatures: "all",
    maxBins: "exact",
  }).fit(X, y);
  expectClose(loadModel(JSON.stringify(forest)).predictProba(X), tree.predictProba(X), 1e-12);
  expectClose(forest.featureImportances, tree.featureImportances, 1e-12);
  expect([forest.nEstimators, forest.nNodes]).toEqual([3, 3 * tree.nNodes]);
});

describe("out of bag", () => {
  test("two rows never fail, though some trees leave none out", () => {
    for (let seed = 0; seed < 100; seed++) {
      const model = randomForestRegressor({ nEstimators: 5, oobScore: true, seed }).fit([[1], [2]], [10, 20]);
      expect(model.predict([[1], [2]]).every((value) => value >= 10 && value <= 20)).toBe(true);
      // A tree that missed one row saw only the other.
      expect(model.oobPrediction.every((value, row) => Number.isNaN(value) || value === [20, 10][row])).toBe(true);
      expect(loadModel(JSON.stringify(model)).oobScore).toBe(model.oobScore);
    }
  });

  test("rows that every tree saw have no estimate and do not count", () => {
    const X = column([0, 1, 2, 3, 100, 101, 102, 103]);
    const model = randomForest({ nEstimators: 2, oobScore: true }).fit(X, [0, 0, 0, 0, 1, 1, 1, 1]);
    const unestimated = toRows(model.oobDecisionFunction).filter((shares) => shares.every(Number.isNaN));
    expect([unestimated.length > 0, unestimated.length < 8, model.oobScore]).toEqual([true, true, 1]);
    expect(randomForest({ oobScore: true }).fit([[1]], ["a"]).oobScore).toBeUndefined();
  });

  test("the score is near that on new rows, and far from that on the training rows", () => {
    const { X, y } = blobs({ rows: 4000, spread: 0.7 });
    const [trainX, trainY] = [X.slice(0, 2000), y.slice(0, 2000)];
    const model = randomForest({ nEstimators: 60, oobScore: true }).fit(trainX, trainY);
    expect(Math.abs(model.oobScore - accuracy(model, X.slice(2000), y.slice(2000)))).toBeLessThan(0.04);
    expect(accuracy(model, trainX, trainY) - model.oobScore).toBeGreaterThan(0.15);
  });
});

describe("weights", () => {
  const X = column(Array(100).fill(1));
  const y = X.map((_, row) => (row < 10 ? "rare" : "usual"));
  const rareShare = (options, fitOptions) =>
    randomForest(options)
      .fit(X, y, fitOptions)
      .predictProba([[1]]).data[0];

  test.each([
    [{}, 0.1],
    [{ classWeight: "balanced" }, 0.5],
    [{ classWeight: "balanced_subsample" }, 0.5],
    [{ classWeight: { rare: 3, usual: 1 } }, 0.25],
    [{ classWeight: "balanced", bootstrap: false }, 0.5],
  ])("%j", (options, share) => expect(Math.abs(rareShare(options) - share)).toBeLessThan(0.02));

  test("a row of weight 0 is never drawn", () => {
    expect(rareShare({}, { sampleWeight: y.map((label) => Number(label === "usual")) })).toBe(0);
    expect(rareShare({}, { sampleWeight: y.map((label) => Number(label === "rare")) })).toBe(1);
  });
});

test("is the same to the bit on any number of threads, and another with another seed", () => {
  const X = Array.from({ length: 300 }, (_, row) => [(37 * row) % 101, (53 * row) % 103]);
  const y = X.map((_, row) => row % 3);
  const saved = (seed) => JSON.stringify(randomForest({ nEstimators: 20, minSamplesLeaf: 3, seed }).fit(X, y));
  const runs = [1, 2, 4].map((threads) => onThreads(threads, () => saved(0)));
  expect(new Set([...runs.map(({ result }) => result), saved(1)]).size).toBe(2);
  expect(runs[1].workerChunks).toBeGreaterThan(0);
});

test("saves under ten bytes of JSON a node, with more columns than a byte can number", () => {
  const { X, y } = blobs({ rows: 600, spread: 0.5 });
  const model = randomForest().fit(X, y);
  expect(JSON.stringify(model).length / model.nNodes).toBeLessThan(10);
  const wide = y.map((label) => [...Array(299).fill(0), label]);
  expect(loadModel(JSON.stringify(randomForest({ nEstimators: 2 }).fit(wide, y))).predict(wide)).toEqual(y);
});

test("reports each tree, and explains a prediction by the votes", () => {
  const { X, y } = blobs({ spread: 0.7 });
  const steps = [];
  const model = randomForest({ nEstimators: 8, maxSamples: 0.1 }).fit(X, y, { onStep: (step) => steps.push(step) });
  expect(steps.map(({ kind }) => kind)).toEqual([...Array(8).fill("tree"), "forest"]);
  expect(steps[0].facts["distinct rows"]).toBeLessThanOrEqual(9);
  const { $profile, ...threeTrees } = randomForest({ nEstimators: 3, maxSamples: 9 }).fit(X, y).toJSON().state;
  expect(steps[2].snapshot.model().toJSON().state).toEqual(threeTrees);
  const [{ prediction, steps: reasons }] = model.explain([X[0]]);
  const shares = model.predictProba([X[0]]).data;
  expect(prediction).toBe(model.predict([X[0]])[0]);
  expect(reasons[0].table.rows[0]).toEqual([prediction, shares[prediction] * 8, shares[prediction]]);
  const [constant] = randomForestRegressor({ nEstimators: 4 })
    .fit([[1], [2]], [5, 5])
    .explain([[1]]);
  expect(constant.steps[0]).toMatchObject({ title: "The mean of 4 trees is 5", facts: { lowest: 5, highest: 5 } });
});

test.each([
  { nEstimators: 0 },
  { bootstrap: false, oobScore: true },
  { bootstrap: false, maxSamples: 5 },
  { classWeight: "even" },
])("refuses %j", (options) => expect(() => randomForest(options)).toThrow(OptionError));

describe("a damaged forest is refused", () => {
  const { X, y } = blobs();
  const model = randomForest({ nEstimators: 5, maxDepth: 2 }).fit(
    X.map(([a], row) => ({ a, kind: `k${y[row] * (row % 2)}` })),
    y,
  );
  const { trees } = model.state;
  const withTrees = (changes) => resaved(model, { trees: { ...trees, ...changes } });

  test("though the sound one loads", () => expect(loadModel(withTrees({})).nEstimators).toBe(5));

  test.each([
    ["no trees", { nodes: new Uint8Array(0) }],
    ["an unfinished tree", { nodes: trees.nodes.slice(0, -1) }],
    ["a column out of range", { nodes: trees.nodes.with(0, 9) }],
    ["too few thresholds", { thresholds: trees.thresholds.slice(1) }],
    ["a NaN threshold", { thresholds: trees.thresholds.with(0, Number.NaN) }],
    ["an unknown category", { subsets: trees.subsets.with(1, 9) }],
    ["an unknown class", { leafClasses: trees.leafClasses.with(1, 3) }],
    ["shares that do not add up", { leafValues: trees.leafValues.with(0, 2) }],
  ])("%s", (_, changes) => expect(() => loadModel(withTrees(changes))).toThrow(ModelFileError));
});

test("refuses a maxSamples of 1, which is one row and not all of them", () => {
  expect(() => randomForest({ maxSamples: 1 })).toThrow(/each tree one row.*leave `maxSamples` out/);
  expect([2, 0.99].map((maxSamples) => randomForest({ maxSamples }).options.maxSamples)).toEqual([2, 0.99]);
});

test("refuses a sample that would take hours to draw, but not one that is merely larger than the data", () => {
  const [rows, labels] = [
    [[0], [1], [2], [3]],
    [0, 0, 1, 1],
  ];
  for (const make of [randomForest, randomForestRegressor]) {
    expect(() => make({ maxSamples: 1e9 }).fit(rows, labels)).toThrow(/1000000000 draws from 4 rows is over the limit/);
    expect([...make({ maxSamples: 5000, nEstimators: 3 }).fit(rows, labels).predict(rows)]).toEqual(labels);
  }
});
