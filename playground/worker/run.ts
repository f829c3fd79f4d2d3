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

/** The latest of everything that the steps up to `index` have shown. */
export function snapshotAt(steps: readonly Step[], index: number): Snapshot {
  return steps.slice(0, index + 1).reduce<Snapshot>((all, { snapshot }) => Object.assign(all, snapshot), {});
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

/** The run's progress over all the steps, with a mark at the present one. */
export function tracePictures(steps: readonly Step[], index: number): Picture[] {
  const trace = PROGRESS.find((fact) =>
    steps.some(({ kind, facts }) => kind === "round" && facts?.[fact] !== undefined),
  );
  if (!trace) return [];
  const x = [...steps.keys()].filter((at) => typeof steps[at].facts?.[trace] === "number");
  if (x.length < 2) return [];
  const series = [{ name: trace, x: x.map((at) => at + 1), y: x.map((at) => Number(steps[at].facts?.[trace])) }];
  const mark = { label: "", x: index + 1 };
  return [
    { title: `The ${trace} at each step`, drawing: { kind: "lines", xLabel: "step", yLabel: trace, series, mark } },
  ];
}
