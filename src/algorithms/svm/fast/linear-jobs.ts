/** The problems of `linearSvm`: each class against the rest. */
import { cellCount } from "../../../compute/geometry/points.js";
import { COST } from "../../../compute/threads/costs.js";
import type { Trace } from "../../../data/trace.js";
import { gather, indices } from "../../../data/vector.js";
import { LinearRows } from "../../linear/fast/rows.js";
import type { LinearStop, RoundWatcher } from "../../linear/problem.js";
import { type MarginProblem, scoreRow } from "../linear/problem.js";
import { solveLinear } from "../linear/solve.js";
import { type Calibrated, machinesTask, solveMachines } from "./jobs.js";

interface LinearJobs
  extends Calibrated,
    Pick<MarginProblem, "costs" | "squared">,
    Pick<LinearRows, "points" | "constant"> {
  readonly codes: Int32Array;
  /** What rows cost while they are among "the rest", if that differs from `costs`. */
  readonly restCosts?: Float64Array;
  /** The positive class of each problem. */
  readonly positives: readonly number[];
  readonly stop: LinearStop;
  readonly seed: number;
  /** Follows one problem's fit, which then stays on the calling thread. */
  readonly follow?: (index: number, problem: MarginProblem) => RoundWatcher;
}

export function solveHyperplanes(jobs: LinearJobs, trace: Trace) {
  const machines = jobs.positives.length;
  return solveMachines(linearTask, jobs, {
    machines,
    ms: machines * cellCount(jobs.points) * COST.linearSvmCell,
    trace,
  });
}

export const linearTask = machinesTask("svm.trainLinear", (jobs: LinearJobs) => {
  const { points, constant, restCosts, squared, codes, positives, stop, seed } = jobs;
  const rows = indices(jobs.calibration ? points.rows : 0).filter((row) => jobs.costs[row] > 0);
  const held = new LinearRows(points, constant);
  return (machine, isHeldOut) => {
    const signs = new Float64Array(codes.length);
    for (let row = 0; row < codes.length; row++) signs[row] = 2 * Number(codes[row] === positives[machine]) - 1;
    const sided = restCosts?.map((cost, row) => (signs[row] > 0 ? jobs.costs[row] : cost)) ?? jobs.costs;
    const costs = isHeldOut ? sided.map((cost, row) => (isHeldOut(row) ? 0 : cost)) : sided;
    const problem = { rows: held, signs, costs, squared };
    const solution = solveLinear(problem, stop, seed, isHeldOut ? undefined : jobs.follow?.(machine, problem));
    return {
      solution,
      rows,
      signs: gather(signs, rows),
      scoreAt: (at) => scoreRow(problem, rows[at], solution.weights),
    };
  };
});
