import { expect, test } from "vitest";
import { json, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();

test("train and explain show coefficients in the file's units", async () => {
  const rows = Array.from({ length: 60 }, (_, row) => {
    const [area, isOld] = [30 + ((row * 37) % 101) + 0.5, row % 3 === 0];
    return `${area},${isOld ? "old" : "new"},${100 + 12 * area + (isOld ? -40 : 40) + 0.001 * Math.sin(row)}`;
  });
  file("flats.csv", ["area,age,rent", ...rows]);
  const keep = ["--keep", "area", "--out", file("flats.json")];
  const { stdout } = await orebody(["train", file("flats.csv"), "--algorithm", "linear-regression", ...keep]);
  expect(stdout).toMatch(/\(intercept\) +100\.0.*\n +area +12\.0/);
  expect(stdout).toMatch(/age=old +-40\.0/);
  const { coefficients } = await json("explain", file("flats.json"));
  expect(coefficients.features).toEqual(["area", "age=new", "age=old"]);
  expect(coefficients.coef[0][0]).toBeCloseTo(12, 4);
});

test("only logistic regression has odds ratios", async () => {
  const train = async (name) => (await orebody(["train", "samples/loans.csv", "--algorithm", name])).stdout;
  expect(await train("logistic-regression")).toMatch(/coefficient +odds ratio +against/);
  expect(await train("linear-svm")).toMatch(/Coefficients of the score for .*\n +column +coefficient\n/);
});
