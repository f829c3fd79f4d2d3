import { dotRow, type Points } from "../../compute/geometry/points.js";
import { rowProducts } from "../../compute/linalg/multiply.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";

/** w·x + b = 0, with a row of `coef` for each. */
export interface Hyperplanes {
  readonly coef: Matrix;
  readonly intercept: Float64Array;
}

/** w·x + b: a row for each query and a column for each hyperplane. It is NaN where w·x is not finite. */
export function linearScores(queries: Points, { coef, intercept }: Hyperplanes): Matrix {
  const scores = isSparse(queries) ? sparseProducts(queries, coef) : rowProducts(queries, coef);
  const { cols, data } = scores;
  // 0 × Infinity is NaN, which tells an overflow from an intercept that is infinite on purpose.
  for (let at = 0; at < data.length; ) {
    for (let plane = 0; plane < cols; plane++, at++) data[at] += intercept[plane] + 0 * data[at];
  }
  return scores;
}

function sparseProducts(queries: Points, coef: Matrix): Matrix {
  const products = new Float64Array(queries.rows * coef.rows);
  for (let plane = 0; plane < coef.rows; plane++) {
    const weights = rowOf(coef, plane);
    for (let row = 0; row < queries.rows; row++) products[row * coef.rows + plane] = dotRow(queries, row, weights);
  }
  return matrix(queries.rows, coef.rows, products);
}
