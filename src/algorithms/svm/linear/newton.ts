/**
 * The linear SVM in the primal:  minimise ½ |w|² + Σ C max(0, 1 - y w·x)².
 *
 * While the same rows are inside the margin, this is a quadratic, and one Newton step jumps to its minimum. That
 * changes which rows are inside, so the step is repeated; a handful usually settle it, at any scale of the columns.
 *
 * Keerthi and DeCoste, "A modified finite Newton method for fast solution of large scale linear SVMs" (JMLR 2005).
 */

import { addMultiple, dot } from "../../../compute/linalg/rows.js";
import { matrix } from "../../../data/matrix.js";
import type { Hessian } from "./fast/hessian.js";
import {
  addScaledRow,
  type LinearProblem,
  type LinearSolution,
  type LinearStop,
  objective,
  overflowError,
  positivePart,
  type RoundWatcher,
  shortfallsAt,
} from "./problem.js";
import { linearScores } from "./scores.js";

/** Rounding hides any gain below this share of the objective. */
const FINEST_GAIN = 1e-15;

/** Goes on from `start`, or from zero. It stops when a step promises less than tol² of the objective. */
export function newton(
  problem: LinearProblem,
  hessian: Hessian,
  { tol, maxIter }: LinearStop,
  watch?: RoundWatcher,
  start?: LinearSolution,
): LinearSolution {
  const weights = start?.weights ?? new Float64Array(problem.points.cols + 1);
  const shortfalls = start ? shortfallsAt(problem, weights) : new Float64Array(problem.signs.length).fill(1);
  for (let round = (start?.nIter ?? 0) + 1; round <= maxIter; round++) {
    const downhill = negativeGradient(problem, weights, shortfalls);
    const direction = hessian.solve(shortfalls, downhill);
    const promise = dot(downhill, direction);
    if (!Number.isFinite(promise)) throw overflowError();
    const gains = marginGains(problem, direction);
    // A small promise proves little if a row would leave the margin: under a large C, it alone may be holding w back.
    const negligible = Math.max(tol * tol, FINEST_GAIN) * objective(problem, weights, shortfalls);
    const converged =
      promise <= negligible && (dot(downhill, downhill) <= negligible || !anyLeaves(problem, shortfalls, gains));
    const line = { overlap: dot(weights, direction), squaredLength: dot(direction, direction), promise };
    const step = promise <= negligible ? 1 : lineSearch(problem.costs, shortfalls, gains, line);
    addMultiple(weights, step, direction);
    addMultiple(shortfalls, -step, gains);
    watch?.("Newton step", round, weights);
    if (converged) return { weights, nIter: round, converged };
  }
  return { weights, nIter: maxIter, converged: false };
}

function negativeGradient(problem: LinearProblem, weights: Float64Array, shortfalls: Float64Array): Float64Array {
  const { signs, costs } = problem;
  const downhill = new Float64Array(weights.length);
  addMultiple(downhill, -1, weights);
  for (let row = 0; row < signs.length; row++) {
    if (shortfalls[row] > 0) addScaledRow(problem, row, 2 * costs[row] * signs[row] * shortfalls[row], downhill);
  }
  return downhill;
}

/** How much a whole step would raise each row's y w·x. */
function marginGains({ points, constant, signs }: LinearProblem, direction: Float64Array): Float64Array {
  const coef = matrix(1, points.cols, direction.subarray(0, points.cols));
  const { data } = linearScores(points, { coef, intercept: Float64Array.of(constant * direction[points.cols]) });
  for (let row = 0; row < data.length; row++) data[row] *= signs[row];
  return data;
}

function anyLeaves({ costs }: LinearProblem, shortfalls: Float64Array, gains: Float64Array): boolean {
  return shortfalls.some((shortfall, row) => shortfall > 0 && shortfall < gains[row] && costs[row] > 0);
}

/** For a direction d: w·d, d·d, and the objective's downward slope at the start. */
interface Line {
  readonly overlap: number;
  readonly squaredLength: number;
  readonly promise: number;
}

const MAX_TRIALS = 60;
/** A step is good enough once the slope along the line has fallen to this share of what it was. */
const FLAT_ENOUGH = 0.01;

/** The slope along the line is piecewise linear and rising: Newton's method finds its zero, inside a bracket. */
function lineSearch(
  costs: Float64Array,
  shortfalls: Float64Array,
  gains: Float64Array,
  { overlap, squaredLength, promise }: Line,
): number {
  let [low, high, step] = [0, Infinity, 1];
  for (let trial = 0; trial < MAX_TRIALS; trial++) {
    let slope = overlap + step * squaredLength;
    let curvature = squaredLength;
    for (let row = 0; row < costs.length; row++) {
      const shortfall = shortfalls[row] - step * gains[row];
      const pull = 2 * costs[row] * gains[row];
      slope -= pull * positivePart(shortfall);
      curvature += pull * gains[row] * Number(shortfall > 0);
    }
    if (Math.abs(slope) <= FLAT_ENOUGH * promise) return step;
    if (slope < 0) low = step;
    else high = step;
    const next = step - slope / curvature;
    step = next > low && next < high ? next : Math.min((low + high) / 2, 2 * step);
  }
  return low;
}
