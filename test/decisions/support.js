import { defineLearner } from "orebody";
import { generator } from "../support/data.js";

/** A classifier whose decision value is the first column, so that held-out scores are known. */
export const firstColumn = {
  kind: "firstColumn",
  task: "classification",
  options: {},
  traits: { weights: true },
  fit: (_, y) => ({
    classes: [...new Set(y)].sort(),
    predict: (X) => X.map(([score]) => score > 0),
    decisionFunction: (X) => Float64Array.from(X, ([score]) => score),
  }),
};

/** Scores with ties, and labels that are true with probability sigmoid(score - 1). */
export function scored(seed, rows = 120) {
  const { normal, uniform } = generator(seed);
  const scores = Array.from({ length: rows }, () => Math.round(15 * normal()) / 10);
  return {
    scores,
    X: scores.map((score) => [score]),
    y: scores.map((score) => uniform() < 1 / (1 + Math.exp(1 - score))),
  };
}

/** A classifier that notes, in `seen`, the first column of the rows that each model was fitted on and asked about. */
export function spy(seen) {
  const firsts = ({ rows, cols, data }) => Array.from({ length: rows }, (_, row) => data[row * cols]);
  return defineLearner({
    kind: "spy",
    task: "classification",
    summary: "Notes its rows.",
    fit: ({ X }) => ({ trained: firsts(X) }),
    model: {
      predictProba({ trained }, X) {
        seen.push({ trained, asked: firsts(X) });
        return { rows: X.rows, cols: 2, data: new Float64Array(2 * X.rows).fill(0.5) };
      },
    },
  })();
}
