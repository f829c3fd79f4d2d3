/**
 * What one row's scores, one for each pair of classes, say about the classes. There are far more pairs than classes,
 * so each row's scores are summed up as soon as they are known.
 */

import { probabilityOf, type Sigmoid } from "../../compute/sigmoid.js";
import { argMax } from "../../data/vector.js";
import { couplePairs } from "./probability.js";

/** Plain data, which threads can share. */
export type Question = {
  readonly classCount: number;
  /** The classes that have machines. */
  readonly fitted: Int32Array;
} & (
  | { readonly wanted: "winner" | "votes" | "decision" }
  | { readonly wanted: "probabilities"; readonly sigmoids: readonly Sigmoid[] }
);

/** Writes the answer for one row, from `out[to]` on. */
export type Answer = (scores: Float64Array, out: Float64Array, to: number) => void;

export function answerWidth({ wanted, classCount }: Question): number {
  return wanted === "winner" ? 1 : classCount;
}

export function answerTo(question: Question): Answer {
  const { classCount, fitted } = question;
  if (question.wanted === "probabilities") {
    return (scores, out, to) => {
      const pairwise = scores.map((score, at) => probabilityOf(question.sigmoids[at], score));
      const shares = couplePairs(pairwise, fitted.length);
      for (let at = 0; at < fitted.length; at++) out[to + fitted[at]] = shares[at];
    };
  }
  const votes = new Float64Array(classCount);
  const totals = new Float64Array(classCount);
  return (scores, out, to) => {
    countVotes(scores, fitted, votes, totals);
    if (question.wanted === "winner") out[to] = argMax(votes);
    else if (question.wanted === "votes") out.set(votes, to);
    else
      for (let at = 0; at < classCount; at++) out[to + at] = votes[at] + totals[at] / (3 * (Math.abs(totals[at]) + 1));
  };
}

/** Each class's votes and summed scores. A class that had no weight gets -1 votes, so it cannot win even a tie. */
function countVotes(scores: Float64Array, fitted: Int32Array, votes: Float64Array, totals: Float64Array): void {
  votes.fill(-1);
  totals.fill(0);
  for (let at = 0; at < fitted.length; at++) votes[fitted[at]] = 0;
  for (let i = 0, machine = 0; i < fitted.length; i++) {
    const first = fitted[i];
    let wins = votes[first];
    let total = totals[first];
    for (let j = i + 1; j < fitted.length; j++) {
      const score = scores[machine++];
      const secondWins = Number(score >= 0);
      wins += 1 - secondWins;
      total -= score;
      votes[fitted[j]] += secondWins;
      totals[fitted[j]] += score;
    }
    votes[first] = wins;
    totals[first] = total;
  }
}
