import { softmaxRows } from "../../compute/softmax.js";
import type { Features } from "../../data/frame.js";
import { predictionRows } from "../../data/input.js";
import type { Label } from "../../data/labels.js";
import type { Matrix } from "../../data/matrix.js";
import { bestClasses, ProbabilisticClassifier } from "../../data/model.js";
import { isSparse } from "../../data/sparse.js";
import { sum } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { explainRows } from "./explain.js";
import { consumerFor } from "./options.js";
import { type Scorer, scorerOf, type Tallies, widenTallies } from "./tallies.js";

/** A classifier that answers from tallies. naive-bayes.ts supplies Bayes' rule. */
export abstract class TallyClassifier<L extends Label> extends ProbabilisticClassifier<L, Tallies<L>> {
  readonly #scorers: { own?: Scorer; wide?: Scorer } = {};

  protected abstract logJoint(logLikelihoods: Matrix): Matrix;

  /** Each class's probability before any column is seen. */
  get classPrior(): Float64Array {
    const { classWeights, settings } = this.state;
    const weights = settings.fitPrior
      ? classWeights.map((weight) => weight + settings.priorAlpha)
      : classWeights.map(Math.sign);
    const total = sum(weights);
    return weights.map((weight) => weight / total);
  }

  predictProba(X: Features): Matrix {
    const { rows, score } = this.#admit(X);
    return softmaxRows(this.logJoint(score(rows)));
  }

  override predict(X: Features): L[] {
    const { rows, score } = this.#admit(X);
    return bestClasses(this.classes, this.logJoint(score(rows)));
  }

  /** Each column's evidence for each class. */
  explain(X: Features): Explanation[] {
    const { rows, score } = this.#admit(X);
    return explainRows(this, rows, softmaxRows(this.logJoint(score(rows))), score);
  }

  /** Dense rows may have gaps, which cannot be folded, so a narrowed model lays itself out in full for them. */
  #admit(X: Features) {
    const { state } = this;
    const [layout, schema] =
      state.schema.narrowed && !isSparse(X) ? (["wide", this.schema] as const) : (["own", state.schema] as const);
    // The multinomial likelihood finds bad cells in fewer passes.
    const checksCellsItself = state.tallies[0]?.type === "multinomial";
    const rows = predictionRows(X, schema, { ...consumerFor(state.settings), checksCellsItself });
    this.#scorers[layout] ??= scorerOf(widenTallies(state, schema));
    return { rows, score: this.#scorers[layout] };
  }
}
