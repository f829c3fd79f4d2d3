/** Proofs, on every row, that a column is the target. Such a column may be left out unasked, so a doubt is a no. */

import type { Label } from "../../data/labels.js";
import type { ColumnSchema } from "../../data/schema.js";
import type { Dataset } from "./dataset.js";

/** A copy that lacks up to this share of its cells is still a copy. */
const MAX_GAP_SHARE = 0.1;
/** What floating point may lose in a change of units, as a share of the largest value. */
const FLOAT_SLACK = 1e-12;
/** Rounding excuses a miss of at most this share of the column's range; more could hide a curve. */
const MAX_ROUNDING_SHARE = 1e-3;
const MAX_DECIMALS = 9;

type Target = Pick<Dataset, "y" | "classes">;

/** `levels` are what the cells stand for, unless they are numbers. */
export function isCopy(cells: Float64Array, levels: readonly Label[] | undefined, { y, classes }: Target): boolean {
  const agrees = (cell: number, row: number) =>
    Number.isNaN(cell) || String(levels ? levels[cell] : cell) === String(classes[y[row]] ?? y[row]);
  return cells.every(agrees) && filledRows(cells, y) !== undefined;
}

/** The same classes under other names, or the same quantity in other units. */
export function isRecoding(cells: Float64Array, column: ColumnSchema, { y, classes }: Target): boolean {
  const filled = filledRows(cells, y);
  const isQuantity = column.type === "number" || column.type === "date";
  if (classes.length === 0) return isQuantity && filled !== undefined && isLinear(filled.cells, filled.y);
  // A gap may itself be the name of one class.
  const names =
    namesOfClasses(cells, y, classes.length) ?? (filled && namesOfClasses(filled.cells, filled.y, classes.length));
  if (!names || !isQuantity || typeof classes[0] !== "number" || names.length < 3) return names !== undefined;
  // Numbers that rise together along a curve, as x and x² do, are a relation to learn.
  const steps = names.slice(1).map((name, at) => Math.sign(name - names[at]));
  return steps.some((step) => step !== steps[0]) || isLinear(names, Float64Array.from(classes, Number));
}

/** The rows with no gap, if they are nearly all and the target varies among them. */
function filledRows(cells: Float64Array, y: Target["y"]) {
  const isFilled = (_: number, row: number) => !Number.isNaN(cells[row]);
  const filled = { cells: cells.filter(isFilled), y: Float64Array.from(y).filter(isFilled) };
  const varies = filled.y.some((value) => value !== filled.y[0]);
  return varies && filled.y.length >= (1 - MAX_GAP_SHARE) * y.length ? filled : undefined;
}

/** Each class's one value, if no two share it. Values that mostly do not repeat would pair off with anything. */
function namesOfClasses(cells: Float64Array, codes: Target["y"], classCount: number): Float64Array | undefined {
  if (2 * classCount > cells.length) return undefined;
  const names = new Map<number, number>();
  for (let row = 0; row < cells.length; row++) {
    const name = names.get(codes[row]);
    if (name === undefined) names.set(codes[row], cells[row]);
    else if (name !== cells[row] && !Object.is(name, cells[row])) return undefined;
  }
  if (new Set(names.values()).size < classCount) return undefined;
  return Float64Array.from({ length: classCount }, (_, code) => names.get(code) ?? Number.NaN);
}

/** Whether every point is on the line through the two ends, but for rounding in the finer of the two columns. */
function isLinear(cells: Float64Array, y: Float64Array): boolean {
  let [low, high] = [0, 0];
  for (let row = 1; row < y.length; row++) {
    if (y[row] < y[low]) low = row;
    if (y[row] > y[high]) high = row;
  }
  const range = cells[high] - cells[low];
  const slope = range / (y[high] - y[low]);
  const rounding = Math.min(lastPlace(cells), Math.abs(slope) * lastPlace(y), MAX_ROUNDING_SHARE * Math.abs(range));
  const slack = rounding + FLOAT_SLACK * Math.max(Math.abs(cells[low]), Math.abs(cells[high]));
  return range !== 0 && cells.every((cell, row) => Math.abs(cell - cells[low] - slope * (y[row] - y[low])) <= slack);
}

/** The unit of the last decimal that the values are written to, or 0 if they are not rounded. */
function lastPlace(values: Float64Array): number {
  for (let scale = 1; scale <= 10 ** MAX_DECIMALS; scale *= 10) {
    if (values.every((value) => Math.round(value * scale) / scale === value)) return 1 / scale;
  }
  return 0;
}
