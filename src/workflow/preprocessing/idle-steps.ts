/** A step lets other types of column through. Where a column was named for it, that would hide a mistake. */
import type { ColumnType } from "../../data/column.js";
import { isBuiltIn } from "../../data/define-learner.js";
import { DataError, quote } from "../../data/errors.js";
import type { Frame } from "../../data/frame.js";
import type { Learner } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { columnsOf, type Schema } from "../../data/schema.js";
import { stepsOfPipeline } from "./pipeline.js";
import { isEmpty } from "./step.js";

const NUMERIC = ["number", "date"] as const;

/** The types that each step changes, with the one to suggest first. Other steps may have any column. */
const CHANGED_TYPES: Readonly<Record<string, readonly ColumnType[] | undefined>> = {
  oneHotEncoder: ["category"],
  ordinalEncoder: ["category"],
  targetEncoder: ["category"],
  standardScaler: NUMERIC,
  minMaxScaler: NUMERIC,
  maxAbsScaler: NUMERIC,
  robustScaler: NUMERIC,
  kBinsDiscretizer: NUMERIC,
  dateParts: ["date"],
};

/** A step must apply to every column of its group, and a pipeline to some. `asRead` is the fitted step's schema. */
export function checkChanges(step: Learner, group: Frame, asRead: Schema = group.schema): void {
  const parts = stepsOfPipeline(step);
  const changed = (parts ?? [step]).map((part) => (isBuiltIn(part) ? CHANGED_TYPES[part.kind] : undefined));
  if (!changed.every((types) => types !== undefined)) return;
  const types = changed.flat();
  // An empty column's type is only a guess.
  const idle = columnsOf(asRead).filter(({ type }, at) => !types.includes(type) && !isEmpty(group, at));
  if (idle.length === 0 || (parts && idle.length < group.cols)) return;
  const [{ name, type }] = idle;
  const problem = `Column ${quote(name)} has the type ${quote(type)}, which ${(parts?.[0] ?? step).kind} leaves as it is.`;
  const remedy = say`Make a Table with ${setting("types", { [name]: types[0] })}, or take the column out of the group.`;
  throw new DataError(say`${problem} ${remedy}`, { column: name });
}
