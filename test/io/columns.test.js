import fc from "fast-check";
import { cart, loadModel } from "orebody";
import { readTable } from "orebody/node";
import { describe, expect, test } from "vitest";
import { bytes, lines, notesOf, read } from "./support.js";

const fileOf = (cells) => `x;id\n${cells.map((cell, row) => `${cell};${row}\n`).join("")}`;
/** The type and values of a column with these cells. */
const column = async (cells, options) => (await read(fileOf(cells), { header: true, ...options }))[0].slice(1);

describe("numbers", () => {
  test("only numbers are numbers", async () => {
    expect(await read("a,b,c,d\n,12kg,0x1F,+2.5E-3\n")).toEqual([
      ["a", "number", null],
      ["b", "category", "12kg"],
      ["c", "category", "0x1F"],
      ["d", "number", 0.0025],
    ]);
  });

  test.each([
    [
      [".5", "5.", "-0.25", "1e3", "-inf", "0"],
      [0.5, 5, -0.25, 1000, -Infinity, 0],
    ],
    [
      ["1,234.5", "2,000", "1,23,456"],
      [1234.5, 2000, 123456],
    ],
    [
      ["1.234,5", "2.000", "1\u00a0000", "1,5e2"],
      [1234.5, 2000, 1000, 150],
    ],
    [
      ["$1,200.50", "-$3", "($4)", "$(1,260.00)", "$   (7)", "$ -"],
      [1200.5, -3, -4, -1260, -7, 0],
    ],
    [
      ["(2,50) €", "3,25- €", "- €"],
      [-2.5, -3.25, 0],
    ],
    [
      ["12%", "1.1 %"],
      [0.12, 0.011],
    ],
    [
      ["−2", "3-", "１２.５"],
      [-2, -3, 12.5],
    ],
    [
      ["9007199254740991", "1"],
      [9007199254740991, 1],
    ],
  ])("%j", async (cells, values) => {
    expect(await column(cells)).toEqual(["number", ...values]);
  });

  test("every float64 reads back exactly", async () => {
    const written = fc.oneof(
      fc.double({ noNaN: true }).map((value) => value.toExponential()),
      fc
        .tuple(fc.double({ min: -1e9, max: 1e9, noNaN: true }), fc.nat(20))
        .map(([value, digits]) => value.toFixed(digits)),
    );
    const cells = fc.sample(written, { seed: 1, numRuns: 10_000 });
    expect(await column(cells)).toEqual(["number", ...cells.map(Number)]);
  });

  test("1,234 is in doubt until the option or another column settles it", async () => {
    await expect(column(["1,234", "2,500"])).rejects.toThrow(/line 2: .*"1,234".*decimal: /);
    expect(await column(["1,234"], { decimal: "," })).toEqual(["number", 1.234]);
    expect(await column(["1,234"], { decimal: "." })).toEqual(["number", 1234]);
    expect((await read("a;b\n1.234;0,5\n"))[0]).toEqual(["a", "number", 1234]);
    expect(await notesOf("a;b\n1.234;0,5\n")).toContain('read "1.234" as 1234');
  });

  test("1.234 has a decimal point among commas and tabs", async () => {
    for (const mark of ",\t") expect((await read(`x${mark}n\n1.234${mark}1\n`))[0]).toEqual(["x", "number", 1.234]);
  });

  test("mixed decimal marks are refused", async () => {
    await expect(column(["1.5", "2.5", "3,5"])).rejects.toThrow(/line 4: .*"3,5".*decimal: /);
  });

  test.each([
    [["007", "7"]],
    [["9007199254740992", "9007199254740993"]],
    [["$1", "€1"]],
    [["2", "3", "4", "more", "2", "more"]],
  ])("%j stay distinct, with a note", async (cells) => {
    expect(await column(cells)).toEqual(["category", ...cells]);
    expect(await notesOf(fileOf(cells), { header: true })).toContain("as categories");
  });

  test("numbers keep their spelling when a code far below makes them labels", async () => {
    const cells = [...Array.from({ length: 20_000 }, (_, row) => `+${row % 3}`), "007"];
    expect(await column(cells)).toEqual(["category", ...cells]);
  });
});

