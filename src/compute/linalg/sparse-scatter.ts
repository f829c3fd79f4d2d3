/** The two halves of `scatter` for sparse rows, which cost only as much as the rows hold. */
import { type Matrix, matrix } from "../../data/matrix.js";
import type { SparseMatrix } from "../../data/sparse.js";
import { addRow } from "../geometry/points.js";

/** The lower triangle of Σ w x xᵀ. */
export function lowerProducts({ rows, cols, indptr, indices, values }: SparseMatrix, weights?: Float64Array): Matrix {
  const lower = new Float64Array(cols * cols);
  for (let row = 0; row < rows; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    for (let start = indptr[row], i = start; i < indptr[row + 1]; i++) {
      const line = indices[i] * cols;
      const factor = weight * values[i];
      for (let j = start; j <= i; j++) lower[line + indices[j]] += factor * values[j];
    }
  }
  return matrix(cols, cols, lower);
}

/** Σ w x. */
export function weightedSums(points: SparseMatrix, weights?: Float64Array): Float64Array {
  const sums = new Float64Array(points.cols);
  for (let row = 0; row < points.rows; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight !== 0) addRow(points, row, weight, sums);
  }
  return sums;
}
