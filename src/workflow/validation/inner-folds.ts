/**
 * What a learner that cross-validates inside its own fit must be told, if its folds are not to leak: which rows belong
 * together, whether they are in time order, and which steps came before it.
 */
import type { Features } from "../../data/frame.js";
import type { FitOptions, Learner } from "../../data/learner.js";

export type RowLayout = Pick<FitOptions, "groups" | "timeOrdered">;

const layouts = new WeakMap<object, RowLayout>();

/** From now on, any fit on this very X follows the layout unless it is given another. */
export function laidOut<F extends Features>(X: F, layout: RowLayout): F {
  layouts.set(X, layout);
  return X;
}

export function layoutOf(X: Features, given: RowLayout = {}): RowLayout {
  const { groups, timeOrdered } = (given.groups ?? given.timeOrdered) === undefined ? (layouts.get(X) ?? {}) : given;
  return { groups, timeOrdered };
}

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
  return { ...options, [ORIGIN]: { X: earlier.X, steps: [...earlier.steps, ...steps] } } as FitOptions;
}

/** Each learner that wraps the one in its option `learner`, with the way to wrap another alike. */
export const rewrappers = new WeakMap<Learner, (inner: Learner) => Learner>();
