/** Predicts each training row by the trees whose samples missed it, and every copy of it. */

import type { Matrix } from "../../data/matrix.js";
import { Random } from "../../data/random.js";
import { argMax, gather, mean, positionsWhere } from "../../data/vector.js";
import { findCopies } from "../../evaluation/copies.js";
import { r2Score } from "../../evaluation/regression.js";
import type { Ensemble } from "../trees/ensemble.js";
import type { Targets } from "../trees/growth.js";
import { drawBag } from "./bootstrap.js";
import type { Plan } from "./plan.js";

export interface OutOfBag {
  /** Accuracy or R² over the rows that have an estimate. Absent if too few have. */
  readonly score?: number;
  /** Class shares or a mean for each training row; NaN for a row that every tree saw, itself or in a copy. */
  readonly estimates: Matrix;
}

/** The samples are drawn again from their seeds, which is cheaper than keeping them. */
export function outOfBag(ensemble: Ensemble, { X, bag, streams, targets }: Plan): OutOfBag {
  const voterCounts = new Int32Array(X.rows);
  const drawn = new Float64Array(X.rows);
  const originals = findCopies(X)?.groups;
  const copies = originals && positionsWhere(X.rows, (row) => originals[row] !== row);
  const bytesPerTree = Math.ceil(X.rows / 8);
  const abstentions = new Uint8Array(streams.length * bytesPerTree);
  for (const [tree, stream] of streams.entries()) {
    drawBag(bag, new Random(stream), drawn);
    if (copies) shareAmongCopies(drawn, copies, originals);
    for (let row = 0; row < drawn.length; row++) {
      const isSeen = +(drawn[row] > 0);
      abstentions[tree * bytesPerTree + (row >> 3)] |= isSeen << (row & 7);
      voterCounts[row] += 1 - isSeen;
    }
  }
  const estimates = ensemble.totals(X, abstentions);
  for (let row = 0, at = 0; row < X.rows; row++) {
    for (const end = at + estimates.cols; at < end; at++) estimates.data[at] /= voterCounts[row];
  }
  const scored = positionsWhere(X.rows, (row) => voterCounts[row] > 0 && bag.weights?.[row] !== 0);
  const rowsNeeded = targets.classCount === 0 ? 2 : 1;
  return { score: scored.length >= rowsNeeded ? scoreOf(estimates, targets, scored) : undefined, estimates };
}

/** Gives each row the draws of all its copies. */
function shareAmongCopies(drawn: Float64Array, copies: Int32Array, originals: Int32Array): void {
  for (const row of copies) drawn[originals[row]] += drawn[row];
  for (const row of copies) drawn[row] = drawn[originals[row]];
}

function scoreOf({ cols, data }: Matrix, targets: Targets, rows: Int32Array): number {
  if (targets.classCount === 0) return r2Score(gather(targets.y, rows), gather(data, rows));
  return mean(rows.map((row) => Number(argMax(data, row * cols, (row + 1) * cols) === targets.y[row])));
}
