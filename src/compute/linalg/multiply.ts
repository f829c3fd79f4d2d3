import { type Matrix, matrix } from "../../data/matrix.js";
import { copyRun } from "../kernels/copy.js";
import { productsKernel } from "../kernels/generated/products.js";
import { scratch } from "../kernels/workspace.js";
import { rowRange } from "./rows.js";

/** Kernels take vectors four at a time, interleaved, as a panel. */
export const PANEL = 4;

/** Each side's tile is about this many numbers, so that both stay in the second-level cache. */
const TILE_CELLS = 16_384;
const MAX_TILE_ROWS = 256;
/** Long rows overflow the cache rather than be copied again for every few products. */
const MIN_TILE_ROWS = 32;

/**
 * left × rightᵀ: the dot product of each row of `left`, less `centre` if given, with each row of `right`. It can
 * report negative values in `left`, while they are in the cache.
 */
export function rowProducts(left: Matrix, right: Matrix, centre?: Float64Array, onNegative?: () => void): Matrix {
  const { cols } = left;
  const result = matrix(left.rows, right.rows);
  const leftTile = tileRows(cols);
  const rightTile = Math.min(Math.max(leftTile, MIN_TILE_ROWS), roundUpToFour(right.rows));
  const { kernel, rows, panels, origin, out } = scratch(productsKernel, {
    rows: [Float64Array, leftTile * cols],
    panels: [Float64Array, rightTile * cols],
    origin: [Float64Array, cols],
    out: [Float64Array, leftTile * rightTile],
  });
  if (centre) origin.set(centre);
  for (let j = 0; j < right.rows; j += rightTile) {
    const width = Math.min(rightTile, right.rows - j);
    toPanels(rowRange(right, j, j + width), panels);
    for (let i = 0; i < left.rows; i += leftTile) {
      const height = Math.min(leftTile, left.rows - i);
      rows.set(left.data.subarray(i * cols, (i + height) * cols));
      if (onNegative && kernel.hasNegative(rows.byteOffset, height * cols)) onNegative();
      if (centre) kernel.subtractFromRows(rows.byteOffset, height, cols, origin.byteOffset);
      kernel.products(rows.byteOffset, roundUpToFour(height), panels.byteOffset, width, cols, out.byteOffset);
      copyBlock(out, height, width, result, i * right.rows + j);
    }
  }
  return result;
}

function copyBlock(block: Float64Array, height: number, width: number, { cols, data }: Matrix, to: number): void {
  if (width === cols) data.set(block.subarray(0, height * width), to);
  else for (let row = 0; row < height; row++) copyRun(block, row * width, (row + 1) * width, data, to + row * cols);
}

/** How many rows of this length to copy into a kernel at a time. */
function tileRows(cols: number): number {
  return Math.min(MAX_TILE_ROWS, roundUpToFour(TILE_CELLS / Math.max(cols, 1)));
}

/** Writes the vectors, which are rows, side by side in `lanes` columns. Spare lanes are 0. */
export function interleave({ rows, cols, data }: Matrix, lanes: number, target: Float64Array): void {
  for (let at = 0; at < cols; at++) {
    for (let lane = 0; lane < lanes; lane++) target[at * lanes + lane] = lane < rows ? data[lane * cols + at] : 0;
  }
}

export function toPanels(
  vectors: Matrix,
  panels: Float64Array = new Float64Array(roundUpToFour(vectors.rows) * vectors.cols),
): Float64Array {
  for (let row = 0; row < vectors.rows; row += PANEL) {
    interleave(rowRange(vectors, row, row + PANEL), PANEL, panels.subarray(row * vectors.cols));
  }
  return panels;
}

/** Writes a panel to four rows. */
export function fromPanel(panel: Float64Array, { cols, data }: Matrix): void {
  for (let at = 0, from = 0; at < cols; at++, from += PANEL) {
    data[at] = panel[from];
    data[at + cols] = panel[from + 1];
    data[at + 2 * cols] = panel[from + 2];
    data[at + 3 * cols] = panel[from + 3];
  }
}

export function roundUpToFour(count: number): number {
  return Math.ceil(count / 4) * 4;
}
