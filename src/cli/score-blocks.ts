/** How well a learner did, in words and pictures. */

import { quote } from "../data/errors.js";
import { counted, figureText } from "../data/figures.js";
import type { Label, Labels } from "../data/labels.js";
import type { Learner } from "../data/learner.js";
import { columnOf } from "../data/matrix.js";
import { isSparse } from "../data/sparse.js";
import { classificationReport, confusionMatrix } from "../evaluation/classification.js";
import { rocAucScore, rocCurve } from "../evaluation/ranking.js";
import { trainTestSplit } from "../evaluation/train-test-split.js";
import type { Block, Series } from "../report/document.js";
import type { Examples } from "../workflow/auto/problem.js";
import type { FoldScores } from "../workflow/validation/fold-scores.js";
import type { OutOfFold } from "../workflow/validation/out-of-fold.js";
import { permutationImportance } from "../workflow/validation/permutation-importance.js";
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

export function scoreText(scoring: string, { mean, std, scores }: FoldScores): string {
  return `${scoring} ${mean.toFixed(3)} ± ${std.toFixed(3)} over ${counted(scores.length, "fold")}`;
}

/** The score's name, with the class that it is about. */
export function scoringText({ scoring, posLabel }: { scoring: string; posLabel?: Label }): string {
  return posLabel === undefined ? scoring : `${scoring} for ${quote(posLabel)}`;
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

/** From each row's prediction by the fold that did not train on it. */
export function outOfFoldBlocks(y: Labels, outOfFold: OutOfFold | undefined, whose = ""): Block[] {
  if (!outOfFold) return [];
  const truth = Array.from(outOfFold.rows, (row) => y[row]);
  return [...predictionBlocks(truth, outOfFold.predictions, whose), ...rocBlocks(truth, outOfFold, whose)];
}

export function predictionBlocks(truth: Labels, predicted: Label[] | Float64Array, whose = ""): Block[] {
  const axes = { xLabel: "predicted", yLabel: "actual" };
  if (predicted instanceof Float64Array) {
    const chart = {
      kind: "scatter",
      ...axes,
      x: predicted,
      y: Float64Array.from(truth, Number),
      diagonal: true,
    } as const;
    return [{ type: "chart", title: `Actual against predicted${whose}`, chart }];
  }
  const cells = confusionMatrix(truth, predicted);
  const names = cells.labels.map(String);
  const rows = classificationReport(truth, predicted).classes.map(({ label, precision, recall, f1, support }) => [
    String(label),
    precision,
    recall,
    f1,
    support,
  ]);
  return [
    {
      type: "chart",
      title: `Confusion matrix${whose}`,
      chart: { kind: "heatmap", ...axes, rowNames: names, columnNames: names, cells },
    },
    { type: "table", title: `Scores by class${whose}`, columns: ["class", "precision", "recall", "F1", "rows"], rows },
  ];
}

function rocBlocks(truth: Labels, { classes, probabilities, decisions }: OutOfFold, whose: string): Block[] {
  const scores = probabilities ?? decisions;
  if (!scores || classes.length < 2) return [];
  const series = classes.slice(0, MOST_CURVES).flatMap((label, at): Series[] => {
    const isLabel = Array.from(truth, (actual) => actual === label);
    if ((classes.length === 2 && at === 0) || new Set(isLabel).size < 2) return [];
    const { fpr, tpr } = rocCurve(isLabel, columnOf(scores, at));
    return [{ name: `${label} (area ${figureText(rocAucScore(isLabel, columnOf(scores, at)))})`, x: fpr, y: tpr }];
  });
  const chart = {
    kind: "lines",
    xLabel: "false positive rate",
    yLabel: "true positive rate",
    series,
    diagonal: true,
  } as const;
  return [{ type: "chart", title: `ROC curve${whose}`, chart }];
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
