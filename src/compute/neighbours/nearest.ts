/** The k nearest rows to each query. Equal distances go to the lower row. */
import { LimitError } from "../../data/errors.js";
import { keyToDistance } from "../geometry/space.js";
import { byRows } from "../threads/share.js";
import { planOf, type SearchJob, searchTask } from "./batches.js";
import { NearestHeaps } from "./heaps.js";

/** Query q's neighbours, nearest first, are from `q * k` to `(q + 1) * k`. */
export interface Nearest {
  readonly k: number;
  readonly rows: Int32Array;
  readonly distances: Float64Array;
}

const MAX_NEIGHBOURS = 2 ** 29;

/** `k` must not exceed the rows in the index. */
export function findNearest(job: SearchJob, k: number): Nearest {
  const { queries } = job;
  if (queries.rows * k > MAX_NEIGHBOURS) {
    throw new LimitError(`${k} neighbours for each of ${queries.rows} rows is too many. Ask for fewer rows at a time.`);
  }
  const outputs = { rows: [Int32Array, queries.rows * k], distances: [Float64Array, queries.rows * k] } as const;
  const { rows, distances } = byRows(nearestTask, { ...job, k }, { ...planOf(job), outputs });
  return { k, rows, distances };
}

/** For queries that are the index's own rows: each one's k nearest, without itself. */
export function findNearestOthers(job: SearchJob, k: number): Nearest {
  const { rows, distances } = findNearest(job, k + 1);
  let kept = 0;
  for (let row = 0; row < job.queries.rows; row++) {
    // A row with many copies may not be among its own nearest, and then the last is dropped.
    for (let at = row * (k + 1); kept < (row + 1) * k; at++) {
      if (rows[at] === row) continue;
      rows[kept] = rows[at];
      distances[kept++] = distances[at];
    }
  }
  return { k, rows: rows.subarray(0, kept), distances: distances.subarray(0, kept) };
}

export const nearestTask = /* @__PURE__ */ searchTask<Nearest>("neighbours/nearest", (job, search) => {
  const distanceOf = keyToDistance(job.index.space);
  let heaps: NearestHeaps | undefined;
  return (batch) => {
    if (heaps?.reach.length !== batch.length) heaps = new NearestHeaps(distanceOf, job.k, batch.length);
    heaps.fill(search, batch);
    for (let slot = 0; slot < batch.length; slot++) heaps.drain(slot, job.rows, job.distances, batch[slot] * job.k);
  };
});
