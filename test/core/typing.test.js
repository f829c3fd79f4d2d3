import { tableFromArrays } from "@uwdata/flechette";
import { cart, cartRegressor, oneHotEncoder, simpleImputer, Table, toRows } from "orebody";
import { describe, expect, test } from "vitest";
import { contents } from "../io/support.js";

const columnOf = (x, type) => contents(Table.fromColumns({ x }, type && { types: { x: type } }))[0].slice(1);
const range = (length, at) => Array.from({ length }, (_, row) => at(row));

describe("values in code", () => {
  test.each([
    ["bigints", [1n, null, 3n], ["number", 1, null, 3]],
    ["a BigInt64Array", BigInt64Array.of(4n, 5n), ["number", 4, 5]],
    ["bigints beyond 2^53", [2n ** 53n + 1n, 1n], ["category", "9007199254740993", "1"]],
    ["SQL decimals", ["1.50", "", "2", "1e3"], ["number", 1.5, null, 2, 1000]],
    ["a few whole numbers in strings", ["1", "2", "1"], ["category", "1", "2", "1"]],
    ["versions", ["1.2.3", "1.2"], ["category", "1.2.3", "1.2"]],
    ["dates", ["2024-01-31", "2024-02-01 09:30:00+02"], ["date", "2024-01-31", "2024-02-01T07:30:00.000Z"]],
    ["words and an empty string", ["a", "", "None"], ["category", "a", null, "None"]],
  ])("%s", (_, cells, expected) => expect(columnOf(cells)).toEqual(expected));

  const cycle = (rows, values) => range(rows, (row) => String(values[row % values.length]));
  const from = (first, count) => range(count, (at) => first + at);
  const releases = from(0, 14).map((minor) => `3.${minor}`);

  test.each([
    ["category", "32 whole numbers", cycle(64, from(101, 32))],
    ["category", "codes that count from 1", ["3", "1", "2"]],
    ["category", "many whole numbers, one with leading zeros", ["007", ...cycle(40, from(100, 40))]],
    ["category", "many whole numbers, one beyond 2^53", ["9007199254740993", ...cycle(40, from(100, 40))]],
    ["category", "versions that are one number", ["4.2", "4.20", "5.0"]],
    ["category", "14 versions that repeat", cycle(60, releases)],
    ["number", "a few decimals", cycle(60, ["0.5", "1.25", "2"])],
    ["number", "a few decimals and two zeros", cycle(60, ["0", "0.00", "0.15"])],
    ["number", "20 amounts of mixed scale", ["2.50", ...from(0, 19).map((whole) => `${whole}.5`)]],
    ["number", "hundreds of amounts of mixed scale", cycle(900, ["2.50", ...from(0, 200).map((n) => `${n}.5`)])],
  ])("%s: %s in strings", (type, _, cells) => expect(columnOf(cells)[0]).toBe(type));

  test("`types` overrules what whole numbers in strings look like, and many need it", () => {
    expect(() => columnOf(cycle(66, from(100, 33)))).toThrow(/amounts or codes.*types/);
    expect(columnOf(["1", "2", "1"], "number")).toEqual(["number", 1, 2, 1]);
    expect(columnOf(cycle(40, from(100, 40)), "category").slice(0, 2)).toEqual(["category", "100"]);
  });

  test("a tree tells versions apart", () => {
    const records = (values) => values.map((x) => ({ x }));
    const versions = records(cycle(30, ["4.2", "4.20", "5.0"]));
    const labels = cycle(30, ["a", "b", "c"]);
    expect(cart().fit(versions, labels).predict(versions)).toEqual(labels);
  });

  test("a stray word among decimals is named", () => {
    expect(() => columnOf([...range(20, (row) => `${row}.5`), "soon"])).toThrow(/row index 20 is "soon"/);
  });

  test.each([
    ["text", ["the parcel came late again", "would buy from them twice", "it broke on the first day"]],
    ["text", ["荷物が届くのが遅かったです", "また買いたいと思います", "初日に壊れてしまいました"]],
    ["text", ["посылка снова пришла поздно", "куплю у них ещё раз", "сломалось в первый день"]],
    ["category", ["Newcastle upon Tyne", "Salt Lake City", "Rio de Janeiro"]],
    ["category", ["Head of Sales", "Senior Data Analyst", "Chief Financial Officer"]],
    ["category", ["深绿", "浅黄", "稍微弯曲"]],
  ])("%s: %j", (type, cells) => expect(columnOf(cells)[0]).toBe(type));

  test("Arrow vectors and tables give their values", () => {
    const arrow = tableFromArrays({ x: [1.5, null, 3], day: range(3, (day) => new Date(Date.UTC(2024, 0, day + 1))) });
    expect(columnOf(arrow.getChild("x"))).toEqual(["number", 1.5, null, 3]);
    expect(columnOf(arrow.getChild("day"))).toEqual(["date", "2024-01-01", "2024-01-02", "2024-01-03"]);
    expect(cart().fit(arrow, ["a", "b", "c"]).predict(arrow)).toEqual(["a", "b", "c"]);
  });

  test.each([[["2.0", "4.0", "6.0"]], [[2n, 4n, 6n]]])("a regressor's y may be %s", (y) => {
    const model = cartRegressor({ minSamplesLeaf: 1 }).fit([[1], [2], [3]], y);
    expect([...model.predict([[1], [3]])]).toEqual([2, 6]);
  });
});

describe("at prediction", () => {
  const codes = (levels, cells) => {
    const records = (values) => values.map((x) => ({ x }));
    const encoder = oneHotEncoder().fit(Table.fromRecords(records(levels), { types: { x: "category" } }));
    return toRows(encoder.transform(records(cells))).map((row) => row.indexOf(1));
  };

  test("a category matches the one level that is like it", () => {
    expect(codes(["Gold", "Tin"], ["gold", " TIN ", "Ｇｏｌｄ", "lead"])).toEqual([0, 1, 0, -1]);
    expect(codes([1, 2], ["1.0", "02", 2n, "3"])).toEqual([0, 1, 1, -1]);
  });

  test("levels that differ only in case stay distinct", () => {
    expect(codes(["MB", "Mb"], ["Mb", "MB", "mb"])).toEqual([1, 0, -1]);
  });

  test("a form's strings, blanks and names are read by the schema", () => {
    const X = range(6, (row) => ({ unit_price: 10 * row }));
    const model = simpleImputer({ strategy: "mean" }).fit(X);
    const filled = model.transform([{ "Unit Price": "44" }, { unitPrice: 44n }, { "unit-price": "" }]);
    expect([...filled.data]).toEqual([44, 44, 25]);
  });
});
