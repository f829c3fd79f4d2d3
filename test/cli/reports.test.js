import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { LETTERS, upTo } from "../report/gallery.js";
import { json, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();

async function report(...args) {
  const { status, stdout, stderr } = await orebody([...args, "--report", file("report.html")]);
  expect(status, stderr).toBe(0);
  const { document } = parseHTML(readFileSync(file("report.html"), "utf8"));
  const texts = (selector) => Array.from(document.querySelectorAll(selector), ({ textContent }) => textContent.trim());
  expect(texts(".failure")).toEqual([]);
  return { stdout, stderr, texts };
}

test("predicted numbers are all counted, however the file is batched", async () => {
  const training = file("line.csv", ["x,y", ...upTo(40, (at) => `${at},${2 * at + 0.5}`)]);
  await orebody(["train", training, "--algorithm", "linear-regression", "--cv", "0", "--out", file("line.json")]);
  const rows = file("more.csv", ["x,y", ...upTo(3000, (at) => `${at},${2 * at}`)]);
  const { texts } = await report("predict", file("line.json"), rows, "--batch-rows", "70");
  expect(texts(".desk rect title")).toEqual(upTo(12, () => "250"));
  expect(texts(".desk figcaption")).toEqual(["Showing 2500 of 3000 points: a random sample."]);
});

test("26 classes each have a curve and their counts, which are said to be cross-validated", async () => {
  const letters = file("letters.csv", ["x,y", ...upTo(260, (at) => `${(at % 26) + at / 1000},${LETTERS[at % 26]}`)]);
  const { texts } = await report("train", letters, "--algorithm", "gaussian-nb");
  expect(texts("h2")).toContain("Confusion matrix, cross-validated");
  expect(texts(".desk .key span").filter((name) => name.includes("area"))).toHaveLength(26);
  expect(texts(".scroll .heatmap td.number").reduce((sum, count) => sum + Number(count), 0)).toBe(260);
});

test("what only the report needs cannot fail the run", async () => {
  // Shuffling columns needs a fit on three quarters of the rows, which are too few for so many neighbours.
  const rows = file("sixty.csv", ["x,y", ...upTo(60, (at) => `${(at * 7) % 60},${at % 3 ? "p" : "q"}`)]);
  const { texts } = await report("train", rows, "--algorithm", "knn", "--cv", "0", "--set", "nNeighbors=55");
  expect(texts("header li").join()).toContain("The report leaves out the columns' importances");
});

test("tune names its algorithm", async () => {
  const { texts } = await report("tune", "samples/iris.csv", "--algorithm", "knn");
  expect(texts("h1")).toEqual(["Tuning knn on iris.csv"]);
});

test("a cluster's commonest value comes with its share", async () => {
  const lines = upTo(40, (at) => (at < 20 ? `${at / 100},${at < 15 ? "red" : "blue"}` : `${50 + at / 100},blue`));
  const { stdout } = await report(
    "cluster",
    file("colours.csv", ["x,colour", ...lines]),
    "--set",
    "nClusters=2",
    "--keep",
    "colour",
  );
  expect(stdout).toContain("red (75%)");
  expect(stdout).toContain("blue (100%)");
});

test("the terminal says how many rules it leaves out", async () => {
  const { rules } = await json("rules", "samples/baskets.csv");
  const { stdout } = await report("rules", "samples/baskets.csv", "--top", "3");
  expect(stdout).toContain(`(3 of ${rules.length} rules)`);
});
