/** How dense and sparse rows are put in low precision. */
import type { Matrix } from "../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import { addressOf, copyRun } from "../kernels/copy.js";
import { roundUpToFour } from "../linalg/multiply.js";
import type { CentresSpace, RowSizes } from "./layout.js";
import type { PointSet } from "./point-set.js";

export interface RowForm {
  readonly sizes: RowSizes;
  readonly scale: number;
  /** Narrowing moves a row or a centre by at most this share of its length. */
  readonly rounding: number;
  /** A score is within this share of |x|² + |c|² from the squared distance between the two as narrowed. */
  readonly error: number;
  /** Narrows some rows into a space that begins at row `first`. Returns their sum of squares about the origin. */
  narrow(space: CentresSpace, start: number, end: number, first: number): number;
  /** Puts the four centres in `source` in their places among `width`, and their scaled squared norms in `squares`. */
  place(space: CentresSpace, first: number, width: number): void;
  /** Fills `scores` and `rowNorms` for the listed rows and `width` centres. */
  score(space: CentresSpace, count: number, width: number): void;
}

/** A quantised vector's length, in its own units. */
const UNITS = 32_000;
const SOURCE_CELLS = 2048;

/** A rounding for each term of the dot product and of the norm, and a few for narrowing and adding up. */
const float32Error = (terms: number) => (2 * terms + 16) * 2 ** -24;

export function formOf({ X, scale }: PointSet): RowForm {
  return isSparse(X) ? sparseForm(X, scale) : denseForm(X, scale);
}

/** A word holds two columns in 16 bits, whose products are exact. Two more hold the unit and the squared norm. */
function denseForm({ rows, cols, data }: Matrix, scale: number): RowForm {
  const words = Math.ceil(cols / 2) + 2;
  const sourceRows = roundUpToFour(SOURCE_CELLS / cols);
  const halfUnits = Math.sqrt(cols) / 2;
  return {
    sizes: { cols, isSparse: false, longestRow: words, allRows: rows * words, centreWords: words, sourceRows },
    scale,
    rounding: (halfUnits + 0.01) / (UNITS - halfUnits),
    error: float32Error(0),
    narrow({ kernel, source, narrowed }, start, end, first) {
      let squares = 0;
      for (let from = start; from < end; from += sourceRows) {
        const count = Math.min(sourceRows, end - from);
        copyRun(data, from * cols, (from + count) * cols, source, 0);
        const to = addressOf(narrowed, (from - first) * words);
        squares += kernel.quantise(source.byteOffset, count, cols, scale, 1, to, 4);
      }
      return squares;
    },
    place({ kernel, source, centres, squares }, first) {
      for (let lane = 0, at = first * words; lane < 4; lane++, at++) {
        kernel.quantise(addressOf(source, lane * cols), 1, cols, scale, -2, addressOf(centres, at), 16);
        squares[first + lane] = centres[at + 4 * (words - 1)];
      }
    },
    score: ({ kernel }, count, width) => kernel.denseScores(count, width, words),
  };
}

/** Two words hold a float32 value and its column. Two more, before them, hold the row's squared norm. */
function sparseForm({ rows, cols, indptr, indices, values }: SparseMatrix, scale: number): RowForm {
  let most = 0;
  for (let row = 0; row < rows; row++) most = Math.max(most, indptr[row + 1] - indptr[row]);
  const [longestRow, allRows] = [2 * (most + 1), 2 * (indptr[rows] + rows)];
  return {
    sizes: { cols, isSparse: true, longestRow, allRows, centreWords: cols, sourceRows: 4 },
    scale,
    rounding: 0,
    error: float32Error(most),
    narrow({ narrowed, starts }, start, end, first) {
      const floats = new Float32Array(narrowed.buffer, narrowed.byteOffset, narrowed.length);
      let squares = 0;
      for (let row = start, to = indptr[start] - indptr[first] + start - first; row < end; row++) {
        const head = to++;
        let norm = 0;
        for (let at = indptr[row]; at < indptr[row + 1]; at++, to++) {
          const value = values[at] * scale;
          floats[2 * to] = value;
          narrowed[2 * to + 1] = indices[at];
          norm += value * value;
          squares += values[at] * values[at];
        }
        floats[2 * head] = norm;
        starts[row - first] = head;
        starts[row - first + 1] = to;
      }
      return squares;
    },
    place: ({ kernel, centres, squares }, first, width) =>
      kernel.packCentres(cols, scale, addressOf(centres, first), 4 * width, addressOf(squares, first)),
    score: ({ kernel }, count, width) => kernel.sparseScores(count, width),
  };
}
