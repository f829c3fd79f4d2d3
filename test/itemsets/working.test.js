import { apriori, associationRules, fpGrowth } from "orebody";
import { expect, test } from "vitest";
import { nextCandidates } from "../../examples/from-scratch/apriori.ts";
import { randomBaskets } from "./support.js";

// Worked by hand. The counts are b 7, a 6, c 6, d 2, e 2.
const baskets = ["abe", "bd", "bc", "abd", "ac", "bc", "ac", "abce", "abc"].map((basket) => [...basket]);

function stepsOf(run) {
  const steps = [];
  run((step) => steps.push(step));
  return steps;
}

test("Apriori reports the candidates that each level made, pruned and kept", () => {
  expect(apriori(baskets, { minCount: 2 }).levels).toEqual([
    { length: 1, candidates: 5, pruned: 0, kept: 5 },
    { length: 2, candidates: 10, pruned: 0, kept: 6 },
    { length: 3, candidates: 2, pruned: 0, kept: 2 },
  ]);
  const fork = ["xa", "xb", "a", "a", "b", "b"].map((basket) => [...basket]);
  const levels = stepsOf((onStep) => apriori(fork, { minCount: 1, onStep })).filter(({ kind }) => kind === "level");
  expect(levels[1].table.rows).toEqual([
    ["{a, b}", 0, "too rare"],
    ["{a, x}", 1, "kept"],
    ["{b, x}", 1, "kept"],
  ]);
  expect(levels[2].facts).toEqual({ length: 3, candidates: 1, pruned: 1, counted: 0, kept: 0 });
  expect(levels[2].table.rows).toEqual([["{a, b, x}", null, "pruned: {a, b} is not frequent"]]);
});

test("Apriori counts exactly the candidates that the from-scratch prune leaves", () => {
  const itemsets = apriori(randomBaskets({ rows: 200, items: 42, density: 0.12, seed: 4 }), { minCount: 8 });
  expect(itemsets.levels.length).toBeGreaterThan(2);
  for (const { length, candidates, pruned } of itemsets.levels.slice(2)) {
    const shorter = [...itemsets].map(({ items }) => items).filter((items) => items.length === length - 1);
    expect(candidates - pruned).toBe(nextCandidates(shorter.sort()).length);
  }
});

test("FP-growth reports its tree and each item's pattern base", () => {
  const steps = stepsOf((onStep) => fpGrowth(baskets, { minCount: 2, onStep }));
  const tree = steps.find(({ kind }) => kind === "tree");
  expect(tree.facts.nodes).toBe(10);
  expect(tree.table.rows.slice(0, 3)).toEqual([
    ["b", 7],
    ["b › a", 4],
    ["b › a › c", 2],
  ]);
  const [base, grown] = steps.filter(({ title }) => title.endsWith(" e"));
  expect(Object.fromEntries(base.table.rows)).toEqual({ "{b, a}": 1, "{b, a, c}": 1 });
  expect(Object.fromEntries(grown.table.rows)).toEqual({ "{e}": 2, "{b, e}": 2, "{a, e}": 2, "{b, a, e}": 2 });
});

test("rules report their divisions", () => {
  const itemsets = fpGrowth(baskets, { minCount: 2 });
  const [step] = stepsOf((onStep) => associationRules(itemsets, { antecedent: "d", onStep }));
  expect(step.table.rows).toEqual([["{d} ⇒ {b}", "2 / 2", 1, "7 / 9", 9 / 7]]);
});

test("a long table says how long it is", () => {
  const many = randomBaskets({ rows: 200, items: 42, density: 0.12, seed: 4 });
  const counted = { level: "candidates", tree: "nodes", base: "paths", growth: "itemsets", itemsets: "itemsets" };
  for (const mine of [apriori, fpGrowth]) {
    const steps = stepsOf((onStep) => mine(many, { minCount: 2, onStep })).filter(({ table }) => table);
    expect(steps.some(({ table }) => table.whole)).toBe(true);
    for (const { kind, facts, table } of steps)
      expect(table.whole?.rows ?? table.rows.length).toBe(facts[counted[kind]]);
  }
});
