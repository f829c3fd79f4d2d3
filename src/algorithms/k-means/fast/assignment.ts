/**
 * Keeps every row with its nearest centre as the centres move, while looking at few rows.
 *
 * When a row is scanned, its nearest centre wins by some margin. By the triangle inequality, a round takes no more
 * from that margin than its own centre's shift plus the largest other shift (Hamerly, 2010). Each cluster adds these
 * losses up as its `drift`, and a row is not looked at again until the drift has used its margin up.
 */

import { exactDistances } from "../../../compute/centres/exact-distances.js";
import { tilesOf } from "../../../compute/centres/tiles.js";
import { addressOf } from "../../../compute/kernels/copy.js";
import { marginsKernel } from "../../../compute/kernels/generated/margins.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import type { Team } from "../../../compute/threads/team.js";
import { matrix } from "../../../data/matrix.js";
import { argMax } from "../../../data/vector.js";
import { passTask, type TrainingSet } from "./training-set.js";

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

export const assignmentTask = /* @__PURE__ */ passTask("k-means/assign", (shared: Assignment, form) => {
  const { capacity, space, findNearest } = tilesOf(shared.set, form, shared.centres);
  const books = chunkSpace(shared, capacity);
  const { kernel, labels, expiry, due, nearest, margins, movers, joined, left } = books;
  const drift = addressOf(books.drift, 1);
  return (start, end, chunk) => {
    labels.set(shared.labels.subarray(start, end));
    expiry.set(shared.expiry.subarray(start, end));
    const count = kernel.listDue(labels.byteOffset, expiry.byteOffset, end - start, drift, start, due.byteOffset);
    let moved = 0;
    for (let from = 0; from < count; from += capacity) {
      const rows = due.subarray(from, Math.min(from + capacity, count));
      form.gather(space, shared.set.narrowed, rows);
      findNearest(rows.length, (at) => rows[at]);
      nearest.set(space.labels);
      margins.set(space.margins);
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
    shared.moverCounts[chunk] = moved;
  };
});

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

export const inertiaTask = /* @__PURE__ */ passTask("k-means/inertia", ({ set, centres, labels }: Assignment) => {
  const { X, weights } = set;
  const exact = exactDistances(X, centres);
  return (start, end) => {
    let total = 0;
    for (let row = start; row < end; row++) total += (weights ? weights[row] : 1) * exact(row, labels[row]);
    return total;
  };
});
