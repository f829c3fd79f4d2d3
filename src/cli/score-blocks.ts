/** How well a learner did, in words and pictures. */

import { quote } from "../data/errors.js";
import { counted } from "../data/figures.js";
import type { Label, Labels } from "../data/labels.js";
import type { Learner } from "../data/learner.js";
import { isSparse } from "../data/sparse.js";
import { classificationReport, confusionMatrix } from "../evaluation/classification.js";
import { takeValues, trainTestSplit } from "../evaluation/train-test-split.js";
import type { Block, Series } from "../report/document.js";
import type { Examples, Problem } from "../workflow/auto/problem.js";
import type { Compared } from "../workflow/validation/compare-learners.js";
import type { FoldScores } from "../workflow/validation/fold-scores.js";
import { type OutOfFold, outOfFoldRoc } from "../workflow/validation/out-of-fold.js";
import { permutationImportance } from "../workflow/validation/permutation-importance.js";
import { classTable } from "./detail-blocks.js";
import { importanceChart, rankColumnsBy } from "./model-blocks.js";
import type { Session } from "./session.js";

const MOST_CURVES = 10;
/** Shuffling costs a prediction of these rows for each column and repeat. */
const MOST_ROWS_SHUFFLED = 1000;
const MOST_COLUMNS_SHUFFLED = 100;
const FEWEST_ROWS_TO_SPLIT = 40;

export function scoresJson({ mean, std, scores, seconds }: FoldScores) {
  return { mean, std, scores, seconds };
}

export function scoreText(scoring: string, scores: FoldScores, repeats?: number): string {
  return `${scoring} ${scores.mean.toFixed(3)} ± ${scores.std.toFixed(3)} over ${foldsText(scores, repeats)}`;
}

export function foldsText({ scores }: FoldScores, repeats = 1): string {
  return `${counted(scores.length, "fold")}${repeats > 1 ? ` in ${repeats} repeats` : ""}`;
}

/** The score's name, with the class that it is about. */
export function scoringText({ scoring, posLabel }: { scoring: string; posLabel?: Label }): string {
  return posLabel === undefined ? scoring : `${scoring} for ${quote(posLabel)}`;
}

export function baselineBlock(scoring: string, score: number, { task }: Problem): Block {
  const guess = task === "regression" ? "the mean" : "the commonest class";
  return { type: "text", text: `baseline: ${scoring} ${score.toFixed(3)}, by always predicting ${guess}` };
}

export function noteFolds(
  { warnings = [], copies }: { warnings?: readonly string[]; copies?: number },
  session: Session,
): void {
  if (copies)
    session.note(
      `Kept each row in one fold with its copies: ${counted(copies, "row repeats", "rows repeat")} an earlier one.`,
    );
  for (const warning of warnings) session.note(warning);
}

export function leaderboard(scoring: string, labels: readonly string[], results: readonly FoldScores[]): Block {
  const [values, errors] = [results.map(({ mean }) => mean), results.map(({ std }) => std)];
  return { type: "chart", title: "Leaderboard", chart: { kind: "bars", valueLabel: scoring, labels, values, errors } };
}

/** From each row's prediction by a model that did not train on it. */
export function outOfFoldCharts(y: Labels, outOfFold: OutOfFold | undefined, whose = ""): Block[] {
  if (!outOfFold) return [];
  const { rows, predictions, classes } = outOfFold;
  const shown = classes.length === 2 ? classes.slice(1) : classes.slice(0, MOST_CURVES);
  const curves = shown.map((label) => [String(label), outOfFoldRoc(y, outOfFold, label)] as const);
  return [predictionChart(takeValues(y, rows), predictions, whose), ...rocChart(`ROC curve${whose}`, curves)];
}

/** A curve for each learner that ranks rows. */
export function overlaidRoc(y: Labels, results: readonly Compared[], posLabel?: Label): Block[] {
  const { classes = [] } = results[0].outOfFold ?? {};
  const only = posLabel ?? (classes.length === 2 ? classes[1] : undefined);
  const curves = results.map(({ name, outOfFold }) => [name, outOfFold && outOfFoldRoc(y, outOfFold, only)] as const);
  const about = only === undefined ? "all classes together (micro-average)" : quote(only);
  return rocChart(`ROC curves for ${about}, pooled over the folds`, curves);
}

export function predictionBlocks(truth: Labels, predicted: Label[] | Float64Array, whose = ""): Block[] {
  const chart = predictionChart(truth, predicted, whose);
  if (predicted instanceof Float64Array) return [chart];
  return [chart, classTable(classificationReport(truth, predicted), `Scores by class${whose}`)];
}

function predictionChart(truth: Labels, predicted: Label[] | Float64Array, whose: string): Block {
  const axes = { xLabel: "predicted", yLabel: "actual" };
  if (predicted instanceof Float64Array) {
    const points = { x: predicted, y: Float64Array.from(truth, Number) };
    const chart = { kind: "scatter", ...axes, ...points, diagonal: true } as const;
    return { type: "chart", title: `Actual against predicted${whose}`, chart };
  }
  const cells = confusionMatrix(truth, predicted);
  const names = cells.labels.map(String);
  const chart = { kind: "heatmap", ...axes, rowNames: names, columnNames: names, cells } as const;
  return { type: "chart", title: `Confusion matrix${whose}`, chart };
}

function rocChart(title: string, curves: readonly (readonly [string, ReturnType<typeof outOfFoldRoc>])[]): Block[] {
  const series = curves.flatMap(([name, curve]): Series[] =>
    curve ? [{ name: `${name} (area ${curve.area.toFixed(3)})`, x: curve.fpr, y: curve.tpr }] : [],
  );
  const axes = { xLabel: "false positive rate", yLabel: "true positive rate" };
  return series.length > 0 ? [{ type: "chart", title, chart: { kind: "lines", ...axes, series, diagonal: true } }] : [];
}

/** For a model with no importances of its own: what shuffling each column costs, on rows held out from a fresh fit. */
export function shuffledImportances(learner: Learner, { X, y, groups }: Examples): Block[] {
  if (isSparse(X) || X.names.length > MOST_COLUMNS_SHUFFLED || X.rows < FEWEST_ROWS_TO_SPLIT) return [];
  const testSize = Math.min(Math.ceil(X.rows / 4), MOST_ROWS_SHUFFLED);
  const { XTrain, yTrain, XTest, yTest } = trainTestSplit(X, y, { testSize, groups });
  const { scoring, features, importancesMean } = permutationImportance(learner.fit(XTrain, yTrain), XTest, yTest, {
    nRepeats: 3,
  });
  return [
    importanceChart(
      "Importance of each column",
      `fall in held-out ${scoring} when it is shuffled`,
      rankColumnsBy(features, importancesMean),
    ),
  ];
}
