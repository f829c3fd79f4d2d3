import { termSplitter } from "../../compute/words.js";
import { cellText } from "../../data/describe-cell.js";
import { type Frame, frame } from "../../data/frame.js";
import type { Rows } from "../../data/input.js";
import type { Fitted } from "../../data/learner.js";
import { columnOf, type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { columnAt, columnNames } from "../../data/schema.js";
import { emptySparse, isSparse } from "../../data/sparse.js";
import { MOST_ROWS, stepTable } from "../../data/trace.js";
import { argMax, indices } from "../../data/vector.js";
import type { Explanation, Step } from "../../data/working.js";
import { presenceShares } from "./bernoulli.js";
import { smoothedLogShares } from "./counts.js";
import { gaussianParameters } from "./gaussian.js";
import type { Scorer, Tallies, Tally } from "./tallies.js";

type Model = Fitted & { readonly state: Tallies; readonly classPrior: Float64Array };

interface Line {
  readonly name: string;
  /** A logarithm for each class. */
  readonly logs: Float64Array;
}

export function tallySteps(model: Model): Step[] {
  const { state, classPrior } = model;
  const table = stepTable(["class", "rows", "P(class)"], state.classes, (label, at) => {
    return [label, state.classWeights[at], classPrior[at]];
  });
  const snapshot = { model: () => model };
  const likelihoods = state.tallies.map((tally) => ({ kind: "likelihoods", ...describe(state, tally), snapshot }));
  return [{ kind: "priors", title: "Priors", table }, ...likelihoods];
}

function describe({ schema, classes, classWeights, settings }: Tallies, tally: Tally): Pick<Step, "title" | "table"> {
  if (tally.type === "gaussian") {
    const { means, variances } = gaussianParameters(tally, settings.varSmoothing);
    const table = stepTable(["column", "class", "mean", "deviation"], means, (_, line) => {
      const [at, code] = [Math.floor(line / classes.length), line % classes.length];
      const cell = code * tally.columns.length + at;
      return [columnAt(schema, tally.columns[at]).name, classes[code], means[cell], Math.sqrt(variances[cell])];
    });
    return { title: "Normal distributions", table };
  }
  const shares = (title: string, names: readonly unknown[], logShares: Matrix, isItem?: Uint8Array) => {
    const all = names.map((name, item) => ({ name: String(name), logs: columnOf(logShares, item) }));
    const lines = mostTellingFirst(isItem ? all.filter((_, item) => isItem[item]) : all);
    const columns = ["value", ...classes.map(String)];
    return { title, table: stepTable(columns, lines, ({ name, logs }) => [name, ...logs.map(Math.exp)]) };
  };
  if (tally.type === "bernoulli") {
    const present = presenceShares(tally, classWeights, settings.alpha);
    return shares("P(present | class)", columnNames(schema), { ...present, data: present.data.map(Math.log) });
  }
  const { logShares, isItem } = smoothedLogShares(tally, settings.alpha, schema);
  if (tally.type === "multinomial") return shares("P(item | class)", columnNames(schema), logShares);
  const { name, levels = [] } = columnAt(schema, tally.column);
  return shares(`P(${name} | class)`, tally.type === "words" ? tally.words : levels, logShares, isItem);
}

/** A column's evidence is what the model makes of a row in which nothing else is known. */
export function explainRows(model: Model, X: Rows, probabilities: Matrix, logLikelihoods: Scorer): Explanation[] {
  const { classes } = model.state;
  const logPrior = model.classPrior.map(Math.log);
  return Array.from(indices(X.rows), (row) => {
    const lines = isSparse(X) ? sparseEvidence(X, row, logLikelihoods) : denseEvidence(X, row, logLikelihoods);
    const ranked = mostTellingFirst(lines);
    const others = ranked.slice(MOST_ROWS);
    const addUp = (some: readonly Line[]) =>
      logPrior.map((_, label) => some.reduce((total, { logs }) => total + logs[label], 0));
    const parts = [{ name: "prior", logs: logPrior }, ...ranked.slice(0, MOST_ROWS)];
    if (others.length > 0) parts.push({ name: `${others.length} others`, logs: addUp(others) });
    const rows = [...parts, { name: "sum", logs: addUp(parts) }].map(({ name, logs }) => [name, ...logs]);
    const table = {
      columns: ["evidence", ...classes.map(String)],
      rows: [...rows, ["probability", ...rowOf(probabilities, row)]],
    };
    const step = { kind: "evidence", title: "ln P(value | class), added up for each class", table };
    return { prediction: classes[argMax(rowOf(probabilities, row))], steps: [step] };
  });
}

function denseEvidence(X: Frame, row: number, logLikelihoods: Scorer): Line[] {
  const alone = (name: string, column: number, value: number, texts?: string[]): Line => {
    const cells = new Float64Array(X.cols).fill(Number.NaN);
    cells[column] = value;
    return { name, logs: logLikelihoods(frame(matrix(1, X.cols, cells), X.schema, texts)).data };
  };
  return Array.from(rowOf(X, row)).flatMap((value, column) => {
    const { name, type } = columnAt(X.schema, column);
    if (type !== "text") return [alone(`${name} = ${cellText(X, row, column)}`, column, value)];
    return termSplitter()(X.texts?.[value] ?? "").map((word) => alone(`${name}: ${word}`, column, 0, [word]));
  });
}

function sparseEvidence(X: Exclude<Rows, Frame>, row: number, logLikelihoods: Scorer): Line[] {
  const [start, end] = [X.indptr[row], X.indptr[row + 1]];
  const { schema } = X;
  const zeros = logLikelihoods({ ...emptySparse(1, X.cols, 0), schema }).data;
  const [columns, values] = [X.indices.subarray(start, end), X.values.subarray(start, end)];
  const oneEach = { ...X, rows: end - start, indptr: indices(end - start + 1), indices: columns, values };
  const each = logLikelihoods(oneEach);
  const lines = Array.from(columns, (column, at) => ({
    name: `${columnAt(schema, column).name} = ${values[at]}`,
    logs: rowOf(each, at).map((log, label) => log - zeros[label]),
  }));
  return zeros.some(Boolean) ? [{ name: "with every item absent", logs: zeros }, ...lines] : lines;
}

/** If there are too many lines to show, those on which the classes differ most come first. */
function mostTellingFirst(lines: readonly Line[]): readonly Line[] {
  if (lines.length <= MOST_ROWS) return lines;
  const spreads = lines.map(({ logs }) => logs[argMax(logs)] - logs.reduce((least, log) => Math.min(least, log)) || 0);
  const order = indices(lines.length).sort((a, b) => spreads[b] - spreads[a] || a - b);
  return Array.from(order, (at) => lines[at]);
}
