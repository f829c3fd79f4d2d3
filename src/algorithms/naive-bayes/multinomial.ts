/** Counts: each class is a bag from which a row's items are drawn, so ln P(x | class) = Σ xⱼ ln P(item j | class). */
import { addGroupTotals, checkCounts } from "../../compute/group-totals.js";
import { checkCells } from "../../data/input.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import { sum } from "../../data/vector.js";
import { type Batch, carryOver, type LogLikelihood } from "./likelihood.js";
import { weightedRowSums } from "./row-sums.js";

export interface MultinomialTally {
  readonly type: "multinomial";
  readonly counts: Matrix;
}

export function addMultinomial(earlier: MultinomialTally, batch: Batch): MultinomialTally {
  const counts = carryOver(earlier.counts, batch);
  const metNegative = addGroupTotals(counts, batch.rows, batch.codes, batch.weights);
  if (metNegative) checkCounts(batch.rows, "multinomialNB");
  return { ...earlier, counts };
}

/** Items that training never had are equally likely, so their counts add up. A negative one stays, to be refused. */
export function addCount(total: number, count: number): number {
  return total < 0 || count < 0 ? Math.min(total, count) : total + count;
}

export function multinomialLikelihood({ counts }: MultinomialTally, alpha: number, width: number): LogLikelihood {
  const addRowSums = weightedRowSums(smoothedLogShares(counts, alpha, width));
  return (rows, scores) => {
    const metFault = addRowSums(rows, scores);
    if (!metFault) return;
    if (!isSparse(rows)) checkCells(rows, { kind: "multinomialNB", traits: { gaps: true } });
    checkCounts(rows, "multinomialNB");
  };
}

export function addCounts(earlier: Matrix, items: Matrix | SparseMatrix, batch: Batch): Matrix {
  const counts = carryOver(earlier, batch, items.cols);
  addGroupTotals(counts, items, batch.codes, batch.weights);
  return counts;
}

/**
 * ln((count + α) / (the class's total + α · items)), with a row per item. Adding α keeps one item that a class never
 * had from ruling it out. There are `seen` items in all; those that `isSeen` denies take no part.
 */
export function smoothedLogShares(counts: Matrix, alpha: number, seen: number, isSeen?: Uint8Array): Matrix {
  const { rows: classes, cols: items, data } = counts;
  const logShares = matrix(items, classes);
  for (let label = 0; label < classes; label++) {
    const total = sum(rowOf(counts, label)) + alpha * seen;
    for (let item = 0; item < items; item++) {
      if (isSeen && !isSeen[item]) continue;
      logShares.data[item * classes + label] = Math.log(
        total > 0 ? (data[label * items + item] + alpha) / total : 1 / seen,
      );
    }
  }
  return logShares;
}
