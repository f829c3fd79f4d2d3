import { autoPipeline, cartRegressor, findLeaks, knn, Model, permutationImportance, Table } from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";
import { onThreads } from "../support/threads.js";
import { range, sample } from "./support.js";

const iris = await sample("iris");
const rents = await sample("rents");
const found = (X, y) => findLeaks(X, y).map(({ column, kind }) => `${column}: ${kind}`);
const withColumn = ({ X, y }, values) =>
  found(
    X.toRecords().map((record, row) => ({ ...record, extra: values(y[row], row) })),
    y,
  );

describe("findLeaks", () => {
  test.each(["iris", "wine", "loans", "picnic", "rents"])("finds nothing in %s, in any row order", async (name) => {
    const { X, y } = await sample(name);
    const { uniform } = generator(1);
    for (let round = 0; round < 20; round++) {
      const order = range(X.rows)
        .map((row) => [uniform(), row])
        .sort(([a], [b]) => a - b)
        .map(([, row]) => row);
      expect(
        found(
          X.take(order),
          order.map((row) => y[row]),
        ),
      ).toEqual([]);
    }
  });

  test.each([
    ["copy", iris, (label) => label],
    ["recoding", iris, (label) => `code ${label.length}`],
    ["recoding", iris, (label) => -label.length],
    ["rowNumber", iris, (_, row) => 1000 - row],
    ["predictor", iris, (label, row) => label.length + (row % 7) / 10],
    ["predictor", iris, (label, row) => (row === 3 ? "virginica" : label)],
    ["copy", rents, (rent) => rent],
    ["predictor", rents, (rent) => Math.log(rent)],
    ["recoding", rents, (rent) => rent * 0.92 + 3],
    ["copy", rents, (rent, row) => (row % 20 ? rent : null)],
    ["recoding", iris, (label, row) => (row % 20 ? label.toUpperCase() : null)],
    ["predictor", rents, (rent, row) => rent * (1 + (row % 5) / 500)],
  ])("finds a %s (case %#)", (kind, data, values) => {
    expect(withColumn(data, values)).toEqual([`extra: ${kind}`]);
  });

  test("finds a column that is filled in for one class only", () => {
    const { uniform } = generator(2);
    const y = range(500).map(() => uniform() < 0.1);
    expect(
      found(
        y.map((defaulted) => ({ recovered: defaulted ? uniform() : null })),
        y,
      ),
    ).toEqual(["recovered: predictor"]);
  });

  test("is not fooled by a rare class, by names, or by the row numbers of a shuffled file", () => {
    const { uniform } = generator(3);
    const rows = range(30_000);
    const X = Table.fromColumns({
      id: rows,
      name: rows.map((row) => `n${row}`),
      constant: rows.map(() => 1),
      noise: rows.map(uniform),
    });
    expect(
      found(
        X,
        rows.map(() => uniform() < 0.001),
      ),
    ).toEqual([]);
    expect(
      found(
        X,
        rows.map(() => "one class"),
      ),
    ).toEqual([]);
    expect(found([[1], [2], [3], [4]], [..."aabb"])).toEqual([]);
  });
});

describe("permutationImportance", () => {
  const { uniform } = generator(4);
  const X = range(2000).map(() => ({ signal: uniform(), noise: uniform(), colour: uniform() < 0.5 ? "red" : "blue" }));

  test("is twice the variance that a column explains, for a perfect model", () => {
    const y = X.map(({ signal }) => signal);
    const model = { predict: (records) => records.map(({ signal }) => signal) };
    const { features, importancesMean, importances, score } = permutationImportance(model, X, y, { nRepeats: 8 });
    expect([features, score, importances.cols]).toEqual([["signal", "noise", "colour"], 1, 8]);
    expect([...importancesMean]).toEqual([expect.closeTo(2, 1), 0, 0]);
  });

  test("speaks of the columns before encoding, and ignores those that the model never had", () => {
    const y = X.map(({ colour }) => colour === "red");
    const model = autoPipeline(knn()).fit(X.slice(0, 200), y.slice(0, 200));
    const result = permutationImportance(
      model,
      X.map((record) => ({ id: 1, ...record })),
      y,
    );
    expect(result).toMatchObject({ scoring: "accuracy", features: ["signal", "noise", "colour"] });
    expect([...result.importancesMean]).toEqual([expect.closeTo(0, 1), expect.closeTo(0, 1), expect.closeTo(0.5, 1)]);
    expect(result.importancesStd[2]).toBeGreaterThan(0);
  });

  test("is the same on threads, also for a kind of model that they do not know", () => {
    class Mine extends Model {
      kind = "mine";
      predict = (records) => records.map(({ signal }) => signal);
    }
    const y = X.map(({ signal }) => signal);
    for (const model of [cartRegressor({ maxDepth: 3 }).fit(X, y), new Mine({})]) {
      const { result, workerChunks } = onThreads(2, () => permutationImportance(model, X, y));
      expect(workerChunks).toBeGreaterThan(0);
      expect(result).toEqual(onThreads(1, () => permutationImportance(model, X, y)).result);
    }
  });

  test("refuses a learner", () => {
    expect(() => permutationImportance(cartRegressor(), X, range(2000))).toThrow(/takes a fitted model/);
  });
});
