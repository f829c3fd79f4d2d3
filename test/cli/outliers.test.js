import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generator } from "../support/data.js";
import { expectRefusal, json, linesOf, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();
const { normal } = generator(1);
const sale = (row) =>
  `A${100 + row},${row % 2 ? "north" : "south"},${(50 + 5 * normal()).toFixed(2)},${normal().toFixed(2)}`;
const lines = Array.from({ length: 120 }, (_, row) => sale(row)).with(16, "A116,south,950.50,0.10");
const sales = file("sales.csv", ["id,region,price,change", ...lines]);

test.each(["isolation-forest", "local-outlier-factor"])("%s ranks, writes, saves and explains", async (algorithm) => {
  const [model, scores] = [file("model.json"), file("scores.csv")];
  const found = await json(
    "outliers",
    sales,
    "--algorithm",
    algorithm,
    "--top",
    "3",
    "--model",
    model,
    "--out",
    scores,
  );
  expect(found.top).toHaveLength(3);
  expect(found.top[0]).toMatchObject({ row: 17, values: { id: "A116" }, unusual: [{ column: "price", value: 950.5 }] });
  expect(linesOf(scores)).toHaveLength(121);
  expect(linesOf(scores)[17]).toBe(`A116,south,950.50,0.10,${found.top[0].score},true`);

  const later = file("later.csv", ["region,price,change", "north,50,0", "north,2000,9"]);
  const predicted = await json("predict", model, later);
  expect(predicted.predictions).toEqual([1, -1]);
  expect(predicted.scores.map((score) => score > found.threshold)).toEqual([false, true]);
  const { explanations } = await json("explain", model, later, "--row", "2");
  expect(Object.values(explanations[0].steps.find(({ kind }) => kind === "verdict").facts)).toEqual([
    predicted.scores[1],
    found.threshold,
  ]);
});

test("it prints the working, the row and its unusual value, and draws the scores", async () => {
  const { stdout } = await orebody(["outliers", sales, "--explain", "--report", file("report.html")]);
  expect(stdout).toMatch(/c\(sample size\)[\s\S]*17 +0\.\d+ +A116 +south +950\.5[\s\S]*row 17 +price = 950\.5 is high/);
  expect(readFileSync(file("report.html"), "utf8")).toMatch(/<svg[\s\S]*threshold/);
});

test.concurrent.each([
  [["outliers", sales, "--algorithm", "dbscan"], /does not do detection/],
  [["cluster", sales, "--algorithm", "isolation-forest"], /does not do clustering/],
  [["outliers", sales, "--out", file("rows.json")], /CSV/],
  [["outliers", sales, "--out", sales], /is an input/],
])("refusal %#", (args, message) => expectRefusal(args, message));
