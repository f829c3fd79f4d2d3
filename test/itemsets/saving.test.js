import { apriori, associationRules, loadModel, ModelFileError } from "orebody";
import { expect, test } from "vitest";
import { saveModel } from "../../src/data/saving.js";

const itemsets = apriori([["a", "b"], ["a", "b"], ["a"]]);
const ints = (...values) => Int32Array.from(values);
const forge = ({ tree, ...changes }) =>
  saveModel({ kind: "itemsets", state: { ...itemsets.state, ...changes, tree: { ...itemsets.state.tree, ...tree } } });

test("itemsets keep their levels through saving", () => {
  const loaded = loadModel(forge({}));
  expect([loaded.levels, loaded.basketCount, [...loaded]]).toEqual([itemsets.levels, 3, [...itemsets]]);
});

test.each([
  ["a cycle", { tree: { parents: ints(-1, 0, 0, 3) } }],
  ["a second root", { tree: { parents: ints(-1, -1, 0, 2) } }],
  ["an unknown item", { tree: { lastItems: ints(-1, 0, 2, 0) } }],
  ["a repeated item", { tree: { lastItems: ints(-1, 0, 1, 1) } }],
  ["unordered siblings", { tree: { lastItems: ints(-1, 1, 1, 0) } }],
  ["a count above the baskets", { tree: { counts: ints(0, 4, 2, 2) } }],
  ["no count", { tree: { counts: ints(0, 3, 0, 2) } }],
  ["too few counts", { tree: { counts: ints(0, 3) } }],
  ["an unknown node", { listed: ints(4) }],
  ["no baskets", { basketCount: 0 }],
  ["twin names", { items: ["a", "a"] }],
])("itemsets with %s are refused", (_, changes) => {
  expect(() => loadModel(forge(changes))).toThrow(ModelFileError);
});

test("rules keep their items' types and order through saving, and name each item once a side", () => {
  const basket = [1, "1", "a long name", -2.5];
  const rules = associationRules(apriori([basket, basket, [1]]));
  const text = JSON.stringify(rules);
  expect([...loadModel(text)]).toEqual([...rules]);
  expect(text.match(/a long name/g)).toHaveLength(2);
});

test("counts that contradict each other give no rules", () => {
  const loaded = loadModel(forge({ tree: { counts: ints(0, 1, 2, 2) } }));
  expect(() => associationRules(loaded)).toThrow(ModelFileError);
});

test.each([
  ["NaN", { conviction: Float64Array.of(Number.NaN) }],
  ["a short column", { lift: Float64Array.of() }],
  ["an empty side", { consequent: [[]] }],
  ["an empty packed side", { consequent: { items: ["b"], sizes: ints(0), members: ints() } }],
  ["an unknown item", { consequent: { items: ["b"], sizes: ints(1), members: ints(1) } }],
  ["too few items", { consequent: { items: ["b"], sizes: ints(2 ** 30), members: ints(0) } }],
])("rules with %s are refused", (_, changes) => {
  const measures = ["count", "support", "confidence", "lift", "leverage", "conviction"];
  const columns = Object.fromEntries(measures.map((name) => [name, Float64Array.of(1)]));
  const state = { antecedent: [["a"]], consequent: [["b"]], ...columns };
  expect(loadModel(saveModel({ kind: "associationRules", state }))).toHaveLength(1);
  expect(() => loadModel(saveModel({ kind: "associationRules", state: { ...state, ...changes } }))).toThrow(
    ModelFileError,
  );
});
