/** The trees on several threads, where the samples are large enough to repay copying the rows to them. */
import { COST } from "../../../compute/threads/costs.js";
import { byJobs } from "../../../compute/threads/share.js";
import type { Task } from "../../../compute/threads/team.js";
import { Random, type RandomState } from "../../../data/random.js";
import type { Trace } from "../../../data/trace.js";
import type { PackedTrees } from "../../trees/packed-trees.js";
import type { Recipe } from "../cuts.js";

/** The function in isolation-forest.ts. */
type Grow = (recipe: Recipe, random: Random) => PackedTrees;

export const isolationTask = (
  grow: Grow,
): Task<Recipe & { readonly streams: readonly RandomState[] }, PackedTrees> => ({
  name: "isolation-forest/grow",
  start: (recipe) => (tree) => grow(recipe, new Random(recipe.streams[tree])),
});

/** A tree for each stream. */
export function growTrees(grow: Grow, recipe: Recipe, streams: readonly RandomState[], trace: Trace): PackedTrees[] {
  const { X, maxSamples } = recipe;
  const growingMs = streams.length * maxSamples * Math.log2(maxSamples) * COST.isolatedRow;
  const ms = Math.max(0, growingMs - X.data.length * COST.sharedIndexCell);
  return byJobs(isolationTask(grow), { ...recipe, streams }, { jobs: streams.length, ms, onProgress: trace.progress });
}
