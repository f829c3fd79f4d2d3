/** A finished run of any algorithm, and what can be read from its steps. */
import type { Snapshot, Step } from "../../src/index.js";
import type { Position } from "../../src/report/charts/ellipse.js";
import type { Values } from "../controls.js";
import type { Answer, Columns, Picture, Said, View } from "../protocol.js";

export interface Run {
  readonly steps: readonly Step[];
  readonly answers: readonly Answer[];
  readonly code: string;
  view(index: number, probe?: Position, scale?: number): View;
}

/** Filled in as a run goes, so that the page has something to show if it fails. */
export interface Findings {
  readonly notes: Said[];
  readonly caveats: Said[];
  columns?: Columns;
  suggested?: Values;
  view?: View;
  error?: Said;
}

/** Which of a clusterer's starts a step belongs to. The result belongs to the one that won. */
export function startOf({ facts }: Step): number {
  return Number(facts?.start ?? 1);
}

/** The latest of everything that the steps up to `index` have shown, since the last fresh start. */
export function snapshotAt(steps: readonly Step[], index: number): Snapshot {
  const add = (all: Snapshot, step: Step) =>
    Object.assign(step.kind === "start" && startOf(step) > 1 ? {} : all, step.snapshot);
  return steps.slice(0, index + 1).reduce<Snapshot>(add, {});
}

/** Facts that measure how a run is getting on. */
const PROGRESS = [
  "error",
  "violation",
  "objective",
  "inertia",
  "mean log-likelihood",
  "change",
  "held-out loss",
  "training loss",
];

/** The run's progress over all the steps, a line for each start, with a mark at the present step. */
export function tracePictures(steps: readonly Step[], index: number): Picture[] {
  const trace = PROGRESS.find((fact) =>
    steps.some(({ kind, facts }) => kind === "round" && facts?.[fact] !== undefined),
  );
  if (!trace) return [];
  const x = [...steps.keys()].filter((at) => typeof steps[at].facts?.[trace] === "number");
  if (x.length < 2) return [];
  const winner = startOf(steps[x[x.length - 1]]);
  // The winner is first, since a chart may have no room for every line.
  const starts = [...new Set([winner, ...x.map((at) => startOf(steps[at]))])];
  const series = starts.map((start) => {
    const own = x.filter((at) => startOf(steps[at]) === start);
    const name = starts.length === 1 ? trace : `start ${start}${start === winner ? " (kept)" : ""}`;
    return { name, x: own.map((at) => at + 1), y: own.map((at) => Number(steps[at].facts?.[trace])) };
  });
  const mark = { label: "", x: index + 1 };
  return [
    { title: `The ${trace} at each step`, drawing: { kind: "lines", xLabel: "step", yLabel: trace, series, mark } },
  ];
}
