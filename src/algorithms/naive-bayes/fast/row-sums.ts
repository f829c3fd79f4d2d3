/** The two sums that scoring spends its time in, run tile by tile through SIMD. Tables have a row per class. */
import { rowSumsKernel } from "../../../compute/kernels/generated/row-sums.js";
import { kept } from "../../../compute/kernels/kept.js";
import type { Matrix } from "../../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../../data/sparse.js";

const TILE_CELLS = 8192;
const TILE_ROWS = 256;

/**
 * Adds items × tableᵀ to the scores, skipping gaps and zeros, since 0 · ln 0 must count as 0. Returns whether it met a
 * negative or infinite count.
 */
export function weightedRowSums(perItem: Matrix): (items: Matrix | SparseMatrix, scores: Matrix) => boolean {
  const classes = even(perItem.rows);
  const capacity = Math.max(TILE_CELLS, perItem.cols);
  const workspace = kept(perItem.data.length, (allocate) => {
    const space = allocate(rowSumsKernel, {
      starts: [Int32Array, TILE_ROWS + 1],
      counts: [Float64Array, capacity],
      columns: [Int32Array, capacity],
      table: [Float64Array, perItem.cols * classes],
      out: [Float64Array, TILE_ROWS * classes],
    });
    space.starts[0] = 0;
    putTable(space.table, perItem);
    return space;
  });
  return (items, scores) => {
    const { kernel, starts, counts, columns, table, out } = workspace();
    const startOf = isSparse(items) ? (row: number) => items.indptr[row] : (row: number) => row * items.cols;
    let faults = 0;
    for (let first = 0, rows = 0; first < items.rows; first += rows) {
      const from = startOf(first);
      for (rows = 0; rows < Math.min(TILE_ROWS, items.rows - first) && startOf(first + rows + 1) - from <= capacity; ) {
        starts[++rows] = startOf(first + rows) - from;
      }
      counts.set((isSparse(items) ? items.values : items.data).subarray(from, from + starts[rows]));
      if (isSparse(items)) columns.set(items.indices.subarray(from, from + starts[rows]));
      const columnsAt = isSparse(items) ? columns.byteOffset : 0;
      faults += kernel.weighRows(
        starts.byteOffset,
        rows,
        counts.byteOffset,
        columnsAt,
        table.byteOffset,
        classes,
        out.byteOffset,
      );
      addTile(scores, first, rows, out);
    }
    return faults > 0;
  };
}

/** Adds Σ peak - ((x - mean) · sharpness)², over each row's known values, to the scores. */
export function normalRowSums(
  ...tables: [means: Matrix, sharpness: Matrix, peaks: Matrix]
): (X: Matrix, scores: Matrix) => void {
  const [cols, classes] = [tables[0].cols, even(tables[0].rows)];
  const tileRows = Math.min(TILE_ROWS, Math.ceil(TILE_CELLS / cols));
  const size = [Float64Array, cols * classes] as const;
  const workspace = kept(tables.length * cols * classes, (allocate) => {
    const space = allocate(rowSumsKernel, {
      tile: [Float64Array, tileRows * cols],
      means: size,
      sharpness: size,
      peaks: size,
      out: [Float64Array, tileRows * classes],
    });
    for (const [at, target] of [space.means, space.sharpness, space.peaks].entries()) putTable(target, tables[at]);
    return space;
  });
  return (X, scores) => {
    const { kernel, tile, means, sharpness, peaks, out } = workspace();
    for (let first = 0; first < X.rows; first += tileRows) {
      const rows = Math.min(tileRows, X.rows - first);
      tile.set(X.data.subarray(first * cols, (first + rows) * cols));
      kernel.normalRows(
        tile.byteOffset,
        rows,
        cols,
        means.byteOffset,
        sharpness.byteOffset,
        peaks.byteOffset,
        classes,
        out.byteOffset,
      );
      addTile(scores, first, rows, out);
    }
  };
}

function even(classes: number): number {
  return classes + (classes % 2);
}

/** The kernel reads a column's classes together, in pairs. */
function putTable(target: Float64Array, { rows, cols, data }: Matrix): void {
  for (let label = 0; label < rows; label++) {
    for (let column = 0; column < cols; column++) target[column * even(rows) + label] = data[label * cols + column];
  }
}

function addTile(scores: Matrix, first: number, rows: number, tile: Float64Array): void {
  const [{ cols, data }, stride] = [scores, even(scores.cols)];
  for (let row = 0; row < rows; row++) {
    for (let label = 0; label < cols; label++) data[(first + row) * cols + label] += tile[row * stride + label];
  }
}
