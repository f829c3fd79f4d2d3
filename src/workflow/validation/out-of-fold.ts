/** Puts the folds' predictions back in row order. */
import { OptionError, quote, quoteList } from "../../data/errors.js";
import type { Label, Labels } from "../../data/labels.js";
import type { LearnerTask } from "../../data/learner.js";
import { columnOf, type Matrix, matrix } from "../../data/matrix.js";
import { indices } from "../../data/vector.js";
import { type RocCurve, rocAucScore, rocCurve } from "../../evaluation/ranking.js";
import type { Fold } from "../../evaluation/splits.js";
import type { Outcome } from "./plan.js";

/** Each row's answers, from the model that did not train on it. */
export interface OutOfFold<Predictions = Label[] | Float64Array> {
  /** The rows of X that these are for: all of them, unless the folds skip some, as time-ordered ones do. */
  readonly rows: Int32Array;
  readonly predictions: Predictions;
  /** The columns of the two matrices. Empty for a regression. */
  readonly classes: readonly Label[];
  readonly probabilities?: Matrix;
  /** Decision values, with a column for each class even if there are two. */
  readonly decisions?: Matrix;
  /** Low and high, from a model that has `predictInterval`. */
  readonly intervals?: Matrix;
}

/**
 * The ROC curve of all the folds' rows together, for one class against the rest. With no `posLabel` and over two
 * classes, each row counts once for each class: the micro-average. Undefined if the model ranks nothing.
 */
export function outOfFoldRoc(
  y: Labels,
  answers: OutOfFold,
  posLabel?: Label,
): (RocCurve & { readonly area: number }) | undefined {
  const { rows, classes, probabilities, decisions } = answers;
  const scores = probabilities ?? decisions;
  if (!scores) return undefined;
  const only = posLabel ?? (classes.length === 2 ? classes[1] : undefined);
  if (only !== undefined && !classes.includes(only))
    throw new OptionError(`There is no class ${quote(only)}. The classes are ${quoteList(classes)}.`, "posLabel");
  const labels = only === undefined ? classes : [only];
  const values = only === undefined ? scores.data : columnOf(scores, classes.indexOf(only));
  const hits = Int32Array.from(values, (_, at) =>
    Number(y[rows[Math.floor(at / labels.length)]] === labels[at % labels.length]),
  );
  if (!hits.includes(0) || !hits.includes(1)) return undefined;
  return { ...rocCurve(hits, values), area: rocAucScore(hits, values) };
}

export class TestedRows {
  readonly rows: Int32Array;
  readonly #folds: readonly Fold[];
  /** Each row's place in `rows`. */
  readonly #place: Int32Array;

  constructor(folds: readonly Fold[], rowCount: number) {
    const place = new Int32Array(rowCount);
    for (const { test } of folds) {
      const repeated = test.find((row) => place[row]++ > 0);
      if (repeated === undefined) continue;
      throw new OptionError(`Row index ${repeated} is tested twice, so it has no one out-of-fold prediction.`, "cv");
    }
    this.rows = indices(rowCount).filter((row) => place[row] > 0);
    for (let at = 0; at < this.rows.length; at++) place[this.rows[at]] = at;
    this.#folds = folds;
    this.#place = place;
  }

  answers(outcomes: readonly Outcome[], task: LearnerTask, classes: readonly Label[]): OutOfFold {
    const intervals = this.matrix(outcomes, "intervals");
    return {
      rows: this.rows,
      predictions: this.predictions(outcomes, task === "regression"),
      classes,
      probabilities: this.matrix(outcomes, "probabilities"),
      decisions: this.matrix(outcomes, "decisions"),
      ...(intervals && { intervals }),
    };
  }

  predictions(outcomes: readonly Outcome[], numeric: boolean): Label[] | Float64Array {
    const all = numeric ? new Float64Array(this.rows.length) : new Array<Label>(this.rows.length);
    for (const [fold, { predictions = [] }] of outcomes.entries()) {
      const { test } = this.#folds[fold];
      for (let at = 0; at < test.length; at++) all[this.#place[test[at]]] = predictions[at];
    }
    return all;
  }

  /** Undefined unless every fold has its part. */
  matrix(outcomes: readonly Outcome[], kind: "probabilities" | "decisions" | "intervals"): Matrix | undefined {
    const parts = outcomes.flatMap((outcome) => outcome[kind] ?? []);
    if (parts.length < outcomes.length) return undefined;
    const all = matrix(this.rows.length, parts[0].cols);
    for (const [fold, { cols, data }] of parts.entries()) {
      const { test } = this.#folds[fold];
      for (let at = 0; at < test.length; at++) {
        const start = this.#place[test[at]] * cols;
        for (let column = 0; column < cols; column++) all.data[start + column] = data[at * cols + column];
      }
    }
    return all;
  }
}
