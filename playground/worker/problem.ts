/** From a table and the user's choices to what a learner is given. */
import { cellOf, isCoded } from "../../src/data/column.js";
import { counted } from "../../src/data/figures.js";
import { chooseFeatures, DataError, guessTask, type Labels, type Table } from "../../src/index.js";
import type { Algorithm } from "../algorithms.js";
import type { Columns, Setup } from "../protocol.js";
import { call, literal } from "./code.js";

export interface Problem {
  readonly columns: Columns;
  /** The rows in use, with every column. */
  readonly table: Table;
  readonly X: Table;
  /** Absent if nothing is predicted. */
  readonly y?: Labels;
  /** The code that makes X and y. */
  readonly lines: readonly string[];
}

export function poseProblem(file: Table, algorithm: Algorithm, setup: Setup, notes: string[]): Problem {
  const { choices, onBoard } = setup;
  const predicts = algorithm.family === "Predict";
  const target = targetOf(file, choices.target, predicts);
  const lines = [`const file = await ${call("readTable", [literal(setup.file.name)], setup.reading)};`];
  const table = predicts && target !== null ? rowsWithTarget(file, target, lines, notes) : file;
  const name = table === file ? "file" : "table";
  const y = predicts && target !== null ? table.column(target) : undefined;

  const candidates = target === null ? table : table.drop(target);
  const { features, leftOut } = chooseFeatures(candidates, { keep: onBoard ? ["x", "y"] : [] });
  if (features.names.length === 0) throw new DataError("The file has no columns to learn from, besides its target.");
  for (const { name, reason } of leftOut) notes.push(`Left out ${literal(name)}, which is ${reason}.`);

  const plotted = plottedColumns(features, choices);
  const isMixed = features.columns.some(isCoded);
  const allColumns = plotted.plottable.length === 0 || (choices.allColumns ?? (isMixed || algorithm.id === "pca"));
  const X = allColumns ? features : features.select(...new Set([plotted.x, plotted.y]));
  lines.push(`const X = ${call(`${name}.select`, X.names.map(literal))};`);
  if (y) lines.push(`const y = ${name}.column(${literal(target)});`);

  // The board's two columns share a scale already, and unscaled they let the working match the picture.
  const prepare = choices.prepare ?? !onBoard;
  const columns = { ...plotted, names: file.names, target, allColumns, prepare, task: y && guessTask(y) };
  return { columns, table, X, y, lines };
}

/** By default the last column; but if nothing is predicted, it is left out only when it looks like a class. */
function targetOf({ names, columns }: Table, chosen: string | null | undefined, predicts: boolean): string | null {
  if (typeof chosen === "string" && names.includes(chosen)) return chosen;
  const last = columns[columns.length - 1];
  if (columns.length === 1) return predicts ? last.name : null;
  return predicts || (chosen !== null && last.type === "category") ? last.name : null;
}

function rowsWithTarget(file: Table, target: string, lines: string[], notes: string[]): Table {
  const column = file.stored(target);
  const known = [...Array(file.rows).keys()].filter((row) => cellOf(column, row) !== null);
  if (known.length === file.rows) return file;
  notes.push(`Left out ${counted(file.rows - known.length, "row")} with no ${literal(target)}.`);
  lines.push(
    `const known = file.toRecords().flatMap((record, row) => (record[${literal(target)}] === null ? [] : [row]));`,
    "const table = file.take(known);",
  );
  return file.take(known);
}

/** Numbers are preferred to categories. */
function plottedColumns({ columns }: Table, choices: Setup["choices"]) {
  const usable = columns.filter(({ type }) => type !== "text");
  const preferred = usable.toSorted((a, b) => Number(isCoded(a)) - Number(isCoded(b))).map(({ name }) => name);
  const x =
    preferred.find((name) => name === choices.x) ?? preferred.find((name) => name !== choices.y) ?? preferred[0];
  const y = preferred.find((name) => name === choices.y) ?? preferred.find((name) => name !== x) ?? x;
  return { x, y, plottable: usable.map(({ name }) => name) };
}
