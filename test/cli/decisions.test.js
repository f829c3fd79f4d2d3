import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generator } from "../support/data.js";
import { expectRefusal, json, linesOf, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();
const { normal, uniform } = generator(1);
const rows = Array.from({ length: 500 }, () => [normal(), uniform()]);
const loans = file("loans.csv", [
  "debt,age,outcome",
  ...rows.map(([a, b]) => `${a},${b},${uniform() < 1 / (1 + Math.exp(1.5 - 1.5 * a)) ? "bad" : "good"}`),
]);
const prices = file("prices.csv", ["size,age,price", ...rows.map(([a, b]) => `${a},${b},${5 * a + 3 * b * normal()}`)]);

test.concurrent("train calibrates and chooses a threshold, which predict applies", async () => {
  const [model, report] = [file("loans.json"), file("loans.html")];
  const flags = ["--algorithm", "knn", "--calibrate", "--false-negative-cost", "5", "--out", model, "--report", report];
  const trained = await json("train", loans, ...flags);
  const { calibration, threshold } = trained.decisions;
  expect(calibration.logLoss).toBeLessThan(calibration.uncalibrated.logLoss);
  expect(threshold.value).toBe((threshold.falsePositives + 5 * threshold.falseNegatives) / 500);
  expect(threshold.value).toBeLessThan(threshold.plain);
  expect(trained.model).toMatchObject({ calibration: "sigmoid", posLabel: "bad" });
  expect(readFileSync(report, "utf8")).toContain("Reliability");
  const { predictions, probabilities } = await json("predict", model, loans, "--probabilities");
  expect(predictions).toEqual(probabilities.map(([bad]) => (bad >= trained.model.threshold ? "bad" : "good")));
  expect((await orebody(["explain", model])).stdout).toMatch(
    /Threshold: "bad" is predicted from a probability of 0\.\d/,
  );
});

test.concurrent("train gives intervals, which predict writes", async () => {
  const [model, out] = [file("prices.safetensors"), file("priced.csv")];
  const { decisions } = await json("train", prices, "--coverage", "0.8", "--out", model);
  expect(Math.abs(decisions.intervals.coverage - 0.8)).toBeLessThan(0.06);
  const { intervals, predictions } = await json("predict", model, prices, "--out", out);
  const [header, first] = linesOf(out);
  expect(header).toBe("size,age,price,prediction,prediction_low,prediction_high");
  expect(first.split(",").slice(3).map(Number)).toEqual([predictions[0], ...intervals[0]]);
});

test.concurrent("tune searches by ranking, and then decides", async () => {
  const model = file("tuned.json");
  const tuned = await json("tune", loans, "--grid", "maxDepth=2,3", "--threshold-for", "f1", "--out", model);
  const { truePositives, falsePositives, falseNegatives, trueNegatives } = tuned.decisions.threshold;
  expect([tuned.scoring, truePositives + falsePositives + falseNegatives + trueNegatives]).toEqual(["roc_auc", 100]);
  expect((await json("explain", model)).threshold).toBe(tuned.model.threshold);
});

test.concurrent.each([
  [[loans, "--coverage", "0.9"], /--coverage 0.9 is for regression/],
  [[prices, "--calibrate"], /--calibrate is for classification/],
  [[loans, "--threshold-for", "f1", "--false-positive-cost", "2"], /not both/],
  [["samples/iris.csv", "--false-positive-cost", "2"], /--positive LABEL/],
  [[loans, "--algorithm", "naive-bayes", "--batch-rows", "100", "--calibrate"], /not in batches/],
])("refuses wishes that do not suit the data, %#", (args, message) => expectRefusal(["train", ...args], message));

test.concurrent("a printed tree says that its leaves come before the threshold", async () => {
  const printed = async (...flags) => (await orebody(["train", loans, "--set", "maxDepth=2", ...flags])).stdout;
  expect(await printed("--false-negative-cost", "5")).toContain("likeliest class before the threshold");
  expect(await printed()).not.toContain("likeliest class before");
});

test.concurrent("a constraint is set by its column's name, and holds under intervals", async () => {
  const model = file("constrained.json");
  const flags = ["--algorithm", "gradient-boosting", "--set", "maxIter=5", "--set", "monotonicCst.size=-1"];
  await json("train", prices, ...flags, "--coverage", "0.8", "--out", model);
  const { predictions } = await json("predict", model, file("sizes.csv", ["size,age", "-2.5,0.5", "2.5,0.5"]));
  expect(predictions[1]).toBeLessThanOrEqual(predictions[0]);
  await expectRefusal(["train", prices, ...flags, "--set", "monotonicCst=1"], /cannot have entries too/);
});
