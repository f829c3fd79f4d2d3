/**
 * Scores of predicted labels. All come from three totals for each class: the rows that are truly in it, those
 * predicted to be, and those that are both. A ratio with nothing below the line counts as 0.
 */
import * as v from "valibot";
import { LimitError } from "../data/errors.js";
import type { Label, Labels } from "../data/labels.js";
import { type Matrix, matrix } from "../data/matrix.js";
import { choice } from "../data/options.js";
import { mean, sum } from "../data/vector.js";
import { requirePositive } from "./positive-class.js";
import {
  checkSameType,
  labelOption,
  labelsOption,
  pairLabels,
  positionsIn,
  positiveLabel,
  rowWeights,
  type ScoreOptions,
  scoreOptions,
} from "./score-input.js";

interface Tally {
  hits: number;
  actual: number;
  predicted: number;
}

export interface AverageOptions extends ScoreOptions {
  /** "binary", the default, scores `posLabel` alone. */
  readonly average?: "binary" | "macro" | "micro" | "weighted";
  /** By default 1, true or "yes" against its opposite, or else a class with under 40% of the true labels. */
  readonly posLabel?: Label;
}

export interface ClassScores {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  /** The number, or total weight, of the rows that truly belong. */
  readonly support: number;
}

export interface ClassificationReport<L extends Label = Label> {
  readonly classes: readonly (ClassScores & { readonly label: L })[];
  readonly accuracy: number;
  readonly macro: ClassScores;
  readonly weighted: ClassScores;
}

/** A row for each true label and a column for each predicted one. */
export interface ConfusionMatrix<L extends Label = Label> extends Matrix {
  /** The classes to take, in order. By default all of them, sorted. */
  readonly labels: readonly L[];
}

/** A confusion matrix of this many classes takes 200 MB; more means that the labels are measurements. */
const MAX_CONFUSION_CLASSES = 5000;

const ratio = (part: number, whole: number) => (whole > 0 ? part / whole : 0);
const precision = ({ hits, predicted }: Tally) => ratio(hits, predicted);
const recall = ({ hits, actual }: Tally) => ratio(hits, actual);
const f1 = ({ hits, actual, predicted }: Tally) => ratio(2 * hits, actual + predicted);

/** The share of rows that are predicted rightly. */
export function accuracyScore(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  return recall(pooled(tally(yTrue, yPred, scoreOptions("accuracyScore", {}, options)).tallies));
}

/** The mean recall of the true classes, which a model cannot raise by favouring the common one. */
export function balancedAccuracyScore(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const { tallies } = tally(yTrue, yPred, scoreOptions("balancedAccuracyScore", {}, options));
  return mean(tallies.filter(({ actual }) => actual > 0).map(recall));
}

/** Of the rows predicted to be in a class, the share that are. */
export function precisionScore(yTrue: Labels, yPred: Labels, options?: AverageOptions): number {
  return averagedScore("precisionScore", precision, yTrue, yPred, options);
}

/** Of the rows in a class, the share that are found. */
export function recallScore(yTrue: Labels, yPred: Labels, options?: AverageOptions): number {
  return averagedScore("recallScore", recall, yTrue, yPred, options);
}

/** The harmonic mean of precision and recall. */
export function f1Score(yTrue: Labels, yPred: Labels, options?: AverageOptions): number {
  return averagedScore("f1Score", f1, yTrue, yPred, options);
}

/** The correlation of truth and prediction, from -1 to 1, in Gorodkin's form for any number of classes. */
export function matthewsCorrcoef(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const shares = asShares(tally(yTrue, yPred, scoreOptions("matthewsCorrcoef", {}, options)).tallies);
  const spread = (side: "actual" | "predicted") => sum(shares.map((share) => share[side] * (1 - share[side])));
  return ratio(pooled(shares).hits - chanceAgreement(shares), Math.sqrt(spread("actual") * spread("predicted")));
}

/** How far accuracy has come from what chance would give, on the way to 1. */
export function cohenKappaScore(yTrue: Labels, yPred: Labels, options?: ScoreOptions): number {
  const shares = asShares(tally(yTrue, yPred, scoreOptions("cohenKappaScore", {}, options)).tallies);
  return ratio(pooled(shares).hits - chanceAgreement(shares), 1 - chanceAgreement(shares));
}

