/** The rows that a fit passes over again and again: checked, and narrowed once into a memory that all threads read. */
import { type CentresLayout, layoutOf, type Shape, shapeOf } from "../../../compute/centres/layout.js";
import { type PointSet, pointSet } from "../../../compute/centres/point-set.js";
import { formOf } from "../../../compute/centres/row-forms.js";
import { type Tiles, tilesOf } from "../../../compute/centres/tiles.js";
import type { Points } from "../../../compute/geometry/points.js";
import { copyInto } from "../../../compute/kernels/copy.js";
import { centresKernel, type Functions } from "../../../compute/kernels/generated/centres.js";
import { bytesFor } from "../../../compute/kernels/workspace.js";
import { COST } from "../../../compute/threads/costs.js";
import { type Home, homeFor, spaceIn } from "../../../compute/threads/home.js";
import { type RowChunks, type RowTask, rowTask, type Team } from "../../../compute/threads/team.js";
import { matrix } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { sum } from "../../../data/vector.js";
import { checkFinite, type MetricRows } from "../rows.js";

export interface TrainingSet extends PointSet {
  readonly weights?: Float64Array;
  readonly shape: Shape;
  readonly home: Home<Functions, CentresLayout>;
  readonly chunking: RowChunks;
  readonly chunks: number;
}

/** Enough chunks for threads to finish together, each long enough to be worth claiming. */
const CHUNKS = 32;
const MIN_CHUNK_ROWS = 512;
const MAX_CHUNK_ROWS = 16_384;
/** The threads' copy of the rows lies in the kernels' memory, unless that would then pass its limit. */
const MAX_IN_PLACE_BYTES = 2e9;

export function chunkingOf({ rows }: Points): RowChunks {
  return { rows, chunkRows: Math.max(MIN_CHUNK_ROWS, Math.min(8 * Math.ceil(rows / CHUNKS / 8), MAX_CHUNK_ROWS)) };
}

/** Roughly what comparing every row with `centres` centres takes on one core. */
export function passMs(X: Points, centres: number): number {
  const cells = isSparse(X) ? 2 * X.values.length : X.data.length;
  return (cells + 8 * X.rows) * (centres + 16) * COST.centreCell;
}

/** With the calling thread's view of it. */
export function trainingSet(team: Team, data: MetricRows, clusters: number) {
  const { X, weights } = data;
  const points = pointSet(X);
  let shape = shapeOf(formOf(points).sizes, clusters, X.rows);
  const allDesks = () => layoutOf(shape, team.threads - 1);
  const cells = isSparse(X) ? 0 : X.data.length;
  if (team.threads > 1 && bytesFor(allDesks()) + 8 * cells <= MAX_IN_PLACE_BYTES) shape = { ...shape, cells };
  const home = homeFor(team, centresKernel, allDesks());
  const space = spaceIn(home, centresKernel, layoutOf(shape));
  const inPlace = !isSparse(X) && shape.cells > 0;
  if (inPlace) copyInto(space.values, X.data);
  const chunking = chunkingOf(X);
  const set: TrainingSet = team.share({
    ...points,
    ...(inPlace && { X: matrix(X.rows, X.cols, space.values) }),
    weights,
    shape,
    home,
    chunking,
    chunks: Math.ceil(X.rows / chunking.chunkRows),
  });
  const tiles = tilesOf(space, formOf(set), shape);
  tiles.space.origin.set(set.origin);
  checkFinite(data, sum(passesOf(team, narrowingTask, { set })()) * (weights ? sum(weights) : 1));
  return { set, tiles };
}

function tilesAt(set: TrainingSet, desk: number): Tiles {
  const { home, shape } = set;
  return tilesOf(spaceIn(home, centresKernel, layoutOf(shape, desk)), formOf(set), shape);
}

export const narrowingTask = /* @__PURE__ */ passTask(
  "k-means/narrow",
  (_, { form, space }) =>
    (start, end) =>
      form.narrow(space, start, end, 0),
);

/** Work on a chunk, from work on as many rows as a tile holds. */
export function sumOverTiles(capacity: number, work: (from: number, to: number) => number) {
  return (start: number, end: number): number => {
    let total = 0;
    for (let from = start; from < end; from += capacity) total += work(from, Math.min(from + capacity, end));
    return total;
  };
}

type OverSet = { readonly set: TrainingSet };
/** `desks` counts the threads that have joined in. */
type PassTask<Input, Result> = RowTask<Input & { readonly desks: Int32Array }, Result>;

/** Work that is repeated as the centres move. `prepare` runs once in each pass, on each thread that takes part. */
export function passTask<Input extends OverSet, Result>(
  name: string,
  prepare: (input: Input, tiles: Tiles) => (start: number, end: number, chunk: number) => Result,
): PassTask<Input, Result> {
  return rowTask(name, (input) => {
    const tiles = tilesAt(input.set, Atomics.add(input.desks, 0, 1));
    let last: { pass: number; run: ReturnType<typeof prepare> } | undefined;
    return (start, end, chunk, pass) => {
      if (last?.pass !== pass) last = { pass, run: prepare(input, tiles) };
      return last.run(start, end, chunk);
    };
  });
}

/** Each call of the result makes one pass of a `passTask`. */
export function passesOf<Input extends OverSet, Result>(
  team: Team,
  task: PassTask<Input, Result>,
  input: Input,
  chunks = input.set.chunking,
) {
  const run = team.byRows(task, { ...input, desks: team.allocate(Int32Array, 1) }, chunks);
  let pass = 0;
  return () => run({ phase: ++pass });
}
