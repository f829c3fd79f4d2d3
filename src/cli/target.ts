/** Which column to predict, and whether it holds classes or a quantity. */
import { DataError, OptionError, quote, quoteList } from "../data/errors.js";
import { counted } from "../data/figures.js";
import { guessTask, isMissing, type Label, type Labels } from "../data/labels.js";
import type { Table } from "../data/table.js";
import type { ValidationFlags } from "./flags.js";
import { findColumn, type Input } from "./input.js";
import type { Session } from "./session.js";

export interface Target {
  readonly target: string;
  readonly task: "classification" | "regression";
}

const MAX_CLASSES_TO_BELIEVE = 50;

/** Says what it chose, and refuses a target from which nothing can be learnt. */
export function chooseTarget({ first: { table }, streamed }: Input, flags: ValidationFlags, session: Session): Target {
  const target = targetColumn(table, flags);
  const last = target === table.names.at(-1) ? "last column" : "last column in use";
  const name =
    quote(target) + (flags.target === undefined && table.names.length > 1 ? ` (the ${last}; see --target)` : "");
  const sizes = countValues(table.column(target));
  const { type } = table.stored(target);
  const refuse = (problem: string) => new DataError(`The target ${name} ${problem}`);
  if (sizes.size === 0) throw refuse("has no values.");
  // The first rows of a sorted file may all be alike.
  if (sizes.size === 1 && !streamed)
    throw refuse(`is always ${quoteList([...sizes.keys()])}, so there is nothing to learn.`);

  const task = flags.task ?? guessTask(table.column(target));
  if (task === "regression") {
    if (type !== "number") throw refuse(`holds ${type === "date" ? "dates" : "words"}, and regression needs numbers.`);
    const reason = flags.task ? "." : ", since it is a quantity. For classes, add --task classification.";
    session.note(`Predicting ${name}: regression${reason}`);
    return { target, task };
  }
  if (!flags.task && sizes.size > Math.max(MAX_CLASSES_TO_BELIEVE, table.rows / 2)) {
    throw refuse(
      `has ${sizes.size} different values in ${table.rows} rows, too many for classes. Choose another with --target.`,
    );
  }
  const classes = streamed ? "" : `, with ${counted(sizes.size, "class", "classes")}`;
  const hint = type === "number" && sizes.size > 2 && !flags.task ? " For a quantity, add --task regression." : "";
  session.note(`Predicting ${name}: classification${classes}.${hint}`);
  const lone = [...sizes].flatMap(([label, size]) => (size === 1 ? [label] : []));
  if (lone.length > 0 && !streamed && flags.cv > 0) {
    session.note(`Warning: A class with one row is never right in cross-validation: ${quoteList(lone)}. Is it a typo?`);
  }
  return { target, task };
}

/** By default the last column that has values and no other use. */
function targetColumn(table: Table, { target, ignore = [], group }: ValidationFlags): string {
  const taken = ignore.map((name) => findColumn(table, name, "--ignore"));
  if (group !== undefined) taken.push(findColumn(table, group, "--group"));
  const isFree = (name: string) => !taken.includes(name);
  if (target === undefined) {
    const last = table.names.findLast((name) => isFree(name) && countValues(table.column(name)).size > 0);
    if (last === undefined) throw new DataError("No column is left to predict.");
    return last;
  }
  const named = findColumn(table, target, "--target");
  if (!isFree(named)) throw new OptionError(`${quote(named)} is the target, so it cannot be in --ignore or --group.`);
  return named;
}

function countValues(values: Labels): Map<Label | bigint, number> {
  const sizes = new Map<Label | bigint, number>();
  for (const value of Array.from(values)) if (!isMissing(value)) sizes.set(value, (sizes.get(value) ?? 0) + 1);
  return sizes;
}
