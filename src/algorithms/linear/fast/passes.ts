/** What a linear solver does with a chunk of held rows. Each row ends in a constant, which is not stored. */
import { addressOf } from "../../../compute/kernels/copy.js";
import { type Chunk, heldTask, type Work } from "../../../compute/linalg/held-rows.js";
import { bend, type Curved, type Tile } from "../loss.js";

/** Turns some rows' scores into their factors. What it returns is summed, after the totals. */
export type Visit = (tile: Tile) => number | undefined;

/** The layout of the weights. */
export interface Planes {
  readonly planes: number;
  readonly constant: number;
}

export const bendTask = /* @__PURE__ */ heldTask("linear/bend", (loss: Curved & Planes) =>
  passOver(loss, (tile) => void bend(loss, tile), loss.planes === 1 ? loss.curvatures : undefined),
);

/** Σ factor × x for each list of factors, where none means all 1. With `squared`, the last is Σ factor × x². */
export const sumsTask = /* @__PURE__ */ heldTask(
  "linear/sums",
  ({ lists, constant, squared }: { lists: (Float64Array | undefined)[]; constant: number; squared?: boolean }) =>
    (chunk) => {
      const { start, rows, cols, spare } = chunk;
      for (const [at, factors] of lists.entries()) {
        if (factors) spare.set(factors.subarray(start, start + rows));
        else spare.fill(1, 0, rows);
        const isSquared = squared && at === lists.length - 1;
        if (isSquared) chunk.kernel.square(chunk.stored, chunk.count);
        addRows(chunk, isSquared ? constant ** 2 : constant, 0, at * (cols + 1));
      }
    },
);

/**
 * Scores the rows under each plane, lets `visit` turn the scores into factors, and adds up factor × row. Rows that have
 * a 0 in `among` need no score.
 */
export function passOver({ planes, constant }: Planes, visit: Visit, among?: Float64Array): Work {
  return (chunk) => {
    const { kernel, cells, start, rows, cols, vectors, totals, spare: values } = chunk;
    for (let plane = 0, at = 0; plane < planes; plane++, at += rows) {
      const first = plane * (cols + 1);
      if (chunk.isSparse) {
        const { dot } = singleRows(chunk, constant, vectors.subarray(first));
        for (let row = 0; row < rows; row++) values[at + row] = among?.[start + row] === 0 ? 0 : dot(row);
      } else
        kernel.tileDots(
          cells,
          rows,
          cols,
          addressOf(vectors, first),
          constant * vectors[first + cols],
          addressOf(values, at),
        );
    }
    totals[planes * (cols + 1)] += visit({ values, start, count: rows }) ?? 0;
    for (let plane = 0; plane < planes; plane++) {
      addRows(chunk, constant, plane * rows, plane * (cols + 1));
    }
  };
}

/** Adds factor × row to the totals from `first`. The factors are the spare numbers from `at`. */
function addRows(chunk: Chunk, constant: number, at: number, first: number): void {
  const { kernel, cells, rows, cols, spare, totals } = chunk;
  if (chunk.isSparse) {
    const { add } = singleRows(chunk, constant, totals.subarray(first));
    for (let row = 0; row < rows; row++) if (spare[at + row] !== 0) add(row, spare[at + row]);
  } else
    totals[first + cols] +=
      constant * kernel.tileAdd(cells, rows, cols, addressOf(spare, at), addressOf(totals, first));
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
      if (isSparse) sparseAdd(starts, indices, cells, row, factor, -1, at);
      else denseAdd(cells + 8 * row * cols, cols, factor, at);
      vector[cols] += constant * factor;
    },
  };
}
