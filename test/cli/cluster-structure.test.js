import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { blobs } from "../support/data.js";
import { json, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();
const { X, y } = blobs({ rows: 90, cols: 2, spread: 0 });
const records = X.map(([a, b], row) => ({
  shop: ["north", "south", "west"][y[row]],
  a: a + 20 * y[row],
  b: (b + 20 * (y[row] % 2)) * 1000,
}));
const MIXED = file("mixed.csv", ["shop,a,b", ...records.map((record) => Object.values(record).join())]);

test.concurrent("hierarchical chooses its cut, says so, and draws the top of the tree", async () => {
  const found = await json("cluster", MIXED, "--algorithm", "hierarchical", "--report", file("tree.html"));
  expect([found.nClusters, found.children.length, found.clusters.map(({ size }) => size)]).toEqual([
    3,
    89,
    [30, 30, 30],
  ]);
  expect(found.stderr).toContain("Chose 3 clusters");
  expect(readFileSync(file("tree.html"), "utf8")).toMatch(/A dendrogram.*29 of 89 merges/s);
});

test.concurrent("the terminal's dendrogram has a line for each row, and a threshold settles the cut", async () => {
  const settings = ["--no-scale", "--set", "linkage=single", "--set", "distanceThreshold=10"];
  const path = file("line.csv", ["x", "0.5", "11.5", "55.5"]);
  const { stdout, stderr } = await orebody(["cluster", path, "--algorithm", "hierarchical", ...settings]);
  expect(stdout).toMatch(/row 3 {2}─{44}┬\n.*row 1 {2}─{11}┬─{32}┘ +44\n.*row 2 {2}─{11}┘ +11/);
  expect(stderr).not.toContain("Chose");
});

test.concurrent("k-medoids measures mixed columns by Gower's distance, and shows rows of the file", async () => {
  const found = await json("cluster", MIXED, "--algorithm", "k-medoids", "--model", file("medoids.json"));
  expect(found.stderr).toContain("Gower");
  expect(found.medoids.map(({ values }) => values.shop).sort()).toEqual(["north", "south", "west"]);
  for (const { row, values } of found.medoids) expect(values).toEqual(records[row - 1]);
  expect(found.silhouette).toBeCloseTo(found.scan.find(({ k }) => k === 3).value, 9);
  expect((await json("predict", file("medoids.json"), MIXED)).predictions).toEqual(found.labels);
});
