/** Rows with an origin and a scale at which their squares are safe to take. */
import { DataError } from "../../data/errors.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import { barePoints, type Points } from "../geometry/points.js";

/** Sums are taken from `origin`, which lies among the rows, so that data far from zero keeps its digits. */
export interface PointSet {
  readonly X: Points;
  readonly origin: Float64Array;
  /** A power of two that brings the rows' spread near 1, and so within float32's range. */
  readonly scale: number;
}

/** Any origin and scale give the same answers, so a few rows are enough to choose them. */
const SAMPLE_ROWS = 16;
const MAX_SCALE_EXPONENT = 500;

export function pointSet(X: Points): PointSet {
  const sample = sampleRows(isSparse(X) ? matrix(X.values.length, 1, X.values) : X);
  const origin = isSparse(X) ? new Float64Array(X.cols) : middleOf(sample);
  return { X: barePoints(X), origin, scale: scaleOf(sample, origin) };
}

/** Squared distances between rows can be a few times those from the origin. */
const HEADROOM = 16;

/** Takes a sum of squared distances from the origin. */
export function checkSquares(squares: number, user: string): void {
  if (Number.isFinite(squares * HEADROOM)) return;
  throw new DataError(`The values are too large for ${user} to square. Scale them down.`);
}

function sampleRows({ rows, cols, data }: Matrix): Matrix {
  const sample = matrix(Math.min(rows, SAMPLE_ROWS), cols);
  for (let row = 0; row < sample.rows; row++) {
    const from = Math.floor(((row + 0.5) * rows) / sample.rows) * cols;
    for (let column = 0; column < cols; column++) sample.data[row * cols + column] = data[from + column];
  }
  return sample;
}

/** Each column's value nearest its mean. Unlike the mean, it ignores an outlier and keeps whole numbers whole. */
function middleOf({ rows, cols, data }: Matrix): Float64Array {
  const middle = new Float64Array(cols);
  middle.set(data.subarray(0, cols));
  for (let column = 0; column < middle.length; column++) {
    let mean = 0;
    for (let at = column; at < data.length; at += cols) mean += data[at] / rows;
    for (let at = column; at < data.length; at += cols) {
      if (Math.abs(data[at] - mean) < Math.abs(middle[column] - mean)) middle[column] = data[at];
    }
  }
  return middle;
}

function scaleOf({ cols, data }: Matrix, origin: ArrayLike<number>): number {
  let spread = 0;
  for (let at = 0; at < data.length; at++) spread = Math.max(spread, Math.abs(data[at] - origin[at % cols]));
  const exponent = spread > 0 ? -Math.round(Math.log2(spread)) : 0;
  return 2 ** Math.max(-MAX_SCALE_EXPONENT, Math.min(exponent, MAX_SCALE_EXPONENT));
}
