import { termSplitter } from "../../compute/words.js";
import { cellText } from "../../data/describe-cell.js";
import { type Frame, frame } from "../../data/frame.js";
import type { Rows } from "../../data/input.js";
import type { Label } from "../../data/labels.js";
import { columnOf, type Matrix, matrix, rowOf, transpose } from "../../data/matrix.js";
import { inputSchema } from "../../data/narrowing.js";
import { columnAt, columnNames } from "../../data/schema.js";
import { emptySparse, isSparse } from "../../data/sparse.js";
import { argMax, indices } from "../../data/vector.js";
import type { Explanation, Figure, Step } from "../../data/working.js";
import { presenceShares } from "./bernoulli.js";
import { seenLogShares } from "./categorical.js";
import { gaussianParameters } from "./gaussian.js";
import { smoothedLogShares } from "./multinomial.js";
import type { NaiveBayes } from "./naive-bayes.js";
import type { Tally } from "./tallies.js";

const MOST_ROWS_SHOWN = 20;

interface Line {
  readonly name: string;
  /** A logarithm for each class. */
  readonly logs: Float64Array;
}

export function reportTallies<L extends Label>(model: NaiveBayes<L>, onStep: (step: Step) => void): void {
  const { classes, classWeights, tallies } = model.state;
  const rows = classes.map((label, at) => [label, classWeights[at], model.classPrior[at]]);
  onStep({ kind: "priors", title: "Priors", table: { columns: ["class", "rows", "P(class)"], rows } });
  for (const tally of tallies) onStep({ ...describeTally(model, tally), snapshot: { model: () => model } });
}

function describeTally<L extends Label>({ state }: NaiveBayes<L>, tally: Tally): Step {
  const { schema, classes, classWeights, settings } = state;
  const shares = (title: string, names: readonly Label[], logShares: Matrix): Step => {
    const lines = names.map((name, item) => ({ name: String(name), logs: rowOf(logShares, item) }));
    const rows = mostTelling(lines).shown.map(({ name, logs }) => [name, ...logs.map(Math.exp)]);
    return { kind: "likelihoods", title, table: { columns: ["value", ...classes.map(String)], rows } };
  };
  if (tally.type === "multinomial") {
    return shares(
      "P(item | class)",
      columnNames(schema),
      smoothedLogShares(tally.counts, settings.alpha, inputSchema(schema).width),
    );
  }
  if (tally.type === "bernoulli") {
    const { rows, cols, data } = transpose(presenceShares(tally, classWeights, settings.alpha));
    return shares("P(present | class)", columnNames(schema), matrix(rows, cols, data.map(Math.log)));
  }
  if (tally.type !== "gaussian") {
    const { name, levels = [] } = columnAt(schema, tally.column);
    const values = tally.type === "words" ? tally.words : levels;
    const step = shares(`P(${name} | class)`, values, seenLogShares(tally.counts, settings.alpha));
    const unseen = new Set(values.filter((_, item) => !columnOf(tally.counts, item).some(Boolean)).map(String));
    return {
      ...step,
      table: step.table && { ...step.table, rows: step.table.rows.filter(([value]) => !unseen.has(String(value))) },
    };
  }
  const { means, variances } = gaussianParameters(tally, settings.varSmoothing);
  const rows = Array.from(tally.columns.subarray(0, MOST_ROWS_SHOWN)).flatMap((column, at) =>
    classes.map((label, code): Figure[] => {
      const cell = code * tally.columns.length + at;
      return [columnAt(schema, column).name, label, means[cell], Math.sqrt(variances[cell])];
    }),
  );
  return {
    kind: "likelihoods",
    title: "Normal distributions",
    table: { columns: ["column", "class", "mean", "deviation"], rows },
  };
}

/** A column's evidence is what the model makes of a row in which nothing else is known. */
export function explainRows<L extends Label>(
  model: NaiveBayes<L>,
  X: Rows,
  probabilities: Matrix,
  logLikelihoods: (rows: Rows) => Matrix,
): Explanation[] {
  const logPrior = model.classPrior.map(Math.log);
  return Array.from(indices(X.rows), (row) => {
    const lines = isSparse(X) ? sparseEvidence(X, row, logLikelihoods) : denseEvidence(X, row, logLikelihoods);
    const { shown, others } = mostTelling(lines);
    const addUp = (some: readonly Line[]) =>
      logPrior.map((_, label) => some.reduce((total, { logs }) => total + logs[label], 0));
    const parts = [{ name: "prior", logs: logPrior }, ...shown];
    if (others.length > 0) parts.push({ name: `${others.length} others`, logs: addUp(others) });
    const rows = [...parts, { name: "sum", logs: addUp(parts) }].map(({ name, logs }) => [name, ...logs]);
    const table = {
      columns: ["evidence", ...model.classes.map(String)],
      rows: [...rows, ["probability", ...rowOf(probabilities, row)]],
    };
    const step = { kind: "evidence", title: "ln P(value | class), added up for each class", table };
    return { prediction: model.classes[argMax(rowOf(probabilities, row))], steps: [step] };
  });
}

function denseEvidence(X: Frame, row: number, logLikelihoods: (rows: Rows) => Matrix): Line[] {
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

function sparseEvidence(X: Exclude<Rows, Frame>, row: number, logLikelihoods: (rows: Rows) => Matrix): Line[] {
  const [start, end] = [X.indptr[row], X.indptr[row + 1]];
  const { schema } = X;
  const zeros = logLikelihoods({ ...emptySparse(1, X.cols, 0), schema }).data;
  const [columns, values] = [X.indices.subarray(start, end), X.values.subarray(start, end)];
  const each = logLikelihoods({
    rows: end - start,
    cols: X.cols,
    indptr: indices(end - start + 1),
    indices: columns,
    values,
    schema,
  });
  const lines = Array.from(columns, (column, at) => ({
    name: `${columnAt(schema, column).name} = ${values[at]}`,
    logs: rowOf(each, at).map((log, label) => log - zeros[label]),
  }));
  return zeros.some(Boolean) ? [{ name: "with every item absent", logs: zeros }, ...lines] : lines;
}

/** All the lines if they are few, or else those on which the classes differ most. */
function mostTelling(lines: readonly Line[]): { shown: readonly Line[]; others: readonly Line[] } {
  if (lines.length <= MOST_ROWS_SHOWN) return { shown: lines, others: [] };
  const spreads = lines.map(({ logs }) => logs[argMax(logs)] - logs.reduce((least, log) => Math.min(least, log)) || 0);
  const ranked = Array.from(
    indices(lines.length).sort((a, b) => spreads[b] - spreads[a] || a - b),
    (at) => lines[at],
  );
  return { shown: ranked.slice(0, MOST_ROWS_SHOWN), others: ranked.slice(MOST_ROWS_SHOWN) };
}
