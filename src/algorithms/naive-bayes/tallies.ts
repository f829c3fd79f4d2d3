/** Which distribution models which column. */
import { noMoments } from "../../compute/moments.js";
import type { Consumer } from "../../data/input.js";
import type { Traits } from "../../data/learner.js";
import { matrix } from "../../data/matrix.js";
import { inputSchema, widen } from "../../data/narrowing.js";
import { columnAt, isNumeric, type Schema } from "../../data/schema.js";
import { indices } from "../../data/vector.js";
import { addBernoulli, type BernoulliTally, bernoulliLikelihood, countAbove, presenceShares } from "./bernoulli.js";
import {
  addCategories,
  addWords,
  type CategoryTally,
  categoryLikelihood,
  type WordTally,
  wordLikelihood,
} from "./categorical.js";
import { addGaussian, type GaussianTally, gaussianLikelihood } from "./gaussian.js";
import type { Batch, LogLikelihood } from "./likelihood.js";
import { addCount, addMultinomial, type MultinomialTally, multinomialLikelihood } from "./multinomial.js";

export type Tally = GaussianTally | MultinomialTally | BernoulliTally | CategoryTally | WordTally;

export const VARIANTS = ["gaussianNB", "multinomialNB", "bernoulliNB", "categoricalNB", "naiveBayes"] as const;

export interface Settings {
  readonly variant: (typeof VARIANTS)[number];
  readonly alpha: number;
  readonly varSmoothing: number;
  readonly binarize: number;
  readonly fitPrior: boolean;
}

export function consumerFor({ variant, binarize }: Settings): Consumer {
  const traits: Record<Settings["variant"], Traits> = {
    gaussianNB: {},
    multinomialNB: { sparse: true, needsCounts: true },
    bernoulliNB: { sparse: true, needsCounts: true },
    categoricalNB: { categories: true },
    naiveBayes: { categories: true, text: true },
  };
  const fold = variant === "bernoulliNB" ? countAbove(binarize) : addCount;
  return { kind: variant, traits: { ...traits[variant], gaps: true, weights: true }, narrowing: { fold } };
}

/** The tally, laid out for more columns. Only those that take sparse rows are ever narrowed. */
export function widenTally(tally: Tally, from: Schema, to: Schema): Tally {
  if (tally.type === "multinomial") return { ...tally, counts: widen(tally.counts, from, to) };
  if (tally.type !== "bernoulli") return tally;
  return { ...tally, present: widen(tally.present, from, to), gaps: widen(tally.gaps, from, to) };
}

export function emptyTallies({ variant }: Settings, schema: Schema): Tally[] {
  const none = matrix(0, schema.width);
  if (variant === "multinomialNB") return [{ type: "multinomial", counts: none }];
  if (variant === "bernoulliNB") return [{ type: "bernoulli", present: none, gaps: none }];
  const columns = indices(schema.width).filter((column) => isNumeric(columnAt(schema, column)));
  const tallies: Tally[] = columns.length > 0 ? [{ type: "gaussian", columns, ...noMoments(0, columns.length) }] : [];
  for (const [column, { type }] of schema.columns?.entries() ?? []) {
    if (type === "category") tallies.push({ type, column, counts: matrix(0, 0) });
    if (type === "text") tallies.push({ type: "words", column, words: [], counts: matrix(0, 0) });
  }
  return tallies;
}

export function addToTally(tally: Tally, batch: Batch, { binarize }: Settings): Tally {
  switch (tally.type) {
    case "gaussian":
      return addGaussian(tally, batch);
    case "multinomial":
      return addMultinomial(tally, batch);
    case "bernoulli":
      return addBernoulli(tally, batch, binarize);
    case "category":
      return addCategories(tally, batch);
    case "words":
      return addWords(tally, batch);
  }
}

export function logLikelihoodOf(
  tally: Tally,
  model: { schema: Schema; settings: Settings; classWeights: Float64Array },
): LogLikelihood {
  const { alpha, binarize, varSmoothing } = model.settings;
  switch (tally.type) {
    case "gaussian":
      return gaussianLikelihood(tally, varSmoothing);
    case "multinomial":
      return multinomialLikelihood(tally, alpha, inputSchema(model.schema).width);
    case "bernoulli":
      return bernoulliLikelihood(presenceShares(tally, model.classWeights, alpha), binarize, model.schema);
    case "category":
      return categoryLikelihood(tally, alpha);
    case "words":
      return wordLikelihood(tally, alpha);
  }
}
