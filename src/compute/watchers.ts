/** A plain function, such as a miner, has no `fit`, so it takes `onStep` and `onProgress` among its options. */
import * as v from "valibot";
import { described, type Entries, type Parsed, parseOptions } from "../data/options.js";
import { Trace, type Watchers } from "../data/trace.js";

export function parseWatched<E extends Entries>(
  owner: string,
  entries: E,
  given: unknown,
): Parsed<E> & { trace: Trace } {
  const watcher = v.optional(described(v.function(), "a function"));
  const parsed = parseOptions(owner, v.strictObject({ ...entries, onStep: watcher, onProgress: watcher }), given);
  return { ...(parsed as Parsed<E>), trace: new Trace(parsed as Watchers) };
}
