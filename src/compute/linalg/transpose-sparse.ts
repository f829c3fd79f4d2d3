import { emptySparse, type SparseMatrix } from "../../data/sparse.js";

/** Writes to `flipped`, which must be zeros. */
export function transposeSparse(
  { rows, cols, indptr, indices, values }: SparseMatrix,
  flipped = emptySparse(cols, rows, values.length),
): SparseMatrix {
  for (let at = 0; at < indices.length; at++) flipped.indptr[indices[at] + 1]++;
  for (let column = 0; column < cols; column++) flipped.indptr[column + 1] += flipped.indptr[column];
  const next = flipped.indptr.slice();
  for (let row = 0; row < rows; row++) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      const to = next[indices[at]]++;
      flipped.indices[to] = row;
      flipped.values[to] = values[at];
    }
  }
  return flipped;
}
