/** Steps that choose columns. In a pipeline they choose again in each fold, so the test rows have no say. */

import { addGroupTotals, checkCounts } from "../../compute/group-totals.js";
import { addMoments, columnMoments, noMoments, poolMoments } from "../../compute/moments.js";
import { defineLearner } from "../../data/define-learner.js";
import type { Frame } from "../../data/frame.js";
import { type Rows, trainingLabels, trainingTargets } from "../../data/input.js";
import { type EncodedLabels, guessTask, type Labels } from "../../data/labels.js";
import { matrix } from "../../data/matrix.js";
import { choice, integer, option, type Parsed, real } from "../../data/options.js";
import { columnAt, isNumeric } from "../../data/schema.js";
import { isSparse } from "../../data/sparse.js";
import { indices } from "../../data/vector.js";
import { ColumnSelection } from "./column-selection.js";
import { gainsOf } from "./information-gain.js";
import { ANY_COLUMNS, type SupervisedStep } from "./step.js";

const bestOptions = () => ({
  k: option("How many columns to keep.", integer({ min: 1 }), 10),
  scoreFunc: option(
    'What ranks the columns. "auto" follows the target, and is "chi2" for sparse rows. "info_gain" takes categories and missing values too.',
    choice(["auto", "f_classif", "f_regression", "chi2", "info_gain"]),
    "auto",
  ),
});

/** Keeps the `k` columns that say most about the target on their own. The earlier column wins a tie. */
export const selectKBest: SupervisedStep<
  ReturnType<typeof bestOptions>,
  ColumnSelection
> = /* @__PURE__ */ defineLearner({
  kind: "selectKBest",
  task: "transform",
  summary: "Scores each column against the target on its own, and keeps the best.",
  options: bestOptions,
  traits: ({ scoreFunc }) =>
    scoreFunc === "info_gain"
      ? { categories: true, gaps: true }
      : { sparse: scoreFunc === "auto" || scoreFunc === "chi2" },
  door: ({ k }) => ({ narrowing: { extra: k } }),
  fit({ X, y }, { k, scoreFunc }) {
    const scores = scoresOf(X, y as Labels, scoreFunc).map((value) => value || 0);
    const ranked = indices(X.cols).sort((a, b) => scores[b] - scores[a] || a - b);
    return new ColumnSelection({ schema: X.schema, kept: ranked.slice(0, k).sort(), scores });
  },
});

/** Drops the numeric columns whose variance is not above `threshold`. */
export const varianceThreshold = /* @__PURE__ */ defineLearner({
  kind: "varianceThreshold",
  task: "transform",
  summary: "Drops the numeric columns that barely vary.",
  options: () => ({ threshold: option("A column is kept if its variance is above this.", real({ min: 0 }), 0) }),
  traits: ANY_COLUMNS,
  fit({ X }, { threshold }) {
    const { schema } = X;
    const scores = columnMoments(X).variances;
    const kept = indices(X.cols).filter((at) => scores[at] > threshold || !isNumeric(columnAt(schema, at)));
    return new ColumnSelection({ schema, kept, scores });
  },
});

function scoresOf(X: Rows, y: Labels, scoreFunc: Parsed<ReturnType<typeof bestOptions>>["scoreFunc"]): Float64Array {
  if (scoreFunc === "chi2" || isSparse(X)) return chiSquared(X, trainingLabels(y, X.rows));
  if (scoreFunc === "info_gain") return Float64Array.from(gainsOf(X, y).columns, ({ gain }) => gain);
  const isRegression = scoreFunc === "f_regression" || (scoreFunc === "auto" && guessTask(y) === "regression");
  return isRegression ? correlationF(X, trainingTargets(y, X.rows)) : anovaF(X, trainingLabels(y, X.rows));
}

/** The variance between classes over the variance within them. */
function anovaF(X: Frame, { classes, codes }: EncodedLabels): Float64Array {
  const byClass = addMoments(noMoments(classes.length, X.cols), X, undefined, codes);
  return poolMoments(byClass).squares.data.map((total, column) => {
    const within = classes.reduce<number>((sum, _, code) => sum + byClass.squares.data[code * X.cols + column], 0);
    return (total - within) / (classes.length - 1) / (within / (X.rows - classes.length));
  });
}

/** (n - 2) r² / (1 - r²), for the correlation r with the target. */
function correlationF(X: Frame, targets: Float64Array): Float64Array {
  const { rows, cols, data } = X;
  const { means, variances } = columnMoments(X);
  const target = columnMoments(matrix(rows, 1, targets));
  const covariances = new Float64Array(cols);
  for (let row = 0; row < rows; row++) {
    const deviation = (targets[row] - target.means[0]) / rows;
    for (let at = 0; at < cols; at++) covariances[at] += (data[row * cols + at] - means[at]) * deviation;
  }
  return covariances.map((covariance, at) => {
    const explained = Math.min(1, covariance ** 2 / (variances[at] * target.variances[0]));
    return ((rows - 2) * explained) / (1 - explained);
  });
}

/** How far each column's counts by class are from the classes' shares of the rows. */
function chiSquared(X: Rows, { classes, codes }: EncodedLabels): Float64Array {
  const observed = matrix(classes.length, X.cols);
  const metNegative = addGroupTotals(observed, X, codes);
  if (metNegative) checkCounts(X, "the chi2 score");
  const shares = new Float64Array(classes.length);
  for (const code of codes) shares[code] += 1 / X.rows;
  return Float64Array.from({ length: X.cols }, (_, column) => {
    const counts = shares.map((_, code) => observed.data[code * X.cols + column]);
    const total = counts.reduce((sum, count) => sum + count);
    return counts.reduce((sum, count, code) => sum + (count - total * shares[code]) ** 2 / (total * shares[code]), 0);
  });
}
