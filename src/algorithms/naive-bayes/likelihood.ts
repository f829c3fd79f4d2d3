import type { Rows } from "../../data/input.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";

/** Adds ln P(x | class), for the columns that it models, to each row's score for each class. */
export type LogLikelihood = (rows: Rows, scores: Matrix) => void;

export interface Batch {
  readonly X: Rows;
  readonly codes: Int32Array;
  readonly weights?: Float64Array;
  readonly classCount: number;
  /** Where each class of the earlier batches now stands. */
  readonly earlierCodes: Int32Array;
}

/** A copy of a table with a row per class, with zeros for this batch's new classes and for new columns. */
export function carryOver(earlier: Matrix, { classCount, earlierCodes }: Batch, cols = earlier.cols): Matrix {
  const table = matrix(classCount, cols);
  for (const [before, now] of earlierCodes.entries()) table.data.set(rowOf(earlier, before), now * cols);
  return table;
}
