import { barePoints } from "../../compute/geometry/points.js";
import { dot } from "../../compute/linalg/rows.js";
import { normalised, probabilityOf, type Sigmoid } from "../../compute/sigmoid.js";
import type { Features } from "../../data/frame.js";
import { checkCells, predictionRows, type Rows } from "../../data/input.js";
import type { Label } from "../../data/labels.js";
import type { Classifier } from "../../data/learner.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { bestClasses, type ClassifierState, FeatureModel } from "../../data/model.js";
import { widen } from "../../data/narrowing.js";
import { isSparse } from "../../data/sparse.js";
import { allFinite } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { classTable, columnEvidence, contest } from "./explain.js";
import { overflowError } from "./linear/problem.js";
import { type Hyperplanes, linearScores } from "./linear/scores.js";
import { requireSigmoids } from "./probability.js";

export const LINEAR_SVM = {
  kind: "linearSvm",
  traits: { weights: true, needsScaling: true, sparse: true },
  narrowing: {},
};

/** The positive class of each hyperplane. Two classes need only one. */
export function planeClasses(classes: number): number[] {
  return classes === 2 ? [1] : Array.from({ length: classes }, (_, code) => code);
}

export function planeTitle(classes: readonly Label[], positive: number): string {
  return classes.length === 2 ? contest(classes, [0, 1]) : `${classes[positive]} (+) against the rest (-)`;
}

export interface LinearSvmState extends ClassifierState<Label>, Hyperplanes {
  readonly sigmoids?: readonly Sigmoid[];
  readonly nIter: number;
  readonly converged: boolean;
}

export class LinearSvmModel extends FeatureModel<LinearSvmState> implements Classifier {
  readonly kind = "linearSvm";
  #coef?: Matrix;

  get classes(): readonly Label[] {
    return this.state.classes;
  }

  /** w: a row for each class, or for two classes one row, which is positive for the second. */
  get coef(): Matrix {
    this.#coef ??= widen(this.state.coef, this.state.schema);
    return this.#coef;
  }

  get intercept(): Float64Array {
    return this.state.intercept;
  }

  /** The width of each hyperplane's margin, 2 / |w|. */
  get margins(): Float64Array {
    const { coef } = this.state;
    return this.intercept.map((_, plane) => 2 / Math.sqrt(dot(rowOf(coef, plane), rowOf(coef, plane))));
  }

  /** The most rounds that any class took. */
  get nIter(): number {
    return this.state.nIter;
  }

  get converged(): boolean {
    return this.state.converged;
  }

  predict(X: Features): Label[] {
    return this.#winners(this.#scores(this.#queries(X)));
  }

  /** w·x + b: a vector for two classes, and otherwise a column for each. */
  decisionFunction(X: Features): Float64Array | Matrix {
    const scores = this.#scores(this.#queries(X));
    return this.classes.length === 2 ? scores.data : scores;
  }

  /** Needs `probability: true`. Near a boundary, the most probable class may not be the predicted one. */
  predictProba(X: Features): Matrix {
    const sigmoids = requireSigmoids(this.kind, this.state.sigmoids);
    const scores = this.#scores(this.#queries(X));
    const probabilities = matrix(scores.rows, this.classes.length);
    const shareOf = (score: number, plane: number) =>
      Number.isFinite(score) ? probabilityOf(sigmoids[plane], score) : Number(score > 0);
    for (let row = 0; row < scores.rows; row++) {
      const shares = rowOf(scores, row).map(shareOf);
      const all = this.classes.length === 2 ? [1 - shares[0], shares[0]] : normalised(shares);
      probabilities.data.set(all, row * probabilities.cols);
    }
    return probabilities;
  }

  /** Each class's score, and the columns that did most for the winner's. */
  explain(X: Features): Explanation[] {
    const { classes } = this;
    const queries = this.#queries(X);
    const scores = this.#scores(queries);
    return this.#winners(scores).map((prediction, row) => {
      const winner = classes.indexOf(prediction);
      const terms = columnEvidence(planeTitle(classes, winner), this.state, scores.cols > 1 ? winner : 0, queries, row);
      if (scores.cols === 1) return { prediction, steps: [terms] };
      const standings = classTable("scores", "Each class against the rest", classes, rowOf(scores, row));
      return { prediction, steps: [standings, terms] };
    });
  }

  #queries(X: Features): Rows {
    return predictionRows(X, this.state.schema, { ...LINEAR_SVM, checksCellsItself: true });
  }

  /** A cell that is not finite spoils its row's scores, so the cells need checking only then. */
  #scores(queries: Rows): Matrix {
    const scores = linearScores(barePoints(queries), this.state);
    if (allFinite(scores.data) || !scores.data.includes(Number.NaN)) return scores;
    if (!isSparse(queries)) checkCells(queries, LINEAR_SVM);
    throw overflowError();
  }

  #winners(scores: Matrix): Label[] {
    const { classes } = this;
    if (classes.length !== 2) return bestClasses(classes, scores);
    const labels = new Array<Label>(scores.rows);
    for (let row = 0; row < scores.rows; row++) labels[row] = classes[Number(scores.data[row] > 0)];
    return labels;
  }
}
