import { clusterProfiles, explore, findRules, poseProblem, toSparse } from "orebody";
import { expect, test } from "vitest";
import { generator } from "../support/data.js";

const { uniform } = generator(3);

test("the names of a few points are no feature, but a small table's categories are", () => {
  const points = ["P", "Q", "R", "S", "T", "U"].map((point, at) => ({ point, colour: "rg"[at % 2], x: at ** 2 % 7 }));
  expect(explore(points).X.names).toEqual(["colour", "x"]);
});

test("more than ten clusters are found, and profiled in the table's own units", () => {
  const places = Array.from({ length: 14 * 12 }, (_, row) => {
    const [east, north] = [(row % 14) % 4, Math.floor((row % 14) / 4)];
    return { east: 1000 * east + 20 * uniform(), north: north + uniform() / 50 };
  });
  const exploration = explore(places);
  const { learner, scan } = exploration.clusterer();
  const profiles = clusterProfiles(exploration.X, learner.fit(exploration.X).labels);
  expect([scan.bestK, new Set(profiles.map(({ size }) => size))]).toEqual([14, new Set([12])]);
  expect(Math.max(...profiles.map(({ profile }) => profile.east))).toBeCloseTo(3010, -2);
  expect(exploration.notes.flatMap(({ remedies }) => remedies)).toContainEqual({ option: "scale", value: false });
});

test("EM gets the covariance that the rows can support", () => {
  const typeFor = (cols) => {
    const rows = Array.from({ length: 120 }, () => Array.from({ length: cols }, uniform));
    return explore(rows).clusterer("em", { nComponents: 2 }).learner.options.learner.options.covarianceType;
  };
  expect([typeFor(3), typeFor(200)]).toEqual(["full", "diag"]);
});

test("rows too wide to be made dense get a learner that keeps them sparse", () => {
  const [X, y] = [toSparse([[1], [2], [3], [4]]), ["a", "a", "b", "b"]];
  expect([1, 2 ** 24].map((cols) => poseProblem({ X: { ...X, cols }, y }).defaultAlgorithm)).toEqual([
    "cart",
    "linear-svm",
  ]);
});

test("wide rows of a quantity get ridge, and text gets a linear model with a note", () => {
  const X = { ...toSparse([[1], [2], [3], [4]]), cols: 2 ** 24 };
  expect(poseProblem({ X, y: [0.5, 1.5, 2.25, 3] }, { task: "regression" }).defaultAlgorithm).toBe("ridge");
  const rows = Array.from({ length: 60 }, (_, at) => ({
    review: `the ${at % 2 ? "fine" : "awful"} meal that we had on day ${at} of the trip`,
    liked: at % 2 ? "yes" : "no",
  }));
  const problem = poseProblem(rows);
  const isNoted = () => problem.notes.some((note) => String(note).includes("Chose linear-svm"));
  problem.contenders();
  expect(isNoted()).toBe(false);
  expect([problem.learner().options.learner.kind, isNoted()]).toEqual(["linearSvm", true]);
});

test("rules get a support and a confidence that suit the baskets, unless they are given", () => {
  const baskets = Array.from({ length: 40 }, (_, row) => (row % 4 ? ["tea", "milk"] : ["tea", `rare${row}`]));
  const { rules, notes } = findRules(baskets);
  expect(rules.map(({ antecedent, confidence }) => [antecedent[0], confidence]).sort()).toEqual([
    ["milk", 1],
    ["tea", 0.75],
  ]);
  expect(notes.flatMap(({ remedies }) => remedies)).toEqual([{ option: "minSupport" }, { option: "minConfidence" }]);
  expect(findRules(baskets, { minSupport: 0.5, minConfidence: 0.9 })).toMatchObject({
    rules: { length: 1 },
    notes: [],
  });
});

test("the one category beside prose is its label, and the prose is what is clustered", () => {
  const notes = Array.from({ length: 60 }, (_, row) => ({
    kind: ["a", "b"][row % 2],
    note: `this is note ${row} of them all.`,
  }));
  expect(explore(notes)).toMatchObject({ known: "kind", X: { names: ["note"] } });
});
