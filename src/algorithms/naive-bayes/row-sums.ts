/** The two sums that scoring spends its time in, run tile by tile through SIMD. Tables have a column per class. */
import { rowSumsKernel } from "../../compute/kernels/generated/row-sums.js";
import { kept } from "../../compute/kernels/kept.js";
import { type Matrix, rowOf } from "../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";

const TILE_CELLS = 8192;
const TILE_ROWS = 256;

/**
 * Adds items × table to the scores, skipping gaps and zeros, since 0 · ln 0 must count as 0. Returns whether it met a
 * negative or infinite count.
 */
export function weightedRowSums(perItem: Matrix): (items: Matrix | SparseMatrix, scores: Matrix) => boolean {
  const classes = evenClasses(perItem);
  const capacity = Math.max(TILE_CELLS, perItem.rows);
  const workspace = kept(perItem.data.length, (allocate) => {
    const space = allocate(rowSumsKernel, {
      starts: [Int32Array, TILE_ROWS + 1],
      counts: [Float64Array, capacity],
      columns: [Int32Array, capacity],
      table: [Float64Array, perItem.rows * classes],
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
  const [cols, classes] = [tables[0].rows, evenClasses(tables[0])];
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

function evenClasses({ cols }: Matrix): number {
  return cols + (cols % 2);
}

function putTable(target: Float64Array, table: Matrix): void {
  if (table.cols % 2 === 0) target.set(table.data);
  else for (let row = 0; row < table.rows; row++) target.set(rowOf(table, row), row * evenClasses(table));
}

function addTile(scores: Matrix, first: number, rows: number, tile: Float64Array): void {
  const [{ cols, data }, stride] = [scores, evenClasses(scores)];
  for (let row = 0; row < rows; row++) {
    for (let label = 0; label < cols; label++) data[(first + row) * cols + label] += tile[row * stride + label];
  }
}
