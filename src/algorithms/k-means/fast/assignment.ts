/**
 * Keeps every row with its nearest centre as the centres move, while looking at few rows.
 *
 * When a row is scanned, its nearest centre wins by some margin. By the triangle inequality, a round takes no more
 * from that margin than its own centre's shift plus the largest other shift (Hamerly, 2010). Each cluster adds these
 * losses up as its `drift`, and a row is not looked at again until the drift has used its margin up.
 */
import { CentreSearch, tilesOf } from "../../../compute/centres/centre-search.js";
import { exactDistances } from "../../../compute/centres/exact-distances.js";
import { addressOf } from "../../../compute/kernels/copy.js";
import { marginsKernel } from "../../../compute/kernels/generated/margins.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { rowTask, type Team } from "../../../compute/threads/team.js";
import { matrix } from "../../../data/matrix.js";
import { argMax } from "../../../data/vector.js";
import { oncePerPass, type TrainingSet } from "./training-set.js";

export const UNASSIGNED = -1;
/** Drift is overstated by this factor, to cover the rounding of shifts and its own to float32. */
const ROUND_UP = 1 + 2 ** -22;

export type Assignment = Readonly<ReturnType<typeof assignmentOf>>;

export function assignmentOf(team: Team, set: TrainingSet, clusters: number) {
  const { rows, cols } = set.X;
  return {
    set,
    centres: matrix(clusters, cols, team.allocate(Float64Array, clusters * cols)),
    labels: team.reserve(Int32Array, rows),
    /** The rows that changed cluster in the last pass. Each chunk lists its own, from its first row's position. */
    movers: team.reserve(Int32Array, rows),
    moverCounts: team.allocate(Int32Array, set.chunks),
    /** Beside each mover, the cluster that it joined, and the one that it left or UNASSIGNED. */
    joined: team.reserve(Int32Array, rows),
    left: team.reserve(Int32Array, rows),
    /** In the set's scaled units. */
    drift: team.allocate(Float64Array, clusters),
    /** For each row, the drift of its cluster at which it must be scanned again. */
    expiry: team.reserve(Float32Array, rows),
  };
}

/** To be called whenever the centres have moved, with the square of each one's shift. */
export function addDrift({ set, drift }: Assignment, squares: Float64Array): void {
  const shifts = squares.map((square) => Math.sqrt(square) * set.scale);
  const fastest = argMax(shifts);
  const runnerUp = shifts.reduce((most, shift, centre) => (centre === fastest ? most : Math.max(most, shift)), 0);
  for (let centre = 0; centre < drift.length; centre++) {
    const rival = centre === fastest ? runnerUp : shifts[fastest];
    drift[centre] += shifts[centre] + rival;
  }
}

export const assignmentTask = /* @__PURE__ */ rowTask("k-means/assign", (assignment: Assignment) => {
  const tiles = tilesOf(assignment.set);
  const aim = oncePerPass(
    () => [new CentreSearch(tiles, assignment.centres), chunkSpace(assignment, tiles.capacity)] as const,
  );
  return (start, end, chunk, pass) => {
    assignment.moverCounts[chunk] = assignChunk(assignment, ...aim(pass), start, end);
  };
});

type ChunkSpace = ReturnType<typeof chunkSpace>;

function chunkSpace({ set, drift }: Assignment, tileRows: number) {
  const { chunkRows } = set.chunking;
  const space = scratch(marginsKernel, {
    drift: [Float32Array, drift.length + 1], // The first is UNASSIGNED's.
    labels: [Int32Array, chunkRows],
    expiry: [Float32Array, chunkRows],
    due: [Int32Array, chunkRows],
    movers: [Int32Array, chunkRows],
    joined: [Int32Array, chunkRows],
    left: [Int32Array, chunkRows],
    nearest: [Int32Array, tileRows],
    margins: [Float32Array, tileRows],
  });
  space.drift[0] = 0;
  for (let cluster = 0; cluster < drift.length; cluster++) space.drift[cluster + 1] = drift[cluster] * ROUND_UP;
  return space;
}

/** Scans the rows of one chunk that are due, and returns how many of them moved. */
function assignChunk(shared: Assignment, search: CentreSearch, space: ChunkSpace, start: number, end: number): number {
  const { kernel, labels, expiry, due, movers, joined, left, nearest, margins } = space;
  const { tiles } = search;
  const drift = addressOf(space.drift, 1);
  labels.set(shared.labels.subarray(start, end));
  expiry.set(shared.expiry.subarray(start, end));
  const count = kernel.listDue(labels.byteOffset, expiry.byteOffset, end - start, drift, start, due.byteOffset);
  let moved = 0;
  for (let from = 0; from < count; from += tiles.capacity) {
    const rows = due.subarray(from, Math.min(from + tiles.capacity, count));
    tiles.gather(shared.set.narrowed, rows);
    search.scan(rows.length, (at) => rows[at]);
    nearest.set(tiles.space.labels);
    margins.set(tiles.space.margins);
    moved += kernel.record(
      rows.byteOffset,
      rows.length,
      start,
      nearest.byteOffset,
      margins.byteOffset,
      drift,
      labels.byteOffset,
      expiry.byteOffset,
      addressOf(movers, moved),
      addressOf(joined, moved),
      addressOf(left, moved),
    );
  }
  shared.expiry.set(expiry.subarray(0, end - start), start);
  for (let at = 0; at < moved; at++) shared.labels[movers[at]] = joined[at];
  shared.movers.set(movers.subarray(0, moved), start);
  shared.joined.set(joined.subarray(0, moved), start);
  shared.left.set(left.subarray(0, moved), start);
  return moved;
}

export const inertiaTask = /* @__PURE__ */ rowTask(
  "k-means/inertia",
  ({ set: { X, weights }, centres, labels }: Assignment) => {
    const aim = oncePerPass(() => exactDistances(X, centres));
    return (start, end, _chunk, pass) => {
      const exact = aim(pass);
      let total = 0;
      for (let row = start; row < end; row++) total += (weights ? weights[row] : 1) * exact(row, labels[row]);
      return total;
    };
  },
);
