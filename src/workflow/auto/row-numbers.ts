/** Tells a column that numbers the rows from a measurement by which they happen to be sorted. */
import { type Column, isCoded } from "../../data/column.js";

/** In a short file, a sorted measurement rises at every row more often than not. */
const MIN_ROWS_TO_TRUST_ORDER = 50;
/** A run of numbers may have this many places for each of its rows. */
const MAX_SPAN_OF_RUN = 1.25;
/** Measurements that should have met in this many pairs are all different less than one time in a thousand. */
const TELLING_REPEATS = 7;
/** How far beyond chance, in standard deviations, a column must follow the rows' order. */
const TELLING_DEVIATIONS = 8;

/** `values` are whole numbers. `witnesses` are the columns that would bear out a measurement, such as the target. */
export function isRowNumber(values: Float64Array, witnesses: readonly Column[]): boolean {
  const rows = values.length;
  let [rises, least, greatest, isEven] = [0, values[0], values[0], true];
  for (let row = 1; row < rows; row++) {
    const step = values[row] - values[row - 1];
    if (step === 0) return false;
    rises += Number(step > 0);
    isEven &&= step === values[1] - values[0];
    least = Math.min(least, values[row]);
    greatest = Math.max(greatest, values[row]);
  }
  const span = greatest - least + 1;
  if (span >= rows && span <= MAX_SPAN_OF_RUN * rows) return new Set(values).size === rows;
  if ((rises > 0 && rises < rows - 1) || rows < MIN_ROWS_TO_TRUST_ORDER) return false;
  // The birthday problem: this many values measured in so narrow a range would not all differ.
  if (!isEven && rows ** 2 / (2 * span) > TELLING_REPEATS) return true;
  return !witnesses.some(driftsWithRows);
}

/** A column that is itself sorted does not count: then the rows were numbered after sorting, which gives it away. */
function driftsWithRows(column: Column): boolean {
  const all = isCoded(column) ? Float64Array.from(column.codes, (code) => (code < 0 ? NaN : code)) : column.values;
  const values = all.filter(Number.isFinite);
  const steps = values.subarray(1).map((value, row) => Math.sign(value - values[row]));
  const distinct = new Set(values).size;
  const isInBlocks = steps.filter(Boolean).length < distinct && 2 * distinct <= values.length;
  if (isInBlocks || !steps.includes(1) || !steps.includes(-1)) return false;
  // Kruskal and Wallis's test, on the rows' positions in each class or each half of the numbers.
  const median = values.toSorted()[values.length >> 1];
  const groups = new Map<number, { size: number; total: number }>();
  for (const [row, value] of values.entries()) {
    const key = isCoded(column) ? value : Math.sign(value - median);
    const { size, total } = groups.get(key) ?? { size: 0, total: 0 };
    groups.set(key, { size: size + 1, total: total + row - (values.length - 1) / 2 });
  }
  const between = [...groups.values()].reduce((sum, { size, total }) => sum + total ** 2 / size, 0);
  const freedom = groups.size - 1;
  return (12 * between) / (values.length * (values.length + 1)) > freedom + TELLING_DEVIATIONS * Math.sqrt(2 * freedom);
}
