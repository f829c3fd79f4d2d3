import * as v from "valibot";
import { softmaxRows } from "../../compute/softmax.js";
import { isWorthWalking } from "../../compute/trees/predict.js";
import { isSoundTree, savedTree } from "../../compute/trees/saved-tree.js";
import { asShares } from "../../compute/trees/tree.js";
import { type Features, toFrame } from "../../data/frame.js";
import { checkLength, predictionRows, type Rows } from "../../data/input.js";
import type { Label, Labels } from "../../data/labels.js";
import type { Classifier, Traits } from "../../data/learner.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { bestClasses, type ClassifierState, Model, modelFormat, ProbabilisticClassifier } from "../../data/model.js";
import { isA } from "../../data/realms.js";
import { allWithin, savedClasses, savedFloats, savedSchema } from "../../data/saved-parts.js";
import { sum } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { accuracyScore } from "../../evaluation/classification.js";
import { CartModel } from "../cart/models.js";
import { isTree, type Member, votesOf } from "./members.js";
import { addTreeVotes } from "./tree-votes.js";
import { explainVotes } from "./working.js";

export const KIND = "adaBoost";
/** Members that are models check their own input. */
const ANY_INPUT: Traits = { categories: true, gaps: true, text: true, sparse: true };

export interface AdaBoostState<L extends Label> extends ClassifierState<L> {
  readonly members: readonly Member[];
  readonly alphas: Float64Array;
  readonly errors: Float64Array;
  readonly validationScores?: Float64Array;
}

export class AdaBoostModel<L extends Label = Label> extends ProbabilisticClassifier<L, AdaBoostState<L>> {
  readonly kind = KIND;

  get estimators(): Classifier[] {
    const { schema, classes, members } = this.state;
    return members.map((member) =>
      isTree(member) ? new CartModel({ schema, classes, tree: member, ccpAlpha: 0 }) : member,
    );
  }

  /** Each round's α. */
  get estimatorWeights(): Float64Array {
    return this.state.alphas;
  }

  /** Each round's weighted training error. */
  get estimatorErrors(): Float64Array {
    return this.state.errors;
  }

  /** With early stopping, the held-out accuracy after each round that was tried. */
  get validationScores(): Float64Array | undefined {
    return this.state.validationScores;
  }

  /** The members' importances, weighted by α; undefined if they have none for these columns. */
  get featureImportances(): Float64Array | undefined {
    const totals = new Float64Array(this.schema.width);
    for (const [round, estimator] of this.estimators.entries()) {
      const shares: unknown = Reflect.get(estimator, "featureImportances");
      if (!isA(shares, Float64Array)) return undefined;
      for (const [column, share] of shares.entries()) totals[column] += this.state.alphas[round] * share;
    }
    return asShares(totals);
  }

  override predict(X: Features): L[] {
    return bestClasses(this.classes, this.#tally(this.#rowsOf(X)));
  }

  /** The softmax of the scores over K - 1. They rank well but crowd 1 / K. */
  predictProba(X: Features): Matrix {
    return softmaxRows(this.#scores(X, 1 / Math.max(1, this.classes.length - 1)));
  }

  /** A score for each class or, for two classes, the second's lead over the first. */
  decisionFunction(X: Features): Float64Array | Matrix {
    const scores = this.#scores(X, 1);
    const { rows, cols, data } = scores;
    return cols === 2 ? Float64Array.from({ length: rows }, (_, row) => data[2 * row + 1] - data[2 * row]) : scores;
  }

  /** The predictions after each round in turn. */
  *stagedPredict(X: Features): Generator<L[]> {
    const rows = this.#rowsOf(X);
    const tally = matrix(rows.rows, this.classes.length);
    for (const [round, member] of this.state.members.entries()) {
      addVotes(tally, votesOf(member, rows, this.classes), this.state.alphas[round]);
      yield bestClasses(this.classes, tally);
    }
  }

  /** The accuracy after each round. */
  stagedScore(X: Features, y: Labels<L>): Float64Array {
    const rows = this.#rowsOf(X);
    checkLength("y", y.length, rows.rows);
    return Float64Array.from(this.stagedPredict(rows), (predicted) => accuracyScore(y, predicted));
  }

  /** Each round's vote, and the totals. */
  explain(X: Features): Explanation[] {
    const rows = this.#rowsOf(X);
    return explainVotes(this.state, rows, this.#tally(rows));
  }

  /** A vote is +α for its class and -α / (K - 1) for each other; the scores are the mean vote. */
  #scores(X: Features, scale: number): Matrix {
    const tally = this.#tally(this.#rowsOf(X));
    const [{ data }, total, others] = [tally, sum(this.state.alphas), Math.max(1, tally.cols - 1)];
    for (let at = 0; at < data.length; at++) data[at] = (scale * (data[at] - (total - data[at]) / others)) / total;
    return tally;
  }

  /** For each row and class, the sum of α over the members that vote for it. */
  #tally(X: Rows): Matrix {
    const { members, alphas, classes } = this.state;
    const tally = matrix(X.rows, classes.length);
    if (members.every(isTree) && isWorthWalking(X.rows, members[0].kinds.length)) {
      addTreeVotes(tally, members, alphas, toFrame(X));
    } else {
      for (const [round, member] of members.entries()) addVotes(tally, votesOf(member, X, classes), alphas[round]);
    }
    return tally;
  }

  #rowsOf(X: Features): Rows {
    return predictionRows(X, this.schema, { kind: KIND, traits: ANY_INPUT });
  }
}

export function addVotes({ cols, data }: Matrix, votes: Int32Array, alpha: number): void {
  for (let row = 0; row < votes.length; row++) data[row * cols + votes[row]] += alpha;
}

export function adaBoostFormat() {
  const classifier = v.custom<Classifier>(
    (model) => model instanceof Model && "predict" in model && "classes" in model,
  );
  const isSound = ({ schema, classes, members, alphas, errors }: AdaBoostState<Label>) =>
    [alphas, errors].every(({ length }) => length === members.length) &&
    allWithin(alphas, Number.MIN_VALUE, Infinity) &&
    Number.isFinite(sum(alphas)) &&
    members.every((member) =>
      isTree(member)
        ? isSoundTree({ schema, classes, tree: member })
        : member.classes.every((label) => classes.includes(label)),
    );
  const state = v.pipe(
    v.strictObject({
      schema: savedSchema,
      classes: savedClasses,
      members: v.pipe(v.array(v.union([classifier, savedTree()])), v.nonEmpty()),
      alphas: savedFloats,
      errors: savedFloats,
      validationScores: v.optional(savedFloats),
    }),
    v.check((checked) => isSound(checked), "the members do not fit together"),
  );
  return modelFormat(KIND, state, (checked) => new AdaBoostModel(checked));
}
