/**
 * Solves H x = b by multiplying by H alone, which for a linear model is one pass over the rows. Each step is the best
 * along a direction that undoes none of the steps before it.
 *
 * Hestenes and Stiefel, "Methods of conjugate gradients for solving linear systems" (1952).
 */
import { addMultiple, dot } from "../../compute/linalg/rows.js";
import { type LinearSolution, type LinearStop, overflowError } from "./problem.js";

export interface Equations {
  /** H times a vector. H is symmetric, with no negative eigenvalue. */
  times(vector: Float64Array): Float64Array;
  /** Something cheap that is near H⁻¹ times a vector. */
  precondition(vector: Float64Array): Float64Array;
  /** A residual's squared size, if not as the preconditioner sees it. */
  measure?(residual: Float64Array): number;
}

/** It stops when the residual has fallen to `tol` of b. */
export function conjugateGradients(
  equations: Equations,
  b: Float64Array,
  { tol, maxIter }: LinearStop,
): LinearSolution {
  const [weights, residual] = [new Float64Array(b.length), b.slice()];
  const direction = equations.precondition(residual).slice();
  let error = dot(residual, direction);
  const size = () => equations.measure?.(residual) ?? error;
  const goal = tol * tol * size();
  let nIter = 0;
  for (; nIter < maxIter && size() > goal; nIter++) {
    const image = equations.times(direction);
    const curvature = dot(direction, image);
    if (!Number.isFinite(curvature)) throw overflowError();
    if (curvature <= 0) break;
    const step = error / curvature;
    addMultiple(weights, step, direction);
    addMultiple(residual, -step, image);
    const [downhill, previous] = [equations.precondition(residual), error];
    error = dot(residual, downhill);
    turn(direction, error / previous, downhill);
  }
  if (!Number.isFinite(error)) throw overflowError();
  return { weights, nIter, converged: size() <= goal };
}

function turn(direction: Float64Array, carry: number, downhill: Float64Array): void {
  for (let at = 0; at < direction.length; at++) direction[at] = downhill[at] + carry * direction[at];
}

/** A preconditioner that divides by a diagonal, and leaves at 0 what has none. Each result replaces the last. */
export function dividingBy(diagonal: Float64Array): Equations["precondition"] {
  if (diagonal.includes(Infinity)) throw overflowError();
  const [scales, result] = [diagonal.map((value) => (value > 0 ? 1 / value : 0)), new Float64Array(diagonal.length)];
  return (vector) => {
    for (let at = 0; at < result.length; at++) result[at] = vector[at] * scales[at];
    return result;
  };
}
