/** Writes the program that gets the page's answers. Users' text enters it only as string literals. */
import type { Answer } from "../protocol.js";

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
export function call(name: string, leading: readonly string[], options: object = {}): string {
  const entries = Object.entries(options)
    .filter(([, value]) => value !== undefined)
    .map(([option, value]) => `${option}: ${literal(value)}`);
  return `${name}(${[...leading, ...(entries.length > 0 ? [`{ ${entries.join(", ")} }`] : [])].join(", ")})`;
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
