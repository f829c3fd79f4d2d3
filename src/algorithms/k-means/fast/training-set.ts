/** The rows that a fit passes over again and again: checked, shared with the threads and narrowed once. */

import { type PointSet, pointSet } from "../../../compute/centres/point-set.js";
import { formOf, type RowForm } from "../../../compute/centres/row-forms.js";
import { tilesOf } from "../../../compute/centres/tiles.js";
import type { Points } from "../../../compute/geometry/points.js";
import { COST } from "../../../compute/threads/costs.js";
import { type RowChunks, type RowTask, rowTask, type Team } from "../../../compute/threads/team.js";
import { matrix } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { sum } from "../../../data/vector.js";
import { checkFinite, type MetricRows } from "../rows.js";

export interface TrainingSet extends PointSet {
  readonly weights?: Float64Array;
  readonly narrowed: Float64Array;
  readonly chunking: RowChunks;
  readonly chunks: number;
}

/** Enough chunks for threads to finish together, each long enough to be worth claiming. */
const CHUNKS = 32;
const MIN_CHUNK_ROWS = 512;
const MAX_CHUNK_ROWS = 16_384;

export function chunkingOf({ rows }: Points): RowChunks {
  return { rows, chunkRows: Math.max(MIN_CHUNK_ROWS, Math.min(8 * Math.ceil(rows / CHUNKS / 8), MAX_CHUNK_ROWS)) };
}

/** Roughly what comparing every row with `centres` centres takes on one core. */
export function passMs(X: Points, centres: number): number {
  const cells = isSparse(X) ? 2 * X.values.length : X.data.length;
  return (cells + 8 * X.rows) * (centres + 16) * COST.centreCell;
}

export function trainingSet(team: Team, data: MetricRows): TrainingSet {
  const { X, weights } = data;
  const points = pointSet(X);
  const narrowed = team.reserve(Float64Array, formOf(points).slotOf(X.rows));
  const chunking = chunkingOf(X);
  const set = team.share({ ...points, weights, narrowed, chunking, chunks: Math.ceil(X.rows / chunking.chunkRows) });
  const squares = sum(team.byRows(narrowingTask, set, chunking)());
  checkFinite(data, squares * (weights ? sum(weights) : 1));
  return set;
}

export const narrowingTask = /* @__PURE__ */ rowTask("k-means/narrow", (set: TrainingSet) => {
  const form = formOf(set);
  const { space, capacity } = tilesOf(set, form, matrix(0, set.X.cols));
  return sumOverTiles(capacity, (from, to) => {
    const squares = form.narrow(space, from, to);
    set.narrowed.set(space.tile.subarray(0, form.slotOf(to) - form.slotOf(from)), form.slotOf(from));
    return squares;
  });
});

/** Work on a chunk, from work on as many rows as a tile holds. */
export function sumOverTiles(capacity: number, work: (from: number, to: number) => number) {
  return (start: number, end: number): number => {
    let total = 0;
    for (let from = start; from < end; from += capacity) total += work(from, Math.min(from + capacity, end));
    return total;
  };
}

type OverSet = { readonly set: TrainingSet };

/** Work that is repeated as the centres move. `prepare` runs once in each pass, on each thread that takes part. */
export function passTask<Input extends OverSet, Result>(
  name: string,
  prepare: (input: Input, form: RowForm) => (start: number, end: number, chunk: number) => Result,
): RowTask<Input, Result> {
  return rowTask(name, (input) => {
    const form = formOf(input.set);
    let last: { pass: number; run: ReturnType<typeof prepare> } | undefined;
    return (start, end, chunk, pass) => {
      if (last?.pass !== pass) last = { pass, run: prepare(input, form) };
      return last.run(start, end, chunk);
    };
  });
}

/** Each call of the result makes one pass of a `passTask`. */
export function passesOf<Input extends OverSet, Result>(team: Team, task: RowTask<Input, Result>, input: Input) {
  const run = team.byRows(task, input, input.set.chunking);
  let pass = 0;
  return () => run({ phase: ++pass });
}
