/** Contributions as tables and charts. */
import type { Contributions } from "../data/contributions.js";
import { counted, figureText } from "../data/figures.js";
import type { Label } from "../data/labels.js";
import { sum } from "../data/vector.js";
import type { Figure } from "../data/working.js";
import type { Block } from "./document.js";

interface Output {
  readonly class?: Label;
  readonly scale: Contributions["scale"];
}

export interface RowReasons extends Output {
  readonly base: number;
  readonly total: number;
  /** The largest first. */
  readonly values: readonly { readonly feature: string; readonly value: Figure; readonly contribution: number }[];
}

export interface MeanReasons extends Output {
  readonly rows: number;
  readonly sampled: number;
  /** The largest first. */
  readonly values: readonly { readonly feature: string; readonly meanAbsolute: number }[];
}

const MOST_SHOWN = 15;

/** From the base to the row's output, a column at a time. */
export function rowReasonBlocks(subject: string, reasons: RowReasons, target?: string): Block[] {
  const { base, total, values } = reasons;
  const lines = values.slice(0, MOST_SHOWN).map(({ feature, value, contribution }) => {
    const text = value === null ? "(missing)" : String(value);
    return { feature, text, contribution };
  });
  const rest = values.slice(MOST_SHOWN).map(({ contribution }) => contribution);
  if (rest.length > 0) lines.push({ feature: `(${counted(rest.length, "other")})`, text: "", contribution: sum(rest) });
  let soFar = base;
  const steps = lines.map(({ feature, text, contribution }) => {
    soFar += contribution;
    return [feature, text, contribution, soFar];
  });
  // Where the contributions cancel the base, rounding leaves a speck.
  const size = sum(values.map(({ contribution }) => Math.abs(contribution)));
  const shown = (figure: Figure) => (typeof figure === "number" && Math.abs(figure) < 1e-12 * size ? 0 : figure);
  const output = outputText(reasons, target);
  const rows = [["(base)", "", null, base], ...steps, ["(total)", "", null, total]].map((cells) => cells.map(shown));
  const chart = {
    kind: "bars",
    signed: true,
    valueLabel: `contribution to ${output}`,
    labels: lines.map(({ feature, text }) => (text ? `${feature} = ${text}` : feature)),
    values: steps.map(([, , contribution]) => shown(contribution) as number),
  } as const;
  return [
    {
      type: "table",
      title: `${subject}: contributions to ${output}`,
      columns: ["column", "value", "contribution", "so far"],
      signed: 2,
      rows,
    },
    { type: "chart", title: `${subject}: from a base of ${figureText(base)} to ${figureText(shown(total))}`, chart },
  ];
}

export function meanReasonBlocks(means: MeanReasons, target?: string): Block[] {
  const { rows, sampled, values } = means;
  const shown = values.slice(0, MOST_SHOWN);
  const over =
    sampled < rows
      ? `a random ${counted(sampled, "row")} of ${counted(rows, "in all", "in all")}`
      : counted(rows, "row");
  const title = `Mean absolute contribution to ${outputText(means, target)}, over ${over}`;
  const [labels, sizes] = [shown.map(({ feature }) => feature), shown.map(({ meanAbsolute }) => meanAbsolute)];
  return [
    {
      type: "table",
      title,
      columns: ["column", "mean size"],
      rows: labels.map((label, at) => [label, sizes[at]]),
      whole: { rows: values.length, columns: 2, noun: "columns" },
    },
    {
      type: "chart",
      title: "The columns that count most",
      chart: {
        kind: "bars",
        valueLabel: "mean absolute contribution",
        labels,
        values: sizes,
        whole: { all: values.length, noun: "columns" },
      },
    },
  ];
}

function outputText({ scale, class: label }: Output, target?: string): string {
  if (scale === "target" || scale === "log target")
    return `${scale === "target" ? "" : "the log of "}${target ?? "the prediction"}`;
  // A bare 1 would read as a probability.
  const named = typeof label === "number" ? `class ${label}` : label;
  return `the ${scale} of ${named ?? "the predicted class"}`;
}
