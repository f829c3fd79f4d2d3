import { dotRow } from "../../../compute/geometry/points.js";
import { dot } from "../../../compute/linalg/rows.js";
import type { LinearRows } from "../../linear/fast/rows.js";
import type { Loss } from "../../linear/loss.js";
import { positivePart } from "../../linear/problem.js";

/** One class against the rest. A weight vector has a last entry for the intercept's constant column. */
export interface MarginProblem {
  /** Already moved to their origin, and shared by the problems that one thread solves. */
  readonly rows: LinearRows;
  /** ±1. */
  readonly signs: Float64Array;
  /** C times each row's weight. */
  readonly costs: Float64Array;
  readonly squared: boolean;
}

/** cost × max(0, 1 - y × score)². While the same rows are inside the margin, the objective is exactly a quadratic. */
export function squaredHinge({ signs, costs }: MarginProblem): Loss {
  const curvatures = new Float64Array(costs.length);
  return {
    planes: 1,
    curvatures,
    differentiate({ values, start, count }) {
      let loss = 0;
      for (let at = 0, row = start; at < count; at++, row++) {
        const slack = positivePart(1 - signs[row] * values[at]);
        loss += costs[row] * slack * slack;
        values[at] = -2 * costs[row] * signs[row] * slack;
        curvatures[row] = 2 * costs[row] * Number(slack > 0);
      }
      return loss;
    },
    flattens: (from, to) => signs.some((sign, row) => sign * to[row] > 1 && sign * from[row] < 1 && costs[row] > 0),
  };
}

export function scoreRow({ rows: { points, constant } }: MarginProblem, row: number, weights: Float64Array): number {
  return dotRow(points, row, weights) + constant * weights[points.cols];
}

/** How far each row is inside the margin, and the objective that follows. */
export function slacksAt(problem: MarginProblem, weights: Float64Array): { slacks: Float64Array; objective: number } {
  const { signs, costs, squared } = problem;
  const slacks = signs.map((sign, row) =>
    costs[row] > 0 ? positivePart(1 - sign * scoreRow(problem, row, weights)) : 0,
  );
  return {
    slacks,
    objective: dot(weights, weights) / 2 + dot(costs, squared ? slacks.map((slack) => slack * slack) : slacks),
  };
}
