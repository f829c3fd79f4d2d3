import { type AssociationRule, findRules, type Itemsets, type Step } from "../../src/index.js";
import { parseBaskets } from "../../src/io/parse.js";
import { type Algorithm, givenTo } from "../algorithms.js";
import { optionsOf } from "../controls.js";
import type { Picture, Setup } from "../protocol.js";
import { call, literal, program } from "./code.js";
import { begin } from "./progress.js";
import { rememberingReader } from "./reader.js";
import type { Findings, Run } from "./run.js";

/** The picture shows fewer at first, and offers these. */
const MOST_IN_LEVEL = 140;
const read = rememberingReader(parseBaskets);

export async function runMiner({ name, variants }: Algorithm, setup: Setup, findings: Findings): Promise<Run> {
  const baskets = await read(setup, findings);
  const options = { algorithm: name, ...optionsOf(givenTo(variants[0], setup.values, setup.origin)) };
  const steps: Step[] = [];
  begin("Mining", findings);
  const { itemsets, rules } = findRules(baskets, {
    ...options,
    onStep: (step) => steps.push(step),
    onMessage: ({ parts }) => findings.notes.push(parts),
  });

  const answers = [
    { label: "Frequent itemsets", value: itemsets.size, expression: "itemsets.size" },
    { label: "Rules", value: rules.length, expression: "rules.length" },
  ];
  const lines = [
    `const baskets = await ${call("readBaskets", [literal(setup.file.name)], setup.reading)};`,
    `const { itemsets, rules } = ${call("findRules", ["baskets"], options)};`,
  ];
  const code = program({ imports: ["findRules"], reader: "readBaskets", lines, answers });
  const levels = leadersByLength(itemsets);
  const view = (index: number) => {
    const kinds = steps.slice(0, index + 1).map(({ kind }) => kind);
    // A miner that does not go level by level has nothing to show until it has all.
    const reached = kinds.includes("itemsets") ? Infinity : kinds.filter((kind) => kind === "level").length;
    const title = reached > 0 ? "Frequent itemsets with their support, linked to their subsets" : "No itemsets yet";
    const main: Picture = { title, drawing: { kind: "lattice", levels: levels.slice(0, reached) } };
    const hasRules = steps[index].kind === "rules" && rules.length > 0;
    return { main, others: [...levelsPictures(itemsets, reached), ...(hasRules ? [rulesPicture(rules)] : [])] };
  };
  return { steps, answers, code, view };
}

function leadersByLength(itemsets: Itemsets<string>) {
  const all = itemsets.top(Math.max(itemsets.size, 1));
  const longest = all.reduce((most, { items }) => Math.max(most, items.length), itemsets.levels.length);
  return Array.from({ length: longest }, (_, at) => {
    const level = all.filter(({ items }) => items.length === at + 1);
    return { shown: level.slice(0, MOST_IN_LEVEL), total: level.length };
  });
}

function levelsPictures(itemsets: Itemsets<string>, reached: number): Picture[] {
  const levels = itemsets.levels.slice(0, reached);
  const counts = levels.flatMap(({ candidates, pruned, kept }) => [
    candidates,
    pruned,
    candidates - pruned - kept,
    kept,
  ]);
  const columnNames = ["candidates", "pruned", "too rare", "kept"];
  const cells = { rows: levels.length, cols: columnNames.length, data: Float64Array.from(counts) };
  const rowNames = levels.map(({ length }) => String(length));
  const drawing = { kind: "heatmap", xLabel: "", yLabel: "level", rowNames, columnNames, cells } as const;
  return levels.length > 0 ? [{ title: "What became of the candidates", drawing }] : [];
}

function rulesPicture(rules: readonly AssociationRule[]): Picture {
  const measure = (name: "support" | "confidence" | "lift") => Float64Array.from(rules, (rule) => rule[name]);
  const axes = { xLabel: "support", x: measure("support"), yLabel: "confidence", y: measure("confidence") };
  return {
    title: "The rules",
    drawing: { kind: "scatter", ...axes, shades: { label: "lift", values: measure("lift") } },
  };
}
