/**
 * The linear SVM in the dual, where w = Σ α y x. The intercept is a penalised weight like any other, so no equality
 * ties the α together and each can move alone to its best value, at the cost of one dot product with w.
 *
 * Hsieh, Chang, Lin, Keerthi and Sundararajan, "A dual coordinate descent method for large-scale linear SVM" (2008).
 */

import { squaredRowNorm } from "../../../compute/geometry/points.js";
import type { Random } from "../../../data/random.js";
import { indices } from "../../../data/vector.js";
import { type LinearSolution, type LinearStop, overflowError, type RoundWatcher } from "../../linear/problem.js";
import type { MarginProblem } from "./problem.js";

/** `patience` ends it early, after that many sweeps' worth of visits to rows. */
export function dualDescent(
  problem: MarginProblem,
  random: Random,
  { tol, maxIter, patience }: LinearStop & { readonly patience: number },
  watch?: RoundWatcher,
): LinearSolution {
  const dual = new Dual(problem);
  const order = indices(problem.signs.length).filter((row) => problem.costs[row] > 0);
  let [active, visits, sweeps, converged] = [order.length, 0, 0, false];
  let bar = Infinity;
  while (!converged && sweeps < maxIter && visits < patience * order.length) {
    const wasComplete = active === order.length;
    visits += active;
    const { kept, violation } = dual.sweep(random.shuffle(order.subarray(0, active)), bar);
    sweeps++;
    watch?.("Dual sweep", sweeps, dual.weights);
    // The rows that were set aside must agree before a solution counts.
    converged = violation < tol && wasComplete;
    [active, bar] = violation < tol ? [order.length, Infinity] : [kept, violation];
  }
  return { weights: dual.weights.slice(), nIter: sweeps, converged };
}

/** Any factor below 2 converges. Going past each best value saves about a third of the sweeps on the benchmarks. */
const OVERSHOOT = 1.5;

class Dual {
  readonly weights: Float64Array;
  readonly #problem: MarginProblem;
  readonly #rows: ReturnType<MarginProblem["rows"]["singly"]>;
  readonly #multipliers: Float64Array;
  /** The squared hinge leaves α unbounded and adds 1 / 2C to the diagonal; the hinge bounds α by C. */
  readonly #ridges: Float64Array;
  readonly #bounds: Float64Array;
  readonly #curvatures: Float64Array;

  constructor(problem: MarginProblem) {
    const { costs, squared } = problem;
    const { points, constant } = problem.rows;
    this.#rows = problem.rows.singly();
    this.weights = this.#rows.weights;
    this.#problem = problem;
    this.#multipliers = new Float64Array(points.rows);
    this.#ridges = costs.map((cost) => (squared && cost > 0 ? 0.5 / cost : 0));
    this.#bounds = costs.map((cost) => (squared ? Infinity : cost));
    this.#curvatures = this.#ridges.map((ridge, row) => ridge + squaredRowNorm(points, row) + constant * constant);
    if (this.#curvatures.includes(Infinity)) throw overflowError();
  }

  /** Moves each row's α in turn. Rows that press on a bound harder than `bar` go to the end, past the `kept`. */
  sweep(rows: Int32Array, bar: number): { kept: number; violation: number } {
    const [{ signs }, multipliers, data] = [this.#problem, this.#multipliers, this.#rows];
    let kept = rows.length;
    let violation = 0;
    for (let at = 0; at < kept; at++) {
      const row = rows[at];
      const old = multipliers[row];
      const slope = 1 - signs[row] * data.dot(row) - this.#ridges[row] * old;
      if (slope === 0 || old === (slope > 0 ? this.#bounds[row] : 0)) {
        if (Math.abs(slope) <= bar) continue;
        rows[at--] = rows[--kept];
        rows[kept] = row;
      } else {
        violation = Math.max(violation, Math.abs(slope));
        const step = (OVERSHOOT * slope) / this.#curvatures[row];
        multipliers[row] = Math.min(Math.max(old + step, 0), this.#bounds[row]);
        data.add(row, (multipliers[row] - old) * signs[row]);
      }
    }
    return { kept, violation };
  }
}
