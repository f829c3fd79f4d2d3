/**
 * Sparse rows, through an inverted index: for each column, the rows that use it. A key is the two rows' own sizes less
 * twice their overlap, and only shared columns overlap, so a query reads only the lists of its own columns. That
 * subtraction loses digits, so it only rules rows out; the rest are measured column by column.
 *
 * The long lists are those of common words, which most queries have, so four queries read their lists together.
 */
import { type SparseMatrix, takeSparseColumns } from "../../data/sparse.js";
import { columnFinder, fewColumnsInUse } from "../../data/used-columns.js";
import { gather, indices } from "../../data/vector.js";
import { firstAtLeast } from "../bisect.js";
import { type MANHATTAN, type Norm, type SQUARED, withGap } from "../geometry/norms.js";
import type { KeyFunction } from "../geometry/space.js";
import { copyInto } from "../kernels/copy.js";
import { postingsKernel } from "../kernels/generated/postings.js";
import { scratch } from "../kernels/workspace.js";
import { transposeSparse } from "../linalg/transpose-sparse.js";
import { Numbering } from "../numbering.js";
import { FINISHED, measure, type Search } from "./collector.js";

type Postings = ReturnType<typeof buildPostings>;

/** Sizes are understated by this share, and by this amount: far more than rounding or underflow can lose. */
const SLACK = 1e-9;
const UNDERFLOW = 1e-300;
const TOGETHER = 4;
/** A batch meets a block of rows at a time, whose lists and remainders stay in the cache. */
const BLOCK_ROWS = 4096;
const BLOCK_ENTRIES = 2 ** 19;
/** So many entries are worth copying in one call. */
const LONG_LIST = 128;

/** The key must be a sum. `used` has the columns that have a list, if they are few of very many. */
export function buildPostings(norm: typeof SQUARED | typeof MANHATTAN, points: SparseMatrix) {
  const sizes = new Float64Array(points.rows).map((_, row) => sizeOf(norm, points, row));
  const used = fewColumnsInUse(points);
  const columns = transposeSparse(used ? takeSparseColumns(points, used) : points);
  return { kind: "postings", norm, points, order: indices(points.rows), used, columns, sizes } as const;
}

export function postingsSearch(key: KeyFunction, postings: Postings, queries: SparseMatrix): Search {
  const { norm, points, columns, sizes } = postings;
  return (batch, collector) => {
    const slots = indices(batch.length).filter((slot) => collector.reach[slot] !== FINISHED);
    const asking = gather(batch, slots);
    const ownSizes = Float64Array.from(asking, (query) => sizeOf(norm, queries, query));
    const terms = termsOf(postings, queries, asking);
    const entries = Math.min(points.values.length, Math.max(BLOCK_ENTRIES, terms.lists.length));
    const space = scratch(postingsKernel, {
      limits: [Float64Array, TOGETHER],
      termLists: [Int32Array, terms.places.length],
      termValues: [Float64Array, terms.values.length],
      sizes: [Float64Array, BLOCK_ROWS],
      remainders: [Float64Array, TOGETHER * BLOCK_ROWS],
      // The block's part of the lists that the batch reads.
      starts: [Int32Array, terms.lists.length + 1],
      rows: [Int32Array, entries],
      values: [Float64Array, entries],
    });
    const { kernel, limits, remainders } = space;
    space.termLists.set(terms.places);
    space.termValues.set(terms.values);

    /** Shows a block to the four queries from `first` on. */
    const visit = (first: number, start: number, count: number) => {
      const lanes = Math.min(TOGETHER, slots.length - first);
      const limitOf = (lane: number) => collector.reach[slots[first + lane]] - ownSizes[first + lane];
      limits.fill(-Infinity);
      for (let lane = 0; lane < lanes; lane++) limits[lane] = limitOf(lane);
      kernel.findRemainders(norm, terms.starts[first / TOGETHER], terms.starts[first / TOGETHER + 1], start, count);
      for (let row = kernel.nextWithin(0, count); row < count; row = kernel.nextWithin(row + 1, count)) {
        for (let lane = 0; lane < lanes; lane++) {
          if (remainders[row * TOGETHER + lane] > limits[lane]) continue;
          measure(key, collector, slots[first + lane], asking[first + lane], start + row);
          limits[lane] = limitOf(lane);
        }
      }
    };

    const next = gather(columns.indptr, terms.lists);
    for (let start = 0, end = 0; start < points.rows; start = end) {
      const last = Math.min(points.rows, start + BLOCK_ROWS);
      end = firstAtLeast(points.indptr, points.indptr[start] + BLOCK_ENTRIES + 1, start + 2, last + 1) - 1;
      copyLists(columns, terms.lists, next, end, space);
      copyInto(space.sizes, sizes.subarray(start, end));
      for (let first = 0; first < slots.length; first += TOGETHER) visit(first, start, end - start);
    }
  };
}

/**
 * For each four queries in turn, from one of `starts`, a term for each column that any of them uses: the place of its
 * list among `lists`, and their four values.
 */
function termsOf({ used }: Postings, { indptr, indices: columns, values: cells }: SparseMatrix, queries: Int32Array) {
  const listOf = used ? columnFinder(used) : (column: number) => column;
  const count = queries.reduce((sum, query) => sum + indptr[query + 1] - indptr[query], 0);
  const [places, values] = [new Int32Array(count), new Float64Array(TOGETHER * count)];
  const lists = new Numbering<number>(count);
  const latestTerms = new Int32Array(count).fill(-1);
  const starts = [0];
  let terms = 0;
  for (const [at, query] of queries.entries()) {
    const group = Math.floor(at / TOGETHER);
    for (let entry = indptr[query]; entry < indptr[query + 1]; entry++) {
      const list = listOf(columns[entry]);
      if (list < 0) continue;
      const place = lists.numberOf(list);
      if (latestTerms[place] < starts[group]) latestTerms[place] = terms++;
      places[latestTerms[place]] = place;
      values[TOGETHER * latestTerms[place] + (at % TOGETHER)] = cells[entry];
    }
    starts[group + 1] = terms;
  }
  return { starts, places, values, lists: new Int32Array(lists.names) };
}

/** Copies each list from its place in `next` up to the row `end`. */
function copyLists(
  { indptr, indices: rows, values }: SparseMatrix,
  lists: Int32Array,
  next: Int32Array,
  end: number,
  to: { starts: Int32Array; rows: Int32Array; values: Float64Array },
): void {
  const { starts, rows: ownRows, values: ownValues } = to;
  let count = 0;
  for (let place = 0; place < lists.length; place++) {
    starts[place] = count;
    let at = next[place];
    const last = indptr[lists[place] + 1];
    if (at + LONG_LIST < last && rows[at + LONG_LIST] < end) {
      const stop = firstAtLeast(rows, end, at, last);
      copyInto(ownRows, rows.subarray(at, stop), count);
      copyInto(ownValues, values.subarray(at, stop), count);
      count += stop - at;
      at = stop;
    }
    for (; at < last && rows[at] < end; at++) {
      ownRows[count] = rows[at];
      ownValues[count++] = values[at];
    }
    next[place] = at;
  }
  starts[lists.length] = count;
}

/** Just under the key between a row and the origin. */
function sizeOf(norm: Norm, { indptr, values }: SparseMatrix, row: number): number {
  let size = 0;
  for (let at = indptr[row]; at < indptr[row + 1]; at++) size = withGap(norm, size, values[at]);
  return size === Infinity ? -Infinity : size * (1 - SLACK) - UNDERFLOW;
}
