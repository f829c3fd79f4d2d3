/** Single columns of the rows, for coordinate descent. Each is laid out when first asked for, since few ever are. */
import { cellsOf } from "../../../compute/geometry/points.js";
import { dot } from "../../../compute/linalg/rows.js";
import { transposeSparse } from "../../../compute/linalg/transpose-sparse.js";
import { isSparse } from "../../../data/sparse.js";
import type { LinearRows } from "./rows.js";

interface Column {
  readonly values: Float64Array;
  /** Where the values are, if the column is sparse. */
  readonly rows?: Int32Array;
}

export function columnsOf({ points, origin, count, cols, constant }: LinearRows): (column: number) => Column {
  const flipped = isSparse(points) ? transposeSparse(points) : undefined;
  const layOut = (column: number): Column => {
    if (flipped && column < cols) {
      const { values, columns } = cellsOf(flipped, column);
      return { values, rows: columns };
    }
    const values = new Float64Array(count).fill(column < cols ? -(origin?.[column] ?? 0) : constant);
    if (column < cols && "data" in points)
      for (let row = 0; row < count; row++) values[row] += points.data[row * cols + column];
    return { values, rows: undefined };
  };
  const known = new Array<Column | undefined>(cols + 1);
  return (column) => {
    known[column] ??= layOut(column);
    return known[column];
  };
}

export function dotColumn({ values, rows }: Column, vector: Float64Array): number {
  if (!rows) return dot(values, vector);
  let even = 0;
  let odd = 0;
  let at = 1;
  // Two sums, so that each addition need not wait for the last.
  for (; at < values.length; at += 2) {
    even += values[at - 1] * vector[rows[at - 1]];
    odd += values[at] * vector[rows[at]];
  }
  return even + odd + (at === values.length ? values[at - 1] * vector[rows[at - 1]] : 0);
}

/** Σ column × factors × vector. */
export function dotProducts({ values, rows }: Column, factors: Float64Array, vector: Float64Array): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) {
    const row = rows ? rows[at] : at;
    total += values[at] * factors[row] * vector[row];
  }
  return total;
}

/** vector += by × column × factors. */
export function addProducts({ values, rows }: Column, by: number, factors: Float64Array, vector: Float64Array): void {
  if (rows) for (let at = 0; at < values.length; at++) vector[rows[at]] += by * values[at] * factors[rows[at]];
  else for (let row = 0; row < values.length; row++) vector[row] += by * values[row] * factors[row];
}
