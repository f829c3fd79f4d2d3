/**
 * Runs plans on this machine. Trials start on the calling thread, where the learner is free to use the pool itself.
 * Once a measured trial shows that the rest are worth it, they are shared out, one to a thread.
 */
import { threadStats } from "../../compute/threads/pool.js";
import { threadCount } from "../../compute/threads/settings.js";
import { type Task, withTeam } from "../../compute/threads/team.js";
import { pack } from "../../data/packing.js";
import type { Outcome, Plan, Procedure } from "./plan.js";
import { isPortable } from "./portable.js";
import { trialRunner } from "./trial.js";
import { type Claims, claiming, openClaims } from "./trial-claims.js";

export const TRIALS_TASK = "validation.trials";

/** What the pool's workers receive. Each trial names its learner by a position in the packed `learners`. */
interface SharedTrials extends Pick<Plan, "data" | "folds"> {
  readonly claims: Claims;
  readonly learners: unknown;
  readonly trials: readonly (Omit<Plan["trials"][number], "learner"> & { readonly learner: number })[];
}

export type TrialsTask = Task<SharedTrials, [position: number, Outcome]>;

export function runHere<Result>(procedure: Procedure<Result>): Result {
  let step = procedure.next([]);
  while (!step.done) step = procedure.next(new LocalRun(step.value).outcomes());
  return step.value;
}

/** A process's first trial runs before its code is compiled, so a short one says little about the rest. */
const WARM_UP_SECONDS = 0.4;
let isCold = true;

class LocalRun {
  readonly #plan: Plan;
  readonly #run: ReturnType<typeof trialRunner>;
  readonly #outcomes: Outcome[];
  #finished = 0;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#run = trialRunner(plan);
    this.#outcomes = new Array(plan.trials.length);
  }

  outcomes(): Outcome[] {
    const { trials } = this.#plan;
    const canLeave = trials.map((trial) => trial.keep !== "model" && isPortable(trial));
    this.#runShareable([...trials.keys()].filter((at) => canLeave[at]));
    for (const at of trials.keys()) if (!this.#outcomes[at]) this.#runAlone(at);
    return this.#outcomes;
  }

  #runShareable(positions: readonly number[]): void {
    let declinedMs = 0;
    for (let next = 1; next <= positions.length; next++) {
      const chunksBefore = threadStats().chunksRunByWorkers;
      const { seconds } = this.#runAlone(positions[next - 1]);
      const wasWarmingUp = isCold && seconds < WARM_UP_SECONDS;
      isCold = false;
      if (wasWarmingUp) continue;
      // A learner that uses every thread itself does better alone on trials too few to fill a round.
      const usesThreads = threadStats().chunksRunByWorkers > chunksBefore;
      const left = positions.length - next;
      const count = usesThreads ? left - (left % threadCount()) : left;
      const estimatedMs = seconds * 1000 * count;
      if (count < 2 || estimatedMs <= 2 * declinedMs) continue;
      if (this.#share(positions.slice(next, next + count), estimatedMs)) return;
      declinedMs = estimatedMs;
    }
  }

  #runAlone(at: number): Outcome {
    this.#outcomes[at] = this.#run(this.#plan.trials[at]);
    this.#report(++this.#finished);
    return this.#outcomes[at];
  }

  /** False if the pool declines the work. */
  #share(positions: readonly number[], estimatedMs: number): boolean {
    const { data, folds } = this.#plan;
    const chosen = positions.map((at) => this.#plan.trials[at]);
    // This thread runs the learners that it holds, and so never needs the catalogue of all learners.
    const task: TrialsTask = {
      name: TRIALS_TASK,
      start: ({ claims }) => claiming(claims, (at) => this.#run(chosen[at])),
    };
    return withTeam(estimatedMs, (team) => {
      if (team.threads === 1) return false;
      const learners = [...new Set(chosen.map(({ learner }) => learner))];
      const numbers = new Map(learners.map((learner, at) => [learner, at]));
      const trials = chosen.map((trial) => ({ ...trial, learner: numbers.get(trial.learner) ?? 0 }));
      const claims = openClaims(chosen, team);
      const runChunks = team.byJobs(task, { claims, data, folds, learners: pack(learners, "thread"), trials });
      const onProgress = (share: number) =>
        this.#report(this.#finished + Math.min(share * chosen.length, chosen.length - 1));
      for (const [at, outcome] of runChunks(chosen.length, { onProgress })) {
        this.#outcomes[positions[at]] = outcome;
      }
      this.#finished += chosen.length;
      this.#report(this.#finished);
      return true;
    });
  }

  #report(finished: number): void {
    this.#plan.onProgress?.(finished / this.#plan.trials.length);
  }
}
