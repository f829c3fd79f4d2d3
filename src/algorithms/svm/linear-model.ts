import { dot } from "../../compute/linalg/rows.js";
import { normalised, probabilityOf, type Sigmoid } from "../../compute/sigmoid.js";
import type { Features } from "../../data/frame.js";
import type { Classifier } from "../../data/learner.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { LinearClassifier, type LinearClassifierState } from "../linear/model.js";
import { requireSigmoids } from "./probability.js";

export interface LinearSvmState extends LinearClassifierState {
  readonly sigmoids?: readonly Sigmoid[];
}

export class LinearSvmModel extends LinearClassifier<LinearSvmState> implements Classifier {
  readonly kind = "linearSvm";

  /** The width of each hyperplane's margin, 2 / |w|. */
  get margins(): Float64Array {
    const { coef } = this.state;
    return this.intercept.map((_, plane) => 2 / Math.sqrt(dot(rowOf(coef, plane), rowOf(coef, plane))));
  }

  /** Needs `probability: true`. Near a boundary, the most probable class may not be the predicted one. */
  predictProba(X: Features): Matrix {
    const sigmoids = requireSigmoids(this.kind, this.state.sigmoids);
    const scores = this.scores(this.queries(X));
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
}
