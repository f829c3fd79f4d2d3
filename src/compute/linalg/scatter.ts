/** The symmetric rank-k update: covariance matrices and Hessians in half the work of a general product. */
import { type Matrix, matrix } from "../../data/matrix.js";
import { addressOf } from "../kernels/copy.js";
import { COST } from "../threads/costs.js";
import { heldTask, onePass } from "./held-rows.js";
import { PANEL, roundUpToFour } from "./multiply.js";

export interface ScatterOptions {
  /** Subtracted from each row before anything is multiplied, so that no digits cancel. */
  readonly centre?: Float64Array;
  /** One for each row, none negative. A row of weight 0 costs almost nothing. */
  readonly weights?: Float64Array;
  /** One for each row, for a second sum in the same pass, and what to take from each. */
  readonly factors?: Float64Array;
  readonly level?: number;
}

export interface Scatter {
  /** Σ w (x - centre)(x - centre)ᵀ. */
  readonly products: Matrix;
  /** Σ w (x - centre). */
  readonly sums: Float64Array;
}

const TILE_ROWS = 128;

export const scatterTask = /* @__PURE__ */ heldTask(
  "scatter",
  ({ weights, factors, level = 0 }: ScatterOptions) =>
    (chunk) => {
      const { kernel, start, rows, cols, vectors: centre, totals, spare } = chunk;
      const rest = [centre.byteOffset, spare.byteOffset, addressOf(spare, TILE_ROWS), totals.byteOffset] as const;
      const mixed = totals.subarray(totalsLength(cols));
      for (let row = start; row < start + rows; row += TILE_ROWS) {
        const [tile, height] = [chunk.cells + 8 * (row - start) * cols, Math.min(TILE_ROWS, start + rows - row)];
        if (weights) spare.set(weights.subarray(row, row + height));
        else spare.fill(1, 0, height);
        kernel.rankUpdate(tile, height, cols, ...rest);
        if (!factors) continue;
        for (let at = 0; at < height; at++) spare[at] = factors[row + at] - level;
        mixed[cols] += kernel.tileAdd(tile, height, cols, spare.byteOffset, mixed.byteOffset);
      }
    },
);

/** `mixed` is Σ factor × (x - centre), and then Σ factor. */
export function scatter(points: Matrix, { centre, ...input }: ScatterOptions = {}): Scatter & { mixed: Float64Array } {
  const { rows, cols } = points;
  const [totals, spare] = [totalsLength(cols) + cols + 1, TILE_ROWS + panelsLength(TILE_ROWS, cols)];
  // The update takes the centre away as it packs the rows, which is quicker, but the second sum reads them as they lie.
  const [origin, packedFrom = new Float64Array(cols)] = input.factors ? [centre] : [undefined, centre];
  const room = { vectors: cols, totals, spare, perRow: 0, minRows: TILE_ROWS, ms: scatterMs(rows, cols), origin };
  const found = onePass(points, room, scatterTask, input, packedFrom);
  return { ...unpackTotals(found, cols), mixed: found.slice(totalsLength(cols)) };
}

export const roughScatterTask = /* @__PURE__ */ heldTask("roughScatter", () => (chunk) => {
  const { kernel, cells, rows, cols, vectors: centre, totals, spare } = chunk;
  const squares = addressOf(totals, totalsLength(cols));
  kernel.roughUpdate(cells, rows, cols, centre.byteOffset, spare.byteOffset, totals.byteOffset, squares);
});

/** A few times quicker for many columns. The sums and the diagonal are exact, and the rest have four or five digits. */
export function roughScatter(points: Matrix, { centre }: { readonly centre: Float64Array }): Scatter {
  const { rows, cols } = points;
  const [length, eights] = [totalsLength(cols), Math.ceil(cols / 8)];
  const sizes = { vectors: cols, totals: length + cols, spare: 16 + 26 * eights, perRow: 2 * eights };
  const room = { ...sizes, minRows: TILE_ROWS, ms: scatterMs(rows, cols) / 3 };
  const totals = onePass(points, room, roughScatterTask, undefined, centre);
  const rough = unpackTotals(totals, cols);
  for (let at = 0; at < cols; at++) rough.products.data[at * (cols + 1)] = totals[length + at];
  return rough;
}

/** The time that one core takes. */
export function scatterMs(rows: number, cols: number): number {
  return rows * totalsLength(cols) * COST.blockProduct;
}

/** The room in which the kernel packs a tile: each panel has two spare rows. */
export function panelsLength(rows: number, cols: number): number {
  return (rows + 2) * roundUpToFour(cols);
}

/** The kernel's totals are the sums, and then the 4 x 4 blocks of the products' lower triangle, each transposed. */
export function totalsLength(cols: number): number {
  return blockRowStart(roundUpToFour(cols) / PANEL, cols);
}

export function unpackTotals(totals: Float64Array, cols: number): Scatter {
  const products = matrix(cols, cols);
  for (let i = 0; i < cols; i++) {
    const first = blockRowStart(i >> 2, cols) + (i & 3);
    for (let j = 0; j <= i; j++) {
      products.data[i * cols + j] = products.data[j * cols + i] = totals[first + 4 * j];
    }
  }
  return { products, sums: totals.slice(0, cols) };
}

function blockRowStart(blockRow: number, cols: number): number {
  return roundUpToFour(cols) + 8 * blockRow * (blockRow + 1);
}
