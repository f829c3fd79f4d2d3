/** Predicts each training row by the trees whose samples missed it, and every copy of it. */

import { type Matrix, matrix } from "../../data/matrix.js";
import { Random } from "../../data/random.js";
import { argMax, gather, indices, mean } from "../../data/vector.js";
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
  const bytesPerTree = Math.ceil(X.rows / 8);
  const abstentions = new Uint8Array(streams.length * bytesPerTree);
  for (const [tree, stream] of streams.entries()) {
    drawBag(bag, new Random(stream), drawn);
    if (originals) shareAmongCopies(drawn, originals);
    for (let row = 0; row < drawn.length; row++) {
      const isSeen = +(drawn[row] > 0);
      abstentions[tree * bytesPerTree + (row >> 3)] |= isSeen << (row & 7);
      voterCounts[row] += 1 - isSeen;
    }
  }
  const { cols, data } = ensemble.totals(X, abstentions);
  const means = data.map((total, at) => total / voterCounts[Math.floor(at / cols)]);
  const estimates = matrix(X.rows, cols, means);
  const scored = indices(X.rows).filter((row) => voterCounts[row] > 0 && bag.weights?.[row] !== 0);
  const rowsNeeded = targets.classCount === 0 ? 2 : 1;
  return { score: scored.length >= rowsNeeded ? scoreOf(estimates, targets, scored) : undefined, estimates };
}

/** Gives each row the draws of all its copies. An original comes before its copies. */
function shareAmongCopies(drawn: Float64Array, originals: Int32Array): void {
  for (let row = 0; row < drawn.length; row++) if (originals[row] !== row) drawn[originals[row]] += drawn[row];
  for (let row = 0; row < drawn.length; row++) drawn[row] = drawn[originals[row]];
}

function scoreOf({ cols, data }: Matrix, targets: Targets, rows: Int32Array): number {
  if (targets.classCount === 0) return r2Score(gather(targets.y, rows), gather(data, rows));
  return mean(rows.map((row) => Number(argMax(data, row * cols, (row + 1) * cols) === targets.y[row])));
}
