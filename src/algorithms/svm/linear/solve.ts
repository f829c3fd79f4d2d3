/** Picks a solver by the shape of the data. Nothing in this folder knows of classes or models. */
import { cellCount, type Points } from "../../../compute/geometry/points.js";
import { Random } from "../../../data/random.js";
import { dualDescent } from "./dual-descent.js";
import { factoredHessian, implicitHessian } from "./fast/hessian.js";
import { newton } from "./newton.js";
import type { LinearProblem, LinearSolution, LinearStop, RoundWatcher } from "./problem.js";

/**
 * Dual descent needs some tens of sweeps on scaled data. After this many it is crawling, and Newton's method takes
 * over: sooner where rows outnumber columns, which suits the primal.
 */
const PATIENCE = { tall: 100, wide: 500 };
/** The share of `maxIter` that is kept for Newton's method. */
const NEWTON_SHARE = 0.2;

export function solveLinear(
  problem: LinearProblem,
  stop: LinearStop,
  seed: number,
  watch?: RoundWatcher,
): LinearSolution {
  const { points, squared } = problem;
  if (squared && isNarrow(points)) return newton(problem, factoredHessian(problem), stop, watch);
  const random = Random.seeded(seed, "linearSvm");
  if (!squared) return dualDescent(problem, random, { ...stop, patience: Infinity }, watch);
  const patience = points.rows > points.cols ? PATIENCE.tall : PATIENCE.wide;
  const maxIter = Math.ceil(stop.maxIter * (1 - NEWTON_SHARE));
  const dual = dualDescent(problem, random, { tol: stop.tol, maxIter, patience }, watch);
  return dual.converged ? dual : newton(problem, implicitHessian(problem), stop, watch, dual);
}

/** Factoring this many columns takes microseconds. */
const FEW_COLUMNS = 32;
const PASSES_PER_FACTORING = 10;

/** Whether factoring a columns × columns matrix costs no more than a few passes over the data. */
function isNarrow(points: Points): boolean {
  return points.cols <= FEW_COLUMNS || points.cols ** 3 / 6 <= PASSES_PER_FACTORING * cellCount(points);
}
