/** Finds the column means and the total spread about them, in the way that suits the form of the rows. */

import { barePoints } from "../../../compute/geometry/points.js";
import { momentsOf, moveOrigin } from "../../../compute/linalg/origin.js";
import { addMultiple, dot, squaredGap, trace } from "../../../compute/linalg/rows.js";
import { roughScatter, scatter } from "../../../compute/linalg/scatter.js";
import type { GramNeeded, Measured } from "../../../compute/linalg/svd.js";
import { addMoments, columnMoments, noMoments } from "../../../compute/moments.js";
import { DataError } from "../../../data/errors.js";
import { checkCells, type Rows } from "../../../data/input.js";
import { type Matrix, matrix, rowOf, takeMatrixRows } from "../../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../../data/sparse.js";
import { evenlySpaced, sum } from "../../../data/vector.js";
import { consumerOf } from "../options.js";

interface Centring {
  readonly mean: Float64Array;
  readonly centred: Measured;
}

/** Enough rows for their mean to lie well within the data. */
const SAMPLE_ROWS = 64;
/** Outside these, sums of squares overflow or lose their digits. */
const LEAST_SQUARES = 1e-250;
export const MOST_SQUARES = 1e300;

/**
 * The means, and `less`, which takes a point from every row without copying them. What the pass found out about the
 * rows less their means is not worked out again: the total and, if it is `needed`, XᵀX too where it can give that.
 */
export function surveyColumns(kind: string, X: Rows, needed: GramNeeded) {
  const { mean, centred } = isSparse(X)
    ? centreSparse(X)
    : needed !== "none"
      ? centreWithGram(X, needed === "rough", sampleMean(X))
      : centreDense(X);
  const { total } = centred;
  if (!(total >= LEAST_SQUARES && total <= MOST_SQUARES)) {
    if (!isSparse(X)) checkCells(X, consumerOf(kind));
    if (total !== 0 || !isConstant(X, mean)) throw unsquarable(kind, total);
  }
  const less = (centre: Float64Array): Measured => {
    const gap = squaredGap(centre, 0, mean, 0, X.cols);
    return gap === 0 ? centred : { points: barePoints(X), centre, total: total + X.rows * gap };
  };
  return { mean: mean.slice(), less };
}

export function unsquarable(kind: string, total: number): DataError {
  const size = total < LEAST_SQUARES ? "small" : "large";
  return new DataError(`The values are too ${size} for ${kind} to square. Scale the columns first.`);
}

function isConstant(X: Rows, mean: Float64Array): boolean {
  return isSparse(X)
    ? X.values.every((value, at) => value === mean[X.indices[at]])
    : X.data.every((value, at) => value === mean[at % X.cols]);
}

function centreDense({ rows, cols, data }: Matrix): Centring {
  const points = matrix(rows, cols, data);
  const { weights, means, squares } = addMoments(noMoments(1, cols), points);
  const hasGaps = weights.data.some((known) => known < rows);
  return { mean: means.data, centred: { points, centre: means.data, total: hasGaps ? Number.NaN : sum(squares.data) } };
}

function sampleMean(points: Matrix): Float64Array {
  return columnMoments(takeMatrixRows(points, evenlySpaced(points.rows, SAMPLE_ROWS))).means;
}

/** One pass: products are taken about a guess at the mean, and corrected once the mean is known. */
function centreWithGram(
  { rows, cols, data }: Matrix,
  isRough: boolean,
  guess: Float64Array,
  isLastTry = false,
): Centring {
  const points = matrix(rows, cols, data);
  const { products: gram, sums } = (isRough ? roughScatter : scatter)(points, { centre: guess });
  const offset = sums.map((total) => total / rows);
  const mean = guess.map((value, column) => value + offset[column]);
  for (let column = 0; column < cols; column++) addMultiple(rowOf(gram, column), -offset[column], sums);
  const total = trace(gram);
  // An outlier in the sample can put the guess so far out that the correction cancels digits.
  if (dot(offset, sums) > total && !isLastTry) return centreWithGram(points, isRough, mean, true);
  return { mean, centred: { points, centre: mean, total, ...(isRough ? { rough: gram } : { gram }) } };
}

/**
 * A column that has a zero has a mean within √rows deviations of it, so it can be centred on the fly without losing
 * digits. A full column may lie anywhere, but then centring it outright fills nothing in.
 */
function centreSparse(X: SparseMatrix): Centring {
  const { rows, cols, indptr, indices, values } = X;
  const counts = new Int32Array(cols);
  // A column is counted only while no row has lacked it, so the search usually ends within a few rows.
  for (let row = 0, anyFull = true; row < rows && anyFull; row++) {
    anyFull = false;
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      if (counts[indices[at]] === row) [counts[indices[at]], anyFull] = [row + 1, true];
    }
  }
  const origins = new Float64Array(cols);
  for (let at = 0; at < indptr[1]; at++) if (counts[indices[at]] === rows) origins[indices[at]] = values[at];
  const points = moveOrigin({ rows, cols, indptr, indices, values }, origins);
  const { means: centre, variances } = momentsOf(points);
  const total = rows * sum(variances);
  return { mean: centre.map((value, column) => value + origins[column]), centred: { points, centre, total } };
}
