/** What a fitted model has to show of itself. */

import { extname } from "node:path";
import { TreeModel } from "../algorithms/trees/model.js";
import type { LabelledTree } from "../algorithms/trees/tree.js";
import { valueText } from "../data/describe-cell.js";
import { OptionError } from "../data/errors.js";
import { counted, figureText } from "../data/figures.js";
import type { Fitted } from "../data/learner.js";
import { isMatrix, matrix, rowOf } from "../data/matrix.js";
import { keptColumns } from "../data/narrowing.js";
import { columnAt, columnNames } from "../data/schema.js";
import { indices } from "../data/vector.js";
import type { Figure } from "../data/working.js";
import { coefficientBlocks, coefficientFacts } from "../report/coefficients.js";
import type { Block } from "../report/document.js";
import { isLinear } from "../workflow/preprocessing/coefficients.js";
import { decided, leafCaveatOf } from "./decisions.js";
import { FIGURE_WORDS, type FinalModel, finalOf, kindsOf } from "./final-model.js";
import type { Session } from "./session.js";

export interface TreeFlags {
  readonly rules?: boolean;
  readonly tree?: string;
}

/** A longer tree is cut at the depth that fits, unless the whole is asked for. */
const MAX_TREE_LINES = 60;
const MOST_COLUMNS_SHOWN = 15;

/** With a linear model's `coefficients` too. */
export function modelFacts(model: Fitted): Record<string, Figure> {
  return Object.assign(figuresOf(model), coefficientFacts(model));
}

function figuresOf(model: Fitted): Record<string, Figure> {
  const final = finalOf(model);
  const figures = Object.keys(FIGURE_WORDS).map((name) => [name, Reflect.get(final, name)]);
  const counts = { supportVectors: final.support?.length, members: final.estimatorWeights?.length };
  const known = [...figures, ...Object.entries(counts)].filter(([, value]) => typeof value === "number");
  const { converged } = final;
  return { ...Object.fromEntries(known), ...(converged !== undefined && { converged }) };
}

export function modelBlocks(model: Fitted, flags: TreeFlags, whole = false): Block[] {
  const final = finalOf(model);
  const words: Record<string, string> = { ...FIGURE_WORDS, supportVectors: "support vectors", members: "classifiers" };
  const { converged, ...facts } = figuresOf(model);
  const figures = Object.entries(facts)
    .filter(([name, value]) => !["ccpAlpha", "alpha", "nIter"].includes(name) || value !== 0)
    .map(([name, value]) => `${words[name]} ${figureText(value)}`);
  if (converged === false) figures.push("not converged: raise maxIter");
  const kinds = kindsOf(model).join(" → ");
  const summary: Block = {
    type: "text",
    text: `Model: ${kinds}${figures.length > 0 ? ` (${figures.join(", ")})` : ""}`,
  };
  return [
    summary,
    ...decided(model).blocks,
    ...(final instanceof TreeModel ? [treeBlock(final, flags, whole), ...leafCaveat(model)] : []),
    ...importanceBlocks(final),
    ...coefficientBlocks(model, whole),
  ];
}

export function modelCharts(model: Fitted): Block[] {
  const final = finalOf(model);
  const charts: Block[] = [];
  if (final instanceof TreeModel) {
    charts.push({
      type: "chart",
      title: ["The tree", leafCaveatOf(model)].filter(Boolean).join(". "),
      chart: { kind: "tree", nodes: final.nodes(), classes: model.classes },
    });
  }
  const ranked = importancesOf(final);
  return ranked
    ? [...charts, importanceChart("Importance of each column", "share of the impurity removed", ranked)]
    : charts;
}

export type Ranked = readonly (readonly [name: string, value: number])[];

export function rankColumnsBy(names: readonly string[], values: ArrayLike<number>): Ranked {
  const order = indices(names.length).sort((a, b) => values[b] - values[a] || a - b);
  return Array.from(order, (at) => [names[at], values[at]] as const);
}

