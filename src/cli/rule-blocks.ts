/** Rules and itemsets as tables and charts. */
import type { Itemset, Rule } from "../algorithms/itemsets/model.js";
import { Table } from "../data/table.js";
import type { Block } from "../report/document.js";

export function rulesBlock(rules: readonly Rule<string>[], order: string): Block {
  const rows = rules.map(({ antecedent, consequent, support, confidence, lift }) => [
    antecedent.join(", "),
    consequent.join(", "),
    support,
    confidence,
    lift,
  ]);
  return { type: "table", title: `Rules by ${order}`, columns: ["if", "then", "support", "confidence", "lift"], rows };
}

export function itemsetsBlock(frequent: readonly Itemset<string>[]): Block {
  const rows = frequent.map(({ items, count, support }) => [items.join(", "), count, support]);
  return { type: "table", title: "The most frequent itemsets", columns: ["items", "count", "support"], rows };
}

export function ruleCharts(found: readonly Rule<string>[], frequent: readonly Itemset<string>[]): Block[] {
  const [x, y, values] = (["support", "confidence", "lift"] as const).map((measure) =>
    found.map((rule) => rule[measure]),
  );
  const bars = {
    kind: "bars",
    valueLabel: "support",
    labels: frequent.map(({ items }) => items.join(", ")),
    values: frequent.map(({ support }) => support),
  } as const;
  const scatter = {
    kind: "scatter",
    xLabel: "support",
    yLabel: "confidence",
    x,
    y,
    shades: { label: "lift", values },
  } as const;
  return [
    { type: "chart", title: "All the rules", chart: scatter },
    { type: "chart", title: "The most frequent itemsets", chart: bars },
  ];
}

const BATCH_RULES = 10_000;

/** In batches, since the text of all the rules takes more memory than they do. With no rules, one empty table. */
export function* rulesTables(found: readonly Rule<string>[]): Generator<Table> {
  for (let start = 0; start === 0 || start < found.length; start += BATCH_RULES) {
    yield rulesTable(found.slice(start, start + BATCH_RULES));
  }
}

function rulesTable(found: readonly Rule<string>[]): Table {
  const sides = (["antecedent", "consequent"] as const).map((side) => [
    side,
    found.map((rule) => rule[side].join(", ")),
  ]);
  const measures = (["count", "support", "confidence", "lift", "leverage", "conviction"] as const).map((name) => [
    name,
    found.map((rule) => rule[name]),
  ]);
  return Table.fromColumns(Object.fromEntries([...sides, ...measures]), {
    types: { antecedent: "category", consequent: "category" },
  });
}
