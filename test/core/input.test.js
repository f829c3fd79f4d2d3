import {
  DataError,
  guessTask,
  loadModel,
  ModelFileError,
  naiveBayes,
  OptionError,
  standardScaler,
  Table,
  toSparse,
  toTable,
} from "orebody";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/data/random.js";
import { flat } from "../support/expect.js";

const records = [
  { age: 20, job: "cook", region: 1, since: new Date("2020-01-01") },
  { age: 30, job: "vet", region: 2, since: new Date("2021-01-01") },
];
const table = Table.fromRecords(records, { types: { region: "category" } });
/** Changes nothing, so its output is the input as a model sees it. */
const model = standardScaler({ withMean: false, withStd: false }).fit(table);
const seen = (X) => flat(model.transform(X));
const DAY_TWO = 86_400_000;

describe("a model's input", () => {
  test("matches by name in any order or letter case, and ignores extra columns", () => {
    const record = { extra: [], SINCE: "1970-01-02", Region: "2", job: "cook", " age": 5 };
    expect(seen([record])).toEqual([5, 0, 1, DAY_TWO]);
    expect(seen(Table.fromRecords([{ ...record, extra: 1 }]))).toEqual([5, 0, 1, DAY_TWO]);
  });

  test("takes an omitted key for a gap and marks an unseen category", () => {
    expect(seen([{ job: "pilot", region: 9 }])).toEqual([NaN, -1, -1, NaN]);
  });

  test("reads a bare matrix's numbers as values, never as codes", () => {
    const coded = standardScaler().fit(table.select("region"));
    expect(flat(coded.transform({ rows: 2, cols: 1, data: Float64Array.of(2, 0) }))).toEqual([1, -1]);
  });

  test.each([
    ["an absent column", table.drop("job"), /needs a column "job"/],
    ["a record with no known key", [{ other: 1 }], /none of the model's columns/],
    ["text for a number", [{ age: "old" }], /"age" at row index 0 is "old", but the column holds numbers/],
    ["a number for a category", [{ job: 3 }], /"job" at row index 0 is 3, but the column holds categories/],
    ["a day that does not exist", [{ since: "2021-02-30" }], /holds dates/],
    ["two keys for one column", [{ AGE: 1, Age: 2 }], /could be any of "AGE", "Age"/],
    ["a bare record", records[0], /\[record\]/],
    ["a ragged row", [[1, "cook", 1, 0], [1]], /Row index 1 has 1 values/],
    ["an infinite value", [{ age: -Infinity }], /is -Infinity/],
  ])("refuses %s", (_, X, message) => {
    expect(() => model.transform(X)).toThrow(DataError);
    expect(() => model.transform(X)).toThrow(message);
  });

  test("has ordinary columns, categories and labels called __proto__ or constructor", () => {
    const names = ["__proto__", "constructor", "toString"];
    const rows = names.map((value) => Object.fromEntries(names.map((name) => [name, value])));
    const loaded = loadModel(JSON.stringify(naiveBayes().fit(rows, names)));
    expect(loaded.predict(rows)).toEqual(names);
    expect(loaded.predict([{ toString: "constructor" }])).toEqual(["constructor"]);
    expect(toTable(rows).toRecords().map(Object.entries)).toEqual(rows.map(Object.entries));
  });
});

test.each([
  [["a", null], /row index 1 is missing/],
  [[1, "1"], /Mixed label types/],
  [["a"], /y has 1 values, but X has 2 rows/],
  [undefined, /y must be an array/],
])("the labels %j are refused", (y, message) => {
  expect(() => naiveBayes().fit(table, y)).toThrow(message);
});

test("a stray word in a numeric column is an error", () => {
  expect(() => Table.fromRecords([{ size: 1 }, { size: "big" }])).toThrow(/"size" at row index 1 is "big"/);
});

test("option errors name what is valid", () => {
  expect(() => naiveBayes({ alfa: 1 })).toThrow(/no option "alfa". Its options are alpha, /);
  expect(() => naiveBayes({ alpha: -1 })).toThrow("alpha must be a number, at least 0, not -1.");
  expect(() => naiveBayes().fit(table, [0, 1], { weights: [1, 1] })).toThrow(OptionError);
});

test("a target is told to be classes or a quantity", () => {
  const repeat = (count, make) => Array.from({ length: count }, (_, row) => make(row));
  const targets = [
    ["a", "b"],
    repeat(100, (row) => 3 + (row % 6)),
    repeat(520, (row) => row % 26),
    repeat(100, (row) => row / 4),
    [3, 9, 27, 81],
  ];
  expect(targets.map(guessTask)).toEqual([
    "classification",
    "classification",
    "classification",
    "regression",
    "regression",
  ]);
});

test("first draws are spread evenly over seeds, and differ between components", () => {
  const firstDraws = (component) => Array.from({ length: 1000 }, (_, seed) => Random.seeded(seed, component).uniform());
  const [folds, forest] = [firstDraws("folds"), firstDraws("forest")];
  expect(Math.abs(folds.filter((draw) => draw < 0.5).length - 500)).toBeLessThan(60);
  expect(folds.filter((draw) => forest.includes(draw))).toEqual([]);
});

describe("a saved model", () => {
  const text = JSON.stringify(naiveBayes().fit(table, ["no", "yes"]));
  const sortKeys = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;

  test("opens after reformatting, with its keys in another order or a byte-order mark", () => {
    expect(loadModel(`\ufeff${JSON.stringify(JSON.parse(text), sortKeys, 2)}`).predict(table)).toEqual(["no", "yes"]);
  });

  test.each([
    ["cut short", text.slice(0, -9), /not complete JSON/],
    ["edited", text.replace('"yes"', '"yet"'), /edited or damaged/],
    ["from a later release", text.replace(/"version":\d+/, '"version":99'), /version 99.*Upgrade/],
    ["something else", "[1, 2]", /not a saved Orebody model/],
    [
      "nested without end",
      text.replace('"state":', `"state":${"[".repeat(9999)}${"]".repeat(9999)},"was":`),
      /nested more than/,
    ],
  ])("is refused when %s", (_, damaged, message) => {
    expect(() => loadModel(damaged)).toThrow(ModelFileError);
    expect(() => loadModel(damaged)).toThrow(message);
  });
});

test("texts may begin with a gap, and a model's classes cannot be reordered", () => {
  const words = naiveBayes().fit([null, "red", "blue"], ["a", "b", "a"]);
  expect(words.predict([null, "red red"])).toEqual(["a", "b"]);
  expect(() => words.classes.reverse()).toThrow(TypeError);
});

test("toSparse takes any dense numbers, and refuses categories", () => {
  expect([...toSparse([[0, 3]]).indices]).toEqual([1]);
  expect(() => toSparse(table)).toThrow(/"job" holds categories/);
});
