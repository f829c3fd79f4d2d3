/** Writes the program that gets the page's answers. Users' text enters it only as string literals. */
import { makerOf } from "../../src/data/define-learner.js";
import { isLearner, type Learner } from "../../src/data/learner.js";
import { autoPipeline } from "../../src/index.js";
import type { Answer, Options } from "../protocol.js";

/** An answer, and the expression that gives it. */
export interface CodedAnswer extends Answer {
  readonly expression: string;
}

interface Program {
  readonly imports: readonly string[];
  readonly reader: string;
  readonly lines: readonly string[];
  readonly answers: readonly CodedAnswer[];
}

export const literal = (value: unknown): string => JSON.stringify(value);

/** A call whose last argument, the options, is left out if there are none. */
export function call(name: string, leading: readonly string[], options: object = {}, write = literal): string {
  const entries = Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([option, value]) => `${option}: ${write(value)}`);
  return `${name}(${[...leading, ...(entries.length > 0 ? [`{ ${entries.join(", ")} }`] : [])].join(", ")})`;
}

/** The options that are not the defaults. */
export function changedOptions(learner: Learner): Options {
  const { learner: inner, ...options } = learner.options as Options;
  const defaults = (isLearner(inner) ? autoPipeline(inner) : makerOf(learner)?.({}))?.options as Options;
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => literal(value) !== literal(defaults[name])),
  );
}

/** The call that makes an algorithm's learner, or its `autoPipeline`. The functions that it uses join `imports`. */
export function learnerCode(learner: Learner, imports: string[]): string {
  const write = (value: unknown) => (isLearner(value) ? learnerCode(value, imports) : literal(value));
  const { learner: inner } = learner.options as Options;
  imports.push(learner.kind);
  return call(learner.kind, inner ? [write(inner)] : [], changedOptions(learner), write);
}

export function program({ imports, reader, lines, answers }: Program): string {
  return [
    `import { ${[...new Set(imports)].sort().join(", ")} } from "orebody";`,
    `import { ${reader} } from "orebody/node";`,
    "",
    ...lines,
    "",
    ...answers.map(({ label, expression }) => `console.log(${literal(`${label}:`)}, ${expression});`),
  ].join("\n");
}
