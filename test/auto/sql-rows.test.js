import { assess, autoPipeline, DataError, explore, linearRegression, poseProblem, Table } from "orebody";
import { readTable } from "orebody/node";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";

/** As node-postgres gives them: bigints and decimals are strings. */
function orders(more = () => ({})) {
  const random = generator(4);
  return Array.from({ length: 120 }, (_, row) => {
    const weight = 10 * random.uniform();
    const [id, customer_id, parcels] = [row + 1, 500 + (row >> 1), Math.round(3 * weight + random.uniform())].map(
      String,
    );
    return { id, customer_id, weight: weight.toFixed(2), ...more(row, weight), parcels };
  });
}
const csvOf = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join()).join("\n");
const saved = (problem) => JSON.stringify(problem.learner().fit(problem.X, problem.y));

describe("rows from SQL", () => {
  test.each([[{}], [{ ignore: ["id"] }], [{ group: "customer_id" }], [{ task: "regression" }]])(
    "give the model that a CSV file does, with %j",
    async (options) => {
      const problem = poseProblem(orders(), options);
      expect(problem.task).toBe("regression");
      expect(problem.X.names).not.toContain("id");
      expect(assess(problem, problem.learner()).mean).toBeGreaterThan(0.95);
      expect(saved(problem)).toBe(
        saved(poseProblem(await readTable(new TextEncoder().encode(csvOf(orders()))), options)),
      );
    },
  );

  test("can be explored", () => {
    expect(explore(orders(), { ignore: ["customer_id", "parcels"] }).X.names).toEqual(["weight"]);
  });

  test("ask what a feature of many whole numbers is, since it may be postcodes", () => {
    expect(() => poseProblem(orders((row) => ({ area: String(90_000 + row) })))).toThrow(/"area".*amounts or codes/);
  });

  test("a few whole numbers are classes, or a quantity if that is the task; words never are", () => {
    const rows = orders((_, weight) => ({ stars: String(Math.ceil(weight / 2)), size: weight > 5 ? "big" : "small" }));
    expect([...poseProblem(rows, { target: "stars" }).classSizes.keys()].sort()).toEqual(["1", "2", "3", "4", "5"]);
    const { y } = poseProblem(rows, { target: "stars", task: "regression" });
    expect([...y]).toEqual(rows.map(({ stars }) => Number(stars)));
    expect(() => poseProblem(rows, { target: "size", task: "regression" })).toThrow(/holds words/);
  });
});

describe("a column that cannot be typed", () => {
  test.each([
    ["jsonb", (row) => (row % 9 ? { gift: row % 2 } : null)],
    ["an array", (row) => [row]],
    ["bytea", (row) => Buffer.from([row])],
  ])("is left out if it is %s, unless an option asks for it", (_, cell) => {
    const rows = orders().map((order, row) => ({ ...order, extra: cell(row) }));
    const problem = poseProblem(rows);
    expect(problem.target).toBe("parcels");
    for (const { leftOut } of [problem, explore(rows)])
      expect(leftOut).toContainEqual({ name: "extra", reason: "objects, lists or bytes" });
    expect(problem.examplesOf(rows).X.names).toEqual(problem.X.names);
    expect(poseProblem(rows, { ignore: ["extra"] }).X.names).toEqual(problem.X.names);
    for (const options of [{ keep: ["extra"] }, { group: "extra" }, { target: "extra" }])
      expect(() => poseProblem(rows, options)).toThrow(/Column "extra" at row index/);
  });

  test.each([
    ["a stray word", (row) => (row === 7 ? "soon" : `${row}.5`)],
    ["a stray object", (row) => (row === 7 ? {} : row / 2)],
    ["a class's instances", (row) => new Map([[row, row]])],
  ])("is an error if it has %s, unless it is ignored", (_, cell) => {
    const rows = orders((row) => ({ extra: cell(row) }));
    for (const decide of [poseProblem, explore]) {
      expect(() => decide(rows)).toThrow(DataError);
      expect(decide(rows, { ignore: ["Extra"] }).X.names).not.toContain("extra");
    }
  });

  test("is an error, though ignored, if its dates would put the rows in order", () => {
    const rows = orders((row) => ({ sent: row === 7 ? "soon" : new Date(1e12 - row * 1e8).toISOString() }));
    expect(() => poseProblem(rows, { ignore: ["sent"], timeOrdered: true })).toThrow(/"soon"/);
  });
});

describe("a later batch", () => {
  const rows = orders((row) => ({ depot: String(10 * (1 + (row % 3))) }));
  const batch = [
    { id: "C1", customer_id: "1", weight: "1", depot: "30", parcels: "1" },
    { id: {}, customer_id: "1", weight: "2", depot: "10", parcels: "2" },
    { id: "3", customer_id: "1", weight: "1", depot: "NA", parcels: "1" },
  ];

  test.each([
    ["records", batch],
    ["a table", Table.fromRecords(batch.map(({ id: _, ...order }) => order))],
  ])("as %s has the first one's types, whatever it looks like alone", (_, data) => {
    const { X, y } = poseProblem(rows).examplesOf(data);
    expect([...y]).toEqual([1, 2, 1]);
    for (const table of [
      X,
      explore(rows).featuresFor({ kind: "any", task: "clustering", traits: {}, fit() {} }, data),
    ]) {
      expect([...table.column("weight")]).toEqual([1, 2, 1]);
      expect(table.column("depot")).toEqual(["30", "10", null]);
    }
  });

  test("may not have a word for a number, or lack a column", () => {
    const problem = poseProblem(rows);
    expect(() => problem.examplesOf([{ ...batch[0], weight: "heavy" }])).toThrow(/"heavy"/);
    expect(() => problem.examplesOf(batch.map(({ weight: _, ...order }) => order))).toThrow(/no column "weight"/);
  });
});

test("a column that was null in all the training rows may hold anything later", () => {
  const records = Array.from({ length: 20 }, (_, x) => ({ x, coupon: null }));
  const model = autoPipeline(linearRegression()).fit(
    records,
    records.map(({ x }) => 2 * x),
  );
  const [plain, ...others] = model.predict([null, "SAVE10", new Date(0), true].map((coupon) => ({ x: 3, coupon })));
  expect(others).toEqual([plain, plain, plain]);
  expect(plain).toBeCloseTo(6);
});
