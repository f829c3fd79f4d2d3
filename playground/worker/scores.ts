/** How well a model predicts, beside what makes the figure readable. */
import { counted } from "../../src/data/figures.js";
import {
  accuracyScore,
  balancedAccuracyScore,
  baselineClassifier,
  crossValidate,
  type Fitted,
  type Learner,
  OrebodyError,
  r2Score,
} from "../../src/index.js";
import { type CodedAnswer, literal } from "./code.js";
import type { Posed } from "./problem.js";
import type { Findings } from "./run.js";

/** Cross-validation fits five more times: with fewer rows it says little, and with more it holds up the picture. */
const VALIDATED_ROWS = { least: 15, most: 5000 };

const R2 = { measure: "R²", name: "r2Score", score: r2Score, scoring: "r2" } as const;
const ACCURACY = { measure: "accuracy", name: "accuracyScore", score: accuracyScore, scoring: "accuracy" } as const;
const BALANCED = {
  measure: "balanced accuracy",
  name: "balancedAccuracyScore",
  score: balancedAccuracyScore,
  scoring: "balanced_accuracy",
} as const;

/** The functions that the answers' expressions may call. */
export const SCORERS = [R2.name, ACCURACY.name, BALANCED.name, "baselineClassifier", "crossValidate"];

export function scores(learner: Learner, model: Fitted, problem: Posed, findings: Findings): CodedAnswer[] {
  const { X, y, columns, hasRareClass } = problem;
  if (!y || !model.predict) return [];
  const predicted = model.predict(X);
  // A model that never names a rare class is still accurate.
  const measures = columns.task === "regression" ? [R2] : hasRareClass ? [ACCURACY, BALANCED] : [ACCURACY];
  const training = measures.map(({ measure, name, score }) => ({
    label: `Training ${measure}`,
    value: score(y, predicted),
    expression: `${name}(y, model.predict(X))`,
  }));
  const answers = [...training, ...validated(learner, measures, problem, findings)];
  if (columns.task === "regression") return answers;
  const value = accuracyScore(y, baselineClassifier().fit(X, y).predict(X));
  const expression = "accuracyScore(y, baselineClassifier().fit(X, y).predict(X))";
  return [...answers, { label: "Baseline accuracy", value, expression }];
}

function validated(
  learner: Learner,
  measures: readonly (typeof R2 | typeof ACCURACY | typeof BALANCED)[],
  { X, y = [], validation }: Posed,
  { notes }: Findings,
): CodedAnswer[] {
  if (X.rows > VALIDATED_ROWS.most)
    notes.push([`Not cross-validated, with over ${counted(VALIDATED_ROWS.most, "row")}. New rows may score worse.`]);
  if (X.rows < VALIDATED_ROWS.least || X.rows > VALIDATED_ROWS.most) return [];
  try {
    return measures.map(({ measure, scoring }) => ({
      label: `Cross-validated ${measure}`,
      value: crossValidate(learner, X, y, { ...validation, scoring }).mean,
      expression: `crossValidate(learner, X, y, { ...problem.validation(), scoring: ${literal(scoring)} }).mean`,
    }));
  } catch (error) {
    if (!(error instanceof OrebodyError)) throw error;
    notes.push(["Not cross-validated: ", ...error.parts]);
    return [];
  }
}
