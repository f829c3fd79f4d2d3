/** Distances from dense or sparse rows to centres, in the float64 arithmetic that has the last word. */
import type { Matrix } from "../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import type { Points } from "../geometry/points.js";
import { squaredGap, squaredNorm } from "../linalg/rows.js";

export type SquaredDistance = (row: number, centre: number) => number;

/** It lasts until the centres move. Any of their squared norms that is not `known` is NaN. */
export function exactDistances(
  X: Points,
  { rows, cols, data: centres }: Matrix,
  known?: Float64Array,
): SquaredDistance {
  if (!isSparse(X)) {
    const { data } = X;
    return (row, centre) => squaredGap(data, row * cols, centres, centre * cols, cols);
  }
  const norms = known ?? new Float64Array(rows).fill(Number.NaN);
  return (row, centre) => {
    const start = centre * cols;
    if (Number.isNaN(norms[centre])) norms[centre] = squaredNorm(centres, start, start + cols);
    return sparseDistance(X, row, centres, start, norms[centre]);
  };
}

/** A difference of squared norms has lost too many digits when it is below this share of them. */
export const CANCELLATION = 1e-4;

/** The columns that the row lacks add what is left of the centre's squared norm. */
function sparseDistance(X: SparseMatrix, row: number, centres: Float64Array, start: number, norm: number): number {
  const { cols, indptr, indices, values } = X;
  let stored = 0;
  let rest = norm;
  for (let at = indptr[row]; at < indptr[row + 1]; at++) {
    const value = centres[start + indices[at]];
    stored += (values[at] - value) * (values[at] - value);
    rest -= value * value;
  }
  if (stored + rest >= CANCELLATION * norm) return stored + rest;
  rest = 0;
  let from = start;
  for (let at = indptr[row]; at < indptr[row + 1]; from = start + indices[at++] + 1) {
    rest += squaredNorm(centres, from, start + indices[at]);
  }
  return stored + (rest + squaredNorm(centres, from, start + cols));
}
