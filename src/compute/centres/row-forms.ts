/** How dense and sparse rows are put in low precision. */
import type { Matrix } from "../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import { addressOf, copyRun, gatherRows, isRange } from "../kernels/copy.js";
import type { PointSet } from "./point-set.js";
import type { TileSpace } from "./tile-space.js";

export interface RowForm {
  /** In the longest row. */
  readonly slots: number;
  /** A score is within this share of |x|² + |c|² from the true squared distance. */
  readonly error: number;
  /** Where a row starts among the slots of all the rows. */
  slotOf(row: number): number;
  /** Fills the tile from the float64 rows, and returns the sum of their squared distances from the origin. */
  narrow(space: TileSpace, start: number, end: number): number;
  /** Fills the tile with a range of `narrowed`, which holds every row's slots. */
  load(space: TileSpace, narrowed: Float64Array, start: number, end: number): void;
  /** Likewise for the listed rows, which rise. */
  gather(space: TileSpace, narrowed: Float64Array, rows: Int32Array): void;
  /** Puts the centre in `source` in its place, and returns its scaled squared norm. */
  place(space: TileSpace, centre: number): number;
  /** Fills `scores` and `rowNorms` for the tile's first rows. */
  score(space: TileSpace, rows: number, shrink: number): void;
}

/** Once this share of a span of short rows is wanted, it is quicker to copy the span and pick them from it. */
const MIN_SPAN_SHARE = 0.15;
const MAX_SHORT_SLOTS = 128;
/**
 * Rows this long are rounded to 16 bits. Shorter ones gain less than the extra close calls cost, and would be copied
 * by a loop, in which a slot of integers could pass for a NaN and change.
 */
const MIN_QUANTISED_COLS = 192;
/** A quantised vector's length, in its own units. */
const UNITS = 32_000;

/** A rounding for each term of the dot product and of the norm, and a few for narrowing and adding up. */
const float32Error = (terms: number) => (2 * terms + 16) * 2 ** -24;
/** Rounding moves a vector by at most half a unit in each column, and both sides of a product are rounded. */
const quantisingError = (cols: number) => (1 + Math.sqrt(cols) / (2 * UNITS)) ** 2 - 1;

export function formOf({ X, scale }: PointSet): RowForm {
  return isSparse(X) ? sparseForm(X, scale) : denseForm(X, scale);
}

/** A slot holds two columns in float32 or, for long rows, four in 16 bits. */
function denseForm({ cols, data }: Matrix, scale: number): RowForm {
  const quantised = cols >= MIN_QUANTISED_COLS;
  const words = quantised ? 2 * Math.ceil(cols / 4) + 2 : cols; // Of 32 bits, without padding.
  const slots = Math.ceil(words / 2);
  return {
    slots,
    error: float32Error(cols) + (quantised ? quantisingError(cols) : 0),
    slotOf: (row) => row * slots,
    narrow({ kernel, source, tile, panel }, start, end) {
      source.set(data.subarray(start * cols, end * cols));
      if (!quantised) return kernel.narrow(source.byteOffset, end - start, cols, scale, tile.byteOffset);
      let squares = 0;
      for (let row = 0; row < end - start; row++) {
        squares += kernel.narrow(addressOf(source, row * cols), 1, cols, scale, panel.byteOffset);
        kernel.quantise(cols, addressOf(tile, row * slots), 1);
      }
      return squares;
    },
    load: ({ tile }, narrowed, start, end) => tile.set(narrowed.subarray(start * slots, end * slots)),
    gather({ kernel, tile, source, list }, narrowed, rows) {
      const last = rows[rows.length - 1];
      if (isRange(rows) || slots > MAX_SHORT_SLOTS || rows.length < MIN_SPAN_SHARE * (last - rows[0])) {
        return gatherRows(narrowed, slots, rows, tile);
      }
      list.set(rows);
      for (let done = 0; done < rows.length; ) {
        const end = Math.min(rows[done] + list.length, last + 1);
        source.set(narrowed.subarray(rows[done] * slots, end * slots));
        done = kernel.pick(rows[done], end, slots, done, rows.length);
      }
    },
    place({ kernel, centres, panel }, centre) {
      const to = addressOf(centres, (centre & ~3) * words + (centre & 3));
      if (!quantised) return kernel.packCentre(cols, scale, to, 4);
      const norm = kernel.packCentre(cols, scale, panel.byteOffset, 1);
      kernel.quantise(cols, to, 4);
      return norm;
    },
    score: ({ kernel, norms }, rows, shrink) => kernel.denseScores(rows, words, +quantised, norms.length, shrink),
  };
}

/** A slot holds a float32 value and its column. */
function sparseForm({ rows, cols, indptr, indices, values }: SparseMatrix, scale: number): RowForm {
  let slots = 0;
  for (let row = 0; row < rows; row++) slots = Math.max(slots, indptr[row + 1] - indptr[row]);
  return {
    slots,
    error: float32Error(slots),
    slotOf: (row) => indptr[row],
    narrow({ tile, ends }, start, end) {
      const floats = new Float32Array(tile.buffer, tile.byteOffset, 2 * tile.length);
      const columns = new Int32Array(tile.buffer, tile.byteOffset, 2 * tile.length);
      let squares = 0;
      for (let row = start, to = 0; row < end; row++) {
        for (let at = indptr[row]; at < indptr[row + 1]; at++, to++) {
          floats[2 * to] = values[at] * scale;
          columns[2 * to + 1] = indices[at];
          squares += values[at] * values[at];
        }
        ends[row - start] = to;
      }
      return squares;
    },
    load({ tile, ends }, narrowed, start, end) {
      tile.set(narrowed.subarray(indptr[start], indptr[end]));
      for (let row = start; row < end; row++) ends[row - start] = indptr[row + 1] - indptr[start];
    },
    gather({ tile, ends }, narrowed, listed) {
      for (let at = 0, to = 0; at < listed.length; to = ends[at - 1]) {
        const start = indptr[listed[at]];
        do ends[at] = to + indptr[listed[at] + 1] - start;
        while (++at < listed.length && listed[at] === listed[at - 1] + 1);
        copyRun(narrowed, start, indptr[listed[at - 1] + 1], tile, to);
      }
    },
    place: ({ kernel, centres, norms }, centre) =>
      kernel.packCentre(cols, scale, addressOf(centres, centre), norms.length),
    score: ({ kernel, norms }, count, shrink) => kernel.sparseScores(count, norms.length, shrink),
  };
}
