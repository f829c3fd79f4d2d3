/** The options that a learner picks for the data in hand, as it does for the command. */
import { say } from "../../src/data/message.js";
import { findAlgorithm } from "../../src/workflow/auto/algorithms.js";
import { advise } from "../../src/workflow/auto/situation.js";
import type { Variant } from "../algorithms.js";
import type { Values } from "../controls.js";
import type { Posed } from "./problem.js";
import type { Findings } from "./run.js";

/** The given options over the suggested ones. */
export function advisedOptions(
  name: string,
  { task = "transform" }: Variant,
  given: Values,
  posed: Posed,
  { notes }: Findings,
): Values {
  const { X, columns, onBoard } = posed;
  const { options } = advise(findAlgorithm(name, task), given, {
    X,
    text: X.columns.filter(({ type }) => type === "text").map((column) => column.name),
    // The board is for trying options by hand, and a tree pruned by cross-validation would ignore the first points drawn.
    purpose: onBoard ? "search" : "score",
    scales: ({ traits }) => columns.prepare && Boolean(traits.needsScaling),
    note: (message) => notes.push(say`${message}`.parts),
  });
  return options as Values;
}
