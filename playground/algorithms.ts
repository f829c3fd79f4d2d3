/** What the page knows of an algorithm. The worker reads it from the library's definitions and sends it. */
import type { LearnerTask } from "../src/data/learner.js";
import type { Control, Values } from "./controls.js";

export type Input = "table" | "baskets" | "graph";
/** The drawing board, one of the samples, or the user's own file. */
export type Origin = "board" | "sample" | "file";

/** One of the library's functions. */
export interface Variant {
  readonly kind: string;
  readonly task?: LearnerTask;
  readonly summary: string;
  readonly controls: readonly Control[];
  /** Where the page starts away from the defaults, on its own data. */
  readonly presets: Values;
}

export interface Algorithm {
  /** As on the command line. */
  readonly name: string;
  readonly family: "Predict" | "Cluster" | "Find outliers" | "Find structure";
  readonly input: Input;
  /** A classifier and its regressor share a name. */
  readonly variants: readonly Variant[];
}

/** The first if none does the task. */
export function variantFor({ variants }: Algorithm, task?: LearnerTask): Variant {
  return variants.find((variant) => variant.task === task) ?? variants[0];
}

/** The presets, and those of the user's choices that the variant takes: a regressor has no Gini impurity. */
export function givenTo({ controls, presets }: Variant, chosen: Values, origin: Origin): Values {
  const taken = controls.filter(({ name, stops }) => stops.includes(chosen[name]));
  // For the user's file, the library chooses.
  return { ...(origin !== "file" && presets), ...Object.fromEntries(taken.map(({ name }) => [name, chosen[name]])) };
}
