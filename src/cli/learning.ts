/** What the commands that learn make of their flags. It needs the catalogue, which input.ts and settings.ts must not. */
import { statSync } from "node:fs";
import { OptionError } from "../data/errors.js";
import type { Scoring } from "../evaluation/scorers.js";
import { type Algorithm, learnsInBatches, optionValue } from "../workflow/auto/algorithms.js";
import { type Problem, poseProblem } from "../workflow/auto/problem.js";
import { decisionOptions } from "./decisions.js";
import type { BatchFlags, ValidationFlags } from "./flags.js";
import { columnOptions, type Input } from "./input.js";
import type { Session } from "./session.js";
import { parseValue } from "./settings.js";

const STREAMED_FROM_BYTES = 500e6;

export function problemOf(input: Input, flags: ValidationFlags, session: Session): Problem {
  const { task, positive, group, timeOrdered, time, cv, repeats, scoring, scale, seed } = flags;
  if (cv === 1) throw new OptionError("--cv must be at least 2.", "cv");
  const scored = { cv: cv || undefined, nRepeats: repeats, scoring: scoring as Scoring, posLabel: positive, seed };
  return poseProblem(input.first, {
    ...columnOptions(flags, input, session),
    task,
    group,
    timeOrdered,
    time,
    scale,
    ...scored,
    ...decisionOptions(flags),
  });
}

export function isStreamed(file: string, { batchRows }: BatchFlags, algorithm: Algorithm): boolean {
  return batchRows !== undefined || (learnsInBatches(algorithm) && isLarge(file));
}

function isLarge(file: string): boolean {
  return (statSync(file, { throwIfNoEntry: false })?.size ?? 0) > STREAMED_FROM_BYTES;
}

/** The values of an option, with commas between them. */
export function parseValues(algorithm: Algorithm, option: string, text: string, seed?: number): unknown[] {
  return text.split(",").map((value) => optionValue(algorithm, option, parseValue(value.trim()), {}, seed));
}
