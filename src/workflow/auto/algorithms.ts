/** The catalogue's learners by the names that people call them, whatever the task. */
import * as v from "valibot";
import type { Settings } from "../../data/abilities.js";
import type { AnyDefinition, LearnerFunction } from "../../data/define-learner.js";
import { makerOf } from "../../data/define-learner.js";
import { OptionError, quote } from "../../data/errors.js";
import { isLearner, type Learner, type LearnerTask } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { defined } from "../../data/options.js";
import { isPlainObject } from "../../data/realms.js";
import { allLearners } from "../catalogue.js";
import { lastLearner } from "../validation/last-learner.js";

export type Algorithm = AnyDefinition & { readonly name: string };

/** Letter case and punctuation do not matter, so C4.5 and kMeans are found. */
export function isSameName(known: string, given: string): boolean {
  const plain = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  return plain(known) === plain(given);
}

export function algorithmNames(...tasks: LearnerTask[]): string[] {
  const able = allLearners().filter(({ definition }) => tasks.includes(definition.task));
  return [...new Set(able.flatMap(({ definition }) => definition.name ?? []))];
}

/** The algorithm of this name, for the first of the tasks that it does. */
export function findAlgorithm(given: string, ...tasks: LearnerTask[]): Algorithm {
  return makerNamed(given, tasks).definition as Algorithm;
}

/** Such as a classifier and its regressor. */
export function namesakes(given: string, ...tasks: LearnerTask[]): Algorithm[] {
  const { name } = findAlgorithm(given, ...tasks);
  return tasks.flatMap((task) => (algorithmNames(task).includes(name) ? findAlgorithm(name, task) : []));
}

/** The algorithm that makes a pipeline's predictions. */
export function algorithmOf(learner: Learner): AnyDefinition | undefined {
  return makerOf(lastLearner(learner))?.definition;
}

export function learnsInBatches({ partialFit, standIn }: Algorithm): boolean {
  return Boolean(partialFit ?? standIn?.({ inBatches: true, areCounts: false }));
}

export function takesOption({ options }: Algorithm, option: string): boolean {
  return Object.hasOwn(options?.() ?? {}, option.split(".")[0]);
}

/**
 * An option that is undefined has its default. One that holds a learner, as AdaBoost's `estimator` does, may be
 * given as a name, and that learner's options as `estimator.maxDepth`. Any other's entries may be given one by one,
 * as `monotonicCst.income`.
 */
export function learnerOf(algorithm: Algorithm, settings: Settings = {}, seed?: number): Learner {
  const own = { ...(seed !== undefined && takesOption(algorithm, "seed") && { seed }), ...settings };
  const options = new Map<string, unknown>(Object.entries(own));
  for (const option of Object.keys(algorithm.options?.() ?? {})) {
    const inner = [...options].filter(([key]) => key.startsWith(`${option}.`));
    for (const [key] of inner) options.delete(key);
    const innerSettings = Object.fromEntries(inner.map(([key, value]) => [key.slice(option.length + 1), value]));
    const value = options.get(option);
    if (defaultMember(algorithm, option))
      options.set(option, optionValue(algorithm, option, value, innerSettings, seed));
    else if (inner.length > 0) options.set(option, withEntries(option, value, defined(innerSettings)));
  }
  return makerNamed(algorithm.name, [algorithm.task])(Object.fromEntries(options));
}

/** The value, or the learner that it names if the option holds one. The default's kind keeps the default's options. */
export function optionValue(algorithm: Algorithm, option: string, value: unknown, inner: Settings = {}, seed?: number) {
  const fallback = defaultMember(algorithm, option);
  if (!fallback || (typeof value !== "string" && Object.keys(inner).length === 0)) return value;
  const member = findAlgorithm(String(value ?? algorithmOf(fallback)?.name), fallback.task);
  const { seed: _, ...inherited } = (member.kind === fallback.kind ? fallback.options : {}) as Settings;
  return learnerOf(member, { ...inherited, ...inner }, seed);
}

function withEntries(option: string, value: unknown, entries: Settings): Settings {
  if (value === undefined || isPlainObject(value)) return { ...value, ...entries };
  throw new OptionError(`${option} is ${quote(value)}, so it cannot have entries too.`, option);
}

function defaultMember({ options }: Algorithm, option: string): Learner | undefined {
  const entry = options?.()[option];
  const fallback: unknown = entry && v.getDefault(entry);
  return isLearner(fallback) ? fallback : undefined;
}

function makerNamed(given: string, tasks: readonly LearnerTask[]): LearnerFunction {
  if (typeof given !== "string")
    throw new OptionError(
      `Name the algorithm, such as "${algorithmNames(...tasks)[0]}", not ${quote(given)}.`,
      "algorithm",
    );
  const named = allLearners().filter(({ definition: { name } }) => name !== undefined && isSameName(name, given));
  const [make] = tasks.flatMap((task) => named.filter(({ definition }) => definition.task === task));
  if (make) return make;
  const other = named.at(0)?.definition;
  const problem = other
    ? `${other.name} does not do ${tasks[0] === "transform" ? "reduction" : tasks.join(" or ")}`
    : `There is no algorithm ${quote(given)}`;
  const hint =
    other?.task === "classification" && tasks.includes("regression")
      ? say` If the target holds classes, add ${setting("task", "classification")}.`
      : "";
  throw new OptionError(say`${problem}. Choose from ${algorithmNames(...tasks).join(", ")}.${hint}`, "algorithm");
}
