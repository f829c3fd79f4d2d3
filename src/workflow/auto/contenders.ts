/** The learners to compare on a problem. */

import type { Settings } from "../../data/abilities.js";
import { OptionError, quote } from "../../data/errors.js";
import type { Learner } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { checkIsOptions } from "../../data/options.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import type { Table } from "../../data/table.js";
import { type Algorithm, algorithmNames, findAlgorithm, takesOption } from "./algorithms.js";
import type { Note } from "./notes.js";
import { canBeDense } from "./part.js";

interface Field {
  readonly task: "classification" | "regression";
  readonly X: Table | SparseMatrix;
  readonly defaultAlgorithm: string;
  learner(algorithm: string, options?: Settings): Learner;
}

/** Sparse rows with more cells than this are compared only on the algorithms that keep them sparse. */
const MOST_CELLS_TO_DENSIFY = 5e6;

export function contenders(
  problem: Field,
  algorithms: readonly string[] | undefined,
  options: Settings,
  note: Note,
): Record<string, Learner> {
  if (algorithms !== undefined && !Array.isArray(algorithms))
    throw new OptionError(`contenders takes a list of names such as ["cart"], not ${quote(algorithms)}.`);
  checkIsOptions("contenders", options);
  const chosen = algorithms?.map((name) => findAlgorithm(name, problem.task).name);
  const names = chosen ? [...new Set([...chosen, "baseline"])] : suitable(problem, note);
  const takes = (name: string, option: string) => takesOption(findAlgorithm(name, problem.task), option);
  const unused = Object.keys(options).find((option) => !names.some((name) => takes(name, option)));
  if (unused !== undefined) throw new OptionError(`None of ${names.join(", ")} takes ${quote(unused)}.`, unused);
  const optionsOf = (name: string) =>
    Object.fromEntries(Object.entries(options).filter(([option]) => takes(name, option)));
  return Object.fromEntries(names.map((name) => [name, problem.learner(name, optionsOf(name))]));
}

function suitable(problem: Field, note: Note): string[] {
  const { X } = problem;
  const mustStaySparse = isSparse(X) && !canBeDense(X, MOST_CELLS_TO_DENSIFY);
  const obstacle = (name: string, limit: number) => {
    if (mustStaySparse && !problem.learner(name).traits.sparse) return "needs dense rows";
    return X.rows > limit ? `is slow beyond ${limit.toLocaleString("en")} rows` : undefined;
  };
  const algorithms = algorithmNames(problem.task).map((name) => findAlgorithm(name, problem.task));
  // The first of equals wins, so the models that are easiest to read come first.
  const ease = ({ name, isTree }: Algorithm) => Number(name === problem.defaultAlgorithm) + Number(isTree ?? 0);
  return algorithms
    .sort((a, b) => ease(b) - ease(a))
    .flatMap(({ name, comparedUpTo }) => {
      if (comparedUpTo === undefined) return [];
      const reason = obstacle(name, comparedUpTo);
      if (reason) note(say`Skipped ${name}, which ${reason}. To try it, add ${setting("algorithm", name)}.`);
      return reason ? [] : [name];
    });
}
