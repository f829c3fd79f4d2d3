/** A team's two ways to share work, by ranges of rows and by whole jobs, for work that takes one round. */
import type { ArrayType } from "../typed-array.js";
import { type RoundOptions, type RowChunks, type RowTask, type Task, withTeam } from "./team.js";

type Outputs = Record<string, readonly [type: ArrayType, length: number]>;
export type Arrays<O extends Outputs> = { [Name in keyof O]: InstanceType<O[Name][0]> };

interface Effort extends Pick<RoundOptions, "onProgress"> {
  /** The time on one core, from `COST`; 0 if the input holds a user's function, which cannot cross threads. */
  readonly ms: number;
}

/** One pass over the rows. The task gets zeroed `outputs` to fill, beside its input; `results` are the chunks' own. */
export function byRows<Input, Result, const O extends Outputs = Record<never, never>>(
  task: RowTask<Input, Result>,
  input: Omit<NoInfer<Input>, keyof O>,
  { ms, onProgress, outputs, ...chunks }: Effort & RowChunks & { readonly outputs?: O },
): Arrays<O> & { results: Result[] } {
  return withTeam(ms, (team) => {
    const arrays = Object.entries(outputs ?? {}).map(
      ([name, [type, length]]) => [name, team.allocate(type, length)] as const,
    );
    const results = team.byRows(task, { ...input, ...Object.fromEntries(arrays) } as Input, chunks)({ onProgress });
    return { ...(Object.fromEntries(arrays.map(([name, array]) => [name, team.keep(array)])) as Arrays<O>), results };
  });
}

/** Jobs 0 to `jobs - 1`, each on whichever thread is free, with their results in order. */
export function byJobs<Input, Result>(
  task: Task<Input, Result>,
  input: Input,
  { jobs, ms, onProgress }: Effort & { readonly jobs: number },
): Result[] {
  return withTeam(ms, (team) => team.byJobs(task, input)(jobs, { onProgress }));
}
