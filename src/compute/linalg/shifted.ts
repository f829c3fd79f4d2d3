/** A matrix with its column means taken away on the fly, so that centring neither copies it nor fills in its zeros. */
import { type Matrix, transpose } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import type { Points } from "../geometry/points.js";
import { dot, rowRange } from "./rows.js";
import { addScatter, totalsLength, unpackTotals } from "./scatter.js";
import { sparseProjector } from "./sparse-multiply.js";
import { lowerProducts, weightedSums } from "./sparse-scatter.js";
import { threadedProducts, threadedScatter } from "./threaded.js";
import { transposeSparse } from "./transpose-sparse.js";

/** A = points - factors × centreᵀ. */
export interface Shifted {
  readonly points: Points;
  readonly centre: Float64Array;
  /** All 1 if absent. Only a transposed sparse matrix has them. */
  readonly factors?: Float64Array;
  /** AᵀA, if it is at hand. */
  readonly gram?: Matrix;
}

const BATCH_ROWS = 2048;

/** AᵀA. */
export function gramOf({ points, centre, factors, gram: known }: Shifted): Matrix {
  if (known) return known;
  if (!isSparse(points)) return threadedScatter(points, centre).products;
  const { rows, cols } = points;
  const gram = lowerProducts(points);
  const sums = weightedSums(points, factors);
  const weight = factors ? dot(factors, factors) : rows;
  const rest = sums.map((sum, column) => sum - weight * centre[column]);
  for (let i = 0; i < cols; i++) {
    for (let j = 0; j <= i; j++) {
      gram.data[j * cols + i] = gram.data[i * cols + j] -= sums[i] * centre[j] + centre[i] * rest[j];
    }
  }
  return gram;
}

export type Projector = (points: Points, factors?: Float64Array) => Matrix;

/** (points - factors × centreᵀ) × directionsᵀ. */
export function projector(directions: Matrix, centre: Float64Array): Projector {
  let projectSparse: ReturnType<typeof sparseProjector> | undefined;
  return (points, factors) => {
    if (!isSparse(points)) return threadedProducts(points, directions, centre);
    projectSparse ??= sparseProjector(directions, centre);
    return projectSparse(points, factors);
  };
}

/** Up to `count` rows from `start`, sharing the points' memory. Sparse ones keep every entry, and point into them. */
export function pointRange(points: Points, start: number, count: number): Points {
  if (!isSparse(points)) return rowRange(points, start, start + count);
  const indptr = points.indptr.subarray(start, start + count + 1);
  return { ...points, rows: indptr.length - 1, indptr };
}

/** The Gram matrix of A's rows after projecting them on some directions. */
export function gramAlong({ points, centre, factors }: Shifted, directions: Matrix): Matrix {
  const project = projector(directions, centre);
  const totals = new Float64Array(totalsLength(directions.rows));
  for (let start = 0; start < points.rows; start += BATCH_ROWS) {
    addScatter(totals, project(pointRange(points, start, BATCH_ROWS), factors?.subarray(start)), {});
  }
  return unpackTotals(totals, directions.rows).products;
}

/** Aᵀ, for an A without factors. */
export function transposeShifted({ points, centre }: Shifted): Shifted {
  const { rows, cols } = points;
  if (isSparse(points))
    return { points: transposeSparse(points), centre: new Float64Array(rows).fill(1), factors: centre };
  const flipped = transpose(points);
  for (let column = 0, at = 0; column < cols; column++) {
    for (const end = at + rows; at < end; at++) flipped.data[at] -= centre[column];
  }
  return { points: flipped, centre: new Float64Array(rows) };
}
