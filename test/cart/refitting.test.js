import { cartRegressor, toFrame } from "orebody";
import { expect, test } from "vitest";
import { growTree } from "../../src/algorithms/cart/cart.js";
import { examplesOf } from "../../src/algorithms/cart/examples.js";
import { treeGrower } from "../../src/algorithms/cart/fast/grower.js";
import { blobs } from "../support/data.js";

test("a grower given new targets grows the tree of a fresh fit, and leaves the first targets alone", () => {
  const rows = blobs().X;
  const [first, second] = [0, 1].map((column) => Float64Array.from(rows, (row) => row[column] * row[2]));
  const [learner, before] = [cartRegressor({ maxDepth: 4 }), first.slice()];
  const examples = examplesOf({ X: toFrame(rows), targets: first }, "squared_error");
  const grow = treeGrower(growTree, examples, learner.options, {});
  const weights = new Float64Array(rows.length).fill(1);
  expect(grow(weights)).toEqual(learner.fit(rows, first).state.tree);
  expect(grow(weights, { y: second })).toEqual(learner.fit(rows, second).state.tree);
  expect(first).toEqual(before);
});
