/** A copy of the rows in kernel memory, for solvers that pass over them hundreds of times. Each ends in the constant. */

import type { Points } from "../../../compute/geometry/points.js";
import { rowAlgebraKernel } from "../../../compute/kernels/generated/row-algebra.js";
import { resident } from "../../../compute/kernels/workspace.js";
import { roundUpToFour } from "../../../compute/linalg/multiply.js";
import { type Matrix, rowOf } from "../../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../../data/sparse.js";

export interface ResidentRows {
  /** The only vectors that the rows can meet. Name them by `byteOffset`. */
  readonly vectors: readonly [Float64Array, Float64Array];
  dot(row: number, vector: number): number;
  add(row: number, factor: number, vector: number): void;
}

/** Only dense rows may have an origin. */
export function residentRows(points: Points, constant: number, origin?: Float64Array): ResidentRows {
  return isSparse(points) ? sparseRows(points, constant) : denseRows(points, constant, origin);
}

function denseRows(points: Matrix, constant: number, origin?: Float64Array): ResidentRows {
  const { rows, cols } = points;
  const width = roundUpToFour(cols + 1);
  const { kernel, first, second, cells } = resident(rowAlgebraKernel, {
    first: [Float64Array, width],
    second: [Float64Array, width],
    cells: [Float64Array, rows * width],
  });
  for (let row = 0; row < rows; row++) {
    cells.set(rowOf(points, row), row * width);
    for (let column = 0; origin && column < cols; column++) cells[row * width + column] -= origin[column];
    cells[row * width + cols] = constant;
  }
  const [start, rowBytes] = [cells.byteOffset, width * cells.BYTES_PER_ELEMENT];
  return {
    vectors: [first.subarray(0, cols + 1), second.subarray(0, cols + 1)],
    dot: (row, vector) => kernel.denseDot(start + row * rowBytes, width, vector),
    add: (row, factor, vector) => kernel.denseAdd(start + row * rowBytes, width, factor, vector),
  };
}

function sparseRows({ rows, cols, indptr, indices, values }: SparseMatrix, constant: number): ResidentRows {
  const { kernel, first, second, starts, columns, cells } = resident(rowAlgebraKernel, {
    first: [Float64Array, cols + 1],
    second: [Float64Array, cols + 1],
    starts: [Int32Array, rows + 1],
    columns: [Int32Array, values.length + rows],
    cells: [Float64Array, values.length + rows],
  });
  for (let row = 0, to = 0; row < rows; row++) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++, to++) {
      columns[to] = indices[at];
      cells[to] = values[at];
    }
    columns[to] = cols;
    cells[to] = constant;
    starts[row + 1] = ++to;
  }
  const [startsAt, columnsAt, cellsAt] = [starts.byteOffset, columns.byteOffset, cells.byteOffset];
  const { sparseDot, sparseAdd } = kernel;
  return {
    vectors: [first, second],
    dot: (row, vector) => sparseDot(startsAt, columnsAt, cellsAt, row, vector),
    add: (row, factor, vector) => sparseAdd(startsAt, columnsAt, cellsAt, row, factor, vector),
  };
}
