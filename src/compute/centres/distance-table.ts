/**
 * Distances from many rows to a few targets, a tile of rows at a time. They come from dot products, taken from an
 * origin among the targets; a pair that is close enough for that to lose digits is measured directly.
 */
import type { Matrix } from "../../data/matrix.js";
import { isSparse, type SparseMatrix, toDense, toSparse } from "../../data/sparse.js";
import { sum } from "../../data/vector.js";
import { SQUARED, sparseKey } from "../geometry/norms.js";
import type { Points } from "../geometry/points.js";
import { distanceTableKernel } from "../kernels/generated/distance-table.js";
import { scratch } from "../kernels/workspace.js";
import { roundUpToFour, toPanels } from "../linalg/multiply.js";
import { squaredGap, squaredNorm } from "../linalg/rows.js";
import { transposeSparse } from "../linalg/transpose-sparse.js";
import { CANCELLATION } from "./exact-distances.js";
import { pointSet } from "./point-set.js";

/** A tile's rows and distances take about this many numbers, so that they stay in the nearer caches. */
const TILE_CELLS = 8192;
const MIN_TILE_ROWS = 16;

/** For `cosine`, rows and targets must be unit vectors or zeros. It lasts until the next table is made. */
export function distanceTable(X: Points, targets: Points, cosine: boolean): DistanceTable {
  if (isSparse(X)) return new SparseTable(X, isSparse(targets) ? targets : toSparse(targets), cosine);
  return new DenseTable(X, isSparse(targets) ? toDense(targets) : targets, cosine);
}

function workspaceFor(rows: number, width: number, denseCols: number) {
  return scratch(distanceTableKernel, {
    source: [Float64Array, Math.max(rows, width) * denseCols],
    origin: [Float64Array, denseCols],
    panels: [Float64Array, width * denseCols],
    norms: [Float64Array, width],
    rowNorms: [Float64Array, rows],
    table: [Float64Array, rows * width],
    doubts: [Int32Array, rows * width],
    sums: [Float64Array, width],
  });
}

export abstract class DistanceTable {
  /** The most rows in a tile. */
  readonly capacity: number;
  /** The length of a row of `space.table`: the number of targets, padded. */
  readonly width: number;
  readonly space: ReturnType<typeof workspaceFor>;
  readonly #targets: number;
  readonly #cosine: boolean;

  constructor(rows: number, targets: number, denseCols: number, cosine: boolean) {
    this.width = roundUpToFour(targets);
    this.capacity = roundUpToFour(Math.min(rows, Math.max(MIN_TILE_ROWS, TILE_CELLS / (denseCols + this.width))));
    this.space = workspaceFor(this.capacity, this.width, denseCols);
    this.space.norms.fill(1);
    this.#targets = targets;
    this.#cosine = cosine;
  }

  /** Fills `space.table` for a range of rows. Returns their sum of squares, which is finite only if every cell is. */
  fill(start: number, end: number): number {
    const { width } = this;
    const { kernel, table, rowNorms, norms, doubts } = this.space;
    const rows = end - start;
    const cosine = this.#cosine;
    this.multiply(start, rows);
    const squares = sum(rowNorms.subarray(0, rows));
    if (cosine) for (const lengths of [rowNorms, norms]) lengths.fill(1); // Puts a row of zeros 1 from everything.
    const [tableAt, rowNormsAt] = [table.byteOffset, rowNorms.byteOffset];
    const count = kernel.finish(
      tableAt,
      rows,
      width,
      rowNormsAt,
      norms.byteOffset,
      CANCELLATION,
      +cosine,
      doubts.byteOffset,
    );
    for (let at = 0; at < count; at++) {
      const target = doubts[at] % width;
      if (target >= this.#targets) continue;
      const square = this.squaredDistance(start + (doubts[at] - target) / width, target);
      table[doubts[at]] = cosine ? square / 2 : Math.sqrt(square);
    }
    return squares;
  }

  /** Adds the tile's first rows to `space.sums`. */
  addRows(rows: number): void {
    const { kernel, table, sums } = this.space;
    kernel.addRows(table.byteOffset, rows, this.width, sums.byteOffset);
  }

  /** Writes the tile's first rows, without their padding, from `out[start]` on. */
  copyRows(rows: number, out: Float64Array, start: number): void {
    const { width } = this;
    const { table } = this.space;
    const targets = this.#targets;
    if (targets === width) out.set(table.subarray(0, rows * width), start);
    else {
      for (let row = 0, to = start; row < rows; row++) {
        for (let from = row * width, end = from + targets; from < end; from++) out[to++] = table[from];
      }
    }
  }

  /** Fills `space.table` with dot products, and `space.rowNorms`. */
  protected abstract multiply(start: number, rows: number): void;
  protected abstract squaredDistance(row: number, target: number): number;
}

class DenseTable extends DistanceTable {
  readonly #X: Matrix;
  readonly #targets: Matrix;

  constructor(X: Matrix, targets: Matrix, cosine: boolean) {
    super(X.rows, targets.rows, X.cols, cosine);
    this.#X = X;
    this.#targets = targets;
    const { kernel, source, origin, norms, panels } = this.space;
    if (cosine) origin.fill(0);
    else origin.set(pointSet(targets).origin);
    source.set(targets.data);
    kernel.recentre(source.byteOffset, targets.rows, X.cols, origin.byteOffset, norms.byteOffset);
    toPanels({ rows: targets.rows, cols: X.cols, data: source }, panels);
  }

  protected multiply(start: number, rows: number): void {
    const { kernel, source, origin, rowNorms, panels, table } = this.space;
    const { cols, data } = this.#X;
    source.set(data.subarray(start * cols, (start + rows) * cols));
    kernel.recentre(source.byteOffset, rows, cols, origin.byteOffset, rowNorms.byteOffset);
    kernel.multiply(source.byteOffset, roundUpToFour(rows), panels.byteOffset, this.width, cols, table.byteOffset);
  }

  protected squaredDistance(row: number, target: number): number {
    const { cols, data } = this.#X;
    return squaredGap(data, row * cols, this.#targets.data, target * cols, cols);
  }
}

class SparseTable extends DistanceTable {
  readonly #X: SparseMatrix;
  readonly #targets: SparseMatrix;
  /** For each column, the targets that have it, so that a product visits shared columns alone. */
  readonly #byColumn: SparseMatrix;

  constructor(X: SparseMatrix, targets: SparseMatrix, cosine: boolean) {
    super(X.rows, targets.rows, 0, cosine);
    this.#X = X;
    this.#targets = targets;
    this.#byColumn = transposeSparse(targets);
    for (let target = 0; target < targets.rows; target++) {
      this.space.norms[target] = squaredNorm(targets.values, targets.indptr[target], targets.indptr[target + 1]);
    }
  }

  protected multiply(start: number, rows: number): void {
    const { table, rowNorms } = this.space;
    const { indptr, indices, values } = this.#X;
    const { indptr: starts, indices: holders, values: held } = this.#byColumn;
    table.fill(0, 0, rows * this.width);
    for (let row = start, line = 0; row < start + rows; row++, line += this.width) {
      for (let at = indptr[row]; at < indptr[row + 1]; at++) {
        const value = values[at];
        for (let other = starts[indices[at]], end = starts[indices[at] + 1]; other < end; other++) {
          table[line + holders[other]] += value * held[other];
        }
      }
      rowNorms[row - start] = squaredNorm(values, indptr[row], indptr[row + 1]);
    }
  }

  protected squaredDistance(row: number, target: number): number {
    return sparseKey(SQUARED, this.#X, row, this.#targets, target);
  }
}
