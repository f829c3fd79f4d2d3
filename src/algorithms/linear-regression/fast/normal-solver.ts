/** Ways to solve (XᵀX + alpha I) w = b, from the quickest to the surest. A constant column's w is 0. */
import { cellCount } from "../../../compute/geometry/points.js";
import { choleskySolve } from "../../../compute/linalg/cholesky.js";
import { addMultiple, dot } from "../../../compute/linalg/rows.js";
import { isSparse } from "../../../data/sparse.js";
import { conjugateGradients, dividingBy } from "../../linear/conjugate-gradients.js";
import { DIAGONAL_SHARE, factorWith } from "../../linear/fast/steps.js";
import type { LinearSolution, LinearStop } from "../../linear/problem.js";
import type { Centred } from "../centred.js";
import { pseudoInverse } from "./pseudo-inverse.js";

export interface NormalSolver {
  solve(b: Float64Array): LinearSolution;
  /** How many times its answer should be corrected from the residuals. */
  readonly corrections: number;
}

/** An answer's error is 1e-16 over the least eigenvalue of the scaled equations, and each correction multiplies by that. */
const LEAST_EIGENVALUE = { uncorrected: 1e-5, corrected: 1e-11 };
const CORRECTIONS = 2;
/** Sparse rows with up to this many cells may be made dense. */
const SMALL_CELLS = 2 ** 18;
/** So may those that would grow no more than this. */
const MOST_GROWTH = 16;
/** Conjugate gradients stand in for an exact method if they reach this in a round for each few rows or columns. */
const EXACT = { tol: 1e-11, sizePerRound: 4 };

export function normalSolver(data: Centred, alpha: number, stop: LinearStop): NormalSolver {
  const { points, count, cols } = data.rows;
  const factored = byCholesky(data, alpha);
  if (factored) return factored;
  // Without a penalty, only unscaled steps are sure to end at the shortest answer.
  const canScale = alpha > 0;
  if (isSparse(points) && count * cols > Math.max(SMALL_CELLS, data.gram ? MOST_GROWTH * cellCount(points) : 0)) {
    return { solve: (b) => byIteration(data, alpha, b, stop, canScale), corrections: 0 };
  }
  // With fewer rows than columns, unscaled steps solve the rows' smaller problem in half the rounds, if units are alike.
  for (const isScaled of data.gram ? [] : canScale && count < cols ? [false, true] : [canScale]) {
    const maxIter = Math.min(count, cols) / EXACT.sizePerRound;
    const trial = byIteration(data, alpha, data.correlations, { tol: EXACT.tol, maxIter }, isScaled);
    if (trial.converged) return { solve: () => trial, corrections: 0 };
  }
  return directly(pseudoInverse(data, alpha), CORRECTIONS);
}

function directly(solve: (b: Float64Array) => Float64Array, corrections: number): NormalSolver {
  return { solve: (b) => ({ weights: solve(b), nIter: 0, converged: true }), corrections };
}

const POWER_ROUNDS = 3;

function byCholesky({ gram, spreads }: Centred, alpha: number): NormalSolver | undefined {
  const ridges = spreads.map((spread) => (spread > 0 ? alpha : 1));
  const factor = gram && factorWith(gram, ridges);
  if (!factor) return undefined;
  // Solving again and again magnifies the weakest direction, which shows how weak it is. Any irregular start will do.
  const scales = spreads.map((spread, at) => Math.sqrt(spread + ridges[at]));
  let [probe, least] = [scales.map((_, at) => Math.sin(1 + at * at)), 1];
  for (let round = 0; round < POWER_ROUNDS; round++) {
    const image = choleskySolve(
      factor,
      probe.map((value, at) => value * scales[at]),
    ).map((value, at) => value * scales[at]);
    [probe, least] = [image, Math.sqrt(dot(probe, probe) / dot(image, image))];
  }
  if (!(least > LEAST_EIGENVALUE.corrected)) return undefined;
  return directly((b) => choleskySolve(factor, b), least > LEAST_EIGENVALUE.uncorrected ? 0 : CORRECTIONS);
}

/** Unscaled steps from 0 stay among the sums of rows. */
function byIteration(data: Centred, alpha: number, b: Float64Array, stop: LinearStop, isScaled: boolean) {
  const { rows, spreads } = data;
  const evenly = dividingBy(spreads.map((spread) => spread + alpha));
  const precondition = dividingBy(spreads.map((spread) => (isScaled ? alpha + DIAGONAL_SHARE * spread : 1)));
  const measure = (residual: Float64Array) => dot(residual, evenly(residual));
  return rows.together(() => {
    const bent = rows.bender({ planes: 1, curvatures: data.weights });
    const times = (vector: Float64Array) => {
      const image = data.fromMeans(bent(data.planeOf(vector)));
      addMultiple(image, alpha, vector);
      return image;
    };
    return conjugateGradients({ times, precondition, measure }, b, stop);
  });
}
