/** Products of a shifted sparse matrix, S - factors × centreᵀ, with dense vectors. The matrix is never made dense. */
import { type Matrix, matrix } from "../../data/matrix.js";
import type { SparseMatrix } from "../../data/sparse.js";
import { sparseProductsKernel } from "../kernels/generated/sparse-products.js";
import { kept } from "../kernels/kept.js";
import { scratch } from "../kernels/workspace.js";
import { PANEL, roundUpToFour, rowProducts } from "./multiply.js";
import { rowRange } from "./rows.js";

const TILE_ROWS = 512;
const TILE_ENTRIES = 8192;

function layoutFor(cols: number, width: number) {
  const entries = Math.max(TILE_ENTRIES, cols) + 1;
  return {
    starts: [Int32Array, TILE_ROWS + 1],
    indices: [Int32Array, entries],
    values: [Float64Array, entries],
    images: [Float64Array, TILE_ROWS * width],
    table: [Float64Array, cols * width],
  } as const;
}

interface Tile {
  readonly starts: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
}

/** Copies in as many rows from `start` as make a tile, at least one, and returns how many. */
function loadTile(tile: Tile, { indptr, indices, values }: SparseMatrix, start: number, limit: number): number {
  let end = start + 1;
  while (end < Math.min(limit, start + TILE_ROWS) && indptr[end + 1] - indptr[start] <= TILE_ENTRIES) end++;
  // V8 copies shared memory a byte at a time unless both sides are aligned to eight, so copies start at an even entry.
  const even = indptr[start] & ~1;
  for (let row = start; row <= end; row++) tile.starts[row - start] = indptr[row] - even;
  tile.indices.set(indices.subarray(even, indptr[end]));
  tile.values.set(values.subarray(even, indptr[end]));
  return end - start;
}

/** Gives each row's dot products with some directions, after taking from it the centre times its factor (or 1). */
export type SparseProjector = (rows: SparseMatrix, factors?: Float64Array) => Matrix;

/** Packs the directions once, so that a call costs only as much as its rows hold. */
export function sparseProjector(directions: Matrix, centre: Float64Array): SparseProjector {
  const { rows: count, cols } = directions;
  const shifts = rowProducts(matrix(1, cols, centre), directions).data;
  const width = roundUpToFour(count);
  const workspace = kept(cols * width, (allocate) => {
    const space = allocate(sparseProductsKernel, layoutFor(cols, width));
    const { table } = space;
    for (let column = 0; column < cols; column++) {
      for (let at = 0; at < width; at++)
        table[column * width + at] = at < count ? directions.data[at * cols + column] : 0;
    }
    return space;
  });
  return (source, factors) => {
    const space = workspace();
    const { kernel, starts, indices, values, images, table } = space;
    const result = matrix(source.rows, count);
    for (let start = 0, height = 0; start < source.rows; start += height) {
      height = loadTile(space, source, start, source.rows);
      const tile = [starts.byteOffset, height, indices.byteOffset, values.byteOffset] as const;
      kernel.gather(...tile, table.byteOffset, width, images.byteOffset);
      copyShifted(images, factors?.subarray(start), shifts, rowRange(result, start, start + height));
    }
    return result;
  };
}

function copyShifted(images: Float64Array, factors: Float64Array | undefined, shifts: Float64Array, to: Matrix): void {
  const { rows, cols, data } = to;
  const width = roundUpToFour(cols);
  for (let row = 0; row < rows; row++) {
    const factor = factors ? factors[row] : 1;
    for (let at = 0; at < cols; at++) data[row * cols + at] = images[row * width + at] - factor * shifts[at];
  }
}

/** out = Aᵀ A × panel, over the rows of A from `first` up to `end`. `shifts` is centreᵀ × panel. */
export function sparseGramTimes(
  source: SparseMatrix,
  [first, end]: readonly [number, number],
  job: { panel: Float64Array; centre: Float64Array; factors?: Float64Array; shifts: Float64Array },
  out: Float64Array,
): void {
  const { panel, centre, factors, shifts } = job;
  const space = scratch(sparseProductsKernel, { ...layoutFor(source.cols, PANEL), total: [Float64Array, out.length] });
  const { kernel, starts, indices, values, images, table, total } = space;
  total.fill(0);
  const excess = new Float64Array(PANEL);
  table.set(panel);
  for (let start = first, height = 0; start < end; start += height) {
    height = loadTile(space, source, start, end);
    const tile = [starts.byteOffset, height, indices.byteOffset, values.byteOffset] as const;
    kernel.gather(...tile, table.byteOffset, PANEL, images.byteOffset);
    shiftImages(images.subarray(0, height * PANEL), factors?.subarray(start), shifts, excess);
    kernel.spread(...tile, images.byteOffset, total.byteOffset);
  }
  subtractOuter(out, total, centre, excess);
}

/** Turns S × panel into A × panel, and adds factorsᵀ times that to `excess`. */
function shiftImages(
  images: Float64Array,
  factors: Float64Array | undefined,
  shifts: Float64Array,
  excess: Float64Array,
): void {
  for (let at = 0; at < images.length; at++) {
    const factor = factors ? factors[at >> 2] : 1;
    images[at] -= factor * shifts[at & 3];
    excess[at & 3] += factor * images[at];
  }
}

function subtractOuter(out: Float64Array, panel: Float64Array, vector: Float64Array, lanes: Float64Array): void {
  for (let at = 0; at < out.length; at++) out[at] = panel[at] - vector[at >> 2] * lanes[at & 3];
}
