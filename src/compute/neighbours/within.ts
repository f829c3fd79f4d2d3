/** Every row within a radius of each query, nearest first. Equal distances go to the lower row. */
import { gather } from "../../data/vector.js";
import { FloatOrder } from "../float-order.js";
import { distanceOf, lastKeyWithin } from "../geometry/space.js";
import { groupBy } from "../grouping.js";
import { byRows } from "../threads/share.js";
import { planOf, type SearchJob, searchTask } from "./batches.js";

/** A list of rows, and of their distances, for each query. */
export interface RadiusNeighbors {
  readonly indices: Int32Array[];
  readonly distances: Float64Array[];
}

/** A radius usually holds dozens of rows, and each is kept and sorted. */
const EFFORT = 10;

/** With `skipSelf`, the queries are the index's own rows, and none is its own neighbour. */
export function findWithin(job: SearchJob, radius: number, skipSelf: boolean): RadiusNeighbors {
  const reach = lastKeyWithin(job.index.space, radius);
  const found: RadiusNeighbors = { indices: new Array(job.queries.rows), distances: new Array(job.queries.rows) };
  let next = 0;
  for (const { starts, rows, distances } of byRows(withinTask, { ...job, reach, skipSelf }, planOf(job, EFFORT))
    .results) {
    for (let slot = 0; slot < starts.length - 1; slot++) {
      const query = job.order[next++];
      found.indices[query] = rows.subarray(starts[slot], starts[slot + 1]);
      found.distances[query] = distances.subarray(starts[slot], starts[slot + 1]);
    }
  }
  return found;
}

export const withinTask = /* @__PURE__ */ searchTask(
  "neighbours/within",
  ({ index, reach, skipSelf }: SearchJob & { reach: number; skipSelf: boolean }, search) =>
    (batch) => {
      const [slots, rows, distances]: number[][] = [[], [], []];
      search(batch, {
        reach: new Float64Array(batch.length).fill(reach),
        offer(slot, row, key) {
          if (skipSelf && batch[slot] === row) return true;
          slots.push(slot);
          rows.push(row);
          distances.push(distanceOf(index.space, key));
          return true;
        },
      });
      return listsOf(new Int32Array(slots), new Int32Array(rows), new Float64Array(distances), batch.length);
    },
);

/** A batch's lists, end to end. One radix sort, then a stable grouping by query, is quicker than a small sort for each. */
function listsOf(slots: Int32Array, allRows: Int32Array, all: Float64Array, queries: number) {
  const byDistance = new FloatOrder(all.length).of(all);
  const { order, starts } = groupBy(gather(slots, byDistance), queries);
  const pairs = gather(byDistance, order);
  const [rows, distances] = [gather(allRows, pairs), gather(all, pairs)];
  for (let slot = 0; slot < queries; slot++) orderTies(rows, distances, starts[slot], starts[slot + 1]);
  return { starts, rows, distances };
}

function orderTies(rows: Int32Array, distances: Float64Array, first: number, last: number): void {
  for (let start = first, end = first + 1; start < last; start = end++) {
    while (end < last && distances[end] === distances[start]) end++;
    if (end - start > 1) rows.subarray(start, end).sort();
  }
}
