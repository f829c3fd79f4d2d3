/** `--set option=value`, as the options of a learner or a function. */

import type { Settings } from "../data/abilities.js";
import { OptionError, quote } from "../data/errors.js";
import { isLearner } from "../data/learner.js";

export function parseSettings(assignments: readonly string[] = []): Settings {
  const pairs = assignments.map((assignment) => splitAssignment(assignment, "--set maxDepth=4"));
  return Object.fromEntries(pairs.map(([name, text]) => [name, parseValue(text) ?? undefined]));
}

export function splitAssignment(assignment: string, example: string): [name: string, value: string] {
  const at = assignment.indexOf("=");
  if (at < 1) throw new OptionError(`${quote(assignment)} has no value. Write it like ${example}.`);
  return [assignment.slice(0, at).trim(), assignment.slice(at + 1).trim()];
}

/** A number, numbers with commas between them, JSON, or else the text itself. "default" is null. */
export function parseValue(text: string): unknown {
  if (text === "default") return null;
  const numbers = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  if (!numbers.includes(Number.NaN)) return numbers.length > 1 ? numbers : numbers[0];
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function valueText(value: unknown): string {
  if (isLearner(value)) return value.kind;
  return String(
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(4)) : (value ?? "default"),
  );
}
