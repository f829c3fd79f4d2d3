/** Newton's equations H d = g, where H = I + 2 Σ C x xᵀ over the rows inside the margin. */

import { addSquaredRow, type Points } from "../../../../compute/geometry/points.js";
import { cholesky, choleskySolve } from "../../../../compute/linalg/cholesky.js";
import { addMultiple, dot } from "../../../../compute/linalg/rows.js";
import { scatter } from "../../../../compute/linalg/scatter.js";
import { lowerProducts, weightedSums } from "../../../../compute/linalg/sparse-scatter.js";
import { type Matrix, matrix } from "../../../../data/matrix.js";
import { isSparse } from "../../../../data/sparse.js";
import { sum } from "../../../../data/vector.js";
import { type LinearProblem, overflowError } from "../problem.js";
import type { ResidentRows } from "./resident-rows.js";

export interface Hessian {
  solve(shortfalls: Float64Array, downhill: Float64Array): Float64Array;
}

/** Holds H as a matrix, and after the first step adjusts it by only the rows that crossed the margin. */
export function factoredHessian(problem: LinearProblem): Hessian {
  const { points, costs } = problem;
  const size = points.cols + 1;
  const hessian = matrix(size, size);
  const wasInside = new Uint8Array(points.rows);
  const [entering, leaving] = [new Float64Array(points.rows), new Float64Array(points.rows)];
  /** Marks the rows that crossed, and says whether adjusting by them is less work than starting again. */
  const findCrossings = (shortfalls: Float64Array) => {
    let [inside, crossed] = [0, 0];
    for (let row = 0; row < costs.length; row++) {
      const isInside = Number(shortfalls[row] > 0);
      entering[row] = 2 * costs[row] * (isInside & ~wasInside[row]);
      leaving[row] = 2 * costs[row] * (wasInside[row] & ~isInside);
      inside += isInside;
      crossed += isInside ^ wasInside[row];
      wasInside[row] = isInside;
    }
    return crossed < inside;
  };
  const rebuild = () => {
    hessian.data.fill(0);
    for (let at = 0; at < size; at++) hessian.data[at * size + at] = 1;
    for (let row = 0; row < costs.length; row++) entering[row] = 2 * costs[row] * wasInside[row];
    addOuterProducts(problem, entering, 1, hessian);
    return cholesky(hessian);
  };
  const adjust = () => {
    addOuterProducts(problem, entering, 1, hessian);
    addOuterProducts(problem, leaving, -1, hessian);
    return cholesky(hessian);
  };
  return {
    solve(shortfalls, downhill) {
      const factor = (findCrossings(shortfalls) ? adjust() : undefined) ?? rebuild();
      // Huge and dependent columns round the identity away, and leave nothing to factor.
      return factor ? choleskySolve(factor, downhill) : implicitHessian(problem).solve(shortfalls, downhill);
    },
  };
}

/** Adds sign × Σ weight x xᵀ to the lower triangle, where x ends in the constant. */
function addOuterProducts({ points, constant }: LinearProblem, weights: Float64Array, sign: number, to: Matrix): void {
  const { cols } = points;
  const { products, sums } = isSparse(points)
    ? { products: lowerProducts(points, weights), sums: weightedSums(points, weights) }
    : scatter(points, { weights });
  for (let i = 0; i < cols; i++) {
    for (let j = 0; j <= i; j++) to.data[i * to.cols + j] += sign * products.data[i * cols + j];
    to.data[cols * to.cols + i] += sign * constant * sums[i];
  }
  to.data[cols * to.cols + cols] += sign * constant * constant * sum(weights);
}

/** Far from the optimum an exact step is wasted, so the residual need only fall to this share. */
const ROUGH_ENOUGH = 0.1;
const MAX_GRADIENT_STEPS = 500;

/** Never builds H: conjugate gradients only multiply by it, which is a pass over the rows inside the margin. */
export function implicitHessian(problem: LinearProblem): Hessian {
  return {
    solve(shortfalls, downhill) {
      const inside = problem.costs.map((cost, row) => (shortfalls[row] > 0 ? 2 * cost : 0));
      const scales = preconditioner(problem.points, problem.constant, inside);
      const [solution, residual] = [new Float64Array(downhill.length), downhill.slice()];
      const data = problem.resident();
      const [direction, image] = data.vectors;
      direction.set(residual.map((value, at) => value * scales[at]));
      let error = dot(residual, direction);
      const goal = ROUGH_ENOUGH ** 2 * error;
      for (let round = 0; round < MAX_GRADIENT_STEPS && error > goal; round++) {
        multiply(data, inside);
        const step = error / dot(direction, image);
        const previous = error;
        error = 0;
        for (let at = 0; at < solution.length; at++) {
          residual[at] -= step * image[at];
          error += residual[at] * residual[at] * scales[at];
        }
        addMultiple(solution, step, direction);
        const carry = error / previous;
        for (let at = 0; at < solution.length; at++) direction[at] = residual[at] * scales[at] + carry * direction[at];
      }
      if (!Number.isFinite(error) || scales.includes(0)) throw overflowError();
      return solution;
    },
  };
}

/** Writes H times the first of the vectors to the second. */
function multiply(data: ResidentRows, inside: Float64Array): void {
  const [vector, image] = data.vectors.map(({ byteOffset }) => byteOffset);
  data.vectors[1].set(data.vectors[0]);
  for (let row = 0; row < inside.length; row++) {
    if (inside[row] > 0) data.add(row, inside[row] * data.dot(row, vector), image);
  }
}

/** The share of the rows' part of the diagonal that is used. All of it would scatter the many eigenvalues at 1. */
const DIAGONAL_SHARE = 0.01;

function preconditioner(points: Points, constant: number, inside: Float64Array): Float64Array {
  const diagonal = new Float64Array(points.cols + 1);
  for (let row = 0; row < inside.length; row++) if (inside[row] > 0) addSquaredRow(points, row, inside[row], diagonal);
  diagonal[points.cols] = constant * constant * sum(inside);
  return diagonal.map((value) => 1 / (1 + DIAGONAL_SHARE * value));
}