describe("one word among 5,000 numbers", () => {
  const text = `size\n${lines(5000, (row) => row / 2)}big\n`;

  test("is an error that names the cell and both remedies", async () => {
    await expect(read(text)).rejects.toThrow(
      /line 5002: Column "size" .*"big".*missing: \["big"\].*types: { "size": "category" }/,
    );
  });

  test("and each remedy works", async () => {
    expect((await read(text, { missing: ["big"] }))[0].slice(-2)).toEqual([2499.5, null]);
    expect((await read(text, { types: { size: "category" } }))[0].slice(-2)).toEqual(["2499.5", "big"]);
  });
});

test("a word that often stands for a gap is an error too", async () => {
  await expect(column(Array.from({ length: 60 }, (_, row) => (row % 3 ? row : "unknown")))).rejects.toThrow(
    'missing: ["unknown"]',
  );
});

test("gap markers", async () => {
  expect(await column(["1", "-999", "-999.0"], { missing: ["-999"] })).toEqual(["number", 1, null, null]);
  expect(await column(["None", "brick", "NA"])).toEqual(["category", "None", "brick", null]);
  expect(await column(["NA", "EU", ""], { defaultMissing: false })).toEqual(["category", "NA", "EU", null]);
});

describe("dates", () => {
  test.each([
    "2024-01-31",
    "2024/1/31",
    "31/01/2024",
    "1/31/2024",
    "1/31/24",
    "31.01.2024",
    "31-01-2024",
    "31 Jan 2024",
    "31-Jan-24",
    "January 31st, 2024",
    "2024年1月31日",
    "2024-01-31T01:00:00+01:00",
    "1/31/2024 12:00 AM",
    "Wed, 31 Jan 2024 00:00:00 GMT",
  ])("%s", async (cell) => {
    expect(await column([cell, "NA"])).toEqual(["date", "2024-01-31", null]);
  });

  test("the order comes from a date that proves it, or from the option", async () => {
    expect(await column(["01/02/2024", "13/02/2024"])).toEqual(["date", "2024-02-01", "2024-02-13"]);
    expect(await column(["01/02/2024"], { dateOrder: "mdy" })).toEqual(["date", "2024-01-02"]);
    expect(await column(["24/02/01"], { dateOrder: "ymd" })).toEqual(["date", "2024-02-01"]);
    await expect(column(["01/02/2024"])).rejects.toThrow(/line 2: .*"01\/02\/2024".*dateOrder: "dmy"/);
    await expect(column(["13/02/2024", "02/13/2024"])).rejects.toThrow(/line 3: .*"02\/13\/2024"/);
  });

  test("a day that does not exist is named", async () => {
    const cells = ["2023-02-25", "2023-02-26", "2023-02-27", "2023-02-28", "2023-02-29"];
    await expect(column(cells)).rejects.toThrow(/line 6: .*holds dates.*"2023-02-29"/);
  });

  test("versions are no dates", async () => {
    expect(await column(["1.2.10", "1.3.11"])).toEqual(["category", "1.2.10", "1.3.11"]);
  });
});

test("sentences are text, unless they repeat", async () => {
  expect((await column(["see you at noon", "call me when you can"]))[0]).toBe("text");
  expect((await column(["今天天气很好我们出去玩", "这个西瓜看起来非常甜"]))[0]).toBe("text");
  expect((await column(Array(4).fill("neither agree nor disagree")))[0]).toBe("category");
});

test("categories that look alike, and numbers with a unit, get a note", async () => {
  expect(await notesOf(fileOf(["Paris", "paris"]))).toContain('"Paris" and "paris"');
  expect(await notesOf(fileOf(["1 kg", "2 kg", "3.5 kg", "4 kg"]))).toContain('end in "kg"');
});

test("hints type the columns that are present, in any letter case", async () => {
  const hints = { types: { zone: "category", size: "number", absent: "date" } };
  expect(await read("ZONE,Size\n1,007\n", { hints })).toEqual([
    ["ZONE", "category", "1"],
    ["Size", "number", 7],
  ]);
  await expect(read("zone,size\n1,big\n", { hints })).rejects.toThrow(/line 2: Column "size" holds numbers/);
});

test("__proto__ and its kin are ordinary names, also in a saved model", async () => {
  const text = "__proto__,constructor\ntoString,__proto__\nvalueOf,toString\n";
  const table = await readTable(bytes(text), { types: { constructor: "category" } });
  expect(table.names).toEqual(["__proto__", "constructor"]);
  const model = cart().fit(table.drop("constructor"), table.column("constructor"));
  expect(loadModel(JSON.stringify(model)).predict(table)).toEqual(["__proto__", "toString"]);
});
