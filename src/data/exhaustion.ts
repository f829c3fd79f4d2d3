/** An engine that runs out of room says so with a bare RangeError. These turn it into an error that names the job. */
import { LimitError } from "./errors.js";
import { say, setting, type Wording } from "./message.js";

/** How V8, SpiderMonkey and JavaScriptCore word it. A RangeError with other words is from the user's own code. */
const SHORTAGES = [
  [/call stack|too much recursion/i, "nests too deeply for the JavaScript stack"],
  [/string length|allocation size overflow/i, "needs a longer text than JavaScript can hold"],
  [/array(buffer| buffer)? length|allocat|maximum (memory )?size|out of memory/i, "needs more memory than can be had"],
] as const;

const LESS_DATA = "Use fewer rows or columns";

/** A LimitError about `job` if the engine ran out of room, and any other error as it is. */
export function asLimitError(error: unknown, job = "This", remedy: Wording = LESS_DATA): unknown {
  const { name, message } = Object(error);
  if (name !== "RangeError" && name !== "InternalError") return error;
  const [, shortage] = SHORTAGES.find(([words]) => words.test(message)) ?? [];
  return shortage ? new LimitError(say`${job} ${shortage}. ${remedy}.`, { cause: error }) : error;
}

/** Runs an allocation of this many numbers. */
export function allocating<A>(count: number, allocate: () => A): A {
  try {
    return allocate();
  } catch (error) {
    throw asLimitError(error, `A table of ${count.toLocaleString("en")} numbers`);
  }
}

/** A count in the options is a likely cause from this size on. Defaults are far below it. */
const LARGE_COUNT = 100_000;

/** For a fit: it names the learner and, if one is large, the largest of its counts. */
export function fitError(error: unknown, kind: string, options: object): unknown {
  const [largest] = Object.entries(options)
    .filter(([name, value]) => /^(n|max)[A-Z]|Size$/.test(name) && Number.isInteger(value) && value >= LARGE_COUNT)
    .sort(([, first], [, second]) => second - first);
  if (!largest) return asLimitError(error, `Fitting ${kind}`);
  const [name, value] = largest;
  const cause = (error instanceof LimitError && error.cause) || error;
  return asLimitError(
    cause,
    `Fitting ${kind}, with ${name} at ${value},`,
    say`Lower ${setting(name)}, or use less data`,
  );
}
