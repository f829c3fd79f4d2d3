// The textbooks' worked examples, checked against the lines that a student would read.
import { basename, join } from "node:path";
import { c45, crossValidate } from "orebody";
import { readTable } from "orebody/node";
import { describe, expect, test } from "vitest";
import { orebody, scratchFiles } from "../cli/support.js";

const file = scratchFiles();
const modelOf = (path, algorithm) => file(`${basename(path)}.${algorithm}.json`);
const squeezed = (text) => text.replace(/ +/g, " ");

async function printed(...args) {
  const { status, stdout, stderr } = await orebody(args);
  expect(status, stderr).toBe(0);
  return squeezed(stdout);
}

const sets = (settings) => settings.flatMap((setting) => ["--set", setting]);
const working = (path, algorithm, ...settings) =>
  printed(
    "train",
    path,
    "--algorithm",
    algorithm,
    ...sets(settings),
    "--cv",
    "0",
    "--explain",
    "--out",
    modelOf(path, algorithm),
  );
const why = (path, algorithm, query) => printed("explain", modelOf(path, algorithm), query);

function expectLines(text, ...lines) {
  for (const line of lines) expect(text).toContain(line);
}

describe.concurrent("Han, Kamber and Pei, Data Mining: Concepts and Techniques", () => {
  const buys = "samples/textbook/buys-computer.csv";

  test("information gain", async () => {
    expectLines(
      await working(buys, "id3"),
      "All rows: split on age (rows 14, classes 5 no + 9 yes, entropy 0.940)",
      "age = youth 5 3 no + 2 yes 0.971",
      "age 0.694 0.247 chosen\n income 0.911 0.029\n student 0.788 0.152\n credit_rating 0.892 0.048",
      "nodes 8, leaves 5",
    );
  });

  test("a plain train grows the whole tree", async () => {
    const text = await printed("train", buys);
    expect(text).toMatch(/leaves [5-9]/);
    expect(text).not.toContain("pruned");
  });

  test("naive Bayes", async () => {
    await working(buys, "naive-bayes", "alpha=0");
    expectLines(
      await why(buys, "naive-bayes", "samples/textbook/buys-computer-query.csv"),
      "prior 5/14 0.357 9/14 0.643",
      "age = youth 3/5 0.600 2/9 0.222",
      "income = medium 2/5 0.400 4/9 0.444",
      "student = yes 1/5 0.200 6/9 0.667",
      "credit_rating = fair 2/5 0.400 6/9 0.667",
      "product 0.00686 0.0282",
    );
  });
});

// Its table is Weka's, and is read from the folder of public files.
describe.runIf(process.env.OREBODY_DATA).concurrent("Witten, Frank and Hall, Data Mining", () => {
  const weather = join(process.env.OREBODY_DATA ?? "", "weka/weather.numeric.arff");

  test("J48", async () => {
    expectLines(
      await working(weather, "c45"),
      "outlook 0.694 0.247 0.247 1.577 0.156 chosen",
      "temperature ≤ 70 0.895 0.045 9 0.226 -0.181 0.940 ruled out: no net gain",
      "humidity ≤ 80 0.788 0.152 7 0.201 -0.049 1.000 ruled out: no net gain",
      "entropy 0.971, average gain 0.337",
      "temperature ≤ 75 0.551 0.420 2 0.200 0.220 0.971 0.227 below average gain",
      "leaves 5",
    );
    const days = await readTable(weather);
    const y = days.column("play");
    const { outOfFold } = crossValidate(c45(), days.drop("play"), y, { cv: 10, predictions: true });
    expect(y.filter((label, row) => label === outOfFold.predictions[row]).length).toBe(9);
  });

  test("naive Bayes with sample deviations", async () => {
    expectLines(
      await working(weather, "naive-bayes", "alpha=0", "ddof=1"),
      "temperature no 5 74.600 249.2 62.300 7.893",
      "temperature yes 9 73.000 304.0 38.000 6.164",
    );
    expectLines(
      await why(weather, "naive-bayes", "samples/textbook/weather-query.csv"),
      "temperature = 66 normal(74.600, 7.893) 0.0279 normal(73, 6.164) 0.0340",
      "product 0.000136 3.58e-5\n probability 0.792 0.208",
    );
  });
});

