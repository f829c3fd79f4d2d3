/** Centring outright, in a copy. `Shifted` does it on the fly. */
import { type Matrix, matrix } from "../../data/matrix.js";
import { emptySparse, isSparse, type SparseMatrix } from "../../data/sparse.js";
import type { Points } from "../geometry/points.js";

/** The points as seen from `origin`, or themselves if it is 0. Sparse rows fill in only the columns where it is not. */
export function moveOrigin(points: SparseMatrix, origin?: Float64Array): SparseMatrix;
export function moveOrigin(points: Points, origin?: Float64Array): Points;
export function moveOrigin(points: Points, origin?: Float64Array): Points {
  if (!origin?.some((value) => value !== 0)) return points;
  return isSparse(points) ? moveSparse(points, origin) : subtractFromRows(points, origin);
}

/** Writes to `moved`, which may be the rows' own memory. */
export function subtractFromRows(
  { rows, cols, data }: Matrix,
  origin: Float64Array,
  moved: Float64Array = new Float64Array(data.length),
): Matrix {
  for (let at = 0; at < data.length; ) {
    for (let column = 0; column < cols; column++, at++) moved[at] = data[at] - origin[column];
  }
  return matrix(rows, cols, moved);
}

function moveSparse({ rows, cols, indptr, indices, values }: SparseMatrix, origin: Float64Array): SparseMatrix {
  const filled = [...origin.keys()].filter((column) => origin[column] !== 0);
  const untouched = indices.reduce((count, column) => count + Number(origin[column] === 0), 0);
  const moved = emptySparse(rows, cols, untouched + rows * filled.length);
  for (let row = 0, to = 0; row < rows; row++) {
    for (let at = indptr[row], next = 0; at < indptr[row + 1] || next < filled.length; to++) {
      const stored = at < indptr[row + 1] ? indices[at] : cols;
      const column = Math.min(stored, next < filled.length ? filled[next] : cols);
      moved.indices[to] = column;
      moved.values[to] = (column === stored ? values[at++] : 0) - origin[column];
      if (origin[column] !== 0) next++;
    }
    moved.indptr[row + 1] = to;
  }
  return moved;
}
