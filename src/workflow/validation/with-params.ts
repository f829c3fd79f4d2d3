/**
 * A learner with some options changed. A plain name is an option of the last learner, however deep in pipelines and
 * wrappers it sits. "pca.nComponents" is an option of every step of that kind, and "estimator.maxDepth" one of the learner that
 * the option `estimator` holds. A value of null brings back the default.
 */

import { isBuiltIn, makerOf } from "../../data/define-learner.js";
import { OptionError, quote, quoteList } from "../../data/errors.js";
import { isLearner, type Learner } from "../../data/learner.js";
import { isPlainObject } from "../../data/realms.js";
import { buildLearner } from "../catalogue.js";
import { innerLearner, lastLearner, type Wrapping } from "./last-learner.js";
import type { Params } from "./search-space.js";

/** A copy of a learner, or of a pipeline, with these options changed. */
export function withParams<L extends Learner>(root: L, params: Params): L {
  const places = learnersIn(root, "");
  const changes = new Map<Learner, [string, unknown][]>();
  for (const [name, value] of Object.entries(params)) {
    const dot = name.lastIndexOf(".");
    for (const target of dot < 0 ? [lastLearner(root)] : named(places, name.slice(0, dot), name)) {
      changes.set(target, [...(changes.get(target) ?? []), [name.slice(dot + 1), value ?? undefined]]);
    }
  }
  return rebuilt(root, changes) as L;
}

export function withLastLearner(learner: Learner, last: Learner): Learner {
  const inner = innerLearner(learner);
  if (!inner) return last;
  const { steps }: Wrapping = learner.options;
  const replaced = withLastLearner(inner, last);
  return buildLearner(
    learner.kind,
    steps ? { steps: steps.with(-1, replaced) } : { ...learner.options, learner: replaced },
  );
}

interface Place {
  readonly learner: Learner;
  /** The option that holds it. */
  readonly option: string;
}

function learnersIn(value: unknown, option: string): Place[] {
  if (isLearner(value)) return [{ learner: value, option }, ...learnersIn(value.options, "")];
  if (Array.isArray(value)) return value.flatMap((item) => learnersIn(item, ""));
  return isPlainObject(value) ? Object.entries(value).flatMap(([key, item]) => learnersIn(item, key)) : [];
}

function named(places: readonly Place[], owner: string, name: string): Learner[] {
  const found = places.filter(({ learner, option }) => learner.kind === owner || (option !== "" && option === owner));
  if (found.length > 0) return found.map(({ learner }) => learner);
  const kinds = quoteList([...new Set(places.map(({ learner }) => learner.kind))]);
  throw new OptionError(`${quote(name)} names a step ${quote(owner)}, but the learner holds only ${kinds}.`, name);
}

function rebuilt(value: unknown, changes: ReadonlyMap<Learner, [string, unknown][]>): unknown {
  if (!learnersIn(value, "").some(({ learner }) => changes.has(learner))) return value;
  if (Array.isArray(value)) return value.map((item) => rebuilt(item, changes));
  const entriesOf = (fields: unknown) =>
    Object.entries(Object(fields)).map(([key, item]) => [key, rebuilt(item, changes)]);
  if (!isLearner(value)) return Object.fromEntries(entriesOf(value));
  const options = Object.fromEntries([...entriesOf(value.options), ...(changes.get(value) ?? [])]);
  if (isBuiltIn(value)) return buildLearner(value.kind, options);
  const make = makerOf(value);
  if (make) return make(options);
  const remedy = "Make it with defineLearner, or give the search a function from the options to a learner.";
  throw new OptionError(`${quote(value.kind)} is your own learner, so its options cannot be changed. ${remedy}`);
}
