import { readdirSync, readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { cart, graph, kMeans, linearSvm, loadModel, pageRank, Table } from "orebody";
import { readTable } from "orebody/node";
import { expect, test } from "vitest";

const y = ["a", "a", "b", "b"];
const MATRIX = "({ rows: 4, cols: 1, data: Float64Array.of(1, 2, 8, 9) })";
const SPARSE = `({ rows: 4, cols: 2,
  indptr: Int32Array.of(0, 1, 2, 3, 4), indices: Int32Array.of(0, 0, 1, 1), values: Float64Array.of(1, 2, 1, 2) })`;
const web = graph([
  ["a", "b"],
  ["b", "c"],
]);

test.each([
  ["a matrix", MATRIX, (X) => loadModel(JSON.stringify(kMeans({ nClusters: 2 }).fit(X))).predict(X)],
  ["sparse rows", SPARSE, (X) => linearSvm().fit(X, y)],
  ["dates", "[{ day: new Date(0) }, { day: new Date(864e5) }]", (rows) => Table.fromRecords(rows).columns],
  ["class weights", 'new Map([["b", 9]])', (classWeight) => cart({ classWeight }).fit([[1], [1], [1], [2]], y)],
  ["page weights", 'new Map([["b", 1]])', (personalization) => pageRank(web, { personalization })],
  ["bytes", "Uint8Array.of(120, 10, 49, 10)", async (bytes) => (await readTable(bytes)).columns],
])("%s from another realm: the same result", async (_, source, use) => {
  const [foreign, own] = [runInNewContext(source), new Function(`return ${source}`)()];
  expect(JSON.stringify(await use(foreign))).toBe(JSON.stringify(await use(own)));
});

test("another realm's array of the wrong type is not taken for the right one", () => {
  expect(() => linearSvm().fit(runInNewContext(SPARSE.replace("Float64Array", "Float32Array")), y)).toThrow(
    /Float64Array/,
  );
});

// The command makes all its own values, so it may use `instanceof`.
test("the library tests for built-in classes with isA or schemaOfA", () => {
  const check =
    /(instanceof |v\.instance\()((Float|Int|Uint|Big)\w*Array|\w*ArrayBuffer|Array|Date|Map|Set|Error|URL)\b/;
  const files = readdirSync("src", { recursive: true }).filter(
    (name) => name.endsWith(".ts") && !name.startsWith("cli"),
  );
  expect(files.filter((name) => check.test(readFileSync(`src/${name}`, "utf8")))).toEqual([]);
});
