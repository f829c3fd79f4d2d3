/** A matrix with its column means taken away on the fly, so that centring neither copies it nor fills in its zeros. */
import { type Matrix, matrix, transpose } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import type { Points } from "../geometry/points.js";
import { COST } from "../threads/costs.js";
import { heldTask, onePass } from "./held-rows.js";
import { roundUpToFour, rowProducts, toPanels } from "./multiply.js";
import { addMultiple, dot, rowRange } from "./rows.js";
import { scatter } from "./scatter.js";
import { sparseProjector } from "./sparse-multiply.js";
import { lowerProducts, weightedSums } from "./sparse-scatter.js";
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
/** Threads take all the directions at once. More than this are taken a tile at a time, by the caller. */
const MAX_PANEL_CELLS = 2 ** 24;

/** AᵀA. */
export function gramOf({ points, centre, factors, gram: known }: Shifted): Matrix {
  if (known) return known;
  if (!isSparse(points)) return scatter(points, { centre }).products;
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

export const productsTask = /* @__PURE__ */ heldTask("rowProducts", (count: number) => (chunk) => {
  const { kernel, cells, rows, cols, vectors: panels, spare } = chunk;
  kernel.products(cells, roundUpToFour(rows), panels.byteOffset, count, cols, spare.byteOffset);
});

/** As `rowProducts`, to the bit. */
export function threadedProducts(left: Matrix, right: Matrix, origin?: Float64Array): Matrix {
  const ms = left.data.length * roundUpToFour(right.rows) * COST.blockProduct;
  if (ms < 1 || left.rows < right.rows || right.data.length > MAX_PANEL_CELLS) return rowProducts(left, right, origin);
  const [result, panels] = [matrix(left.rows, right.rows), toPanels(right)];
  const room = { vectors: panels.length, totals: 0, perRow: right.rows, minRows: 32, ms, origin };
  onePass(left, room, productsTask, right.rows, panels, ({ start, rows, spare }) =>
    result.data.set(spare.subarray(0, rows * right.rows), start * right.rows),
  );
  return result;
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
  const gram = matrix(directions.rows, directions.rows);
  for (let start = 0; start < points.rows; start += BATCH_ROWS) {
    const projected = project(pointRange(points, start, BATCH_ROWS), factors?.subarray(start));
    addMultiple(gram.data, 1, scatter(projected).products.data);
  }
  return gram;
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
