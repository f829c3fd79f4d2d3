import { c45, cart, loadModel, oneHotEncoder, Table, toRows } from "orebody";
import { readTable } from "orebody/node";
import { expect, test } from "vitest";

const SPELLINGS = [
  ["TRUE", "FALSE"],
  ["True", "False"],
  ["true", "false"],
  [true, false],
  ["1", "0"],
  ["t", "f"],
  ["Yes", "No"],
  ["Y", "N"],
  ["on", "off"],
];
const recordsOf = (cells) => cells.map((windy) => ({ windy }));

test.each(SPELLINGS)("a model fitted on %j and %j knows every other spelling", (yes, no) => {
  const fitted = c45().fit(recordsOf([yes, yes, no, no]), ["stay", "stay", "play", "play"]);
  const model = loadModel(JSON.stringify(fitted));
  for (const cells of SPELLINGS) {
    for (const X of [recordsOf(cells), cells.map((cell) => [cell]), Table.fromColumns({ windy: cells })]) {
      expect(model.predict(X)).toEqual(["stay", "play"]);
    }
  }
});

test("an exact spelling wins, and another case matches only where one level fits", () => {
  const encoder = oneHotEncoder().fit(recordsOf(["TRUE", "Yes", "true"]));
  expect(toRows(encoder.transform(recordsOf(["TRUE", true, "yes", false])))).toEqual([
    [1, 0, 0],
    [0, 0, 1],
    [0, 1, 0],
    [0, 0, 0],
  ]);
});

test.each(SPELLINGS)("a model fitted on %j and %j reads numbers and files", async (yes, no) => {
  const model = cart().fit(recordsOf([yes, no]), ["stay", "play"]);
  const inputs = [recordsOf([1, 0]), recordsOf([1n, 0n]), Table.fromColumns({ windy: [1, 0] })];
  for (const cells of SPELLINGS) {
    const file = Buffer.from(`day,windy\n1,${cells[0]}\n2,${cells[1]}\n`);
    inputs.push(await readTable(file), await readTable(file, { schema: model.schema }));
  }
  for (const X of inputs) expect(model.predict(X)).toEqual(["stay", "play"]);
});

test.each([[["F", "M"]], [["F"]], [["N", "T"]], [["0", "1", "2"]]])("%j are not truth values", (levels) => {
  const encoder = oneHotEncoder().fit(recordsOf(levels));
  expect(encoder.transform(recordsOf(["false", "yes"])).data).not.toContain(1);
});

test("a column that was only ever true has not seen false", () => {
  const encoder = oneHotEncoder().fit(recordsOf([true]));
  expect(toRows(encoder.transform(recordsOf(["on", 1, "off", 0])))).toEqual([[1], [1], [0], [0]]);
  expect(() => encoder.transform(recordsOf([2]))).toThrow(/holds categories/);
});

test("true and false are 1 and 0 in a column that is known to hold numbers", () => {
  const model = cart().fit(recordsOf([1, 0]), ["stay", "play"]);
  for (const windy of SPELLINGS.slice(0, 4)) {
    for (const X of [recordsOf(windy), Table.fromColumns({ windy })])
      expect(model.predict(X)).toEqual(["stay", "play"]);
    expect([...Table.fromColumns({ windy }, { types: { windy: "number" } }).column("windy")]).toEqual([1, 0]);
  }
  expect(() => model.predict(recordsOf(["n"]))).toThrow(/holds numbers/);
  expect(() => Table.fromColumns({ windy: [2.5, true] })).toThrow(/holds numbers/);
});
