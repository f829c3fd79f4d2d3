/** A step lets other types of column through. Where a column was named for it, that would hide a mistake. */
import { makerOf } from "../../data/define-learner.js";
import { DataError, quote } from "../../data/errors.js";
import type { Frame } from "../../data/frame.js";
import type { Learner } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { columnsOf, type Schema } from "../../data/schema.js";
import { stepsOfPipeline } from "./pipeline.js";
import { isEmpty } from "./step.js";

/**
 * The step must convert some column of its group. A lone encoder must convert them all, since numbers that were named
 * for it are codes. `asRead` is the fitted step's schema.
 */
export function checkConverts(step: Learner, group: Frame, asRead: Schema = group.schema): void {
  const parts = (stepsOfPipeline(step) ?? [step]).map((part) => ({
    kind: part.kind,
    converts: makerOf(part)?.definition.converts,
  }));
  const converter = parts.find(({ converts }) => converts?.length);
  if (!converter || parts.some(({ converts }) => !converts)) return;
  const types = parts.flatMap(({ converts = [] }) => converts);
  // An empty column's type is only a guess.
  const idle = columnsOf(asRead).filter(({ type }, at) => !types.includes(type) && !isEmpty(group, at));
  const isEncoder = parts.length === 1 && types[0] === "category";
  if (idle.length < (isEncoder ? 1 : group.cols)) return;
  const [{ name, type }] = idle;
  const problem = `Column ${quote(name)} has the type ${quote(type)}, which ${converter.kind} leaves as it is.`;
  const remedy = say`Make a Table with ${setting("types", { [name]: types[0] })}, or take the column out of the group.`;
  throw new DataError(say`${problem} ${remedy}`, { column: name });
}
