/** The classifiers that vote. CART's are kept as bare trees, fitted on columns that are ranked once for all rounds. */

import { isBuiltIn, makerOf } from "../../data/define-learner.js";
import { toFrame } from "../../data/frame.js";
import type { Rows } from "../../data/input.js";
import { decodeLabels, type EncodedLabels, type Label } from "../../data/labels.js";
import type { Classifier, Learner } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import type { ClassifierState } from "../../data/model.js";
import { Trace } from "../../data/trace.js";
import { sum } from "../../data/vector.js";
import { descend } from "../trees/descend.js";
import type { Refittable } from "../trees/growth.js";
import { classesByNode } from "../trees/predict.js";
import type { Tree } from "../trees/tree.js";

export type Member = Tree | Classifier;

/** The members, with each one's say. */
export interface Voters<L extends Label = Label> extends ClassifierState<L> {
  readonly members: readonly Member[];
  readonly alphas: Float64Array;
}

export interface WeightedRows extends EncodedLabels {
  readonly X: Rows;
  readonly weights: Float64Array;
}

export interface Round {
  readonly member: Member;
  readonly error: number;
  readonly alpha: number;
  /** The rows' shares of the weight that it was fitted on, until the next round starts. */
  readonly weights: Float64Array;
  /** The class that it gives each row. */
  readonly votes: Int32Array;
}

/** Fits a member to the training rows under these shares of the weight, and gives its vote on each. */
export type WeakLearner = (shares: Float64Array) => { member: Member; votes: Int32Array };

export function isTree(member: Member): member is Tree {
  return "firstChild" in member;
}

/** Runs `body`, which fits up to so many `rounds` of members. */
export function withWeakLearner<Result>(
  estimator: Learner,
  { X, classes, codes, weights }: WeightedRows,
  rounds: number,
  body: (fitWeak: WeakLearner) => Result,
): Result {
  const using = (fit: (shares: Float64Array) => Member) =>
    body((shares) => {
      const member = fit(shares);
      return { member, votes: votesOf(member, X, classes) };
    });
  // A user's copy of a definition may have another `fit`, which the ability would pass over.
  const definition = isBuiltIn(estimator) ? (makerOf(estimator)?.definition as Refittable | undefined) : undefined;
  if (definition?.withRefitter) {
    return definition.withRefitter(
      { X: toFrame(X), classes, codes, trace: new Trace() },
      estimator.options,
      rounds,
      using,
    );
  }
  const [y, totalWeight] = [decodeLabels(classes, codes), sum(weights)];
  // C4.5's least leaf and an SVM's C count rows, so shares that add up to 1 would starve them.
  return using(
    (shares) => estimator.fit(X, y, { sampleWeight: shares.map((share) => share * totalWeight) }) as Classifier,
  );
}

/** The position in `classes` of the member's prediction for each row. */
export function votesOf(member: Member, X: Rows, classes: readonly Label[]): Int32Array {
  if (!isTree(member)) {
    const codeOf = new Map(classes.map((label, code) => [label, code]));
    return Int32Array.from(member.predict(X), (label) => codeOf.get(label) ?? 0);
  }
  const { rows, cols, data } = toFrame(X);
  const classAt = classesByNode(member);
  const votes = new Int32Array(rows);
  for (let row = 0; row < rows; row++) votes[row] = classAt[descend(member, data, row * cols)];
  return votes;
}

export function addVotes({ cols, data }: Matrix, votes: Int32Array, alpha: number): void {
  for (let row = 0; row < votes.length; row++) data[row * cols + votes[row]] += alpha;
}

export function weightOfMistakes(votes: Int32Array, truth: Int32Array, weights: Float64Array): number {
  let total = 0;
  for (let row = 0; row < votes.length; row++) total += weights[row] * +(votes[row] !== truth[row]);
  return total;
}
