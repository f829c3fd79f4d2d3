/**
 * Points in up to three dimensions, sorted into cells whose diagonal is just under eps: any two points of a cell are
 * neighbours. Only occupied cells exist. They are numbered like the digits of a number, so the cells that may hold a
 * point's neighbours form a few strips, and each strip is one run of the sorted points.
 *
 * In three dimensions, lines of cells are interleaved in bundles of 2 x 2. That leaves 9 strips to find instead of 25,
 * which saves more than their extra cells cost.
 */
import { firstAtLeast } from "../../../compute/bisect.js";
import { boxOf, lengthOf, MANHATTAN, type Norm, SQUARED, withGap } from "../../../compute/geometry/norms.js";
import { groupBy } from "../../../compute/grouping.js";
import { type Matrix, takeMatrixRows } from "../../../data/matrix.js";
import { gather, indices } from "../../../data/vector.js";

export interface Grid {
  /** The rows, cell by cell, and rising within each; and their points in that order. */
  readonly order: Int32Array;
  readonly sorted: Matrix;
  /** Each occupied cell's number, rising, and then Infinity. Cell c has the points from `starts[c]` to `starts[c + 1]`. */
  readonly numbers: Float64Array;
  readonly starts: Int32Array;
  readonly strips: readonly Strip[];
}

/** The cells whose numbers are from `from` to `to` more than a given cell's. */
interface Strip {
  readonly from: number;
  readonly to: number;
}

const MAX_COLUMNS = 3;
/** Cells' numbers are sorted by digits of this size. */
const RADIX = 4096;
const MAX_CELLS_ALONG = 2 ** 21;
/** Cells are this much narrower than they could be, which is far more than rounding can move a point. */
const MARGIN = 1e-6;
/** Below this, keys may underflow. */
const MIN_REACH = 1e-290;

/** Undefined if the columns or the cells would be too many. */
export function buildGrid(norm: Norm, points: Matrix, reach: number): Grid | undefined {
  const { rows, cols } = points;
  if (cols > MAX_COLUMNS || !(reach > MIN_REACH && reach < Infinity)) return undefined;
  const unitDiagonal = keyOf(norm, new Array(cols).fill(1));
  const side = lengthOf(norm, reach / unitDiagonal) * (1 - MARGIN);
  const radius = Math.ceil(lengthOf(norm, unitDiagonal) * (1 + 2 * MARGIN));

  const box = boxOf(points, indices(rows));
  const bundle = cols > 2 && norm !== MANHATTAN ? 2 : 1; // Manhattan strips would gain too many cells.
  // Each axis has spare cells at its end, so that a strip cannot run on into the next line of cells.
  const counts = Array.from(
    { length: cols },
    (_, axis) => Math.floor((box[cols + axis] - box[axis]) / side) + 1 + 2 * (radius + 1),
  );
  const strides = [bundle ** (cols - 1)];
  for (const [axis, count] of counts.entries())
    strides.push(strides[axis] * Math.ceil(count / (axis > 0 ? bundle : 1)));
  if (Math.max(...counts) > MAX_CELLS_ALONG || strides[cols] > 2 ** 52) return undefined;

  const numberOfRow = numbersOf(points, box, side, bundle, strides);
  let order = indices(rows);
  for (let unit = 1; unit < strides[cols]; unit *= RADIX) {
    order = gather(order, groupBy(digitsOf(numberOfRow, order, unit), RADIX).order);
  }
  const strips = stripsOf(norm, strides.slice(0, cols), bundle, radius, unitDiagonal * (1 + 8 * MARGIN));
  return { order, sorted: takeMatrixRows(points, order), ...cellsOf(gather(numberOfRow, order)), strips };
}

/** The cells near a cell, for cells that are visited in rising order: each strip's start only ever moves forward. */
export class StripCursor {
  /** After `seek`, the strip goes on while the cells' numbers are at most this. */
  last = 0.5;
  readonly #firsts: Int32Array;

  constructor(
    private readonly grid: Grid,
    firstCell: number,
  ) {
    const { numbers, strips } = grid;
    this.#firsts = Int32Array.from(strips, ({ from }) => firstAtLeast(numbers, numbers[firstCell] + from));
  }

  /** The first cell of one of a cell's strips. */
  seek(cell: number, strip: number): number {
    const { numbers, strips } = this.grid;
    const from = numbers[cell] + strips[strip].from;
    let first = this.#firsts[strip];
    while (numbers[first] < from) first++;
    this.#firsts[strip] = first;
    this.last = numbers[cell] + strips[strip].to;
    return first;
  }
}

/** Each row's cell. A bundle is 1 or 2 lines wide, and the line within it is the lowest digit. */
function numbersOf({ rows, cols, data }: Matrix, box: Float64Array, side: number, bundle: number, strides: number[]) {
  const numbers = new Float64Array(rows);
  for (let axis = 0; axis < cols; axis++) {
    const [least, stride, shift] = [box[axis], strides[axis], axis > 0 ? bundle - 1 : 0];
    for (let row = 0; row < rows; row++) {
      const place = ((data[row * cols + axis] - least) / side) | 0;
      numbers[row] += (place >> shift) * stride + (place & shift) * axis;
    }
  }
  return numbers;
}

function digitsOf(numbers: Float64Array, order: Int32Array, unit: number): Int32Array {
  const digits = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) digits[at] = (numbers[order[at]] / unit) & (RADIX - 1);
  return digits;
}

function cellsOf(sortedNumbers: Float64Array): Pick<Grid, "numbers" | "starts"> {
  const numbers = new Float64Array(sortedNumbers.length + 1);
  const starts = new Int32Array(sortedNumbers.length + 1);
  let cells = 0;
  for (let at = 0; at < sortedNumbers.length; at++) {
    if (at > 0 && sortedNumbers[at] === sortedNumbers[at - 1]) continue;
    numbers[cells] = sortedNumbers[at];
    starts[cells++] = at;
  }
  numbers[cells] = Infinity;
  starts[cells] = sortedNumbers.length;
  return { numbers: numbers.subarray(0, cells + 1), starts: starts.subarray(0, cells + 1) };
}

/** Strips run along the first axis, and the nearest come first. `reach` is a key in units of a cell's side. */
function stripsOf(norm: Norm, strides: number[], bundle: number, radius: number, reach: number): Strip[] {
  const steps = Array.from({ length: 2 * radius + 1 }, (_, at) => at - radius);
  let shifts: number[][] = [[]];
  for (let axis = 1; axis < strides.length; axis++)
    shifts = shifts.flatMap((shift) => steps.map((step) => [...shift, step]));
  shifts.sort((a, b) => keyOf(SQUARED, a) - keyOf(SQUARED, b));
  const cellsBetween = (step: number, axis: number) => Math.max(0, Math.abs(step) - 1) * (axis > 0 ? bundle : 1);
  const inReach = (shift: number[]) => keyOf(norm, shift.map(cellsBetween)) <= reach;
  return shifts
    .filter((shift) => inReach([0, ...shift]))
    .map((shift) => {
      const middle = shift.reduce((sum, step, at) => sum + step * strides[at + 1], 0);
      const half = Math.max(...steps.filter((step) => inReach([step, ...shift])));
      const span = (half + 1) * strides[0] - 1;
      return { from: middle - span, to: middle + span };
    });
}

function keyOf(norm: Norm, gaps: number[]): number {
  return gaps.reduce((key, gap) => withGap(norm, key, gap), 0);
}
