/**
 * Points in up to three dimensions, sorted into cells whose diagonal is just under eps: any two points of a cell are
 * neighbours. Only occupied cells exist. They are numbered like the digits of a number, so the cells that may hold a
 * point's neighbours form a few strips, and each strip is one run of the sorted points.
 */
import { firstAtLeast } from "../../../compute/bisect.js";
import { boxOf, lengthOf, type Norm, SQUARED, withGap } from "../../../compute/geometry/norms.js";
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
  // Each axis has spare cells at its end, so that a strip cannot run on into the next line of cells.
  const counts = Array.from(
    { length: cols },
    (_, axis) => Math.floor((box[cols + axis] - box[axis]) / side) + 1 + 2 * radius,
  );
  const strides = counts.map((_, axis) => counts.slice(0, axis).reduce((product, count) => product * count, 1));
  if (Math.max(...counts) > MAX_CELLS_ALONG || strides[cols - 1] * counts[cols - 1] > 2 ** 52) return undefined;

  const numberOfRow = new Float64Array(rows);
  let order = indices(rows);
  for (let axis = 0; axis < cols; axis++) {
    const digits = addDigits(numberOfRow, points, axis, box[axis], side, strides[axis]);
    order = gather(order, groupBy(gather(digits, order), counts[axis]).order);
  }
  const strips = stripsOf(norm, strides, radius, unitDiagonal * (1 + 8 * MARGIN));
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

/** Adds each row's place along an axis to its cell's number, and returns those places. */
function addDigits(numbers: Float64Array, points: Matrix, axis: number, least: number, side: number, stride: number) {
  const { rows, cols, data } = points;
  const digits = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    digits[row] = (data[row * cols + axis] - least) / side;
    numbers[row] += digits[row] * stride;
  }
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
function stripsOf(norm: Norm, strides: number[], radius: number, reach: number): Strip[] {
  const steps = Array.from({ length: 2 * radius + 1 }, (_, at) => at - radius);
  let shifts: number[][] = [[]];
  for (let axis = 1; axis < strides.length; axis++)
    shifts = shifts.flatMap((shift) => steps.map((step) => [...shift, step]));
  shifts.sort((a, b) => keyOf(SQUARED, a) - keyOf(SQUARED, b));
  const cellsBetween = (step: number) => Math.max(0, Math.abs(step) - 1);
  const inReach = (shift: number[]) => keyOf(norm, shift.map(cellsBetween)) <= reach;
  return shifts.filter(inReach).map((shift) => {
    const middle = shift.reduce((sum, step, at) => sum + step * strides[at + 1], 0);
    const half = Math.max(...steps.filter((step) => inReach([step, ...shift])));
    return { from: middle - half, to: middle + half };
  });
}

function keyOf(norm: Norm, gaps: number[]): number {
  return gaps.reduce((key, gap) => withGap(norm, key, gap), 0);
}
