import { describe, expect, test } from "vitest";
import { Ensemble } from "../../src/algorithms/trees/ensemble.ts";
import { joinTrees } from "../../src/algorithms/trees/packed-trees.ts";
import { generator } from "../support/data.js";

/** Two of these are more than is unpacked at once. */
const LEAVES = 2 ** 19;
const TREES = 5;

/** A full tree in which each level tests the same column. Column 1 is a category. */
function fullTree(tree, isClassifier) {
  const nodes = new Uint8Array(2 * LEAVES - 1).fill(1, 0, LEAVES - 1).fill(3, 0, 1);
  const { uniform } = generator(tree + 1);
  const filled = (type, length, at) => new type(length).map((_, place) => at(place));
  // Every second leaf of a classifier has both classes.
  const twoLeaves = [1, tree % 2, 2, 0, 1];
  return {
    nodes,
    thresholds: filled(Float64Array, LEAVES - 2, uniform),
    subsets: Uint8Array.of(1, tree % 3),
    leafClasses: filled(Uint8Array, isClassifier ? 2.5 * LEAVES : 0, (at) => twoLeaves[at % 5]),
    leafValues: filled(Float64Array, LEAVES, isClassifier ? (at) => Math.abs((at % 2) - (at >> 1) / LEAVES) : uniform),
  };
}

describe.each([true, false])("millions of nodes, with classes: %s", (isClassifier) => {
  const schema = { width: 2, columns: [{ name: "x" }, { name: "kind", levels: ["a", "b", "c"] }] };
  const names = { schema, ...(isClassifier && { classes: [0, 1] }) };
  const { uniform, below } = generator(9);
  const X = { rows: 8, cols: 2, data: Float64Array.from({ length: 16 }, (_, at) => (at % 2 ? below(3) : uniform())) };

  test("answer as their trees do one by one", () => {
    const trees = Array.from({ length: TREES }, (_, tree) => fullTree(tree, isClassifier));
    const alone = trees.map((tree) => new Ensemble(tree, names));
    const weights = Float64Array.from(trees, (_, tree) => tree + 1);
    const whole = new Ensemble(joinTrees(trees), names, weights);
    const answers = alone.map((tree) => tree.totals(X).data);
    const sumOf = (kept) =>
      answers[0].map((_, at) => kept.reduce((sum, tree) => sum + weights[tree] * answers[tree][at], 0));

    expect(whole.totals(X).data).toEqual(sumOf([0, 1, 2, 3, 4]));
    expect(whole.totals(X, Uint8Array.of(0, 255, 0, 255, 0)).data).toEqual(sumOf([0, 2, 4]));
    expect(Array.from(whole.stages(X), ({ data }) => data.slice())[2]).toEqual(sumOf([0, 1, 2]));
    expect(whole.answerAt(whole.roots[3] + LEAVES + 6)).toEqual(alone[3].answerAt(LEAVES + 6));
    expect(whole.routes.firstChild[whole.roots[4]]).toBe(whole.roots[4] + 1);
  });
});
