/** What a learner that holds rows out inside its own fit must be told, if they are not to leak. */
import * as v from "valibot";
import type { Features } from "./frame.js";
import type { FitOptions } from "./learner.js";
import { described, either, flag, integer, parseOptions } from "./options.js";

/** Which rows belong together, and whether they are in time order. */
export type RowLayout = Pick<FitOptions, "groups" | "timeOrdered">;

const layouts = new WeakMap<object, RowLayout>();

/** From now on, any fit on this very X follows the layout unless it is given another. */
export function laidOut<F extends Features>(X: F, layout: RowLayout): F {
  layouts.set(X, layout);
  return X;
}

export function layoutOf(X: Features, given: RowLayout = {}): RowLayout {
  const { groups, timeOrdered } = (given.groups ?? given.timeOrdered) === undefined ? (layouts.get(X) ?? {}) : given;
  if (timeOrdered !== undefined) {
    const gap = described(v.strictObject({ gap: integer({ min: 0 }) }), "{ gap }");
    parseOptions("fit", v.strictObject({ timeOrdered: either(flag(), gap) }), { timeOrdered });
  }
  return { groups, timeOrdered };
}

/** The rows left out between those that are trained on and the later ones that are tested. */
export function gapOf({ timeOrdered }: RowLayout): number {
  return typeof timeOrdered === "object" ? timeOrdered.gap : 0;
}
