/** The passes over the rows that follow the centres: each row's nearest, and the inertia. */
import { exactDistances } from "../../../compute/centres/exact-distances.js";
import type { CentresSpace } from "../../../compute/centres/layout.js";
import { UNASSIGNED } from "../../../compute/centres/tiles.js";
import type { Team } from "../../../compute/threads/team.js";
import { matrix } from "../../../data/matrix.js";
import { passTask, type TrainingSet } from "./training-set.js";

export type Assignment = Readonly<ReturnType<typeof assignmentOf>>;

export function assignmentOf(team: Team, set: TrainingSet, labels: Int32Array) {
  const [{ rows, cols }, { clusters }] = [set.X, set.shape];
  return {
    set,
    centres: matrix(clusters, cols, team.allocate(Float64Array, clusters * cols)),
    labels: labels.subarray(0, rows),
    /** The rows that left a cluster in the last pass. Each chunk lists its own, from its first row's position. */
    movers: team.reserve(Int32Array, rows),
    moverCounts: team.allocate(Int32Array, set.chunks),
    /** Beside each mover, the cluster that it joined, and the one that it left. */
    joined: team.reserve(Int32Array, rows),
    left: team.reserve(Int32Array, rows),
  };
}

export const assignmentTask = /* @__PURE__ */ passTask("k-means/assign", (shared: Assignment, tiles) => {
  const exact = exactDistances(shared.set.X, shared.centres, tiles.space.squares);
  return (start, end, chunk) => {
    let listed = start;
    for (let from = start; from < end; from += tiles.capacity) {
      const count = tiles.findNearest(from, Math.min(from + tiles.capacity, end), exact);
      listed = relabel(shared, tiles.space, count, listed);
    }
    shared.moverCounts[chunk] = listed - start;
  };
});

/** Lists the movers among a tile's due rows from `first` on, and returns where they end. */
function relabel(
  { labels, movers, joined, left }: Assignment,
  space: CentresSpace,
  count: number,
  first: number,
): number {
  const { kernel, places, list, nearest } = space;
  let to = first;
  for (let at = 0, moved = kernel.listMovers(count); at < moved; at++) {
    const row = list[places[at]];
    if (labels[row] !== UNASSIGNED) {
      movers[to] = row;
      joined[to] = nearest[places[at]];
      left[to++] = labels[row];
    }
    labels[row] = nearest[places[at]];
  }
  return to;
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