export function importanceChart(title: string, valueLabel: string, ranked: Ranked): Block {
  const [labels, values] = [ranked.map(([name]) => name), ranked.map(([, value]) => value)];
  return {
    type: "chart",
    title,
    chart: { kind: "bars", valueLabel, labels, values, whole: { noun: "columns", picked: "the most important" } },
  };
}

/** The centres, means or axes of a model that has them, with a row for each column. */
export function vectorBlocks(model: Fitted): Block[] {
  const final = finalOf(model);
  const title = (["centers", "means", "components", "coef"] as const).find((name) => isMatrix(final[name]));
  const vectors = title && final[title];
  if (!vectors || !final.schema || isLinear(model)) return [];
  const shown = matrix(Math.min(vectors.rows, MOST_COLUMNS_SHOWN), vectors.cols, vectors.data);
  const { schema } = final;
  const columns = keptColumns(Reflect.get(final, "state").schema);
  const rows = Array.from(columns.subarray(0, MAX_TREE_LINES), (at) => {
    const column = columnAt(schema, at);
    const values = Array.from(indices(shown.rows), (row) => rowOf(shown, row)[at]);
    // A medoid is a row, so it may hold categories and missing values.
    return [
      column.name,
      ...values.map((value) => (column.levels || Number.isNaN(value) ? valueText(value, column) : value)),
    ];
  });
  return [
    {
      type: "table",
      title: `The model's ${title}, after preprocessing`,
      columns: ["column", ...Array.from(indices(shown.rows), String)],
      rows,
      whole: { rows: columns.length, columns: vectors.rows + 1 },
    },
  ];
}

export function checkTreeFlags({ tree, rules }: TreeFlags, isTree: boolean): void {
  if ((tree !== undefined || rules) && !isTree)
    throw new OptionError("--tree and --rules need a single tree: cart, c45 or id3.");
  if (tree !== undefined && ![".svg", ".dot", ".gv"].includes(extname(tree).toLowerCase())) {
    throw new OptionError("--tree needs a file name that ends in .svg or .dot.");
  }
}

export async function writeTree(model: Fitted, { tree: path }: TreeFlags, session: Session): Promise<void> {
  const final = finalOf(model);
  if (path === undefined || !(final instanceof TreeModel)) return;
  const caveat = leafCaveatOf(model);
  if (caveat) session.note(caveat);
  const { treeToDot, treeToSvg } = await import("../report/tree-export.js");
  await session.save(path, "the tree", () =>
    extname(path).toLowerCase() === ".svg" ? treeToSvg(final) : treeToDot(final),
  );
}

function treeBlock(tree: TreeModel<LabelledTree>, { rules }: TreeFlags, whole: boolean): Block {
  if (rules) return { type: "lines", title: "Rules", lines: tree.toRules().map(({ text }) => text) };
  const depths = tree
    .nodes()
    .map(({ depth }) => depth)
    .sort((a, b) => a - b);
  const maxDepth = whole || depths.length <= MAX_TREE_LINES ? Infinity : Math.max(1, depths[MAX_TREE_LINES] - 1);
  const part = { shown: depths.filter((depth) => depth <= maxDepth).length, all: depths.length, noun: "nodes" };
  const title =
    maxDepth < tree.depth
      ? `The tree's first ${counted(maxDepth, "level")} (orebody explain MODEL prints it all)`
      : "The tree as text";
  return { type: "lines", title, lines: tree.toText({ maxDepth }).split("\n"), part };
}

function leafCaveat(model: Fitted): Block[] {
  const text = leafCaveatOf(model);
  return text ? [{ type: "text", text }] : [];
}

function importancesOf({ featureImportances: shares, schema }: FinalModel): Ranked | undefined {
  if (!schema || !shares?.some(Boolean)) return undefined;
  return rankColumnsBy(columnNames(schema), shares).filter(([, share]) => share > 0);
}

function importanceBlocks(model: Fitted): Block[] {
  const ranked = importancesOf(model);
  if (!ranked) return [];
  const [rows, whole] = [
    ranked.slice(0, MOST_COLUMNS_SHOWN),
    { rows: ranked.length, columns: 2, noun: "columns in use" },
  ];
  return [{ type: "table", title: "Most important columns", columns: ["column", "importance"], rows, whole }];
}
