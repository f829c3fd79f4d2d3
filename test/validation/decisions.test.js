import {
  associationRules,
  cart,
  choosePositive,
  compareLearners,
  crossValidate,
  crossValidateAsync,
  experimentNote,
  findCopies,
  findLeaks,
  fpGrowth,
  gridSearch,
  knn,
  permutationImportance,
  recallScore,
  repeatExperiment,
  scanGaussianMixture,
  scanKMeans,
  stratifiedKFold,
  Table,
  toSparse,
  trainTestSplit,
} from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";
import { range } from "./support.js";

describe("the positive class", () => {
  const X = range(100).map((row) => [row]);
  const y = range(100).map((row) => (row % 5 ? "well" : "ill"));
  const always = (label) => ({
    kind: "always",
    task: "classification",
    options: {},
    traits: {},
    fit: () => ({ predict: (rows) => rows.map(() => label) }),
  });

  test.each([
    [[0, 1], [1, 9], undefined, { label: 1, reason: "convention" }],
    [["YES", "no"], [9, 1], undefined, { label: "YES", reason: "convention" }],
    [["ill", "well"], [39, 61], undefined, { label: "ill", reason: "rarer" }],
    [["ill", "well"], [40, 60], undefined, undefined],
    [[0, 1, 2], [1, 5, 5], undefined, undefined],
    [[0, 1, 2], [1, 5, 5], "1", { label: 1, reason: "given" }],
    [["A", "a"], [5, 5], "a", { label: "a", reason: "given" }],
  ])("of %j with %j rows, given %s", (classes, counts, given, chosen) => {
    expect(choosePositive(classes, counts, given)).toEqual(chosen);
  });

  test("is the rarer one, and is named", async () => {
    const scoring = "recall";
    expect(
      recallScore(
        y,
        y.map(() => "well"),
      ),
    ).toBe(0);
    expect(crossValidate(always("well"), X, y, { scoring })).toMatchObject({ mean: 0, posLabel: "ill" });
    expect(crossValidate(always("well"), X, y, { scoring, posLabel: "Well" })).toMatchObject({
      mean: 1,
      posLabel: "well",
    });
    expect(compareLearners({ tree: cart() }, X, y, { scoring }).posLabel).toBe("ill");
    expect(permutationImportance(cart().fit(X, y), X, y, { scoring }).posLabel).toBe("ill");
    expect((await crossValidateAsync(cart(), X, y, { scoring, posLabel: "well" })).posLabel).toBe("well");
    expect(crossValidate(cart(), X, y)).not.toHaveProperty("posLabel");
  });

  test("is asked for where nothing decides, and may be one of many", () => {
    const three = range(100).map((row) => "aabc"[row % 4]);
    expect(() => crossValidate(cart(), X, three, { scoring: "f1" })).toThrow(/`posLabel`.*f1_macro/);
    expect(() => crossValidate(cart(), X, three, { posLabel: "d" })).toThrow(/"a", "b", "c"/);
    expect(crossValidate(always("b"), X, three, { scoring: "precision", posLabel: "b" }).mean).toBe(0.25);
  });

  test("of a note that names none is the greater label", () => {
    const search = (posLabel) =>
      experimentNote(gridSearch(cart(), { maxDepth: [1, 4] }, X, y, { scoring: "f1", posLabel }));
    expect(repeatExperiment(search(), X, y)).toMatchObject({ reproduced: true, posLabel: "ill" });
    const unnamed = search("well").replace(/,"posLabel":"well"/, "");
    expect(unnamed).not.toContain('"posLabel"');
    expect(repeatExperiment(unnamed, X, y)).toMatchObject({ reproduced: true, posLabel: "well" });
  });
});

