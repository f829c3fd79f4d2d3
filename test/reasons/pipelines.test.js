import {
  autoPipeline,
  c45,
  calibrated,
  cart,
  cartRegressor,
  columnOf,
  columnTransformer,
  dateParts,
  kBinsDiscretizer,
  kMeans,
  knn,
  lasso,
  linearRegression,
  linearSvm,
  loadModel,
  logisticRegression,
  matrix,
  oneHotEncoder,
  ordinalEncoder,
  pca,
  pipeline,
  ridge,
  selectColumns,
  selectKBest,
  simpleImputer,
  standardScaler,
  takeRows,
  targetEncoder,
  tfidfVectorizer,
  toDense,
  toFrame,
  toRows,
  toSparse,
  withThreshold,
} from "orebody";
import { describe, expect, test } from "vitest";
import { shapleyValues } from "../../examples/from-scratch/shapley.ts";
import { blobs, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { expectBruteForce, loans, plainTree, totalsOf } from "./support.js";

const { below } = generator(5);
const { X: plain, amount, repaid, grade } = loans({ rows: 150 });
const X = plain.map((row, at) => ({
  ...row,
  day: at % 11 === 0 ? null : new Date(Date.UTC(2024, amount[at] > 0 ? below(8) : 5 + below(7), 1 + below(28))),
  note: `${amount[at] + below(3) > 1 ? "paid early" : "paid late"} ${["once", "twice", "often"][below(3)]} this year`,
}));
const words = { columns: ["note"], step: tfidfVectorizer() };

describe("a user's column is one player in a tree", () => {
  /** The steps name what they make after its source, and words after themselves. */
  const sourceOf = (name) => Object.keys(X[0]).find((column) => name.startsWith(column)) ?? "note";
  const bins = { columns: ["debts"], step: pipeline(kBinsDiscretizer({ nBins: 4 }), oneHotEncoder()) };
  const filled = { columns: ["income", "town"], step: simpleImputer() };
  const asItIs = { columns: ["income", "town"], step: selectColumns() };

  test.each([
    [
      "one-hot columns, date parts and words",
      cart(),
      repaid,
      [dateParts(), columnTransformer([words], { dense: true }), oneHotEncoder()],
    ],
    [
      "target encoding, with some dropped",
      cart(),
      grade,
      [selectColumns({ drop: ["note", "age"] }), targetEncoder(), standardScaler()],
    ],
    [
      "nested steps",
      cartRegressor(),
      amount,
      [columnTransformer([{ columns: ["town", "job"], step: ordinalEncoder() }, bins], { remainder: "drop" })],
    ],
    [
      "a later step that reads only some",
      cartRegressor(),
      amount,
      [dateParts(), selectColumns({ keep: ["job", "day", "debts"] }), oneHotEncoder()],
    ],
    [
      "a column twice, with and without its gaps",
      c45({ prune: false }),
      repaid,
      [columnTransformer([filled, asItIs, { columns: ["debts"], step: selectColumns() }], { remainder: "drop" })],
    ],
    [
      "PCA of one column's words",
      cart(),
      repaid,
      [columnTransformer([{ ...words, step: pipeline(tfidfVectorizer(), pca({ nComponents: 3 })) }])],
    ],
  ])("%s", (_, learner, y, steps) => {
    const model = loadModel(JSON.stringify(pipeline(...steps, learner).fit(X, y)));
    const rows = X.slice(0, 12);
    const { tree, schema, classes = [undefined] } = model.final.state;
    const playerOf = (column) => sourceOf(schema.columns[column].name);
    const whole = plainTree(tree, playerOf, (leaf) => tree.values[leaf * classes.length]);
    const result = model.contributions(rows, { class: classes[0] });
    expect(result.features).toEqual(model.schema.columns.map(({ name }) => name));
    const prepared = toFrame(model.prepare(rows));
    // The last step's frame may know categories that its training rows did not have.
    const recoded = toRows(prepared).map((row) =>
      row.map(
        (cell, at) =>
          (cell >= 0 ? schema.columns[at].levels?.indexOf(prepared.schema.columns[at].levels[cell]) : cell) ?? cell,
      ),
    );
    expectBruteForce(result, [whole], recoded);
  });

  test("the last model alone answers in the prepared columns", () => {
    const model = pipeline(selectColumns({ keep: ["job", "town"] }), oneHotEncoder(), cart()).fit(X, repaid);
    const [grouped, apart] = [model.contributions(X), model.final.contributions(model.prepare(X))];
    expect([grouped.features, apart.features.length]).toEqual([["town", "job"], model.final.schema.width]);
    expectClose(totalsOf(apart), totalsOf(grouped), 1e-12, 1);
    expect(model.contributions(X)).toEqual(grouped);
  });

  test("a pipeline within a pipeline gives the same", () => {
    const first = selectColumns({ drop: ["note", "income"] });
    const flat = pipeline(first, oneHotEncoder(), cart()).fit(X, repaid).contributions(X);
    expect(pipeline(first, pipeline(oneHotEncoder(), cart())).fit(X, repaid).contributions(X)).toEqual(flat);
  });
});

describe("a linear model", () => {
  /** Shapley values by their definition: unknown columns are taken from each training row in turn. */
  function expectTerms(model, training, rows, options, score = (scores) => scores) {
    const result = model.contributions(rows, options);
    const meanScore = (row) => (known) => {
      const mixed = training.map((other) => ({
        ...other,
        ...Object.fromEntries(known.map((name) => [name, row[name]])),
      }));
      return score(model.decisionFunction?.(mixed) ?? model.predict(mixed)).reduce((a, b) => a + b) / training.length;
    };
    expectClose(result.base, meanScore(rows[0])([]), 1e-9, 1);
    expectClose(
      result.values,
      rows.map((row) => shapleyValues(result.features, meanScore(row))),
      1e-9,
      1,
    );
    return result;
  }
  const some = X.map(({ income, town, debts, note }) => ({ income, town, debts, note }));
  const numbers = loans({ rows: 150, gaps: 0 }).X.map(({ income, debts, age, town }) => ({ income, debts, age, town }));

  test("through autoPipeline, with gaps, categories and words", () => {
    const model = autoPipeline(linearSvm(), { text: ["note"] }).fit(some, repaid);
    expect(expectTerms(model, some, some.slice(0, 2))).toMatchObject({
      scale: "score",
      class: "yes",
      features: Object.keys(some[0]),
    });
    expectClose(
      totalsOf(model.contributions(some, { class: "no" })),
      model.decisionFunction(some).map((score) => -score),
      1e-12,
      1,
    );
  });

  test.each([
    ["logisticRegression", logisticRegression({ classWeight: { yes: 3 } }), repaid, "log odds"],
    ["logisticRegression with no intercept", logisticRegression({ fitIntercept: false }), repaid, "log odds"],
    ["linearRegression", linearRegression(), amount, "target"],
    ["ridge with no intercept", ridge({ fitIntercept: false }), amount, "target"],
    ["lasso", lasso({ alpha: 0.01 }), amount, "target"],
  ])("%s, scaled or not, and with weights as repeated rows", (_, learner, y, scale) => {
    const scaled = loadModel(JSON.stringify(autoPipeline(learner, { text: ["note"] }).fit(some, y)));
    expect(expectTerms(scaled, some, some.slice(0, 1)).scale).toBe(scale);
    const sampleWeight = numbers.map((_, row) => row % 3);
    const repeated = numbers.flatMap((row, at) => new Array(sampleWeight[at]).fill(row));
    expectTerms(pipeline(oneHotEncoder(), learner).fit(numbers, y, { sampleWeight }), repeated, numbers.slice(0, 1));
  });

  test("for one of three classes", () => {
    for (const learner of [linearSvm(), logisticRegression()])
      expectTerms(autoPipeline(learner).fit(numbers, grade), numbers, numbers.slice(0, 2), { class: "c" }, (scores) =>
        columnOf(scores, 2),
      );
  });

  test("through PCA, twice over and beside other columns", () => {
    const mixed = {
      columns: ["age", "income", "debts"],
      step: pipeline(standardScaler(), pca({ nComponents: 2, whiten: true })),
      weight: 3,
    };
    const steps = [
      columnTransformer([mixed]),
      oneHotEncoder(),
      standardScaler(),
      pca({ nComponents: 5 }),
      selectKBest({ k: 3 }),
    ];
    expectTerms(pipeline(...steps, linearSvm()).fit(numbers, repaid), numbers, numbers.slice(0, 2));
    const weighted = pipeline(...steps, linearSvm()).fit(numbers, repaid, {
      sampleWeight: numbers.map(({ age }) => age - 19),
    });
    expectClose(totalsOf(weighted.contributions(numbers)), weighted.decisionFunction(numbers), 1e-12, 1);
  });

  test("on sparse rows, where very wide ones list only the columns in use", () => {
    const { X: dense, y } = blobs({ classes: 2, cols: 3 });
    const sparse = toSparse(dense.map((row) => row.map((cell) => Math.max(cell, 0))));
    const expected = linearSvm().fit(sparse, y).contributions(toDense(sparse));
    const wide = { ...sparse, schema: undefined, cols: 3e6, indices: sparse.indices.map((column) => 1e6 * column + 7) };
    const result = linearSvm().fit(wide, y).contributions(wide);
    expect([result.features, [...result.columns]]).toEqual([
      ["x7", "x1000007", "x2000007"],
      [7, 1000007, 2000007],
    ]);
    expectClose(result.values, expected.values, 1e-9, 1);
    const chosen = pipeline(selectKBest({ k: 2 }), linearSvm()).fit(wide, y);
    const fewer = chosen.contributions(takeRows(wide, [0, 1]));
    expect(fewer.features).toEqual(chosen.steps[0].selected);
    expectClose(totalsOf(fewer), chosen.decisionFunction(wide).slice(0, 2), 1e-12, 1);
  });

  test("saved without its means asks to be fitted again", () => {
    const { X: rows, y } = blobs({ classes: 2 });
    const model = linearSvm().fit(rows, y);
    expect(() => loadModel(resaved(model, { means: undefined })).contributions(rows)).toThrow(/Fit it again/);
    expect(() => loadModel(resaved(model, { means: new Float64Array(1) }))).toThrow(/do not match/);
  });
});

test("steps that mix columns are refused unless all is linear", () => {
  const { X: rows, y } = blobs({ classes: 2 });
  const explained =
    (...steps) =>
    () =>
      pipeline(...steps)
        .fit(rows, y)
        .contributions(rows);
  const sums = (given) =>
    matrix(
      given.length,
      1,
      Float64Array.from(given, (row) => row[0] + row[1]),
    );
  const own = { kind: "sums", task: "transform", options: {}, traits: {}, fit: () => ({ transform: sums }) };
  expect(explained(pca(), cart())).toThrow(/pca mixes them/);
  expect(explained(pca(), kBinsDiscretizer(), oneHotEncoder(), linearSvm())).toThrow(/pca mixes them/);
  expect(explained(kMeans({ nClusters: 3 }), linearSvm())).toThrow(/kMeans mixes them/);
  expect(explained(own, cart())).toThrow(/a step of your own mixes them/);
  expect(autoPipeline(knn()).fit(rows, y).contributions).toBeUndefined();
});

test("a decision passes on the contributions of the model inside it, and a calibrated one says so", () => {
  const [steps, tree] = [[selectColumns({ drop: ["note", "day"] }), oneHotEncoder()], cart({ maxDepth: 4 })];
  const expected = pipeline(...steps, tree)
    .fit(X, repaid)
    .contributions(X);
  const decided = withThreshold(pipeline(...steps, tree), { scoring: "f1" });
  expect(decided.fit(X, repaid).contributions(X)).toEqual(expected);
  const result = pipeline(...steps, calibrated(tree))
    .fit(X, repaid)
    .contributions(X);
  expect(result).toEqual({ ...expected, scale: "uncalibrated probability" });
});
