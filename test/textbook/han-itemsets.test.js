// Han, Kamber and Pei, "Data Mining: Concepts and Techniques": nine baskets at a count of 2.
import { apriori, associationRules, fpGrowth } from "orebody";
import { readBaskets } from "orebody/node";
import { expect, test } from "vitest";
import { json } from "../cli/support.js";

const FILE = "samples/textbook/nine-baskets.csv";
const baskets = await readBaskets(FILE);
const braces = (items) => `{${items.join(", ")}}`;

function worked(run, input, options) {
  const steps = [];
  const result = run(input, { ...options, onStep: (step) => steps.push(step) });
  return { result, steps, rowsOf: (title) => steps.find((step) => step.title === title).table.rows };
}

function expectEndsInResult({ result, steps }) {
  expect(result.size).toBe(13);
  const rows = [...result].map(({ items, count, support }) => [braces(items), count, support]);
  expect(steps.at(-1).table.rows.toSorted()).toEqual(rows.sort());
}

test("Apriori's join makes six triples, and four are pruned", () => {
  const working = worked(apriori, baskets, { minCount: 2 });
  const { rowsOf, steps, result } = working;
  expect(rowsOf("Level 1").map(([, count]) => count)).toEqual([6, 7, 6, 2, 2]);
  expect(rowsOf("Level 2").map(([, count]) => count)).toEqual([4, 4, 1, 2, 4, 2, 2, 0, 1, 0]);
  expect(rowsOf("Level 3")).toEqual([
    ["{I1, I2, I3}", 2, "kept"],
    ["{I1, I2, I5}", 2, "kept"],
    ["{I1, I3, I5}", null, "pruned: {I3, I5} is not frequent"],
    ["{I2, I3, I4}", null, "pruned: {I3, I4} is not frequent"],
    ["{I2, I3, I5}", null, "pruned: {I3, I5} is not frequent"],
    ["{I2, I4, I5}", null, "pruned: {I4, I5} is not frequent"],
  ]);
  expect(rowsOf("Level 4")).toEqual([["{I1, I2, I3, I5}", null, "pruned: {I1, I3, I5} is not frequent"]]);
  expect(result.levels[2]).toEqual({ length: 3, candidates: 6, pruned: 4, kept: 2 });
  expect(steps.filter(({ kind }) => kind === "level").map(({ facts }) => facts)).toMatchObject(result.levels);
  expectEndsInResult(working);
});

test("FP-growth shows the tree, and each item's conditional tree", () => {
  const working = worked(fpGrowth, baskets, { minCount: 2 });
  const countsIn = (title) => Object.fromEntries(working.rowsOf(title));
  expect(working.rowsOf("Items by falling count").map(([item]) => item)).toEqual(["I2", "I1", "I3", "I4", "I5"]);
  expect(countsIn("The FP-tree")).toEqual({
    I2: 7,
    "I2 › I1": 4,
    "I2 › I1 › I3": 2,
    "I2 › I1 › I3 › I5": 1,
    "I2 › I1 › I4": 1,
    "I2 › I1 › I5": 1,
    "I2 › I3": 2,
    "I2 › I4": 1,
    I1: 2,
    "I1 › I3": 2,
  });
  const titles = ["Conditional pattern base of", "Conditional FP-tree of", "Itemsets grown from"];
  expect(["I5", "I4", "I3", "I1"].map((item) => titles.map((title) => countsIn(`${title} ${item}`)))).toEqual([
    [
      { "{I2, I1}": 1, "{I2, I1, I3}": 1 },
      { I2: 2, "I2 › I1": 2 },
      { "{I5}": 2, "{I2, I5}": 2, "{I1, I5}": 2, "{I2, I1, I5}": 2 },
    ],
    [{ "{I2, I1}": 1, "{I2}": 1 }, { I2: 2 }, { "{I4}": 2, "{I2, I4}": 2 }],
    [
      { "{I2, I1}": 2, "{I2}": 2, "{I1}": 2 },
      { I2: 4, "I2 › I1": 2, I1: 2 },
      { "{I3}": 6, "{I2, I3}": 4, "{I1, I3}": 4, "{I2, I1, I3}": 2 },
    ],
    [{ "{I2}": 4 }, { I2: 4 }, { "{I1}": 6, "{I2, I1}": 4 }],
  ]);
  expectEndsInResult(working);
});

test("of the six rules from {I1, I2, I5}, three reach 70% and three are shown as rejected", () => {
  const { result, steps, rowsOf } = worked(associationRules, apriori(baskets, { minCount: 2 }), { minConfidence: 0.7 });
  const ofTriple = (title) =>
    Object.fromEntries(rowsOf(title).filter(([rule]) => ["I1", "I2", "I5"].every((item) => rule.includes(item))));
  expect(ofTriple("Rejected rules")).toEqual({
    "{I1, I2} ⇒ {I5}": "2 / 4",
    "{I1} ⇒ {I2, I5}": "2 / 6",
    "{I2} ⇒ {I1, I5}": "2 / 7",
  });
  expect(ofTriple("Rules from the itemsets")).toEqual({
    "{I1, I5} ⇒ {I2}": "2 / 2",
    "{I2, I5} ⇒ {I1}": "2 / 2",
    "{I5} ⇒ {I1, I2}": "2 / 2",
  });
  expect(steps.at(-1).table.rows.map(([rule, , confidence, , lift]) => [rule, confidence, lift])).toEqual(
    result.map((rule) => [`${braces(rule.antecedent)} ⇒ ${braces(rule.consequent)}`, rule.confidence, rule.lift]),
  );
});

test("the command shows that working, down to the rules", async () => {
  const flags = ["--set", "minCount=2", "--min-confidence", "0.7", "--explain"];
  const { steps, levels, rules } = await json("rules", FILE, ...flags);
  expect(levels[2]).toMatchObject({ candidates: 6, pruned: 4 });
  expect(steps.slice(-2).map(({ table }) => table.rows.length)).toEqual([18, 6]);
  expect(rules).toHaveLength(6);
});
