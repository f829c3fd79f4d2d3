/**
 * A key is a number that orders pairs of rows as their distance does, and is cheaper to find. Every index decides by
 * the functions here, which add the columns in order, so dense and sparse rows get the same key to the bit.
 */
import type { Matrix } from "../../data/matrix.js";
import type { SparseMatrix } from "../../data/sparse.js";

/** The sum of squared gaps, the sum of gaps, or the largest gap. The screening kernel uses the same numbers. */
export type Norm = typeof SQUARED | typeof MANHATTAN | typeof CHEBYSHEV;
export const SQUARED = 0;
export const MANHATTAN = 1;
export const CHEBYSHEV = 2;

/** A key with one more column's gap in it. */
export function withGap(norm: Norm, key: number, gap: number): number {
  if (norm === SQUARED) return key + gap * gap;
  if (norm === MANHATTAN) return key + Math.abs(gap);
  norm satisfies typeof CHEBYSHEV;
  if (Math.abs(gap) > key) return Math.abs(gap); // Math.max is slower, since it minds NaN and -0.
  return key;
}

/** A squared key does not obey the triangle inequality, but its root does. */
export const lengthOf = (norm: Norm | undefined, key: number): number => (norm === SQUARED ? Math.sqrt(key) : key);

/** The key between the `cols` values that start at `left[from]` and at `right[to]`. */
export function denseKey(
  norm: Norm,
  left: Float64Array,
  from: number,
  right: Float64Array,
  to: number,
  cols: number,
): number {
  let key = 0;
  if (norm === SQUARED) {
    for (let column = 0; column < cols; column++) key = withGap(SQUARED, key, left[from + column] - right[to + column]);
  } else {
    for (let column = 0; column < cols; column++) key = withGap(norm, key, left[from + column] - right[to + column]);
  }
  return key;
}

export function sparseKey(
  norm: Norm,
  left: SparseMatrix,
  leftRow: number,
  right: SparseMatrix,
  rightRow: number,
): number {
  const leftEnd = left.indptr[leftRow + 1];
  const rightEnd = right.indptr[rightRow + 1];
  let key = 0;
  for (let from = left.indptr[leftRow], to = right.indptr[rightRow]; from < leftEnd || to < rightEnd; ) {
    const leftColumn = from < leftEnd ? left.indices[from] : left.cols;
    const rightColumn = to < rightEnd ? right.indices[to] : left.cols;
    const leftValue = leftColumn <= rightColumn ? left.values[from++] : 0;
    const rightValue = rightColumn <= leftColumn ? right.values[to++] : 0;
    key = withGap(norm, key, leftValue - rightValue);
  }
  return key;
}

/** The least value of each column among these rows, and then the greatest. Gaps are skipped. */
export function boxOf({ cols, data }: Matrix, rows: Int32Array): Float64Array {
  const box = new Float64Array(2 * cols).fill(Infinity, 0, cols).fill(-Infinity, cols);
  for (let at = 0; at < rows.length; at++) {
    for (let column = 0, from = rows[at] * cols; column < cols; column++) {
      const value = data[from + column];
      if (value < box[column]) box[column] = value;
      if (value > box[cols + column]) box[cols + column] = value;
    }
  }
  return box;
}

/**
 * The key between one of `boxes`, which have two rows each, and a box or a point whose corners start at `least` and
 * `greatest`. It is summed like a row's key, and rounding keeps order, so it never exceeds the key of rows in the two.
 */
export function keyToBox(
  norm: Norm,
  corners: Float64Array,
  least: number,
  greatest: number,
  boxes: Matrix,
  box: number,
) {
  const { cols, data } = boxes;
  let key = 0;
  for (let column = 0, at = 2 * box * cols; column < cols; column++, at++) {
    const below = data[at] - corners[greatest + column];
    const above = corners[least + column] - data[at + cols];
    key = withGap(norm, key, +(below > 0) * below + +(above > 0) * above);
  }
  return key;
}
