import type { KeyFunction } from "../geometry/space.js";

/**
 * What a search is for. An index offers it every row within a query's reach, in no set order, and it keeps what it
 * needs: the k nearest, a count, a cluster. Queries come in batches, and a query's slot is its place in the batch.
 */
export interface Collector {
  /** For each slot, the largest key that still matters. It may shrink at any offer; FINISHED ends the query. */
  readonly reach: Float64Array;
  /** Set if only this many of the nearest rows, and their ties, can matter. */
  readonly k?: number;
  /** Returns whether identical copies of this row, with higher row numbers, could matter too. */
  offer(slot: number, row: number, key: number): boolean;
  /** Saves measuring a row that would change nothing. */
  skipsRow?(slot: number, row: number): boolean;
  /** Likewise for the rows from `start` to `end` of the index's order. Groups are numbered below twice the rows. */
  skipsGroup?(slot: number, group: number, start: number, end: number): boolean;
}

export const FINISHED = -1;

/** Searches for the queries whose rows are in `batch`. */
export type Search = (batch: Int32Array, collector: Collector) => void;

/** Measures a query against a row, in float64, and offers the row if it is within reach. */
export function measure(keyOf: KeyFunction, collector: Collector, slot: number, query: number, row: number): void {
  if (collector.reach[slot] === FINISHED || collector.skipsRow?.(slot, row)) return;
  const key = keyOf(query, row);
  if (key <= collector.reach[slot]) collector.offer(slot, row, key);
}

/** For identical rows, in rising order: one key serves them all. */
export function offerCopies(
  collector: Collector,
  slot: number,
  order: Int32Array,
  start: number,
  end: number,
  key: number,
): void {
  let at = start;
  while (at < end && key <= collector.reach[slot] && collector.offer(slot, order[at], key)) at++;
}
