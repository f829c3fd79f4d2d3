import { softmaxRows } from "../../compute/softmax.js";
import type { ContributionOptions, Contributions } from "../../data/contributions.js";
import { DataError } from "../../data/errors.js";
import { type Features, toFrame } from "../../data/frame.js";
import { checkLength, predictionRows, type Rows } from "../../data/input.js";
import type { Label, Labels } from "../../data/labels.js";
import type { Classifier, Traits } from "../../data/learner.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { bestClasses, ProbabilisticClassifier } from "../../data/model.js";
import { isA } from "../../data/realms.js";
import { sum } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { accuracyScore } from "../../evaluation/classification.js";
import { CartModel } from "../cart/model.js";
import { treeContributions } from "../reasons/tree-shapley.js";
import { wholeTree } from "../reasons/weighted-trees.js";
import { Ensemble } from "../trees/ensemble.js";
import { joinTrees, packTree } from "../trees/packed-trees.js";
import { classesByNode } from "../trees/predict.js";
import { asShares } from "../trees/tree.js";
import { addVotes, isTree, type Voters, votesOf } from "./members.js";
import { explainVotes } from "./working.js";

/** Members that are models check their own input. */
const ANY_INPUT: Traits = { categories: true, gaps: true, text: true, sparse: true };

export interface AdaBoostState<L extends Label> extends Voters<L> {
  readonly errors: Float64Array;
  readonly validationScores?: Float64Array;
}

/** Classifiers that vote, each with its weight α. */
export class AdaBoostModel<L extends Label = Label> extends ProbabilisticClassifier<L, AdaBoostState<L>> {
  readonly kind = "adaBoost";
  #ensemble: Ensemble | undefined;

  /** The classifier of each round. */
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

  /** Each column's Shapley value in each row's `decisionFunction` for one class. The members must be CART's trees. */
  contributions(X: Features, options?: ContributionOptions): Contributions {
    const { members, alphas, classes } = this.state;
    if (!members.every(isTree)) {
      throw new DataError("adaBoost has contributions only when its estimator is cart, as it is by default.");
    }
    const [total, against] = [sum(alphas), -1 / Math.max(1, classes.length - 1)];
    const lead = classes.length === 2 ? 2 : 1; // One class's gain is the other's loss.
    return treeContributions(this, toFrame(this.#rowsOf(X)), options, (code) => ({
      scale: "score",
      trees: members.map((tree, round) => {
        const [classAt, say] = [classesByNode(tree), (lead * alphas[round]) / total];
        return wholeTree(tree, (leaf) => say * (classAt[leaf] === code ? 1 : against));
      }),
    }));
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
    if (members.every(isTree)) {
      this.#ensemble ??= new Ensemble(joinTrees(members.map((tree) => packTree(tree, "vote"))), this.state, alphas);
      return this.#ensemble.totals(toFrame(X));
    }
    const tally = matrix(X.rows, classes.length);
    for (const [round, member] of members.entries()) addVotes(tally, votesOf(member, X, classes), alphas[round]);
    return tally;
  }

  #rowsOf(X: Features): Rows {
    return predictionRows(X, this.schema, { kind: this.kind, traits: ANY_INPUT });
  }
}
