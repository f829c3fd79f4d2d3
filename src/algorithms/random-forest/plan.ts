/** All that decides a forest, so that its trees can be grown in any order and anywhere. */
import { Random, type RandomState } from "../../data/random.js";
import type { Trace } from "../../data/trace.js";
import { type Examples, examplesOf, type TreeTraining } from "../cart/examples.js";
import type { PackedTrees } from "../trees/packed-trees.js";
import { type Bag, bagFor } from "./bootstrap.js";
import type { ForestSettings } from "./options.js";

export interface Plan extends Examples {
  readonly settings: ForestSettings;
  readonly bag: Bag;
  /** Random numbers for each tree. */
  readonly streams: readonly RandomState[];
  readonly trace: Trace;
}

/** A grown tree, as plain data. */
export interface Member {
  readonly packed: PackedTrees;
  readonly importances: Float64Array;
  /** How many different rows its sample has. */
  readonly rows: number;
}

export function planForest(training: TreeTraining, settings: ForestSettings): Plan {
  const { criterion, classWeight, seed, nEstimators } = settings;
  const examples = examplesOf(training, criterion, classWeight === "balanced_subsample" ? undefined : classWeight);
  const streams = Random.seeded(seed, "random-forest").streams(nEstimators);
  return { ...examples, settings, streams, bag: bagFor(settings, examples), trace: training.trace };
}
