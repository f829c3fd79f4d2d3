/** How well a learner did, in words and pictures. */

import { quote } from "../data/errors.js";
import { counted } from "../data/figures.js";
import type { Label, Labels } from "../data/labels.js";
import type { Learner } from "../data/learner.js";
import { isSparse } from "../data/sparse.js";
import { classificationReport, confusionMatrix } from "../evaluation/classification.js";
import { takeValues, trainTestSplit } from "../evaluation/train-test-split.js";
import type { Block, Series, Whole } from "../report/document.js";
import { curvesWhole, MOST_LINES } from "../report/document.js";
import type { Examples, Problem } from "../workflow/auto/problem.js";
import type { Compared } from "../workflow/validation/compare-learners.js";
import type { FoldScores } from "../workflow/validation/fold-scores.js";
import { type OutOfFold, outOfFoldRoc } from "../workflow/validation/out-of-fold.js";
import { permutationImportance } from "../workflow/validation/permutation-importance.js";
import { classTable } from "./detail-blocks.js";
import { importanceChart, rankColumnsBy } from "./model-blocks.js";
import type { Session } from "./session.js";

/** Shuffling costs a prediction of these rows for each column and repeat. */
const MOST_ROWS_SHUFFLED = 1000;
const MOST_COLUMNS_SHUFFLED = 100;
const FEWEST_ROWS_TO_SPLIT = 40;
const AXES = { xLabel: "predicted", yLabel: "actual" };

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
  const whole = { noun: "candidates", picked: "the best" };
  const chart = { kind: "bars", valueLabel: `mean ${scoring} ± deviation`, labels, values, errors, whole } as const;
  return { type: "chart", title: "Leaderboard, by cross-validation", chart };
}

/** From each row's prediction by a model that did not train on it. */
export function outOfFoldCharts(y: Labels, outOfFold: OutOfFold | undefined, whose = ", cross-validated"): Block[] {
  if (!outOfFold) return [];
  const { rows, predictions, classes } = outOfFold;
  const shown = classes.length === 2 ? classes.slice(1) : classes.slice(0, MOST_LINES);
  const curves = shown.map((label) => [String(label), outOfFoldRoc(y, outOfFold, label)] as const);
  return [
    predictionChart(takeValues(y, rows), predictions, whose),
    ...rocChart(`ROC curve${whose}`, curves, curvesWhole(classes)),
  ];
}

/** A curve for each learner that ranks rows. */
export function overlaidRoc(y: Labels, results: readonly Compared[], posLabel?: Label): Block[] {
  const { classes = [] } = results[0].outOfFold ?? {};
  const only = posLabel ?? (classes.length === 2 ? classes[1] : undefined);
  const curves = results.map(({ name, outOfFold }) => [name, outOfFold && outOfFoldRoc(y, outOfFold, only)] as const);
  const about = only === undefined ? "all classes together (micro-average)" : quote(only);
  return rocChart(`ROC curves for ${about}, pooled over the folds`, curves);
}

/** Each pair of labels stands for `sampleWeight` rows. */
export function predictionBlocks(
  truth: Labels,
  predicted: Label[] | Float64Array,
  whose: string,
  sampleWeight?: number[],
): Block[] {
  const chart = predictionChart(truth, predicted, whose, sampleWeight);
  if (predicted instanceof Float64Array) return [chart];
  return [chart, classTable(classificationReport(truth, predicted, { sampleWeight }), `Scores by class${whose}`)];
}

/** These may be a random sample of `all` the rows. */
export function fitChart(y: ArrayLike<number>, x: ArrayLike<number>, whose: string, all = y.length): Block {
  const chart = { kind: "scatter", ...AXES, x, y, diagonal: true, whole: { all } } as const;
  return { type: "chart", title: `Actual against predicted${whose}`, chart };
}

function predictionChart(
  truth: Labels,
  predicted: Label[] | Float64Array,
  whose: string,
  sampleWeight?: number[],
): Block {
  if (predicted instanceof Float64Array) return fitChart(Float64Array.from(truth, Number), predicted, whose);
  const cells = confusionMatrix(truth, predicted, { sampleWeight });
  const names = cells.labels.map(String);
  const chart = { kind: "heatmap", ...AXES, rowNames: names, columnNames: names, cells } as const;
  return { type: "chart", title: `Confusion matrix${whose}`, chart };
}

function rocChart(
  title: string,
  curves: readonly (readonly [string, ReturnType<typeof outOfFoldRoc>])[],
  whole?: Whole,
): Block[] {
  const series = curves.flatMap(([name, curve]): Series[] =>
    curve ? [{ name: `${name} (area ${curve.area.toFixed(3)})`, x: curve.fpr, y: curve.tpr }] : [],
  );
  const axes = { xLabel: "false positive rate", yLabel: "true positive rate" };
  return series.length > 0
    ? [{ type: "chart", title, chart: { kind: "lines", ...axes, series, diagonal: true, whole } }]
    : [];
}

/** For a model with no importances of its own: what shuffling each column costs, on rows held out from a fresh fit. */
export function shuffledImportances(learner: Learner, examples: Examples, session: Session): readonly Block[] {
  const { X } = examples;
  if (isSparse(X) || X.rows < FEWEST_ROWS_TO_SPLIT) return [];
  if (X.names.length <= MOST_COLUMNS_SHUFFLED)
    return session.optional("the columns' importances", () => shuffledChart(learner, examples));
  session.note(
    `The report leaves out the columns' importances, since there are over ${MOST_COLUMNS_SHUFFLED} columns.`,
  );
  return [];
}

function shuffledChart(learner: Learner, { X, y, groups }: Examples): Block[] {
  const testSize = Math.min(Math.ceil(y.length / 4), MOST_ROWS_SHUFFLED);
  const { XTrain, yTrain, XTest, yTest } = trainTestSplit(X, y, { testSize, groups });
  const { scoring, features, importancesMean } = permutationImportance(learner.fit(XTrain, yTrain), XTest, yTest, {
    nRepeats: 3,
  });
  return [
    importanceChart(
      "Importance of each column",
      `fall in ${scoring} on ${counted(yTest.length, "held-out row")} when it is shuffled`,
      rankColumnsBy(features, importancesMean),
    ),
  ];
}
