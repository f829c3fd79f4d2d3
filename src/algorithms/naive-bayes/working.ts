/** Naive Bayes' working: the counts, and the probabilities that follow from them. explain.ts uses them on a row. */
import { withoutNoise } from "../../data/figures.js";
import type { Fitted } from "../../data/learner.js";
import { columnOf, type Matrix } from "../../data/matrix.js";
import { columnAt, columnNames } from "../../data/schema.js";
import { isSmall, stepTable } from "../../data/trace.js";
import { argMax, indices } from "../../data/vector.js";
import type { Figure, Step, StepTable } from "../../data/working.js";
import { presenceShares } from "./bernoulli.js";
import { smoothedLogShares } from "./counts.js";
import { type GaussianTally, gaussianParameters } from "./gaussian.js";
import { priorSources, sourcesOf } from "./sources.js";
import type { Tallies, Tally } from "./tallies.js";

export type Model = Fitted & { readonly state: Tallies; readonly classPrior: Float64Array };

export interface Line {
  readonly name: string;
  /** A logarithm for each class. */
  readonly logs: Float64Array;
  /** For each class, what the probability was worked out from. */
  readonly sources?: () => readonly string[];
}

/** With more classes there is no room for the counts beside the probabilities. */
const MOST_CLASSES_WITH_SOURCES = 6;

export function tallySteps(model: Model): Step[] {
  const { state, classPrior } = model;
  const sources = priorSources(state);
  const table = stepTable(["class", "rows", "from", "P(class)"], state.classes, (label, at) => {
    return [label, state.classWeights[at], sources[at], classPrior[at]];
  });
  const snapshot = { model: () => model };
  const likelihoods = state.tallies.map((tally) => ({ kind: "likelihoods", ...describe(state, tally), snapshot }));
  return [{ kind: "priors", title: "Priors", table }, ...likelihoods];
}

function describe(state: Tallies, tally: Tally): Pick<Step, "title" | "table"> {
  const { schema, classWeights, settings } = state;
  if (tally.type === "gaussian") return describeNormals(state, tally);
  const sources = sourcesOf(state, tally);
  const shares = (title: string, names: readonly unknown[], logShares: Matrix, isItem?: Uint8Array) => {
    const all = names.map((name, item) => ({
      name: String(name),
      logs: columnOf(logShares, item),
      sources: () => sources(item),
    }));
    const lines = mostTellingFirst(isItem ? all.filter((_, item) => isItem[item]) : all);
    return { title, table: factorTable(state, "value", lines) };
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

function describeNormals({ schema, classes, settings }: Tallies, tally: GaussianTally) {
  const { means, variances } = gaussianParameters(tally, settings);
  const columns = ["column", "class", "rows", "mean", "squared deviations", "variance", "deviation"];
  const table = stepTable(columns, means, (_, line) => {
    const [at, code] = [Math.floor(line / classes.length), line % classes.length];
    const cell = code * tally.columns.length + at;
    const deviation = Math.sqrt(variances[cell]);
    const sums = [
      tally.weights.data[cell],
      withoutNoise(means[cell], deviation),
      withoutNoise(tally.squares.data[cell], variances[cell]),
    ];
    return [columnAt(schema, tally.columns[at]).name, classes[code], ...sums, variances[cell], deviation];
  });
  const divisor = settings.ddof === 0 ? "rows" : `(rows − ${settings.ddof})`;
  const smoothing = `${settings.varSmoothing} × the whole column's variance`;
  return { title: `Normal distributions: variance = squared deviations / ${divisor} + ${smoothing}`, table };
}

/** The lines as probabilities, each beside its counts. */
export function factorTable({ classes }: Tallies, heading: string, lines: readonly Line[]): StepTable {
  const hasSources = classes.length <= MOST_CLASSES_WITH_SOURCES;
  const pair = (source: Figure, figure: Figure) => (hasSources ? [source, figure] : [figure]);
  const columns = [heading, ...classes.flatMap((label) => pair("", String(label)) as string[])];
  const table = stepTable(columns, lines, ({ name, logs, sources }) => {
    const texts = (hasSources && sources?.()) || [];
    return [name, ...classes.flatMap((_, code) => pair(texts[code] ?? "", Math.exp(logs[code])))];
  });
  return { ...table, hasFactors: true };
}

/** If there are too many lines to show, those on which the classes differ most come first. */
export function mostTellingFirst(lines: readonly Line[]): readonly Line[] {
  if (isSmall(lines.length)) return lines;
  const spreads = lines.map(({ logs }) => logs[argMax(logs)] - logs.reduce((least, log) => Math.min(least, log)) || 0);
  const order = indices(lines.length).sort((a, b) => spreads[b] - spreads[a] || a - b);
  return Array.from(order, (at) => lines[at]);
}
