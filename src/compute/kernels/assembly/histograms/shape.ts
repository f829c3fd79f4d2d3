// The sizes of the fit, and where its nodes' rows are listed.
import { ranges, shuffles } from "./arrays";

export let rows = 0;
export let trainingRows = 0;
/** Of training rows. The held-out rows are one more. */
export let shards = 0;
export let cols = 0;
/** This thread's tally. */
export let sums: usize = 0;

export function prepare(allRows: i32, training: i32, shardCount: i32, width: i32, tally: usize): void {
  rows = allRows;
  trainingRows = training;
  shards = shardCount;
  cols = width;
  sums = tally;
  for (let bits = 0; bits < 16; bits++) {
    for (let lane = 0, front = 0, back = 3; lane < 4; lane++) {
      const place = (bits >> lane) & 1 ? back-- : front++;
      store<i32>(shuffles + bits * 16 + place * 4, 0x03020100 + lane * 0x04040404);
    }
  }
}

/** Where a node's list of a shard's rows starts, and then where it ends. */
export function rangeOf(node: i32, shard: i32): usize {
  return ranges + <usize>(node * (shards + 1) + shard) * 8;
}
