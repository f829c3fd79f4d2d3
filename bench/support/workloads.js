/**
 * Each file in workloads/ exports an array of workloads:
 *   name, input    "family/case", and the input in words
 *   target         the ratio to reach, for the headline workloads
 *   apart          set if it is left out of the headline mean
 *   missing()      why it cannot run here, if so
 *   data(size)     the input: an object of matrices, typed arrays and JSON values, in a shape drawn by sizes.js
 *   ours(data)     untimed set-up that returns { run, answer }: `run()` is timed, `answer(result)` gives JSON
 *   peer           { name, measure(data) }, from python(), javascript() or fastest() in peers.js
 *   agree(ours, theirs)   whether our answer is as good as the peer's
 */
import { readdirSync } from "node:fs";

export async function loadWorkloads(family) {
  const folder = new URL("../workloads/", import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith(".js") && (!family || file === `${family}.js`));
  const modules = await Promise.all(files.map((file) => import(new URL(file, folder))));
  return modules.flatMap((module) => module.default);
}

/** An `agree` for numbers or arrays of them. */
export const within = (tolerance) => (ours, theirs) => {
  const [mine, other] = [[ours].flat(), [theirs].flat()];
  const isClose = (value, at) => Math.abs(value - other[at]) <= tolerance * Math.abs(other[at]);
  return mine.length === other.length && mine.every(isClose);
};

/** An `agree` for scores, where higher is better. */
export const noWorseBy = (margin) => (ours, theirs) => ours >= theirs - margin;
