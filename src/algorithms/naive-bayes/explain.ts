/** Why a row got its class: the sum of logarithms that the model works with, and the product that a textbook does. */
import { termSplitter } from "../../compute/words.js";
import { cellText } from "../../data/describe-cell.js";
import { type Frame, frame } from "../../data/frame.js";
import type { Rows } from "../../data/input.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { columnAt } from "../../data/schema.js";
import { emptySparse, isSparse } from "../../data/sparse.js";
import { isSmall, rowsShown } from "../../data/trace.js";
import { argMax, indices } from "../../data/vector.js";
import type { Explanation, Step } from "../../data/working.js";
import { priorSources, type Sources, sourcesOf } from "./sources.js";
import type { Scorer, Tallies } from "./tallies.js";
import { factorTable, type Line, type Model, mostTellingFirst } from "./working.js";

/** Beyond e to this power, either way, a product is too small or too large for a float. */
const LARGEST_LOG = 700;

/** What a cell's probability, or one of its words', comes from. */
type CellSources = (column: number, value: number | string) => string[];

/** A column's evidence is what the model makes of a row in which nothing else is known. */
export function explainRows(model: Model, X: Rows, probabilities: Matrix, logLikelihoods: Scorer): Explanation[] {
  const { state } = model;
  const { classes } = state;
  const prior = { name: "prior", logs: model.classPrior.map(Math.log), sources: () => priorSources(state) };
  const addUp = (some: readonly Line[]) =>
    prior.logs.map((_, label) => some.reduce((total, { logs }) => total + logs[label], 0));
  const sources = cellSources(state);
  return Array.from(indices(X.rows), (row) => {
    const lines = isSparse(X) ? sparseEvidence(X, row, logLikelihoods) : denseEvidence(X, row, logLikelihoods, sources);
    const ranked = mostTellingFirst(lines);
    const others = ranked.slice(rowsShown(ranked.length));
    const parts: Line[] = [prior, ...ranked.slice(0, rowsShown(ranked.length))];
    if (others.length > 0) parts.push({ name: `${others.length} others`, logs: addUp(others) });
    const [logs, shares] = [addUp(parts), rowOf(probabilities, row)];
    const rows = [...parts, { name: "sum", logs }].map(({ name, logs }) => [name, ...logs]);
    const table = { columns: ["evidence", ...classes.map(String)], rows: [...rows, ["probability", ...shares]] };
    const steps: Step[] = [{ kind: "evidence", title: "ln P(value | class), added up for each class", table }];

    const products = [...parts, { name: "product", logs }, { name: "probability", logs: shares.map(Math.log) }];
    const best = logs[argMax(logs)];
    if (others.length === 0 && isSmall(products.length) && (Math.abs(best) < LARGEST_LOG || best === -Infinity)) {
      const verdict =
        best > -Infinity ? "a probability is its share of the products" : "every product is 0, so the priors decide";
      const title = `The same as a product: ${verdict}`;
      steps.push({ kind: "product", title, table: factorTable(state, "evidence", products) });
    }
    return { prediction: classes[argMax(shares)], steps };
  });
}

function cellSources(state: Tallies): CellSources {
  const made: Sources[] = [];
  return (column, value) => {
    // A narrowed model's tallies are not laid out as a dense row is.
    if (state.schema.narrowed || Number.isNaN(value)) return [];
    const at = state.tallies.findIndex((tally) =>
      tally.type === "gaussian" ? tally.columns.includes(column) : !("column" in tally) || tally.column === column,
    );
    const tally = state.tallies[at];
    made[at] ??= sourcesOf(state, tally);
    const of = (item: number) => (item >= 0 ? made[at](item) : []);
    switch (tally.type) {
      case "gaussian":
        return of(tally.columns.indexOf(column));
      case "category":
        return of(Number(value));
      case "words":
        return of(tally.words.indexOf(String(value)));
      case "multinomial":
        return of(column).map((share) => (value === 1 ? share : `(${share})^${value}`));
      case "bernoulli":
        return of(column).map((share) => (Number(value) > state.settings.binarize ? share : `1 − ${share}`));
    }
  };
}

function denseEvidence(X: Frame, row: number, logLikelihoods: Scorer, sources: CellSources): Line[] {
  const alone = (name: string, column: number, value: number, word?: string): Line => {
    const cells = new Float64Array(X.cols).fill(Number.NaN);
    cells[column] = value;
    const { data: logs } = logLikelihoods(frame(matrix(1, X.cols, cells), X.schema, word ? [word] : undefined));
    return { name, logs, sources: () => sources(column, word ?? value) };
  };
  return Array.from(rowOf(X, row)).flatMap((value, column) => {
    const { name, type } = columnAt(X.schema, column);
    if (type !== "text") return [alone(`${name} = ${cellText(X, row, column)}`, column, value)];
    return termSplitter()(X.texts?.[value] ?? "").map((word) => alone(`${name}: ${word}`, column, 0, word));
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
