/** A fit is a list of problems, which threads share: one for each machine, and one more for each calibration fold. */

import { fitSigmoid, type Sigmoid } from "../../../compute/sigmoid.js";
import { type Task, withTeam } from "../../../compute/threads/team.js";
import type { Trace } from "../../../data/trace.js";
import { gather } from "../../../data/vector.js";
import { type Calibration, FOLDS } from "../probability.js";

/** Solves one machine's problem, in which held-out rows have no say. `signs` and `scoreAt` run beside `rows`. */
type Solver<Solution> = (
  machine: number,
  isHeldOut?: (row: number) => boolean,
) => { solution: Solution; rows: Int32Array; signs: Float64Array; scoreAt(at: number): number };

export interface Calibrated {
  readonly calibration?: Calibration;
}

/** A whole problem gives its solution, and what its sigmoid needs; a fold gives its held-out rows' scores. */
type Whole<Solution> = { solution: Solution } & Partial<Pick<ReturnType<Solver<Solution>>, "rows" | "signs">>;
type MachinesTask<Input, Solution> = Task<Input & { threads: number }, Whole<Solution> | number[]>;

export function machinesTask<Input extends Calibrated, Solution>(
  name: string,
  prepare: (input: Input, threads: number) => Solver<Solution>,
): MachinesTask<Input, Solution> {
  const start = (input: Input & { threads: number }) => {
    const [solve, folds, rounds] = [prepare(input, input.threads), input.calibration?.folds, roundsOf(input)];
    return (job: number) => {
      const [machine, fold] = [Math.floor(job / rounds), (job % rounds) - 1];
      const isHeldOut = fold < 0 ? undefined : (row: number) => folds?.[row] === fold;
      const { solution, rows, signs, scoreAt } = solve(machine, isHeldOut);
      if (!isHeldOut) return folds ? { solution, rows, signs } : { solution };
      return [...rows.keys()].filter((at) => isHeldOut(rows[at])).map(scoreAt);
    };
  };
  return { name, start };
}

/** `ms` is the time to solve each of the machines once. */
export function solveMachines<Input extends Calibrated, Solution>(
  task: MachinesTask<Input, Solution>,
  input: Input,
  { machines, ms, trace }: { machines: number; ms: number; trace: Trace },
): { solutions: Solution[]; sigmoids?: Sigmoid[] } {
  const rounds = roundsOf(input);
  const jobs = machines * rounds;
  const alone = jobs < 2 || trace.isWatched;
  const outcomes = withTeam(alone ? 0 : rounds * ms, (team) =>
    team.byJobs(task, { ...input, threads: team.threads })(jobs, { onProgress: trace.progress }),
  );
  const wholes = outcomes.filter((_, job) => job % rounds === 0) as Required<Whole<Solution>>[];
  const solutions = wholes.map(({ solution }) => solution);
  if (!input.calibration) return { solutions };
  const { folds, weights } = input.calibration;
  const sigmoids = wholes.map(({ rows, signs }, machine) => {
    const heldOut = outcomes.slice(machine * rounds + 1, (machine + 1) * rounds) as number[][];
    const taken = new Int32Array(FOLDS);
    const scores = signs.map((_, at) => heldOut[folds[rows[at]]][taken[folds[rows[at]]]++]);
    return fitSigmoid(scores, signs, weights && gather(weights, rows));
  });
  return { solutions, sigmoids };
}

function roundsOf({ calibration }: Calibrated): number {
  return calibration ? 1 + FOLDS : 1;
}
