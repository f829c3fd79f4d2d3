/** The symmetric rank-k update: covariance matrices and Hessians in half the work of a general product. */
import { type Matrix, matrix } from "../../data/matrix.js";
import { productsKernel } from "../kernels/generated/products.js";
import { scratch } from "../kernels/workspace.js";
import { PANEL, roundUpToFour } from "./multiply.js";

export interface ScatterOptions {
  /** Subtracted from each row before anything is multiplied, so that no digits cancel. */
  readonly centre?: Float64Array;
  /** One for each row, none negative. A row of weight 0 costs almost nothing. */
  readonly weights?: Float64Array;
}

export interface Scatter {
  /** Σ w (x - centre)(x - centre)ᵀ. */
  readonly products: Matrix;
  /** Σ w (x - centre). */
  readonly sums: Float64Array;
}

export const TILE_ROWS = 128;

/** Runs on the calling thread, so a chunk of a threaded task may call it on its own rows. */
export function scatter(points: Matrix, options: ScatterOptions = {}): Scatter {
  const totals = new Float64Array(totalsLength(points.cols));
  addScatter(totals, points, options);
  return unpackTotals(totals, points.cols);
}

/** Adds more rows to running totals, which are kept in the kernel's own layout. */
export function addScatter(running: Float64Array, { rows, cols, data }: Matrix, options: ScatterOptions): void {
  const { kernel, tile, centre, weights, panels, totals } = scratch(productsKernel, {
    tile: [Float64Array, TILE_ROWS * cols],
    centre: [Float64Array, cols],
    weights: [Float64Array, TILE_ROWS],
    panels: [Float64Array, panelsLength(TILE_ROWS, cols)],
    totals: [Float64Array, running.length],
  });
  const addresses = [centre.byteOffset, weights.byteOffset, panels.byteOffset, totals.byteOffset] as const;
  totals.set(running);
  centre.fill(0).set(options.centre ?? []);
  weights.fill(1);
  for (let start = 0; start < rows; start += TILE_ROWS) {
    const end = Math.min(start + TILE_ROWS, rows);
    tile.set(data.subarray(start * cols, end * cols));
    if (options.weights) weights.set(options.weights.subarray(start, end));
    kernel.rankUpdate(tile.byteOffset, end - start, cols, ...addresses);
  }
  running.set(totals);
}

/** The room in which the kernel packs a tile: each panel has two spare rows. */
export function panelsLength(rows: number, cols: number): number {
  return (rows + 2) * roundUpToFour(cols);
}

/** The kernel's totals are the sums, and then the 4 x 4 blocks of the products' lower triangle. */
export function totalsLength(cols: number): number {
  return blockRowStart(roundUpToFour(cols) / PANEL, cols);
}

export function unpackTotals(totals: Float64Array, cols: number): Scatter {
  const products = matrix(cols, cols);
  for (let i = 0; i < cols; i++) {
    const first = blockRowStart(i >> 2, cols) + 4 * (i & 3);
    for (let j = 0; j <= i; j++) {
      products.data[i * cols + j] = products.data[j * cols + i] = totals[first + 16 * (j >> 2) + (j & 3)];
    }
  }
  return { products, sums: totals.slice(0, cols) };
}

function blockRowStart(blockRow: number, cols: number): number {
  return roundUpToFour(cols) + 8 * blockRow * (blockRow + 1);
}
