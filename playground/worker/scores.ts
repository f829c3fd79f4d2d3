/** How well a model predicts, beside what makes the figure readable. */
import { counted } from "../../src/data/figures.js";
import {
  type Assessment,
  accuracyScore,
  assess,
  balancedAccuracyScore,
  baselineClassifier,
  type Fitted,
  type Label,
  type Learner,
  OrebodyError,
  type Problem,
  r2Score,
} from "../../src/index.js";
import { rareLabels } from "../../src/workflow/auto/assessment.js";
import type { Setup } from "../protocol.js";
import type { CodedAnswer } from "./code.js";
import { begin } from "./progress.js";
import type { Findings } from "./run.js";

/** Cross-validation fits five more times: with fewer rows it says little, and with more it holds up the picture. */
const VALIDATED_ROWS = { least: 15, most: 5000 };

const R2 = { measure: "R²", name: "r2Score", score: r2Score };
const ACCURACY = { measure: "accuracy", name: "accuracyScore", score: accuracyScore };
const BALANCED = { measure: "balanced accuracy", name: "balancedAccuracyScore", score: balancedAccuracyScore };
const IMPORTS = [R2.name, ACCURACY.name, BALANCED.name, "baselineClassifier", "assess"];

export interface Scored {
  readonly answers: readonly CodedAnswer[];
  /** What the answers' expressions need. */
  readonly imports: readonly string[];
  readonly lines: readonly string[];
  /** For rows that were held out if there are any, and otherwise for the training rows. */
  readonly pairs: { readonly truth: ArrayLike<Label>; readonly predicted: ArrayLike<Label>; readonly heldOut: boolean };
}

export function scores(problem: Problem, learner: Learner, model: Fitted, setup: Setup, findings: Findings): Scored {
  begin("Scoring");
  const { X, y, task } = problem;
  const predicted = model.predict?.(X) ?? [];
  // A model that never names a rare class is still accurate.
  const hasRareClass = rareLabels(problem).length > 0;
  const measures = task === "regression" ? [R2] : hasRareClass ? [ACCURACY, BALANCED] : [ACCURACY];
  const answers: CodedAnswer[] = measures.map(({ measure, name, score }) => ({
    label: `Training ${measure}`,
    value: score(y, predicted),
    expression: `${name}(y, model.predict(X))`,
  }));
  const lines: string[] = [];
  let pairs = { truth: y as ArrayLike<Label>, predicted, heldOut: false };

  const tested = validated(problem, learner, setup, findings);
  if (tested?.outOfFold) {
    const { rows, predictions } = tested.outOfFold;
    pairs = { truth: Array.from(rows, (row) => y[row] as Label), predicted: predictions, heldOut: true };
    lines.push(`const tested = assess(problem, learner${hasRareClass ? ", { predictions: true }" : ""});`);
    answers.push({ label: `Cross-validated ${measures[0].measure}`, value: tested.mean, expression: "tested.mean" });
    if (hasRareClass) {
      lines.push("const truth = Array.from(tested.outOfFold.rows, (row) => y[row]);");
      const expression = `${BALANCED.name}(truth, tested.outOfFold.predictions)`;
      answers.push({
        label: `Cross-validated ${BALANCED.measure}`,
        value: BALANCED.score(pairs.truth, predictions),
        expression,
      });
    }
    answers.push(...decisionAnswers(tested));
  }
  if (task === "classification" && tested?.outOfFold) {
    answers.push({ label: "Baseline accuracy", value: tested.baseline.mean, expression: "tested.baseline.mean" });
  } else if (task === "classification") {
    const value = accuracyScore(y, baselineClassifier().fit(X, y).predict(X));
    const expression = "accuracyScore(y, baselineClassifier().fit(X, y).predict(X))";
    answers.push({ label: "Baseline accuracy", value, expression });
  }
  const code = [...lines, ...answers.map(({ expression }) => expression)].join();
  return { answers, lines, pairs, imports: IMPORTS.filter((name) => code.includes(`${name}(`)) };
}

/** Says why, whenever it gives nothing. */
function validated(problem: Problem, learner: Learner, { choices }: Setup, findings: Findings): Assessment | undefined {
  const { least, most } = VALIDATED_ROWS;
  const { rows } = problem.X;
  if (!choices.validate && (rows < least || rows > most)) {
    const reason = rows < least ? `under ${counted(least, "row")}` : `over ${counted(most, "row")}`;
    findings.caveats.push([
      `Not cross-validated, with ${reason}. New rows may score worse. `,
      { option: "validate", value: true },
    ]);
    return undefined;
  }
  try {
    const tested = assess(problem, learner, { predictions: true, onProgress: begin("Cross-validating") });
    if (tested.copies)
      findings.notes.push([`Kept ${counted(tested.copies, "repeated row")} in the same folds as their copies.`]);
    return tested;
  } catch (error) {
    if (!(error instanceof OrebodyError)) throw error;
    findings.caveats.push(["Not cross-validated: ", ...error.parts]);
    return undefined;
  }
}

function decisionAnswers({ decisions = {} }: Assessment): CodedAnswer[] {
  const { calibration, threshold, intervals } = decisions;
  const measure = threshold?.measure.replaceAll("_", " ");
  const figures = [
    ["Held-out log loss", calibration?.logLoss, "calibration.logLoss"],
    [`Held-out ${measure}`, threshold?.value, "threshold.value"],
    ["The same with no threshold", threshold?.plain, "threshold.plain"],
    ["Held-out coverage", intervals?.coverage, "intervals.coverage"],
    ["Mean width", intervals?.meanWidth, "intervals.meanWidth"],
  ] as const;
  return figures.flatMap(([label, value, path]) =>
    value === undefined ? [] : { label, value, expression: `tested.decisions.${path}` },
  );
}
