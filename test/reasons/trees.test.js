import {
  adaBoost,
  c45,
  cart,
  cartRegressor,
  columnOf,
  gaussianNB,
  gradientBoosting,
  gradientBoostingRegressor,
  loadModel,
  modelToBytes,
  randomForest,
  randomForestRegressor,
  rowOf,
  toRows,
} from "orebody";
import { describe, expect, test } from "vitest";
import { blobs, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { onThreads } from "../support/threads.js";
import { coded, expectBruteForce, forestTrees, loans, plainTree, totalsOf } from "./support.js";

const nameIn =
  ({ schema }) =>
  (column) =>
    schema.columns[column].name;

describe.each([1, 2, 3])("against brute force, with gaps and unseen categories (seed %i)", (seed) => {
  const { X, amount, repaid, grade } = loans({ seed });
  const fresh = loans({ rows: 9, seed: seed + 10, gaps: 0.25 }).X;
  fresh[0].town = "elsewhere";
  const sampleWeight = X.map((_, row) => 0.3 + (row % 5));

  test.each([
    ["cart", () => cart().fit(X, grade, { sampleWeight }), "b"],
    ["cartRegressor", () => cartRegressor().fit(X, amount)],
    ["c45", () => c45().fit(X, grade), "a"],
    ["c45, unpruned, with empty branches", () => c45({ prune: false }).fit(X, repaid), "no"],
  ])("%s", (_, fit, label) => {
    const model = fit();
    const { tree, classes = [undefined] } = model.state;
    const code = classes.indexOf(label);
    const plain = plainTree(tree, nameIn(model), (leaf) => tree.values[leaf * classes.length + code]);
    const result = model.contributions(fresh, { class: label });
    expect(model.depth).toBeGreaterThan(2);
    expectBruteForce(result, [plain], coded(fresh, model.schema));
    expectClose(totalsOf(result), label ? columnOf(model.predictProba(fresh), code) : model.predict(fresh), 1e-12, 1);
  });

  test.each([
    ["three classes", () => randomForest({ nEstimators: 4, minSamplesLeaf: 2, seed }).fit(X, grade), "c"],
    [
      "fractional weights",
      () => randomForest({ nEstimators: 3, bootstrap: false }).fit(X, repaid, { sampleWeight }),
      "yes",
    ],
    ["regression", () => randomForestRegressor({ nEstimators: 3, seed }).fit(X, amount)],
  ])("a forest: %s", (_, fit, label) => {
    const model = loadModel(modelToBytes(fit()));
    const code = model.classes?.indexOf(label) ?? 0;
    const plain = forestTrees(model.state).map((tree) =>
      plainTree(tree, nameIn(model), (leaf) => (tree.answers[leaf][code] ?? 0) / model.nEstimators),
    );
    const result = model.contributions(fresh, { class: label });
    expectBruteForce(result, plain, coded(fresh, model.schema));
    expectClose(totalsOf(result), label ? columnOf(model.predictProba(fresh), code) : model.predict(fresh), 1e-12, 1);
  });

  const boosted = { maxIter: 4, minSamplesLeaf: 4, maxLeafNodes: 12, earlyStopping: false };
  const counts = amount.map((value) => Math.round(Math.exp(value)));

  test.each([
    [
      "log odds",
      () => gradientBoosting(boosted).fit(X, repaid, { sampleWeight }),
      "yes",
      (model) => model.decisionFunction(fresh),
    ],
    [
      "score",
      () => gradientBoosting(boosted).fit(X, grade),
      "b",
      (model) => columnOf(model.decisionFunction(fresh), 1),
    ],
    ["target", () => gradientBoostingRegressor(boosted).fit(X, amount), undefined, (model) => model.predict(fresh)],
    [
      "log target",
      () => gradientBoostingRegressor({ ...boosted, loss: "poisson" }).fit(X, counts),
      undefined,
      (model) => model.predict(fresh).map(Math.log),
    ],
  ])("gradient boosting: %s", (scale, fit, label, outputOf) => {
    const model = loadModel(JSON.stringify(fit()));
    const { trees, schema, baseline } = model.state;
    const output = baseline.length > 1 ? 1 : 0;
    const plain = forestTrees({ trees, schema })
      .filter((_, at) => at % baseline.length === output)
      .map((tree) => plainTree(tree, nameIn(model), (leaf) => tree.answers[leaf][0]));
    const result = model.contributions(fresh, { class: label });
    expect(result.scale).toBe(scale);
    expectBruteForce(result, plain, coded(fresh, schema), baseline[output]);
    expectClose(totalsOf(result), outputOf(model), 1e-12, 1);
  });

  test("a boosted base is the training rows' mean score, and the first class's is its opposite", () => {
    const model = gradientBoosting(boosted).fit(X, repaid);
    const opposite = model.decisionFunction(X).map((score) => -score);
    const result = model.contributions(X, { class: "no" });
    expectClose(result.base, opposite.reduce((a, b) => a + b) / X.length, 1e-12, 1);
    expectClose(totalsOf(result), opposite, 1e-12, 1);
  });

  test("adaBoost, on the scale of its decisionFunction", () => {
    const learner = adaBoost({ nEstimators: 6, estimator: cart({ maxDepth: 3 }) });
    const [two, three] = [learner.fit(X, repaid), learner.fit(X, grade)];
    const total = two.estimatorWeights.reduce((a, b) => a + b);
    const plain = two.estimators.map(({ state: { tree } }, round) => {
      const vote = (leaf) => (tree.values[2 * leaf + 1] > tree.values[2 * leaf] ? 2 : -2);
      return plainTree(tree, nameIn(two), (leaf) => (vote(leaf) * two.estimatorWeights[round]) / total);
    });
    expectBruteForce(two.contributions(fresh), plain, coded(fresh, two.schema));
    expectClose(totalsOf(two.contributions(fresh)), two.decisionFunction(fresh), 1e-12, 1);
    expectClose(
      totalsOf(three.contributions(fresh, { class: "b" })),
      columnOf(three.decisionFunction(fresh), 1),
      1e-12,
      1,
    );
  });
});

test("a forest's leaf weights are the training rows', so its base is their mean", () => {
  const { X, amount } = loans();
  const sampleWeight = X.map((_, row) => 1e50 * (0.3 + (row % 5)));
  const learner = randomForestRegressor({ nEstimators: 2, bootstrap: false, maxDepth: 4 });
  const meanBy = (weights) =>
    amount.reduce((total, y, row) => total + y * weights[row], 0) / weights.reduce((a, b) => a + b);
  const plain = learner.fit(X, amount);
  expect(plain.state.trees.leafWeights.byteLength).toBeLessThan(0.6 * plain.nNodes);
  expectClose(plain.contributions(X).base, meanBy(X.map(() => 1)), 1e-12, 1);
  expectClose(learner.fit(X, amount, { sampleWeight }).contributions(X).base, meanBy(sampleWeight), 1e-10, 1);
});

test("a path through 120 columns loses no digits", () => {
  // Each row has its own column, so the tree is a chain.
  const size = 120;
  const X = Array.from({ length: size + 1 }, (_, row) => Array.from({ length: size }, (_, at) => Number(at === row)));
  const model = cartRegressor().fit(
    X,
    X.map((_, row) => (row < size ? 1 : 0)),
  );
  expect(model.depth).toBe(size);
  // The last row is alone in a leaf of 0. Its chance of getting there is a product, averaged here over sets of each size.
  const shares = [];
  for (let node = 0, { tree } = model.state; tree.kinds[node] !== 0; node = tree.firstChild[node]) {
    shares[tree.columns[node]] = tree.weights[tree.firstChild[node]] / tree.weights[node];
  }
  const expected = shares.map((share, column) => {
    let meanBySize = [1];
    for (const other of shares.toSpliced(column, 1)) {
      const [before, n] = [meanBySize, meanBySize.length];
      meanBySize = [...before, 0].map((mean, k) => ((n - k) * mean * other + k * (before[k - 1] ?? 0)) / n);
    }
    return (-(1 - share) * meanBySize.reduce((a, b) => a + b)) / size;
  });
  const result = model.contributions(X);
  expectClose(rowOf(result.values, size), expected, 1e-11, 1e-3);
  expectClose(totalsOf(result), model.predict(X), 1e-12, 1);
});

test("rows get the same digits alone, together and on threads", () => {
  const { X, y } = blobs({ rows: 333, cols: 9, classes: 2, spread: 0.4 });
  const model = randomForest({ nEstimators: 8 }).fit(X, y);
  const { values } = model.contributions(X);
  expect(onThreads(3, () => model.contributions(X)).result.values).toEqual(values);
  expect(toRows(model.contributions([X[70]]).values)[0]).toEqual(toRows(values)[70]);
  expect(model.contributions({ rows: 0, cols: 9, data: new Float64Array() }).values.rows).toBe(0);
});

test("a tree of one leaf has only a base", () => {
  const { normal } = generator(1);
  const X = [[normal()], [normal()]];
  const { base, values, features } = cartRegressor().fit(X, [3, 3]).contributions(X);
  expect([base, toRows(values), features]).toEqual([3, [[0], [0]], ["x0"]]);
});

test("the class is the second of two, and must be chosen among more", () => {
  const { X, amount, repaid, grade } = loans();
  const [two, three] = [cart().fit(X, repaid), cart().fit(X, grade)];
  const [yes, no] = [two.contributions(X), two.contributions(X, { class: "no" })];
  expect([yes.class, yes.scale, no.class]).toEqual(["yes", "probability", "no"]);
  expectClose(
    no.values,
    yes.values.data.map((value) => -value),
    1e-12,
    1,
  );
  expect(() => three.contributions(X)).toThrow(/one class.*"a", "b".*"c".*class: "a"/);
  expect(() => three.contributions(X, { class: "d" })).toThrow(/no class "d"/);
  expect(() => two.contributions(X, "no")).toThrow(/only the option \{ class \}, not "no"/);
  expect(() => two.contributions(X, { label: "no" })).toThrow(/not "label"/);
  expect(() => cartRegressor().fit(X, amount).contributions(X, { class: 1 })).toThrow(/predicts a quantity/);
  expect(() => two.contributions([{ ...X[0], age: Infinity }])).toThrow(/Infinity/);
});

test("models that cannot give them say why", () => {
  const { X, y } = blobs();
  expect(() => adaBoost({ estimator: gaussianNB() }).fit(X, y).contributions(X, { class: 0 })).toThrow(/only when/);
  const forest = randomForest({ nEstimators: 2 }).fit(X, y);
  const { leafWeights, ...trees } = forest.state.trees;
  const old = loadModel(resaved(forest, { trees }));
  expect(old.predict(X)).toEqual(forest.predict(X));
  expect(() => old.contributions(X, { class: 0 })).toThrow(/Fit it again/);
  for (const unsound of [leafWeights.slice(1), Uint8Array.of(...new Array(200).fill(255), ...leafWeights)]) {
    expect(() => loadModel(resaved(forest, { trees: { ...trees, leafWeights: unsound } }))).toThrow(/not valid/);
  }
});
