/** Shares a search among threads: the queries are put in an order that keeps neighbours together, and cut into batches. */
import { isSparse } from "../../data/sparse.js";
import { indices } from "../../data/vector.js";
import { cellCount, type Points } from "../geometry/points.js";
import { groupBy } from "../grouping.js";
import { COST } from "../threads/costs.js";
import { type RowTask, rowTask } from "../threads/team.js";
import type { Search } from "./collector.js";
import { type NeighbourIndex, searchOf } from "./neighbour-index.js";
import { homesOf } from "./partition.js";

export interface SearchJob {
  readonly index: NeighbourIndex;
  readonly queries: Points;
  /** The rows of `queries` to search for. */
  readonly order: Int32Array;
}

const MIN_BATCH = 32;
const MAX_BATCH = 256;
const MIN_BATCHES = 8;
/** In a tree, queries that share a node of this many rows find it in the cache. */
const LOCALITY_ROWS = 4096;

export function searchJob(index: NeighbourIndex, queries: Points): SearchJob {
  const all = indices(queries.rows);
  if (isSparse(queries) || queries.rows <= MAX_BATCH || !("cuts" in index)) return { index, queries, order: all };
  return {
    index,
    queries,
    order: groupBy(homesOf(index, queries, all, index.kind === "tiles" ? 0 : LOCALITY_ROWS), index.cuts.length).order,
  };
}

/** The batches and the time of a job, for `byRows`. `effort` compares a query with one for a few neighbours. */
export function planOf({ index, queries, order }: SearchJob, effort = 1) {
  const cells = cellCount(index.points);
  const scan = cells * COST.measuredCell;
  const perQuery = {
    kd_tree: Math.min(COST.treeQuery * 2 ** queries.cols, scan),
    ball_tree: Math.min(COST.treeQuery * 3 ** queries.cols, scan),
    tiles: cells * COST.screenedCell,
    postings: index.order.length * COST.measuredCell + scan / 10,
    scan,
  };
  const ms = Math.max(Number.MIN_VALUE, effort * perQuery[index.kind] * order.length - cells * COST.sharedIndexCell);
  const chunkRows = Math.max(MIN_BATCH, Math.min(MAX_BATCH, Math.ceil(order.length / MIN_BATCHES)));
  return { rows: order.length, chunkRows, ms: typeof index.space.metric === "function" ? 0 : ms };
}

/** A task, given what it does with one batch. `first` is the batch's place in the job's order. */
export function searchTask<Own, Result = void>(
  name: string,
  prepare: (job: SearchJob & Own, search: Search) => (batch: Int32Array, first: number) => Result,
): RowTask<SearchJob & Own, Result> {
  return rowTask(name, (job) => {
    const run = prepare(job, searchOf(job.index, job.queries));
    return (first, end) => run(job.order.subarray(first, end), first);
  });
}
