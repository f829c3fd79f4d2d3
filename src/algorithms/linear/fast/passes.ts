/** What a linear solver does with a chunk of held rows. Each row ends in a constant, which is not stored. */
import { addressOf } from "../../../compute/kernels/copy.js";
import type { Chunk, Work } from "../../../compute/linalg/held-rows.js";

/** A number for each of `count` rows from `start`, plane after plane. */
export interface Tile {
  readonly values: Float64Array;
  readonly start: number;
  readonly count: number;
}

/** See `LinearRows.pass`. */
export function passOver(planes: number, constant: number, visit: (tile: Tile) => void, among?: Float64Array): Work {
  return (chunk) => {
    const { kernel, cells, start, rows, cols, spare: values } = chunk;
    for (let plane = 0, at = 0; plane < planes; plane++, at += rows) {
      const weights = chunk.vectors.subarray(plane * (cols + 1));
      if (chunk.isSparse) {
        const { dot } = singleRows(chunk, constant, weights);
        for (let row = 0; row < rows; row++) values[at + row] = among?.[start + row] === 0 ? 0 : dot(row);
      } else kernel.tileDots(cells, rows, cols, weights.byteOffset, constant * weights[cols], addressOf(values, at));
    }
    visit({ values, start, count: rows });
    for (let plane = 0; plane < planes; plane++) addPlane(chunk, constant, plane);
  };
}

/** Adds factor × row to the totals. */
export function addRows(chunk: Chunk, constant: number, factors: Float64Array): void {
  chunk.spare.set(factors.subarray(chunk.start, chunk.start + chunk.rows));
  addPlane(chunk, constant, 0);
}

function addPlane(chunk: Chunk, constant: number, plane: number): void {
  const { kernel, cells, rows, cols } = chunk;
  const [factors, totals] = [chunk.spare.subarray(plane * rows), chunk.totals.subarray(plane * (cols + 1))];
  if (chunk.isSparse) {
    const { add } = singleRows(chunk, constant, totals);
    for (let row = 0; row < rows; row++) if (factors[row] !== 0) add(row, factors[row]);
  } else totals[cols] += constant * kernel.tileAdd(cells, rows, cols, factors.byteOffset, totals.byteOffset);
}

/** A row's dot product with a vector in the kernel's memory, and adding a multiple of the row to that vector. */
export function singleRows(
  { kernel, isSparse, starts, indices, cells, cols }: Chunk,
  constant: number,
  vector: Float64Array,
) {
  const [{ sparseDot, sparseAdd, denseDot, denseAdd }, at] = [kernel, vector.byteOffset];
  return {
    dot: (row: number) =>
      constant * vector[cols] +
      (isSparse ? sparseDot(starts, indices, cells, row, at) : denseDot(cells + 8 * row * cols, cols, at)),
    add(row: number, factor: number): void {
      if (isSparse) sparseAdd(starts, indices, cells, row, factor, at);
      else denseAdd(cells + 8 * row * cols, cols, factor, at);
      vector[cols] += constant * factor;
    },
  };
}
