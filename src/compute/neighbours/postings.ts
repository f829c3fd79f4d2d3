/**
 * Sparse rows, through an inverted index: for each column, the rows that use it. A key is the two rows' own sizes less
 * twice their overlap, and only shared columns overlap, so a query reads only the lists of its own columns. That
 * subtraction loses digits, so it only rules rows out; the rest are measured column by column.
 */
import { type SparseMatrix, takeSparseColumns } from "../../data/sparse.js";
import { columnFinder, fewColumnsInUse } from "../../data/used-columns.js";
import { indices } from "../../data/vector.js";
import { type MANHATTAN, type Norm, SQUARED, withGap } from "../geometry/norms.js";
import { addRow } from "../geometry/points.js";
import type { KeyFunction } from "../geometry/space.js";
import { copyInto } from "../kernels/copy.js";
import { transposeSparse } from "../linalg/transpose-sparse.js";
import { FINISHED, measure, type Search } from "./collector.js";

type Postings = ReturnType<typeof buildPostings>;

/** Sizes are understated by this share, and by this amount: far more than rounding or underflow can lose. */
const SLACK = 1e-9;
const UNDERFLOW = 1e-300;

/** The key must be a sum. `used` has the columns that have a list, if they are few of very many. */
export function buildPostings(norm: typeof SQUARED | typeof MANHATTAN, points: SparseMatrix) {
  const sizes = new Float64Array(points.rows).map((_, row) => sizeOf(norm, points, row));
  const used = fewColumnsInUse(points);
  const columns = transposeSparse(used ? takeSparseColumns(points, used) : points);
  return { kind: "postings", norm, points, order: indices(points.rows), used, columns, sizes } as const;
}

export function postingsSearch(key: KeyFunction, postings: Postings, queries: SparseMatrix): Search {
  const { norm, points, used, sizes } = postings;
  const listOf = used && columnFinder(used);
  const remainders = new Float64Array(points.rows);
  return (batch, collector) => {
    for (let slot = 0; slot < batch.length; slot++) {
      if (collector.reach[slot] === FINISHED) continue;
      const query = batch[slot];
      const size = sizeOf(norm, queries, query);
      copyInto(remainders, sizes);
      for (let at = queries.indptr[query]; at < queries.indptr[query + 1]; at++) {
        const list = listOf ? listOf(queries.indices[at]) : queries.indices[at];
        if (list >= 0) subtractOverlaps(postings, list, queries.values[at], remainders);
      }
      for (let row = 0; ; row++) {
        row = nextWithin(remainders, row, collector.reach[slot] - size);
        if (row === remainders.length) break;
        measure(key, collector, slot, query, row);
      }
    }
  };
}

function nextWithin(remainders: Float64Array, start: number, limit: number): number {
  let row = start;
  while (row < remainders.length && remainders[row] > limit) row++;
  return row;
}

function subtractOverlaps({ norm, columns }: Postings, column: number, value: number, remainders: Float64Array): void {
  if (norm === SQUARED) {
    addRow(columns, column, -2 * value, remainders);
    return;
  }
  norm satisfies typeof MANHATTAN;
  const { indptr, indices: rows, values } = columns;
  for (let at = indptr[column], end = indptr[column + 1]; at < end; at++) {
    remainders[rows[at]] -= Math.abs(value) + Math.abs(values[at]) - Math.abs(value - values[at]);
  }
}

/** Just under the key between a row and the origin. */
function sizeOf(norm: Norm, { indptr, values }: SparseMatrix, row: number): number {
  let size = 0;
  for (let at = indptr[row]; at < indptr[row + 1]; at++) size = withGap(norm, size, values[at]);
  return size === Infinity ? -Infinity : size * (1 - SLACK) - UNDERFLOW;
}
