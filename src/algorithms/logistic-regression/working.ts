/** Newton's steps, and the way from scores to probabilities, as data. */
import type { Training } from "../../data/define-learner.js";
import { counted } from "../../data/figures.js";
import type { Label } from "../../data/labels.js";
import type { Fitted } from "../../data/learner.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { sum } from "../../data/vector.js";
import type { Step } from "../../data/working.js";
import { coefficientTable, largestFirst } from "../linear/explain.js";
import type { LinearModel } from "../linear/model.js";
import { evaluate, type Position } from "../linear/newton.js";
import { type LinearProblem, type LinearSolution, penaltyOf, type RoundWatcher } from "../linear/problem.js";
import type { LogisticSettings } from "./options.js";

/** Reports the start, which came from `sampled` rows if any, and then watches the rounds. */
export function followSteps(
  { X, classes, trace }: Training<"classification">,
  { C, l1Ratio }: LogisticSettings,
  problem: LinearProblem,
  start: Float64Array,
  sampled: number | undefined,
  modelOf: (solution: LinearSolution) => LinearModel & Fitted,
): RoundWatcher {
  const headings = classes.length === 2 ? ["coefficient"] : classes.map(String);
  let last: Position | undefined;
  const report = (title: string, nIter: number, weights: Float64Array) =>
    trace.step(() => {
      last = evaluate(problem, weights, last?.scores);
      const [{ objective }, penalty] = [last, penaltyOf(problem, weights)];
      const model = modelOf({ weights, nIter, converged: false });
      const facts = { "summed log loss": (objective - penalty) / C, penalty, "C × loss + penalty": objective };
      const table = coefficientTable(model.state, headings);
      return { kind: "round", title, depth: 1, facts, table, snapshot: { model: () => model } };
    });
  const title =
    classes.length === 2 ? `The log of the odds of ${classes[1]} against ${classes[0]}` : "A score for each class";
  trace.step(() => ({ kind: "problem", title, facts: { rows: X.rows, columns: X.cols, C, l1Ratio } }));
  report(
    sampled ? `Start from the fit to a sample of ${counted(sampled, "row")}` : "Start with no column in use",
    0,
    start,
  );
  return (method, round, weights) => report(`${method} ${round}`, round, weights);
}

export function probabilityStep(classes: readonly Label[], scores: Matrix, shares: Matrix, row: number): Step {
  const all = classes.length === 2 ? Float64Array.of(0, scores.data[row]) : rowOf(scores, row);
  const probabilities = rowOf(shares, row);
  const describe = (code: number) => [classes[code], all[code], Math.exp(all[code]), probabilities[code]];
  return {
    kind: "probabilities",
    title: "Each probability is its share of the sum of e^score",
    facts: { sum: sum(all.map(Math.exp)) },
    table: largestFirst(["class", "score", "e^score", "probability"], probabilities, describe),
  };
}
