import { readFileSync } from "node:fs";
import { cart, cartRegressor, kFold, loadModel, ModelFileError, OptionError } from "orebody";
import { describe, expect, test } from "vitest";
import { blobs, column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";

const wineRows = readFileSync("samples/wine.csv", "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split(","));
const wine = { X: wineRows.map((cells) => cells.slice(0, -1).map(Number)), y: wineRows.map((cells) => cells.at(-1)) };
const alcohol = { X: wine.X.map((cells) => cells.slice(1)), y: wine.X.map(([first]) => first) };

describe("the answers of scikit-learn 1.9 on the wines", () => {
  const summary = (model) => {
    const leaves = model.nodes().filter((node) => !node.column);
    return [model.nLeaves, model.depth, leaves.reduce((sum, { weight, impurity }) => sum + weight * impurity, 0)];
  };

  test.each([
    [{ maxLeafNodes: 5 }, [5, 3, 18.1118427]],
    [{ minImpurityDecrease: 0.03 }, [5, 3, 18.1118427]],
    [{ minWeightFractionLeaf: 0.1 }, [7, 3, 27.5555556]],
    [{ minSamplesLeaf: 0.08 }, [7, 3, 25.0666667]],
    [{ minSamplesSplit: 0.3 }, [7, 4, 15.8347826]],
    [{ maxDepth: 2, classWeight: "balanced" }, [4, 2, 10.6549229]],
    [{ maxDepth: 2, classWeight: { A: 5, B: 1, C: 0.5 }, criterion: "entropy" }, [4, 2, 75.3211979]],
    [{ ccpAlpha: 0.03 }, [5, 3, 18.1118427]],
  ])("cart(%j)", (options, expected) => expectClose(summary(cart(options).fit(wine.X, wine.y)), expected));

  test.each([
    [{ maxLeafNodes: 9 }, [9, 6, 32.301988]],
    [{ minImpurityDecrease: 0.01 }, [8, 5, 33.7778214]],
    [{ ccpAlpha: 0.015 }, [5, 3, 40.9985971]],
  ])("cartRegressor(%j)", (options, expected) => {
    expectClose(summary(cartRegressor(options).fit(alcohol.X, alcohol.y)), expected);
  });

  test("the pruning path and the importances", () => {
    const model = cartRegressor({ maxDepth: 3, minSamplesLeaf: 5 }).fit(alcohol.X, alcohol.y);
    const { ccpAlphas, impurities } = model.costComplexityPruningPath();
    expectClose(
      ccpAlphas,
      [0, 0.00212057152, 0.00548998216, 0.00726631711, 0.0192467785, 0.0209991031, 0.0953285613, 0.28945609],
    );
    expectClose(
      impurities,
      [0.215452327, 0.217572898, 0.22306288, 0.230329197, 0.249575976, 0.270575079, 0.36590364, 0.65535973],
    );
    expectClose(
      model.featureImportances,
      [0, 0.0165178332, 0, 0, 0, 0, 0.0124798585, 0, 0.749480388, 0, 0, 0.22152192],
    );
  });
});

describe("pruning", () => {
  test("each α of the path leaves the leaves that the path says", () => {
    const { ccpAlphas, nLeaves } = cartRegressor({ minSamplesLeaf: 3 })
      .fit(alcohol.X, alcohol.y)
      .costComplexityPruningPath();
    const leavesAt = (ccpAlpha) => cartRegressor({ minSamplesLeaf: 3, ccpAlpha }).fit(alcohol.X, alcohol.y).nLeaves;
    expect(Array.from(ccpAlphas, leavesAt)).toEqual(Array.from(nLeaves));
  });

  test('"cv" reports the errors that refitting each fold at each α gives, and takes the least', () => {
    const { X, y } = alcohol;
    const steps = [];
    const model = cartRegressor({ ccpAlpha: "cv", maxDepth: 4, seed: 3 }).fit(X, y, {
      onStep: (step) => steps.push(step),
    });
    const { rows } = steps.find(({ kind }) => kind === "validate").table;
    const errorAt = (ccpAlpha) => {
      const misses = kFold({ seed: 3 })
        .split(X)
        .flatMap(({ train, test: heldOut }) => {
          const pick = (items) => Array.from(train, (row) => items[row]);
          const predicted = cartRegressor({ ccpAlpha, maxDepth: 4 }).fit(pick(X), pick(y)).predict(X);
          return Array.from(heldOut, (row) => (predicted[row] - y[row]) ** 2);
        });
      return misses.reduce((a, b) => a + b) / y.length;
    };
    expectClose(
      rows.map(([, , error]) => error),
      rows.map(([alpha]) => errorAt(alpha)),
    );
    expect([model.ccpAlpha, model.nLeaves]).toEqual(rows.toSorted((a, b) => a[2] - b[2])[0].slice(0, 2));
  });

  test('"cv" finds the one true split under noise, and its α gives the same tree again', () => {
    const { uniform } = generator(2);
    const X = Array.from({ length: 800 }, () => [uniform(), uniform()]);
    const y = X.map(([a]) => a > 0.5 !== uniform() < 0.15);
    const model = cart({ ccpAlpha: "cv" }).fit(X, y);
    expect([cart().fit(X, y).nLeaves > 100, model.nLeaves]).toEqual([true, 2]);
    expect(cart({ ccpAlpha: model.ccpAlpha }).fit(X, y).toJSON()).toEqual(model.toJSON());
  });

  test('"cv" copes with fewer rows than folds', () => {
    expect(cart({ ccpAlpha: "cv" }).fit(column([1, 2]), ["a", "b"]).classes).toEqual(["a", "b"]);
  });
});

describe("gaps and unseen categories", () => {
  test("follow the heavier side if training had none", () => {
    expect(
      cart()
        .fit(column([1, 2, 3]), ["a", "a", "b"])
        .predict([[null]]),
    ).toEqual(["a"]);
    expect(
      cart()
        .fit(column([1, 2, 3]), ["a", "b", "b"])
        .predict([[null]]),
    ).toEqual(["b"]);
    expect(
      cart()
        .fit(column(["u", "v", "v"]), ["a", "b", "b"])
        .predict([["w"], [null]]),
    ).toEqual(["b", "b"]);
  });

  test("go where they fit best, or on their own", () => {
    const X = column([1, 2, 3, 4, null]);
    expect(
      cart()
        .fit(X, [..."abbba"])
        .toText(),
    ).toBe("x0 ≤ 1.5 or missing: a (2)\nx0 > 1.5: b (3)");
    const alone = cart().fit(X, [..."aaaab"]);
    expect(alone.toText()).toBe("x0 is known: a (4)\nx0 is missing: b (1)");
    expect(loadModel(JSON.stringify(alone)).predict([[1e300], [null]])).toEqual(["a", "b"]);
  });
});

describe("words", () => {
  const X = [
    ["rain", 20],
    ["rain", 30],
    ["sun", 10],
    ["sun", 20],
    ["fog", 22],
    ["sun", 40],
  ].map(([sky, heat]) => ({ sky, heat }));
  const y = ["no", "no", "no", "yes", "yes", "yes"];
  const model = cart().fit(X, y);

  test("as text, nodes and rules", () => {
    expect(model.toText()).toBe(
      ["sky = rain: no (2)", "sky ≠ rain", "|   heat ≤ 15: no (1)", "|   heat > 15: yes (3)"].join("\n"),
    );
    expect(model.toText({ maxDepth: 1 })).toBe("sky = rain: no (2)\nsky ≠ rain: yes (4/1) …");
    expect(model.nodes().map(({ parent }) => parent)).toEqual([-1, 0, 0, 2, 2]);
    const node = { parent: 0, depth: 1, branch: "≠ rain", column: "heat", weight: 4, impurity: 0.375 };
    expect(model.nodes()[2]).toEqual({ ...node, prediction: "yes", distribution: [0.25, 0.75] });
    expect(model.toRules().at(-1)).toMatchObject({ text: "if sky ≠ rain and heat > 15 then yes (3)", confidence: 1 });
  });

  test("merges a rule's tests of one category column, and shows dates as dates", () => {
    const rules = cartRegressor()
      .fit(column([..."abcde"]), [0, 1, 10, 100, 1000])
      .toRules();
    expect(rules.map(({ conditions }) => conditions.join()).sort()).toEqual(
      [..."abcde"].map((level) => `x0 = ${level}`),
    );
    const days = ["2024-01-01", "2024-01-03"].map((day) => ({ day: new Date(day) }));
    expect(cart().fit(days, [0, 1]).toText()).toContain("day ≤ 2024-01-02: 0");
  });

  test("explains a prediction by its path", () => {
    const [{ prediction, steps }] = model.explain([{ sky: "snow", heat: 12 }]);
    expect([prediction, ...steps.map(({ title }) => title)]).toEqual([
      "no",
      "sky is an unseen category: follow sky ≠ rain",
      "heat is 12, so heat ≤ 15",
      "The leaf predicts no",
    ]);
  });

  test("shows each node's candidates, and the tree so far", () => {
    const steps = [];
    cart().fit(X, y, { onStep: (step) => steps.push(step) });
    expect(steps.map(({ kind }) => kind)).toEqual("formula count split leaf count split leaf leaf tree".split(" "));
    expect(steps[2].table.rows.map(([split]) => split)).toEqual(["sky = rain", "heat ≤ 15"]);
    expectClose(
      steps[2].table.rows.map((row) => row.slice(1)),
      [0.25, 0.25, 0.4, 0.1],
    );
    expect(steps.flatMap(({ snapshot }) => snapshot?.model().nLeaves ?? [])).toEqual([1, 2, 3, 3]);
  });
});

test("maxFeatures draws columns by the seed", () => {
  const rootOf = (seed) => cart({ maxFeatures: 1, maxDepth: 1, seed }).fit(wine.X, wine.y).nodes()[0].column;
  expect(new Set(Array.from({ length: 12 }, (_, seed) => rootOf(seed))).size).toBeGreaterThan(4);
  expect(() => cart({ maxFeatures: 14 }).fit(wine.X, wine.y)).toThrow(/only 13 columns/);
});

test.each([{ criterion: "mse" }, { maxDepth: 0 }, { minSamplesSplit: 1 }, { minSamplesLeaf: 1.5 }, { ccpAlpha: -1 }])(
  "refuses %j",
  (options) => expect(() => cart(options)).toThrow(OptionError),
);

describe("a damaged tree is refused", () => {
  const { X, y } = blobs();
  const model = cart({ maxDepth: 3 }).fit(
    X.map(([a], row) => ({ a, kind: `k${y[row] * (row % 2)}` })),
    y,
  );
  const { tree } = model.state;
  const withTree = (changes) => resaved(model, { tree: { ...tree, ...changes } });

  test("though the sound one loads", () => expect(loadModel(withTree({})).nNodes).toBe(model.nNodes));

  test.each([
    ["a loop", { firstChild: tree.firstChild.with(1, 0) }],
    ["a column out of range", { columns: tree.columns.with(0, 2) }],
    ["a third branch for gaps", { gapBranches: tree.gapBranches.with(0, 2) }],
    ["an unknown test", { kinds: tree.kinds.with(0, 9) }],
    ["a NaN threshold", { thresholds: tree.thresholds.with(tree.kinds.indexOf(1), Number.NaN) }],
    ["a subset past the end", { subsets: tree.subsets.with(0, 99) }],
    ["shares that do not add up", { values: tree.values.with(0, 5) }],
    ["too few values", { values: tree.values.slice(1) }],
    ["no weight", { weights: tree.weights.with(0, 0) }],
  ])("%s", (_, changes) => expect(() => loadModel(withTree(changes))).toThrow(ModelFileError));
});
