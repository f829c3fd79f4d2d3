import { takePoints } from "../../compute/geometry/points.js";
import type { Sigmoid } from "../../compute/sigmoid.js";
import type { Features } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Classifier, Regressor } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import type { ClassifierState } from "../../data/model.js";
import { argMax } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { classTable, contest } from "../linear/explain.js";
import { classPairs } from "./classes.js";
import { KernelModel, type KernelModelState } from "./kernel-model.js";
import { requireSigmoids } from "./probability.js";
import { answerTo } from "./votes.js";

export interface SvmState extends ClassifierState<Label>, KernelModelState {
  /** The classes that had any weight, as positions in `classes`. Each pair of them has a machine. */
  readonly fitted: Int32Array;
  readonly sigmoids?: readonly Sigmoid[];
}

export class SvmModel extends KernelModel<SvmState> implements Classifier {
  readonly kind = "svm";
  readonly #pairs = classPairs(this.state.fitted);

  get classes(): readonly Label[] {
    return this.state.classes;
  }

  /** Each machine's classes. Its score is positive for the second. */
  get pairs(): [negative: Label, positive: Label][] {
    return this.#pairs.map(([first, second]) => [this.classes[first], this.classes[second]]);
  }

  /** The width of each machine's margin, 2 / |w|, in the kernel's space. */
  get margins(): Float64Array {
    return Float64Array.from(this.state.machines, ({ squaredNorm }) => 2 / Math.sqrt(squaredNorm));
  }

  /** How many support vectors each class has. They come in the order of `classes`. */
  get nSupport(): Int32Array {
    const owners = new Int32Array(this.support.length);
    for (const [machine, { support, dualCoef }] of this.state.machines.entries()) {
      for (const [at, vector] of support.entries()) owners[vector] = this.#pairs[machine][Number(dualCoef[at] > 0)];
    }
    const counts = new Int32Array(this.classes.length);
    for (const owner of owners) counts[owner]++;
    return counts;
  }

  /** The class with most votes, and the first of them in a tie. */
  predict(X: Features): Label[] {
    const { data: winners } = this.scores(this.queries(X), this.#question("winner"));
    const labels = new Array<Label>(winners.length);
    for (let row = 0; row < winners.length; row++) labels[row] = this.classes[winners[row]];
    return labels;
  }

  /** Each machine's score: a row for each row of X, and a column for each of `pairs`. */
  pairwiseScores(X: Features): Matrix {
    return this.scores(this.queries(X));
  }

  /** For two classes, the score. For more, each class's votes, plus its summed scores squeezed within ±1/3. */
  decisionFunction(X: Features): Float64Array | Matrix {
    if (this.classes.length !== 2) return this.scores(this.queries(X), this.#question("decision"));
    const scores = this.pairwiseScores(X);
    return scores.cols === 1 ? scores.data : new Float64Array(scores.rows).fill(this.state.fitted[0] === 1 ? 1 : -1);
  }

  /** Needs `probability: true`. Near the boundary, the most probable class may not be the predicted one. */
  predictProba(X: Features): Matrix {
    const sigmoids = requireSigmoids(this.kind, this.state.sigmoids);
    return this.scores(this.queries(X), { ...this.#question("probabilities"), sigmoids });
  }

  /** The votes, and the terms of the winner's closest contest. */
  explain(X: Features): Explanation[] {
    const queries = this.queries(X);
    const countVotes = answerTo(this.#question("votes"));
    const votes = new Float64Array(this.classes.length);
    return Array.from({ length: queries.rows }, (_, row) => {
      const query = takePoints(queries, [row]);
      const { data: scores } = this.scores(query);
      countVotes(scores, votes, 0);
      const winner = argMax(votes);
      const danger = Array.from(scores, (score, machine) => {
        const [first, second] = this.#pairs[machine];
        return winner === first ? score : winner === second ? -score : -Infinity;
      });
      const closest = argMax(danger);
      const steps =
        danger.length > 0 ? [this.evidence(contest(this.classes, this.#pairs[closest]), closest, query)] : [];
      const tally = classTable("votes", "Each pair of classes votes", this.classes, votes);
      return { prediction: this.classes[winner], steps: danger.length === 1 ? steps : [tally, ...steps] };
    });
  }

  #question<const Wanted>(wanted: Wanted) {
    return { wanted, classCount: this.classes.length, fitted: this.state.fitted };
  }
}

/** The support vectors and their multipliers, which predict a number. */
export class SvmRegressorModel
  extends KernelModel<KernelModelState & { readonly epsilon: number }>
  implements Regressor
{
  readonly kind = "svmRegressor";

  /** The tube's half-width, in the target's units. */
  get epsilon(): number {
    return this.state.epsilon;
  }

  predict(X: Features): Float64Array {
    return this.scores(this.queries(X)).data;
  }

  /** The largest terms of each prediction. */
  explain(X: Features): Explanation[] {
    const queries = this.queries(X);
    return Array.from(this.scores(queries).data, (prediction, row) => ({
      prediction,
      steps: [this.evidence("The prediction, term by term", 0, takePoints(queries, [row]))],
    }));
  }
}
