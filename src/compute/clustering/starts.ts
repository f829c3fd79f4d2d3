/** A method that settles in a local optimum is run from several starts. */
import { Trace } from "../../data/trace.js";
import type { Step } from "../../data/working.js";

/** The best fit, the first in a tie, and which start made it, counted from 1. */
export function bestOfStarts<Fit>(
  starts: number,
  run: (trace: Trace) => Fit,
  isBetter: (next: Fit, best: Fit) => boolean,
  trace = new Trace(),
): { best: Fit; start: number } {
  const runStart = (start: number) => {
    const onProgress = trace.part(start - 1, starts).progress;
    const onStep = (step: Step) => trace.step(() => numbered(step, start, starts));
    const fit = run(new Trace(trace.isWatched ? { onStep, onProgress } : { onProgress }));
    onProgress(1);
    return fit;
  };
  let kept = { best: runStart(1), start: 1 };
  for (let start = 2; start <= starts; start++) {
    const next = runStart(start);
    if (isBetter(next, kept.best)) kept = { best: next, start };
  }
  return kept;
}

/** A start's first step has its number. So have the later steps, if there are other starts to tell them from. */
function numbered(step: Step, start: number, starts: number): Step {
  const facts = { start, ...step.facts };
  if (step.kind !== "start") return starts > 1 ? { ...step, facts } : step;
  return { ...step, facts, title: starts > 1 ? `Start ${start} of ${starts}` : step.title };
}
