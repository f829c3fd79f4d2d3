/** From a table and the user's choices to what a learner is given. The library decides; the page adds its two plotted columns. */
import { isCoded } from "../../src/data/column.js";
import {
  explore,
  type Labels,
  type Message,
  poseProblem,
  type Table,
  type ValidationOptions,
} from "../../src/index.js";
import { rareLabels } from "../../src/workflow/auto/assessment.js";
import type { Algorithm } from "../algorithms.js";
import type { Columns, Setup } from "../protocol.js";
import { call, literal } from "./code.js";
import type { Findings } from "./run.js";

export interface Posed {
  readonly columns: Columns;
  readonly onBoard: boolean;
  /** The rows in use, with every column. */
  readonly table: Table;
  readonly X: Table;
  /** Absent if nothing is predicted. */
  readonly y?: Labels;
  readonly hasRareClass?: boolean;
  readonly validation?: ValidationOptions;
  /** The library's function that decided, and the code that makes X and y with it. */
  readonly poser: string;
  readonly lines: readonly string[];
}

export function pose(file: Table, algorithm: Algorithm, setup: Setup, findings: Findings): Posed {
  const { choices, onBoard } = setup;
  const predicts = algorithm.family === "Predict";
  const chosen = typeof choices.target === "string" && file.names.includes(choices.target) ? choices.target : undefined;
  // If the library refuses the target, the page must still offer the others.
  const undecided = { x: "", y: "", plottable: [], allColumns: true, prepare: true };
  const task = predicts ? "classification" : undefined;
  findings.columns = { ...undecided, names: file.names, target: chosen ?? file.names.at(-1) ?? null, task };

  // A drawing is never finished, so it may have one class so far; and its columns need no remarks.
  const wishes = onBoard ? { keep: ["x", "y"], firstRows: true } : { ...choices.wishes };
  const onMessage = ({ parts }: Message) => void (onBoard || findings.notes.push(parts));
  const { target, features, poser, options, ...posed } = predicts
    ? supervised(file, { ...wishes, target: chosen }, onMessage)
    : unsupervised(file, { keep: wishes.keep, target: choices.target === null ? false : chosen }, onMessage);

  const plotted = plottedColumns(features, choices);
  const isMixed = features.columns.some(isCoded);
  const allColumns =
    plotted.plottable.length === 0 || (choices.allColumns ?? (isMixed || algorithm.family === "Find structure"));
  const X = allColumns ? features : features.select(...new Set([plotted.x, plotted.y]));
  const lines = [
    `const file = await ${call("readTable", [literal(setup.file.name)], setup.reading)};`,
    `const problem = ${call(poser, ["file"], options)};`,
    `const X = ${allColumns ? "problem.X" : call("problem.X.select", X.names.map(literal))};`,
    ...(predicts ? ["const y = problem.y;"] : []),
  ];
  // The board's two columns share a scale already, and unscaled they let the working match the picture.
  const prepare = choices.prepare ?? !onBoard;
  const columns = { ...plotted, names: file.names, target, allColumns, prepare, task: posed.task };
  return { ...posed, columns, onBoard, X, poser, lines };
}

type Listener = (message: Message) => void;

function supervised(file: Table, wishes: object, onMessage: Listener) {
  const problem = poseProblem(file, { ...wishes, onMessage });
  const { target, task, y } = problem;
  const [table, features, validation] = [file.take(problem.rows), problem.X as Table, problem.validation()];
  const scoring = { y, validation, hasRareClass: rareLabels(problem).length > 0 };
  return { poser: "poseProblem", options: { ...wishes, target }, target, task, table, features, ...scoring };
}

function unsupervised(file: Table, wishes: object, onMessage: Listener) {
  const { X, known = null } = explore(file, { ...wishes, onMessage });
  const options = { ...wishes, target: known ?? false };
  return { poser: "explore", options, target: known, task: undefined, table: file, features: X as Table };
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
