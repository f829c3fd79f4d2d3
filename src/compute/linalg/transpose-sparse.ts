import { emptySparse, type SparseMatrix } from "../../data/sparse.js";

/** Writes to `flipped`, which must be zeros. */
export function transposeSparse(
  { rows, cols, indptr, indices, values }: SparseMatrix,
  flipped = emptySparse(cols, rows, values.length),
): SparseMatrix {
  const { indptr: starts, indices: places, values: cells } = flipped;
  for (let at = 0; at < indices.length; at++) starts[indices[at] + 1]++;
  for (let column = 0; column < cols; column++) starts[column + 1] += starts[column];
  const next = starts.slice();
  for (let row = 0; row < rows; row++) {
    for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) {
      const to = next[indices[at]]++;
      places[to] = row;
      cells[to] = values[at];
    }
  }
  return flipped;
}
