import { apriori, associationRules, fpGrowth } from "orebody";
import { expect, test } from "vitest";
import { nextCandidates } from "../../examples/from-scratch/apriori.ts";
import { anyBaskets, check, randomBaskets } from "./support.js";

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
  const fork = ["ax", "ay", "x", "x", "y", "y"].map((basket) => [...basket]);
  const levels = stepsOf((onStep) => apriori(fork, { minCount: 1, onStep })).filter(({ kind }) => kind === "level");
  expect(levels[1].table.rows).toEqual([
    ["{a, x}", 1, "kept"],
    ["{a, y}", 1, "kept"],
    ["{x, y}", 0, "too rare"],
  ]);
  expect(levels[2].facts).toEqual({ length: 3, candidates: 1, pruned: 1, counted: 0, kept: 0 });
  expect(levels[2].table.rows).toEqual([["{a, x, y}", null, "pruned: {x, y} is not frequent"]]);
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
  const [base, , , grown] = steps.filter(({ title }) => title.endsWith(" e"));
  expect(Object.fromEntries(base.table.rows)).toEqual({ "{b, a}": 1, "{b, a, c}": 1 });
  expect(Object.fromEntries(grown.table.rows)).toEqual({ "{e}": 2, "{b, e}": 2, "{a, e}": 2, "{b, a, e}": 2 });
});

test("rules report their divisions", () => {
  const itemsets = fpGrowth(baskets, { minCount: 2 });
  const [step] = stepsOf((onStep) => associationRules(itemsets, { antecedent: "d", onStep }));
  expect(step.table.rows).toEqual([["{d} ⇒ {b}", "2 / 2", 1, "7 / 9", 9 / 7]]);
});

test("Apriori's working is a join by name, and watching changes no itemset", () => {
  check(60, anyBaskets(7), (given) => {
    const plain = [...apriori(given, { minCount: 2 })];
    const steps = stepsOf((onStep) => expect([...apriori(given, { minCount: 2, onStep })]).toEqual(plain));
    stepsOf((onStep) => expect([...fpGrowth(given, { minCount: 2, onStep })]).toEqual(plain));
    for (let length = 2; length <= 8; length++) {
      const shorter = plain.flatMap(({ items }) => (items.length === length - 1 ? [items] : [])).sort();
      const joined = shorter.flatMap((a, at) =>
        shorter
          .slice(at + 1)
          .flatMap((b) => (`${a.slice(0, -1)}` === `${b.slice(0, -1)}` ? `{${[...a, b.at(-1)].join(", ")}}` : [])),
      );
      const { facts, table } = steps.find(({ title }) => title === `Level ${length}`) ?? {};
      expect(facts?.candidates ?? 0).toBe(joined.length);
      if (!table) continue;
      expect(table.rows.map(([candidate]) => candidate)).toEqual(joined.slice(0, table.rows.length));
      if (!table.whole) expect(table.rows.filter(([, count]) => count === null)).toHaveLength(facts.pruned);
    }
  });
});

test("a few baskets show every split as kept or rejected, and watching changes no rule", () => {
  check(40, anyBaskets(5), (given) => {
    const itemsets = fpGrowth(given.slice(0, 30), { minCount: 2 });
    const options = { minConfidence: 0.6, minLift: 1, dropRedundant: true };
    const plain = associationRules(itemsets, options);
    const steps = stepsOf((onStep) => expect(associationRules(itemsets, { ...options, onStep })).toEqual(plain));
    const splits = [...itemsets].reduce((total, { items }) => total + 2 ** items.length - 2, 0);
    expect(new Set(steps.flatMap(({ table }) => table.rows.map(([rule]) => rule))).size).toBe(splits);
  });
});

test("a long table says how long it is", () => {
  const many = randomBaskets({ rows: 200, items: 42, density: 0.12, seed: 4 });
  const counted = {
    items: "items",
    baskets: "baskets",
    conditional: "nodes",
    level: "candidates",
    tree: "nodes",
    base: "paths",
    growth: "itemsets",
    itemsets: "itemsets",
  };
  for (const mine of [apriori, fpGrowth]) {
    const steps = stepsOf((onStep) => mine(many, { minCount: 2, onStep })).filter(({ table }) => table);
    expect(steps.some(({ table }) => table.whole)).toBe(true);
    for (const { kind, facts, table } of steps)
      expect(table.whole?.rows ?? table.rows.length).toBe(facts[counted[kind]]);
  }
});
