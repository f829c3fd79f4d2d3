import { readFileSync } from "node:fs";
import { columnOf, loadModel, toRows } from "orebody";
import { expect, test } from "vitest";
import { loans } from "../reasons/support.js";
import { expectClose } from "../support/expect.js";
import { expectRefusal, json, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();

/** Trains on a file of loans, and gives its path and the saved model's. */
async function trained(algorithm, target, rows = 120) {
  const { X, [target]: y } = loans({ rows });
  const lines = X.map((row, at) => [...Object.values(row), y[at]].join());
  const path = file(`${algorithm}-${target}.csv`, [[...Object.keys(X[0]), target].join(), ...lines]);
  const saved = file(`${algorithm}-${target}.json`);
  await json("train", path, "--algorithm", algorithm, "--cv", "0", "--out", saved);
  return { X, path, saved, model: loadModel(readFileSync(saved, "utf8")) };
}

test.concurrent("explain gives the library's contributions beside the file's own values", async () => {
  const { X, path, saved, model } = await trained("linear-svm", "repaid");
  const { explanations, meanContributions } = await json("explain", saved, path);
  const { base, values, features } = model.contributions(X);
  const { contributions } = explanations[2];
  expect(contributions).toMatchObject({ class: "yes", scale: "score", base });
  expectClose(contributions.total, model.decisionFunction(X)[2], 1e-12, 1);
  const expected = features.map((feature, at) => ({
    feature,
    value: X[2][feature],
    contribution: toRows(values)[2][at],
  }));
  expect(contributions.values).toEqual(expected.sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution)));
  expect(meanContributions).toMatchObject({ rows: 120, sampled: 120 });
  for (const { feature, meanAbsolute } of meanContributions.values) {
    expectClose(
      meanAbsolute,
      columnOf(values, features.indexOf(feature)).reduce((sum, value) => sum + Math.abs(value), 0) / 120,
    );
  }
  const { stdout } = await orebody(["explain", saved, path, "--row", "3", "--report", file("why.html")]);
  expect(stdout).toMatch(/Row 3: contributions to the score of yes\n.*\n\s+\(base\)[\s\S]*\(total\)/);
  const signed = expected.map(({ contribution }) => `${contribution > 0 ? "+" : ""}${contribution.toFixed(3)}`);
  for (const text of signed.slice(0, 3)) expect(stdout).toContain(text);
  expect(readFileSync(file("why.html"), "utf8")).toContain(`>${signed[0]}</span>`);
});

test.concurrent("with three classes, a row is about its prediction unless --class says otherwise", async () => {
  const { X, path, saved, model } = await trained("c45", "grade", 1500);
  const [own, named] = await Promise.all([json("explain", saved, path), json("explain", saved, path, "--class", "b")]);
  for (const { prediction, contributions } of own.explanations) expect(contributions.class).toBe(prediction);
  expectClose(
    named.explanations.map(({ contributions }) => contributions.total),
    columnOf(model.predictProba(X), 1).slice(0, 5),
    1e-12,
    1,
  );
  expect(named.meanContributions).toMatchObject({ class: "b", rows: 1500, sampled: 1000 });
  const { values, features } = model.contributions(X, { class: "b" });
  const [{ feature, meanAbsolute }] = named.meanContributions.values;
  expectClose(
    meanAbsolute,
    columnOf(values, features.indexOf(feature)).reduce((sum, value) => sum + Math.abs(value), 0) / 1500,
    0.05,
  );
  await expectRefusal(["explain", saved, path, "--class", "z"], /no class "z".*--class a/);
});

test.concurrent("a forest of version 1 is still explained, with a note", async () => {
  const saved = "test/fixtures/models/v1/randomForest.json";
  const model = loadModel(JSON.parse(readFileSync(saved, "utf8")).model);
  const path = file("old.csv", [
    new Array(model.schema.width).fill(1.5).join(),
    new Array(model.schema.width).fill(2.5).join(),
  ]);
  const { explanations, stderr } = await json("explain", file("old.json", [JSON.stringify(model)]), path);
  expect(explanations.map((explanation) => Object.keys(explanation))).toEqual(
    new Array(2).fill(["row", "prediction", "steps"]),
  );
  expect(stderr).toContain("Fit it again");
});
