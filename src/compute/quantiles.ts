import { columnOf, type Matrix } from "../data/matrix.js";
import { gather } from "../data/vector.js";
import { FloatOrder } from "./float-order.js";

/** Columns are copied out a cache line's worth at a time. */
const BAND_COLUMNS = 8;
/** A stretch this short is sorted outright. */
const SHORT_STRETCH = 32;
/** Fair pivots never divide this often, so a stretch that gets here is sorted, which bounds the cost at n log n. */
const MAX_DIVISIONS = 48;

/** A column's values in rising order, without its gaps. */
export function sortedKnown(X: Matrix, column: number): Float64Array {
  const values = columnOf(X, column);
  return gather(values, new FloatOrder(values.length).of(values));
}

/** A few quantiles of each column, in linear time: only the values that they read are put in their sorted places. */
export function columnQuantiles({ rows, cols, data }: Matrix, shares: readonly number[]): number[][] {
  const band = new Float64Array(rows * Math.min(cols, BAND_COLUMNS));
  const found: number[][] = [];
  for (let first = 0; first < cols; first += BAND_COLUMNS) {
    const width = Math.min(BAND_COLUMNS, cols - first);
    for (let row = 0; row < rows; row++) {
      for (let at = 0; at < width; at++) band[at * rows + row] = data[row * cols + first + at];
    }
    for (let at = 0; at < width; at++) {
      const values = withoutGaps(band.subarray(at * rows, (at + 1) * rows));
      const positions = shares.map((share) => share * (values.length - 1));
      sortAround(values, positions, 0, values.length, MAX_DIVISIONS);
      found.push(shares.map((share) => quantile(values, share)));
    }
  }
  return found;
}

/** Interpolates between the two nearest values, as NumPy does. NaN if there are none. */
export function quantile(sorted: Float64Array, share: number): number {
  const position = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  const past = position - Math.floor(position);
  const overflows = below < 0 && above - below === Infinity;
  return overflows ? below * (1 - past) + above * past : below + (above - below) * past;
}

/** In place. */
export function withoutGaps(values: Float64Array): Float64Array {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (!Number.isNaN(values[at])) values[count++] = values[at];
  return values.subarray(0, count);
}

/** Quicksort that skips each stretch with no value next to one of the positions. */
function sortAround(values: Float64Array, positions: number[], start: number, end: number, divisions: number): void {
  if (!positions.some((position) => position > start - 1 && position < end)) return;
  if (end - start <= SHORT_STRETCH || divisions === 0) {
    values.subarray(start, end).sort();
    return;
  }
  const [, pivot] = [1, 2, 3]
    .map((part) => values[start + Math.floor((part * (end - start)) / 4)])
    .sort((a, b) => a - b);
  const middle = moveToFront(values, start, end, pivot, false);
  // If nothing is below the pivot, its copies are in place, which settles a column of few values quickly.
  const rest = middle > start ? middle : moveToFront(values, start, end, pivot, true);
  if (middle > start) sortAround(values, positions, start, middle, divisions - 1);
  sortAround(values, positions, rest, end, divisions - 1);
}

/** Moves the values below the pivot, or else those equal to it, to the front, and returns where they end. */
function moveToFront(values: Float64Array, start: number, end: number, pivot: number, equal: boolean): number {
  let front = start;
  for (let at = start; at < end; at++) {
    const value = values[at];
    values[at] = values[front];
    values[front] = value;
    front += equal ? +(value === pivot) : +(value < pivot);
  }
  return front;
}
