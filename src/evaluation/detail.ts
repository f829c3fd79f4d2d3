/** What one score hides: which classes are taken for which, or how large the errors are. */
import type { Label, Labels } from "../data/labels.js";
import { toRows } from "../data/matrix.js";
import { type ClassificationReport, classificationReport, cohenKappaScore, confusionMatrix } from "./classification.js";
import { meanAbsoluteError, rootMeanSquaredError } from "./regression.js";

export interface ClassDetail extends ClassificationReport {
  readonly rows: number;
  readonly kappa: number;
  /** A list for each true class, of its rows by predicted class, both in the order of `classes`. Absent beyond 1,000 classes. */
  readonly confusion?: readonly number[][];
}

export interface ErrorDetail {
  readonly rows: number;
  readonly rmse: number;
  readonly mae: number;
}

export type Detail = ClassDetail | ErrorDetail;

const MAX_CONFUSED_CLASSES = 1000;

export function detailOf(task: "classification" | "regression", truth: Labels, predicted: Labels): Detail {
  const rows = truth.length;
  if (task === "regression")
    return { rows, rmse: rootMeanSquaredError(truth, predicted), mae: meanAbsoluteError(truth, predicted) };
  const report = classificationReport(truth, predicted);
  const fits = report.classes.length <= MAX_CONFUSED_CLASSES;
  const confusion = fits ? toRows(confusionMatrix(truth, predicted)) : undefined;
  return { rows, kappa: cohenKappaScore(truth, predicted), ...report, confusion };
}

export interface Mistake {
  readonly actual: Label;
  readonly predicted: Label;
  readonly rows: number;
}

/** The cells off the diagonal, largest first. */
export function mistakesOf({ classes, confusion = [] }: ClassDetail): Mistake[] {
  const all = confusion.flatMap((counts, actual) =>
    counts.flatMap((rows, guess) =>
      rows > 0 && guess !== actual ? { actual: classes[actual].label, predicted: classes[guess].label, rows } : [],
    ),
  );
  return all.sort((a, b) => b.rows - a.rows);
}
