/** What a learner that cross-validates inside its own fit is told of the steps that came before it. */
import type { Features } from "../../data/frame.js";
import type { FitOptions, Learner } from "../../data/learner.js";
import { layoutOf } from "../../data/row-layout.js";

/** The rows before any step saw them, and the steps, which each inner fold fits again. */
export interface Origin {
  readonly X: Features;
  readonly steps: readonly Learner[];
}

const ORIGIN = Symbol("origin");

export function originOf(X: Features, options?: FitOptions): Origin {
  return Reflect.get(options ?? {}, ORIGIN) ?? { X, steps: [] };
}

/** The options with which to fit `last` on what `steps` made of X. */
export function afterSteps(last: Learner, X: Features, steps: readonly Learner[], options?: FitOptions) {
  if (!last.traits?.innerFolds) return options;
  const earlier = originOf(X, options);
  const origin = { X: earlier.X, steps: [...earlier.steps, ...steps] };
  return { ...options, ...layoutOf(X, options), [ORIGIN]: origin } as FitOptions;
}

/** Each learner that wraps the one in its option `learner`, with the way to wrap another alike. */
export const rewrappers = new WeakMap<Learner, (inner: Learner) => Learner>();