/** Each class's precision, recall and F1, with their averages. */
export function classificationReport<L extends Label>(
  yTrue: Labels<L>,
  yPred: Labels<L>,
  options?: ScoreOptions,
): ClassificationReport<L> {
  const { classes, tallies } = tally(yTrue, yPred, scoreOptions("classificationReport", {}, options));
  const summary = (group: Tally[], average: "macro" | "weighted"): ClassScores => ({
    precision: averaged(precision, group, average),
    recall: averaged(recall, group, average),
    f1: averaged(f1, group, average),
    support: pooled(group).actual,
  });
  return {
    classes: classes.map((label, code) => ({ label, ...summary([tallies[code]], "macro") })),
    accuracy: recall(pooled(tallies)),
    macro: summary(tallies, "macro"),
    weighted: summary(tallies, "weighted"),
  };
}

/**
 * Counts the rows of each true class (a row) by their predicted class (a column). `labels` chooses and orders the rows
 * and columns; by default they are all the labels, sorted.
 */
export function confusionMatrix<L extends Label>(
  yTrue: Labels<L>,
  yPred: Labels<L>,
  options?: ScoreOptions & { readonly labels?: readonly L[] },
): ConfusionMatrix<L> {
  const { sampleWeight } = scoreOptions("confusionMatrix", { labels: labelsOption() }, options);
  const { classes, truth, predicted } = pairLabels(yTrue, yPred);
  const labels = options?.labels ?? classes;
  checkSameType(classes[0], labels[0], "`labels` are");
  if (labels.length > MAX_CONFUSION_CLASSES) {
    throw new LimitError(`${labels.length} labels are too many for a confusion matrix. Is this a regression?`);
  }
  const [weights, place] = [rowWeights(sampleWeight, truth.length), positionsIn(labels, classes)];
  const counts = matrix(labels.length, labels.length);
  for (let row = 0; row < truth.length; row++) {
    const actual = place[truth[row]];
    const guess = place[predicted[row]];
    if (actual >= 0 && guess >= 0) counts.data[actual * counts.cols + guess] += weights[row];
  }
  return { ...counts, labels };
}

function tally<L extends Label>(yTrue: Labels<L>, yPred: Labels<L>, { sampleWeight }: ScoreOptions) {
  const { classes, truth, predicted } = pairLabels(yTrue, yPred);
  const weights = rowWeights(sampleWeight, truth.length);
  const [hits, actual, guessed] = Array.from({ length: 3 }, () => new Float64Array(classes.length));
  for (let row = 0; row < truth.length; row++) {
    actual[truth[row]] += weights[row];
    guessed[predicted[row]] += weights[row];
    hits[truth[row]] += weights[row] * Number(truth[row] === predicted[row]);
  }
  const tallies = classes.map((_, at): Tally => ({ hits: hits[at], actual: actual[at], predicted: guessed[at] }));
  return { classes, tallies, truth };
}

type Measure = (tally: Tally) => number;

function averagedScore(owner: string, measure: Measure, yTrue: Labels, yPred: Labels, given?: AverageOptions): number {
  const average = v.optional(choice(["binary", "macro", "micro", "weighted"]), "binary");
  const options = scoreOptions(owner, { average, posLabel: v.optional(labelOption()) }, given);
  const { classes, tallies, truth } = tally(yTrue, yPred, options);
  if (options.average === "micro") return measure(pooled(tallies));
  if (options.average !== "binary") return averaged(measure, tallies, options.average);
  const instead = 'pass average: "macro", "micro" or "weighted"';
  const posLabel = options.posLabel ?? requirePositive(owner, { classes, codes: truth }, instead);
  const positive = classes.indexOf(positiveLabel(classes, posLabel));
  return positive < 0 ? 0 : measure(tallies[positive]);
}

function averaged(measure: Measure, tallies: readonly Tally[], average: "macro" | "weighted"): number {
  if (average === "macro") return mean(tallies.map(measure));
  return sum(tallies.map((one) => measure(one) * one.actual)) / pooled(tallies).actual;
}

function pooled(tallies: readonly Tally[]): Tally {
  const total = (part: keyof Tally) => sum(tallies.map((one) => one[part]));
  return { hits: total("hits"), actual: total("actual"), predicted: total("predicted") };
}

/** Each side is divided by its own total, so that a class that takes every row has a share of exactly 1. */
function asShares(tallies: readonly Tally[]): Tally[] {
  const all = pooled(tallies);
  return tallies.map(({ hits, actual, predicted }) => ({
    hits: hits / all.actual,
    actual: actual / all.actual,
    predicted: predicted / all.predicted,
  }));
}

function chanceAgreement(shares: readonly Tally[]): number {
  return sum(shares.map(({ actual, predicted }) => actual * predicted));
}
