/** Rules, itemsets and recommendations as tables and charts. */
import { type Itemset, type Recommendation, RULES_KIND, type Rule } from "../algorithms/itemsets/model.js";
import { largest } from "../compute/largest.js";
import type { Name } from "../compute/numbering.js";
import { buildColumn } from "../data/column.js";
import { counted, figureText } from "../data/figures.js";
import { Table } from "../data/table.js";
import type { Block } from "../report/document.js";
import type { HitRate } from "../workflow/auto/hit-rate.js";

export function rulesBlock(rules: readonly Rule[], top: number, order: string, all = rules.length): Block {
  const rows = rules
    .slice(0, top)
    .map(({ antecedent, consequent, support, confidence, lift }) => [
      antecedent.join(", "),
      consequent.join(", "),
      support,
      confidence,
      lift,
    ]);
  const columns = ["if", "then", "support", "confidence", "lift"];
  const whole = { rows: all, columns: columns.length, noun: "rules" };
  return { type: "table", title: `Rules by ${order}`, columns, rows, whole };
}

export function itemsIn(rules: readonly Rule[]): Set<Name> {
  const items = new Set<Name>();
  for (const { antecedent, consequent } of rules) for (const item of [...antecedent, ...consequent]) items.add(item);
  return items;
}

const MOST_RULES_SHOWN = 20;

/** What `explain` shows of saved rules. */
export function savedRulesOutput(rules: readonly Rule[]): { json: object; blocks: Block[] } {
  const items = itemsIn(rules);
  const lifts = Float64Array.from(rules, ({ lift }) => lift);
  const best = largest(lifts, MOST_RULES_SHOWN).map((at) => rules[at]);
  const text = `${counted(rules.length, "rule")} about ${counted(items.size, "item")}. To use them: orebody recommend RULES --basket ITEM`;
  return {
    json: { kind: RULES_KIND, ruleCount: rules.length, itemCount: items.size, rules: best },
    blocks: [{ type: "text", text }, ...(best.length > 0 ? [rulesBlock(best, best.length, "lift", rules.length)] : [])],
  };
}

export function itemsetsBlock(frequent: readonly Itemset<string>[], all: number): Block {
  const rows = frequent.map(({ items, count, support }) => [items.join(", "), count, support]);
  return {
    type: "table",
    title: "The most frequent itemsets",
    columns: ["items", "count", "support"],
    rows,
    whole: { rows: all, columns: 3, noun: "itemsets" },
  };
}

export function ruleCharts(found: readonly Rule<string>[], frequent: readonly Itemset<string>[], all: number): Block[] {
  const [x, y, values] = (["support", "confidence", "lift"] as const).map((measure) =>
    found.map((rule) => rule[measure]),
  );
  const bars = {
    kind: "bars",
    valueLabel: "support",
    labels: frequent.map(({ items }) => items.join(", ")),
    values: frequent.map(({ support }) => support),
    whole: { all, noun: "itemsets" },
  } as const;
  const scatter = {
    kind: "scatter",
    xLabel: "support",
    yLabel: "confidence",
    x,
    y,
    shades: { label: "lift", values },
    whole: { noun: "rules" },
  } as const;
  return [
    ...(found.length > 0 ? [{ type: "chart", title: "The rules", chart: scatter } as const] : []),
    { type: "chart", title: "The most frequent itemsets", chart: bars },
  ];
}

export function hitRateBlocks({ rules, popularity, margin, coverage, top, train, tested }: HitRate): Block[] {
  const title = `Hit rate in the top ${top}: one item hidden from each of ${counted(tested.length, "held-out basket")}, after mining ${counted(train.length, "other")}`;
  const rows = [
    ["rules", rules, coverage],
    ["best sellers", popularity, null],
  ];
  const gap = `${figureText(Math.abs(rules - popularity))} ± ${figureText(margin)}`;
  const text =
    Math.abs(rules - popularity) <= margin
      ? `The rules and the best sellers differ by no more than chance: ${gap}.`
      : `The ${rules > popularity ? "rules beat the best sellers" : "best sellers beat the rules"} by ${gap}.`;
  return [
    { type: "table", title, columns: ["recommending by", "hit rate", "baskets with a rule"], rows },
    { type: "text", text },
  ];
}

export interface Served {
  /** Its id in the file, or else its position from 1. */
  readonly basket: string | number;
  readonly items: readonly string[];
  readonly recommendations: readonly Recommendation[];
}

export function recommendationsBlock({ basket, items, recommendations }: Served): Block {
  const rows = recommendations.map(({ item, rule }) => [
    String(item),
    rule.antecedent.join(", "),
    rule.count,
    rule.confidence,
    rule.lift,
  ]);
  const columns = ["add", "because of", "count", "confidence", "lift"];
  return { type: "table", title: `Basket ${basket}: ${items.join(", ")}`, columns, rows };
}

const BATCH_SIZE = 10_000;

/** The text of all the rules takes more memory than they do. With none, there is one empty batch. */
function* batchesOf<T>(all: readonly T[]): Generator<T[]> {
  for (let start = 0; start === 0 || start < all.length; start += BATCH_SIZE)
    yield all.slice(start, start + BATCH_SIZE);
}

export function* rulesTables(found: readonly Rule[]): Generator<Table> {
  for (const batch of batchesOf(found)) yield rulesTable(batch);
}

export function* recommendationsTables(served: readonly Served[]): Generator<Table> {
  for (const batch of batchesOf(served)) {
    const rows = batch.flatMap(({ basket, items, recommendations }) => {
      const held = items.join(", ");
      return recommendations.map(({ item, rule }, at) => ({ basket, held, rank: at + 1, item, rule }));
    });
    yield new Table([
      buildColumn(
        "basket",
        rows.map(({ basket }) => String(basket)),
        "category",
      ),
      buildColumn(
        "items",
        rows.map(({ held }) => held),
        "category",
      ),
      buildColumn(
        "rank",
        rows.map(({ rank }) => rank),
        "number",
      ),
      buildColumn(
        "recommended",
        rows.map(({ item }) => String(item)),
        "category",
      ),
      ...rulesTable(rows.map(({ rule }) => rule)).columns,
    ]);
  }
}

function rulesTable(found: readonly Rule[]): Table {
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
