/**
 * Which trial a thread runs next. Each thread compiles an algorithm for itself, which takes longer than a fit on a small
 * table. So a thread keeps to one algorithm while that has trials left, and then starts one that no other has.
 */
import type { Team } from "../../compute/threads/team.js";
import { lastLearner } from "./last-learner.js";
import type { Trial } from "./plan.js";

export interface Claims {
  /** By trial: its algorithm, as the position of that algorithm's first trial. */
  readonly algorithms: Int32Array;
  /** By trial, a flag that all threads share. */
  readonly taken: Int32Array;
}

export function openClaims(trials: readonly Trial[], team: Team): Claims {
  const kinds = trials.map(({ learner }) => lastLearner(learner).kind);
  return {
    algorithms: Int32Array.from(kinds, (kind) => kinds.indexOf(kind)),
    taken: team.allocate(Int32Array, trials.length),
  };
}

/** One thread's work on a chunk, of which there are as many as trials: a trial's position, and what `run` made of it. */
export function claiming<Result>({ algorithms, taken }: Claims, run: (at: number) => Result): () => [number, Result] {
  let own = -1;
  const claim = (suits: (algorithm: number, at: number) => boolean) =>
    algorithms.findIndex((algorithm, at) => !taken[at] && suits(algorithm, at) && Atomics.exchange(taken, at, 1) === 0);
  return () => {
    let at = claim((algorithm) => algorithm === own);
    if (at < 0) at = claim((first, other) => first === other);
    if (at < 0) at = claim(() => true);
    own = algorithms[at];
    return [at, run(at)];
  };
}
