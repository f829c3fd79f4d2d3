/**
 * Sums of rows by cluster. Each cluster has a line: Σ weight × (row - origin), followed by three figures, which are
 * its weight, its number of rows that have weight, and Σ weight × |row - origin|².
 */
import type { Matrix } from "../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import { gatherRows } from "../kernels/copy.js";
import { tallyKernel } from "../kernels/generated/tally.js";
import { scratch } from "../kernels/workspace.js";
import type { PointSet } from "./point-set.js";

/** Where the figures lie after the sum. */
export const WEIGHT = 0;
export const SIZE = 1;
export const SQUARES = 2;
export const FIGURES = 3;

export interface WeightedRows extends PointSet {
  readonly weights?: Float64Array;
}

/** Rising rows, and beside each the cluster that it joined and the one that it left, or -1. */
export interface Moves {
  readonly rows: Int32Array;
  readonly joined: Int32Array;
  readonly left?: Int32Array;
}

const TILE_CELLS = 2048;

export function tally(source: WeightedRows, moves: readonly Moves[], lines: Float64Array): void {
  const { X } = source;
  if (isSparse(X)) for (const some of moves) tallySparse(X, source, some, lines);
  else tallyDense(X, source, moves, lines);
}

function tallyDense({ cols, data }: Matrix, source: WeightedRows, moves: readonly Moves[], lines: Float64Array): void {
  // Even, since V8 copies shared memory a byte at a time unless both sides are aligned to eight.
  const capacity = 2 * Math.ceil(TILE_CELLS / cols / 2);
  const { kernel, tile, origin, weights, gainers, losers, sums } = scratch(tallyKernel, {
    tile: [Float64Array, capacity * cols],
    origin: [Float64Array, cols],
    weights: [Float64Array, capacity],
    gainers: [Int32Array, capacity],
    losers: [Int32Array, capacity],
    sums: [Float64Array, lines.length],
  });
  origin.set(source.origin);
  sums.set(lines);
  weights.fill(1);
  for (const { rows, joined, left } of moves) {
    for (let from = 0; from < rows.length; from += capacity) {
      const list = rows.subarray(from, from + capacity);
      gatherRows(data, cols, list, tile);
      gainers.set(joined.subarray(from, from + capacity));
      if (source.weights) gatherRows(source.weights, 1, list, weights);
      if (left) losers.set(left.subarray(from, from + capacity));
      else losers.fill(-1);
      kernel.moveRows(list.length, cols);
    }
  }
  lines.set(sums);
}

function tallySparse(X: SparseMatrix, { weights }: WeightedRows, { rows, joined, left }: Moves, lines: Float64Array) {
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    addSparseRow(X, row, weight, lines, joined[at]);
    if (left && left[at] >= 0) addSparseRow(X, row, -weight, lines, left[at]);
  }
}

function addSparseRow(X: SparseMatrix, row: number, weight: number, lines: Float64Array, cluster: number): void {
  const { cols, indptr, indices, values } = X;
  const line = cluster * (cols + FIGURES);
  let square = 0;
  for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) {
    const value = values[at];
    lines[line + indices[at]] += weight * value;
    square += value * value;
  }
  lines[line + cols + WEIGHT] += weight;
  lines[line + cols + SIZE] += Math.sign(weight);
  lines[line + cols + SQUARES] += weight * square;
}
