/** The end of `--help`: what the chosen algorithm does, and the options that `--set` can give it. */
import { isLearner } from "../data/learner.js";
import { type OptionFacts, optionFacts } from "../data/option-facts.js";
import type { Entries } from "../data/options.js";

export interface Described {
  readonly summary: string;
  readonly options?: () => Entries;
}

export function optionHelp(subjects: readonly Described[]): string {
  const summaries = new Set(subjects.map(({ summary }) => summary));
  const all = subjects.flatMap(({ options }) => optionFacts(options?.()));
  const distinct = all.filter(({ name }, at) => all.findIndex((other) => other.name === name) === at);
  const heading = distinct.length > 0 ? ["", "Its options for --set, with the library's defaults:"] : [];
  return ["", ...summaries, ...heading, ...distinct.map(optionText)].join("\n");
}

function optionText({ name, description, expects, default: fallback }: OptionFacts): string {
  const shown = isLearner(fallback) ? fallback.kind : JSON.stringify(fallback);
  return `  ${name}: ${expects}${shown === undefined ? "" : `; the default is ${shown}`}\n      ${description}`;
}
