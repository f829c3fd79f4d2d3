/** Working counts the rows that the learner was given, which need not be the data's. */
import { quote } from "../../data/errors.js";
import { stepTable } from "../../data/trace.js";
import type { Step } from "../../data/working.js";
import type { Problem } from "./problem.js";

/** What must come before the working, if a training row's number differs from its number in the data. */
export function numberingStep({ rows, target, time }: Problem): Step | undefined {
  const moved = Array.from(rows.keys()).filter((at) => rows[at] !== at);
  if (moved.length === 0) return undefined;
  const kept = `those that have a ${quote(target)}`;
  const counted = time === undefined ? kept : `${kept}, in order of ${quote(time)}`;
  return {
    kind: "numbering",
    title: `Training rows are not numbered as in their file: they are ${counted}, counted from 1`,
    table: stepTable(["training row", "row of the file"], moved, (at) => [at + 1, rows[at] + 1]),
  };
}
