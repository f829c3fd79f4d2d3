import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expectRefusal, json, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();
const times = (length, valueAt) => Array.from({ length }, (_, at) => valueAt(at));
const [IRIS, WINE] = ["samples/iris.csv", "samples/wine.csv"];

describe.concurrent("train", () => {
  test("pools the folds' mistakes", async () => {
    const { cv, pooled } = await json("train", IRIS, "--algorithm", "knn");
    const hits = pooled.confusion.reduce((sum, counts, at) => sum + counts[at], 0);
    expect(pooled.confusion.map((counts) => counts.reduce((a, b) => a + b))).toEqual([50, 50, 50]);
    expect(hits / 150).toBeCloseTo(cv.mean, 12);
    expect(pooled.kappa).toBeCloseTo((cv.mean - 1 / 3) / (2 / 3), 12);
  });

  test.each([
    [26, /^ +\. +5( +\.){24} \| b = a class with a long name, 11$/m],
    [40, /30 of 40 classes: those with the lowest recall/],
  ])("keeps %i long class names readable", async (classes, shown) => {
    const rows = times(
      classes * 5,
      (at) => `${(at % classes) + at / 1e4},"a class with a long name, ${10 + (at % classes)}"`,
    );
    const { stdout } = await orebody([
      "train",
      file(`${classes}.csv`, ["x,name", ...rows]),
      "--algorithm",
      "naive-bayes",
    ]);
    expect(stdout).toMatch(shown);
    expect(Math.max(...stdout.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(100);
  });

  test("leaves the columns in their own units if asked", async () => {
    const [scaled, raw] = await Promise.all(
      [[], ["--no-scale"]].map((more) => json("train", WINE, "--algorithm", "knn", ...more)),
    );
    expect([scaled.cv.mean > 0.9, raw.cv.mean < 0.8]).toEqual([true, true]);
    expect([scaled, raw].map(({ stderr }) => stderr.includes("--no-scale"))).toEqual([true, false]);
  });

  test("draws curves, of a tree that is not pruned behind the option's back", async () => {
    const page = file("curves.html");
    const found = await json(
      "train",
      WINE,
      "--learning-curve",
      "--validation-curve",
      "maxDepth=1,default",
      "--report",
      page,
    );
    expect(found.validationCurve.points.map(({ value, train }) => [value, train.mean === 1])).toEqual([
      [1, false],
      [null, true],
    ]);
    expect(found.learningCurve.points.map(({ value }) => value)).toEqual([14, 46, 78, 110, 142]);
    expect(readFileSync(page, "utf8").match(/aria-label="area"[^>]*><path[^>]*>(<\/path>)?<path/g)).toHaveLength(2 * 2); // Each is drawn for a phone too.
  });
});

describe.concurrent("--test", () => {
  const training = file(
    "train.data",
    times(60, (at) => `${at},5\t${"uv"[at % 2]}\t${at < 40 ? "low" : "high"}`),
  );
  const held = file("held.data", ["1,25\tu\tlow.", "2,5\tu\tlow.", "70,25\tv\thigh.", "3,25\tv\thigh.", "9,25\tu\t?"]);
  const flags = ["--delimiter", "tab", "--keep", "1", "--algorithm", "cart"];

  test.each(["train", "compare", "tune"])("scores the model of %s, and changes no choice", async (command) => {
    const [plain, { test: scored, stderr, ...rest }] = await Promise.all(
      [[], ["--test", held]].map((more) => json(command, training, ...flags, ...more)),
    );
    expect(scored).toMatchObject({
      scoring: "accuracy",
      score: 0.75,
      baseline: 0.5,
      rows: 4,
      copies: 1,
      kappa: 0.5,
      confusion: [
        [1, 1],
        [0, 2],
      ],
    });
    expect(stderr).toMatch(/Left out 1 test row.*full stop.*1 is a copy of a training row/s);
    const untimed = (result) => JSON.stringify({ ...result, stderr: undefined }).replace(/"seconds":[^,}]+/g, "");
    expect(untimed(rest)).toBe(untimed(plain));
  });

  test("gives the errors of a quantity, by the columns' names", async () => {
    const flat = file("flat.csv", ["x,note,y", ...times(20, (at) => `${(at * 7) % 20},a,${at % 2 ? 0.5 : 3.5}`)]);
    const other = file("other.csv", ["y,x", "5,1.5", "1,2.5"]);
    const found = await json(
      "train",
      flat,
      "--task",
      "regression",
      "--algorithm",
      "baseline",
      "--ignore",
      "note",
      "--test",
      other,
    );
    expect(found.test).toMatchObject({ scoring: "r2", score: -0.25, rmse: Math.sqrt(5), mae: 2, copies: 0 });
  });

  test("takes sparse rows of another width, and counts a new class as wrong", async () => {
    const sparse = file(
      "train.svm",
      times(20, (at) => `${at % 2} ${1 + (at % 2)}:${at + 1}`),
    );
    const { test: scored, stderr } = await json(
      "train",
      sparse,
      "--test",
      file("test.svm", ["0 1:3", "1 2:9 7:1", "2 1:50"]),
    );
    expect(scored).toMatchObject({ score: 2 / 3, copies: 1 });
    expect(stderr).toMatch(/1 row wrong whatever/);
  });

  test.each(
    [
      [["petal_length,species", "1,setosa"], /bad-0.csv: .*sepal_length/],
      [["sepal_length,sepal_width,petal_length,petal_width", "1,1,1,1"], /no column "species"/],
      [["sepal_length,sepal_width,petal_length,petal_width,species", "1,1,1,1,rose"], /have "rose", but .* "setosa"/],
    ].map((row, at) => [at, ...row]),
  )("says why a file will not do: %i", (at, lines, message) =>
    expectRefusal(["train", IRIS, "--test", file(`bad-${at}.csv`, lines)], message),
  );

  test("is never overwritten, or ignored in batches", async () => {
    await expectRefusal(["train", training, "--test", held, "--out", held], /held.data/);
    await expectRefusal(
      ["train", IRIS, "--algorithm", "naive-bayes", "--batch-rows", "50", "--test", IRIS],
      /no --test/,
    );
  });
});

describe.concurrent("compare", () => {
  test("calls only a significant lead a win, and overlays the ROC curves", async () => {
    const page = file("compared.html");
    const close = await orebody(["compare", IRIS, "--algorithm", "knn,svm", "--repeats", "2", "--report", page]);
    expect(close.stdout).toMatch(/No clear winner.* 10 folds in 2 repeats.*cannot tell it from (knn|svm) \(/);
    expect(readFileSync(page, "utf8")).toMatch(/ROC curves for all classes together.*knn \(area 0\.9/s);
    expect((await orebody(["compare", IRIS, "--algorithm", "knn"])).stdout).toMatch(/Best: knn.*beats each/);
    const { results, ties } = await json("compare", IRIS, "--algorithm", "knn");
    expect([results[0].pValue, results[1].pValue < 0.001, ties]).toEqual([1, true, []]);
  });

  test("cannot repeat folds in time order", () =>
    expectRefusal(["compare", IRIS, "--no-time", "--repeats", "2"], /leave out --repeats/));
});

test("describe gives correlations, and gains about a target", async () => {
  const page = file("described.html");
  const path = file("pairs.csv", [
    "up,down,flat,side",
    ...times(40, (at) => `${at},${-2 * at},1,${at < 20 ? "l" : "r"}`),
  ]);
  const { correlations, informationGain } = await json("describe", path, "--target", "side", "--report", page);
  expect(correlations.r[0]).toEqual([1, expect.closeTo(-1, 12), null]);
  expect(informationGain.columns.map(({ column, gain }) => [column, gain])).toEqual([
    ["up", 1],
    ["down", 1],
    ["flat", 0],
  ]);
  expect(readFileSync(page, "utf8")).not.toContain("NaN");
});

test("cluster sets known classes, which it never sees, against its clusters", async () => {
  const rows = times(20, (at) => `${(at < 10 ? 0 : 50) + ((at * 7) % 10) / 10},${at < 8 ? "a" : "b"}`);
  const found = await json(
    "cluster",
    file("known.csv", ["x,kind", ...rows]),
    "--target",
    "kind",
    "--set",
    "nClusters=2",
  );
  expect(Object.keys(found.clusters[0].profile)).toEqual(["x"]);
  expect(found.classesToClusters.counts.map((counts) => counts.toSorted((a, b) => a - b))).toEqual([
    [0, 8],
    [2, 10],
  ]);
  expect(found.classesToClusters.purity).toBe(0.9);
});
