/** The k nearest rows to each query. Equal distances go to the lower row. */
import { LimitError } from "../../data/errors.js";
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

export const nearestTask = /* @__PURE__ */ searchTask<Nearest>("neighbours/nearest", (job, search) => {
  let heaps: NearestHeaps | undefined;
  return (batch) => {
    if (heaps?.reach.length !== batch.length) heaps = new NearestHeaps(job.index.space, job.k, batch.length);
    heaps.fill(search, batch);
    for (let slot = 0; slot < batch.length; slot++) heaps.drain(slot, job.rows, job.distances, batch[slot] * job.k);
  };
});
