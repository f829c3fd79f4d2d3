/** Picks a solver by the shape of the data. Nothing in this folder knows of classes or models. */
import { Random } from "../../../data/random.js";
import { newtonStep } from "../../linear/fast/steps.js";
import { newton } from "../../linear/newton.js";
import type { LinearSolution, LinearStop, RoundWatcher } from "../../linear/problem.js";
import { dualDescent } from "./dual-descent.js";
import { type MarginProblem, squaredHinge } from "./problem.js";

/**
 * Dual descent needs some tens of sweeps on scaled data. After this many it is crawling, and Newton's method takes
 * over: sooner where rows outnumber columns, which suits the primal.
 */
const PATIENCE = { tall: 100, wide: 500 };
/** The share of `maxIter` that is kept for Newton's method. */
const NEWTON_SHARE = 0.2;

export function solveLinear(
  problem: MarginProblem,
  stop: LinearStop,
  seed: number,
  watch?: RoundWatcher,
): LinearSolution {
  const { rows, squared } = problem;
  const byNewton = (start?: LinearSolution) => {
    const primal = { rows, loss: squaredHinge(problem), ridges: new Float64Array(rows.cols + 1).fill(1) };
    return newton(primal, newtonStep(primal), stop, watch, start);
  };
  if (squared && rows.isNarrow) return byNewton();
  const random = Random.seeded(seed, "linearSvm");
  if (!squared) return dualDescent(problem, random, { ...stop, patience: Infinity }, watch);
  const patience = rows.count > rows.cols ? PATIENCE.tall : PATIENCE.wide;
  const maxIter = Math.ceil(stop.maxIter * (1 - NEWTON_SHARE));
  const dual = dualDescent(problem, random, { tol: stop.tol, maxIter, patience }, watch);
  return dual.converged ? dual : byNewton(dual);
}
