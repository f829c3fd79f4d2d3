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

  test("many whole numbers in strings need a type, unless zeros lead", () => {
    const digits = range(40, (row) => String(100 + row));
    expect(() => columnOf(digits)).toThrow(/types/);
    expect(columnOf(digits, "number").slice(0, 2)).toEqual(["number", 100]);
    expect(columnOf(digits, "category").slice(0, 2)).toEqual(["category", "100"]);
    expect(columnOf(["007", ...digits]).slice(0, 2)).toEqual(["category", "007"]);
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