describe("copies", () => {
  const { uniform } = generator(11);
  const originals = range(300).map((row) => [uniform(), uniform(), row % 9 ? uniform() : 0]);
  const labels = originals.map(() => (uniform() < 0.5 ? "a" : "b"));
  const [X, y] = [originals, labels].map((values) => [...values, ...values, ...values]);
  const nearest = knn({ nNeighbors: 1 });
  const straddles = (test) => test.some((row) => !test.includes((row + 300) % 900));

  test("cannot be remembered across folds, unless the folds are asked for", () => {
    const { mean, copies } = crossValidate(nearest, X, y);
    expect(copies).toBe(600);
    expect(mean).toBeLessThan(0.6);
    for (const options of [{ cv: stratifiedKFold() }, { shuffle: false }]) {
      expect(crossValidate(nearest, X, y, options).mean).toBeGreaterThan(0.9);
    }
    expect(crossValidate(nearest, X, y, { groups: range(900) }).mean).toBeLessThan(0.6);
  });

  test("are held out together, with the classes in proportion", () => {
    const { test: rows, yTest } = trainTestSplit(X, y);
    const count = (values) => values.filter((label) => label === "a").length;
    expect(straddles(rows)).toBe(false);
    expect(Math.abs(count(yTest) - count(y) / 4)).toBeLessThan(3);
    const search = gridSearch(nearest, { nNeighbors: [1] }, X, y);
    expect([straddles(search.testRows), search.copies, search.bestScore < 0.65]).toEqual([false, 600, true]);
  });

  test("are found when few, oversampled, gappy, sparse or text", () => {
    const gappy = originals.map(([a, b]) => [a, null, b]);
    const texts = originals.map(([a]) => `a message about the number ${a}`);
    for (const rows of [originals, gappy, texts]) expect(findCopies([...rows, ...rows.slice(0, 15)]).count).toBe(15);
    expect(findCopies([...originals, ...range(300).map((row) => originals[row % 5])]).count).toBe(300);
    expect(findCopies(toSparse({ rows: 900, cols: 3, data: Float64Array.from(X.flat()) })).count).toBe(600);
  });

  test("are not rows that repeat naturally", () => {
    const votes = range(600).map((row) => range(16).map(() => (uniform() < 0.1 === (row % 2 === 0) ? "y" : "n")));
    const places = range(600).map((row) => ["city", "region", "zone"].map((name) => name + (row % 30)));
    const blanks = [...originals, ...range(300).map(() => [0, 0, 0])];
    for (const rows of [originals, votes, places, blanks]) expect(findCopies(rows)).toBeUndefined();
  });
});

describe("leaks", () => {
  const { uniform } = generator(12);
  const kinds = (X, y) =>
    findLeaks(X, y)
      .map(({ column, kind }) => `${column}: ${kind}`)
      .sort();

  test.each([
    [200_000, 1],
    [6000, 5],
  ])("of a rare class in %i rows, beside %i others", (rows, common) => {
    const y = range(rows).map((row) => (row % Math.floor(rows / 200 + 50) === 7 ? "rare" : `c${row % common}`));
    const told = y.map((label) => label === "rare" && uniform() < 0.9);
    const columns = {
      amount: told.map((is) => (is ? uniform() : null)),
      reason: told.map((is) => (is ? "returned" : "none")),
      remark: told.map((is, row) => (is ? null : `paid in full on day ${row}`)),
      honest: y.map((label) => uniform() + (label === "rare" ? 0.3 : 0)),
    };
    const X = Table.fromColumns(columns, { types: { remark: "text" } });
    expect(kinds(X, y)).toEqual(["amount: predictor", "reason: predictor", "remark: predictor"]);
  });

  test("are a copy or a recoding only if every row agrees", () => {
    const x = range(30_000).map(() => 1 + uniform());
    const y = x.map((value) => Math.round(1000 * value ** 2) / 10);
    const fahrenheit = y.map((value) => Math.round(18 * value + 320) / 10);
    const X = Table.fromColumns({ x, fahrenheit, nearly: y.with(29_999, 0) });
    expect(kinds(X, y)).toEqual(["fahrenheit: recoding", "nearly: predictor", "x: predictor"]);
  });
});

test("an item is found as a number or as its text", () => {
  const baskets = [[39, 48], [39, 48], [7]];
  const rules = (rows, antecedent) =>
    associationRules(fpGrowth(rows, { minSupport: 0.5 }), { antecedent }).map((rule) => rule.consequent);
  expect(
    rules(
      baskets.map((items) => items.map(String)),
      [39],
    ),
  ).toEqual([["48"]]);
  expect(rules(baskets, ["39"])).toEqual([[48]]);
  expect(rules(baskets, ["039", 7])).toEqual([]);
});

test("a scan goes past ten clusters only while that pays", () => {
  const { uniform } = generator(13);
  const centres = range(14).map(() => range(4).map(() => 60 * uniform()));
  const blobs = range(700).map((row) => centres[row % 14].map((at) => at + uniform() + uniform() + uniform()));
  expect([scanKMeans(blobs).bestK, scanGaussianMixture(blobs).bestK]).toEqual([14, 14]);
  expect(scanKMeans(blobs, { ks: { from: 2, to: 10 } }).bestK).toBe(10);
  expect(scanKMeans(range(500).map(() => range(5).map(uniform))).bestK).toBeLessThanOrEqual(10);
});