test.concurrent("Zhou, Machine Learning: the gain of a column with missing values", async () => {
  // The gain depends only on these counts of good and bad melons by colour.
  const counts = { green: [2, 2], dark: [4, 2], pale: [0, 4], "": [2, 1] };
  const rows = Object.entries(counts).flatMap(([colour, [good, bad]]) => [
    ...Array(good).fill(`${colour},yes`),
    ...Array(bad).fill(`${colour},no`),
  ]);
  expectLines(
    await working(file("melons.csv", ["colour,good", ...rows]), "id3"),
    "colour = dark 6 2 no + 4 yes 0.918",
    "colour is missing 3 1 no + 2 yes",
    "split known rows their entropy entropy after gain\n colour 14 0.985 0.679 0.252 chosen",
  );
});

describe.concurrent("Li Hang, Statistical Learning Methods", () => {
  test("AdaBoost", async () => {
    const points = "samples/textbook/adaboost-ten-points.csv";
    expectLines(
      await working(points, "adaboost", "nEstimators=3"),
      "Round 1: x ≤ 2.5: 1; x > 2.5: -1 (error 0.300, alpha is ln((1 − error) / error), alpha 0.847, half alpha 0.424",
      " 7 0.100 1 -1 wrong 0.233 0.167",
      "Round 2: x ≤ 8.5: 1; x > 8.5: -1 (error 0.214, alpha 1.299, half alpha 0.650",
      "Round 3: x ≤ 5.5: -1; x > 5.5: 1 (error 0.182, alpha 1.504, half alpha 0.752",
      " 10 0.0455 -1 1 wrong 0.205 0.125",
    );
  });

  test("the SVM", async () => {
    const points = "samples/textbook/svm-three-points.csv";
    expectLines(
      await printed(
        "train",
        points,
        "--algorithm",
        "svm",
        "--set",
        "kernel=linear",
        "--no-scale",
        "--cv",
        "0",
        "--explain",
      ),
      "raise row 1 and lower row 3 (slope 2, curvature 8, step 0.250",
      "intercept -2,",
      "1 0.250 0.250 on the margin\n 2 0.000 0.000 not a support vector\n 3 0.250 -0.250 on the margin",
      "x1 0.500\n x2 0.500",
    );
  });

  test("naive Bayes with a smoothed prior", async () => {
    const rows = "samples/textbook/bayes-fifteen-rows.csv";
    expectLines(await working(rows, "categorical-nb", "priorAlpha=1"), "1 9 (9+1)/(15+2) 0.588");
    expectLines(
      await why(rows, "categorical-nb", "samples/textbook/bayes-fifteen-rows-query.csv"),
      "X2 = S (3+1)/(6+3) 0.444 (1+1)/(9+3) 0.167\n product 0.0610 0.0327",
    );
  });
});

describe.concurrent("Tan, Steinbach and Kumar, Introduction to Data Mining", () => {
  const loans = "samples/textbook/loan-default.csv";

  test("Gini", async () => {
    expectLines(
      await working(loans, "cart"),
      "(rows 10, classes 7 No + 3 Yes, impurity 0.420, gain 0.120)",
      "Income ≤ 97.5 6 3 No + 3 Yes 0.500\n Income > 97.5 4 4 No 0.000",
      "Income ≤ 97.5 0.300 0.120",
      "The tree has 4 leaves",
    );
  });

  test("naive Bayes", async () => {
    expect(await working(loans, "naive-bayes", "alpha=0", "ddof=1")).toMatch(
      /Income No 7 110\S* 17850\S* 2975\S* 54.544/,
    );
  });
});
