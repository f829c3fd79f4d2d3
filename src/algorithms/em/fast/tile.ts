/** A few rows at a time in the kernel's memory: their scores, their responsibilities and the sums that the M-step needs. */
import { gaussiansKernel } from "../../../compute/kernels/generated/gaussians.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { panelsLength, totalsLength } from "../../../compute/linalg/scatter.js";
import type { Matrix } from "../../../data/matrix.js";
import type { Densities } from "../mixture.js";

/** An odd number of cache lines long, so that a tile's columns do not compete for the same cache sets. */
export const TILE_ROWS = 120;
const BYTES = Float64Array.BYTES_PER_ELEMENT;
const LINE_BYTES = TILE_ROWS * BYTES;
/** The kernel scores this many rows together. */
const GROUP_ROWS = 8;
const LARGE_PRODUCT = 1e200;

/** How many numbers one component's sums take: an even number, to keep vectors aligned. The last is its count. */
export function sumsLength(cols: number, isDiagonal: boolean): number {
  return (isDiagonal ? 2 * cols : totalsLength(cols)) + 2;
}

function spaceFor({ means, factors }: Densities, isDiagonal: boolean, withSums: boolean) {
  const { rows: components, cols } = means;
  return scratch(gaussiansKernel, {
    tile: [Float64Array, TILE_ROWS * cols],
    columns: [Float64Array, TILE_ROWS * cols],
    gaps: [Float64Array, GROUP_ROWS * (cols + 1)],
    scores: [Float64Array, TILE_ROWS * components],
    summary: [Float64Array, TILE_ROWS * 3],
    means: [Float64Array, means.data.length],
    factors: [Float64Array, factors.data.length],
    panels: [Float64Array, withSums ? panelsLength(TILE_ROWS, cols) : 0],
    sums: [Float64Array, withSums ? components * sumsLength(cols, isDiagonal) : 0],
  });
}

/** Valid until this thread makes another. */
export class Tile {
  readonly #space: ReturnType<typeof spaceFor>;
  readonly #densities: Densities;
  readonly #isDiagonal: boolean;
  #rows = 0;

  constructor(densities: Densities, isDiagonal: boolean, withSums: boolean) {
    this.#space = spaceFor(densities, isDiagonal, withSums);
    this.#densities = densities;
    this.#isDiagonal = isDiagonal;
    this.#space.means.set(densities.means.data);
    this.#space.factors.set(densities.factors.data);
    this.#space.sums.fill(0);
  }

  /** What `accumulate` has added up, component after component. */
  get sums(): Float64Array {
    return this.#space.sums;
  }

  load({ cols, data }: Matrix, start: number, end: number): void {
    const { kernel, tile, columns } = this.#space;
    this.#rows = end - start;
    tile.set(data.subarray(start * cols, end * cols));
    kernel.toColumns(tile.byteOffset, this.#rows, cols, columns.byteOffset, LINE_BYTES);
  }

  /** Each cell becomes log(weight × density). */
  score(): void {
    const { kernel, columns, gaps, scores, means, factors } = this.#space;
    const { peaks } = this.#densities;
    const [rows, cols] = [this.#rows, this.#densities.means.cols];
    for (let at = 0; at < peaks.length; at++) {
      const mean = means.byteOffset + at * cols * BYTES;
      const factor = factors.byteOffset + at * this.#densities.factors.cols * BYTES;
      const line = scores.byteOffset + at * LINE_BYTES;
      if (this.#isDiagonal)
        kernel.scoreDiagonal(columns.byteOffset, LINE_BYTES, rows, cols, mean, factor, peaks[at], line);
      else kernel.scoreFull(columns.byteOffset, LINE_BYTES, rows, cols, mean, factor, peaks[at], gaps.byteOffset, line);
    }
  }

  /** Bayes' rule: each cell becomes a responsibility, or 0 if that is below `negligible`. */
  share(negligible: number): void {
    const { kernel, scores, summary } = this.#space;
    kernel.toShares(
      scores.byteOffset,
      LINE_BYTES,
      this.#rows,
      this.#densities.peaks.length,
      negligible,
      summary.byteOffset,
    );
  }

  /** Each row's responsibility goes wholly to its label. */
  assign(labels: Int32Array, start: number): void {
    const { scores } = this.#space;
    scores.fill(0);
    for (let row = 0; row < this.#rows; row++) scores[labels[start + row] * TILE_ROWS + row] = 1;
  }

  accumulate(): void {
    const { kernel, tile, columns, scores, means, panels, sums } = this.#space;
    const { rows: components, cols } = this.#densities.means;
    const length = sums.length / components;
    for (let at = 0; at < components; at++) {
      const mean = means.byteOffset + at * cols * BYTES;
      const shares = scores.byteOffset + at * LINE_BYTES;
      const totals = sums.byteOffset + at * length * BYTES;
      sums[(at + 1) * length - 1] += this.#isDiagonal
        ? kernel.addDiagonal(columns.byteOffset, LINE_BYTES, this.#rows, cols, mean, shares, totals)
        : kernel.addFull(tile.byteOffset, this.#rows, cols, mean, shares, panels.byteOffset, totals);
    }
  }

  copyCells(target: Float64Array, start: number): void {
    const { scores } = this.#space;
    const components = this.#densities.peaks.length;
    for (let row = 0, to = start * components; row < this.#rows; row++) {
      for (let at = 0; at < components; at++) target[to++] = scores[at * TILE_ROWS + row];
    }
  }

  copyLabels(labels: Int32Array, start: number): void {
    const { summary } = this.#space;
    for (let row = 0; row < this.#rows; row++) labels[start + row] = summary[2 * TILE_ROWS + row];
  }

  copyLogDensities(target: Float64Array, start: number): void {
    const { summary } = this.#space;
    for (let row = 0; row < this.#rows; row++) target[start + row] = summary[row] + Math.log(summary[TILE_ROWS + row]);
  }

  /** The sum of the rows' log densities. Each row's total is at most the number of components, so many share one log. */
  logLikelihood(): number {
    const { summary } = this.#space;
    let [logs, product] = [0, 1];
    for (let row = 0; row < this.#rows; row++) {
      logs += summary[row];
      product *= summary[TILE_ROWS + row];
      if (product < LARGE_PRODUCT) continue;
      logs += Math.log(product);
      product = 1;
    }
    return logs + Math.log(product);
  }
}
