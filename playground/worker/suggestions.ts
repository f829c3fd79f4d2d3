/** The options that a learner picks for the data in hand, as it does for the command. */
import type { Situation } from "../../src/data/abilities.js";
import { toFrame } from "../../src/data/frame.js";
import { say } from "../../src/data/message.js";
import { buildLearner } from "../../src/index.js";
import { stepsFor } from "../../src/workflow/preprocessing/auto-steps.js";
import { fitSteps } from "../../src/workflow/preprocessing/pipeline.js";
import { optionsOf, type Values } from "../controls.js";
import { DEFINITIONS } from "./catalogue.js";
import type { Posed } from "./problem.js";
import type { Findings } from "./run.js";

export function suggestions(
  kind: string,
  given: Values,
  { X, y, columns, onBoard }: Posed,
  { notes }: Findings,
): Values {
  const target = y && columns.task && { y, task: columns.task };
  const situation: Situation = {
    // The board is for trying options by hand, and a tree pruned by cross-validation would ignore the first points drawn.
    purpose: onBoard ? "search" : "score",
    needsProbabilities: false,
    inBatches: false,
    areCounts: false,
    isWide: X.columns.some(({ type }) => type === "text"),
    rows: X.rows,
    given,
    prepared() {
      const [frame, { traits }] = [toFrame(X), buildLearner(kind, optionsOf(given))];
      return fitSteps(columns.prepare ? stepsFor(frame, traits, [], target) : [], frame, y, undefined, []);
    },
    note: (message) => notes.push(say`${message}`.parts),
  };
  return { ...DEFINITIONS.find((definition) => definition.kind === kind)?.suggest?.(situation) } as Values;
}
