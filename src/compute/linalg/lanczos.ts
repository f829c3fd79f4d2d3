/**
 * The leading eigenpairs of a symmetric matrix M that is known only by its products: block Lanczos with thick restarts
 * (Wu and Simon, 2000). M is projected on a growing Krylov basis, whose small eigenproblem soon holds M's largest
 * eigenvalues. A full basis shrinks to the best vectors so far, and grows again.
 */
import { LimitError } from "../../data/errors.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import type { Random } from "../../data/random.js";
import { type Eigen, ROUNDING, symmetricEigen } from "./eigen.js";
import type { Operator } from "./gram-operator.js";
import { krylovBasis } from "./krylov-basis.js";
import { PANEL, roundUpToFour } from "./multiply.js";
import { rowRange } from "./rows.js";

export interface LanczosProblem {
  readonly operator: Operator;
  /** Eigenvectors to leave out. */
  readonly known: Matrix;
  readonly count: number;
  /** Given estimates of the first `count` values, how many of them have to converge. */
  readonly howMany: (values: Float64Array) => number;
  readonly random: Random;
}

/** |Mv - λv| ≤ 1e-9 λ leaves λ right to rounding, and v to 1e-9 over the relative gap to the next value. */
export const TOLERANCE = 1e-9;
const MAX_STEPS = 20_000;

/** The vectors that survive a restart. Those beyond the wanted ones keep the nearest rivals out of the way. */
function keptFor(count: number): number {
  return roundUpToFour(1.25 * count + 12);
}

/** The vectors in a full basis. */
export function capacityFor(count: number): number {
  return keptFor(count) + roundUpToFour(count + 32);
}

/** A value that is repeated more than four times appears only four times. */
export function leadingEigen({ operator, known, count, howMany, random }: LanczosProblem): Eigen {
  const [kept, capacity] = [keptFor(count), capacityFor(count)];
  const basis = krylovBasis(known, capacity, kept, random);
  const stepsPerCheck = Math.ceil(count / 8);
  // The rows of the lower triangle of M, as the basis sees it.
  let triangle: Float64Array[] = [];
  for (let step = 1; step <= MAX_STEPS; step++) {
    const { inside, outside } = basis.grow(operator);
    const size = triangle.push(...inside);
    const isFull = size === capacity;
    if (!isFull && (size < count || step % stepsPerCheck !== 0)) continue;
    const projected = matrix(size, size);
    for (const [at, row] of triangle.entries()) rowOf(projected, at).set(row);
    const { values, vectors } = symmetricEigen(projected, () => (isFull ? kept : count));
    const wanted = values.slice(0, howMany(values.subarray(0, count)));
    const allowed = (value: number) => TOLERANCE * value + ROUNDING * values[0];
    if (wanted.every((value, at) => residualBound(rowOf(vectors, at), outside) <= allowed(value))) {
      return { values: wanted, vectors: basis.mix(rowRange(vectors, 0, wanted.length)) };
    }
    if (!isFull) continue;
    basis.restart(vectors);
    triangle = Array.from({ length: kept }, (_, at) => new Float64Array(at + 1).fill(values[at], at));
  }
  throw new LimitError(`The Lanczos method did not settle in ${MAX_STEPS} passes. Set svdSolver to "full".`);
}

/** Values this close, relatively, may be copies of one. */
const SAME = 1e-7;

/** A panel's worth of equal values may hide more of them, so what follows has to wait for another search. */
export function untilRepeats(values: Float64Array): number {
  const first = values.findIndex((value, at) => values[at + PANEL - 1] >= value * (1 - SAME));
  return first < 0 ? values.length : first + PANEL;
}

/** Only the newest vectors have images outside the basis, so only their coefficients leave a residual. */
function residualBound(coefficients: Float64Array, outside: readonly number[]): number {
  return coefficients.subarray(-PANEL).reduce((total, value, lane) => total + Math.abs(value) * outside[lane], 0);
}
