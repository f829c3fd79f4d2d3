/** Which distribution models which column. */
import { noMoments } from "../../compute/moments.js";
import type { Rows } from "../../data/input.js";
import type { Label } from "../../data/labels.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { widen } from "../../data/narrowing.js";
import { columnAt, isNumeric, type Schema } from "../../data/schema.js";
import { indices } from "../../data/vector.js";
import { type BernoulliTally, bernoulliLikelihood, presenceShares } from "./bernoulli.js";
import { type CountTally, countLikelihood } from "./counts.js";
import { type GaussianTally, gaussianLikelihood } from "./gaussian.js";
import { type Settings, VARIANTS } from "./options.js";

export type Tally = GaussianTally | BernoulliTally | CountTally;

export interface Tallies<L extends Label = Label> {
  readonly schema: Schema;
  readonly settings: Settings;
  readonly classes: readonly L[];
  readonly classWeights: Float64Array;
  /** What was counted for each column, or group of columns. */
  readonly tallies: readonly Tally[];
}

export function noTallies(settings: Settings, schema: Schema): Tallies {
  const blank = { schema, settings, classes: [], classWeights: new Float64Array() };
  const [type, none] = [VARIANTS[settings.variant].distribution, matrix(0, schema.width)];
  if (type === "multinomial") return { ...blank, tallies: [{ type, counts: none }] };
  if (type === "bernoulli") return { ...blank, tallies: [{ type, present: none, gaps: none }] };
  const columns = indices(schema.width).filter((column) => isNumeric(columnAt(schema, column)));
  const tallies: Tally[] = columns.length > 0 ? [{ type: "gaussian", columns, ...noMoments(0, columns.length) }] : [];
  for (const [column, { type }] of schema.columns?.entries() ?? []) {
    if (type === "category") tallies.push({ type, column, counts: matrix(0, 0) });
    if (type === "text") tallies.push({ type: "words", column, words: [], counts: matrix(0, 0) });
  }
  return { ...blank, tallies };
}

/** The tallies, laid out for more columns. Only those that take sparse rows are ever narrowed. */
export function widenTallies<L extends Label>(state: Tallies<L>, schema: Schema): Tallies<L> {
  const wide = (table: Matrix) => widen(table, state.schema, schema);
  const tallies = state.tallies.map((tally) => {
    if (tally.type === "multinomial") return { ...tally, counts: wide(tally.counts) };
    return tally.type === "bernoulli" ? { ...tally, present: wide(tally.present), gaps: wide(tally.gaps) } : tally;
  });
  return { ...state, schema, tallies };
}

/** Σ ln P(xⱼ | class), for each row and class. */
export type Scorer = (rows: Rows) => Matrix;

export function scorerOf({ schema, settings, classWeights, tallies }: Tallies): Scorer {
  const { alpha, binarize } = settings;
  const likelihoods = tallies.map((tally) => {
    if (tally.type === "gaussian") return gaussianLikelihood(tally, settings);
    if (tally.type !== "bernoulli") return countLikelihood(tally, alpha, schema);
    return bernoulliLikelihood(presenceShares(tally, classWeights, alpha), binarize, schema);
  });
  return (rows) => {
    const scores = matrix(rows.rows, classWeights.length);
    for (const addLogLikelihood of likelihoods) addLogLikelihood(rows, scores);
    return scores;
  };
}
