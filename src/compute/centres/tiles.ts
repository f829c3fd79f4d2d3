/**
 * Rows in low precision, a tile at a time, as the centres kernel reads them. A row is a run of 8-byte slots, which are
 * copied as float64s.
 */
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import { addressOf, isRange } from "../kernels/copy.js";
import { centresKernel } from "../kernels/generated/centres.js";
import { scratch } from "../kernels/workspace.js";
import { roundUpToFour } from "../linalg/multiply.js";
import type { PointSet } from "./point-set.js";

/** A tile's rows and scores take about this many floats, so that they stay in the nearer caches. */
const TILE_FLOATS = 16_384;
const MAX_TILE_ROWS = 1024;
/** A centre with a larger squared norm could overflow float32. */
const MAX_NORM = 1e36;

/** A rounding for each term of the dot product and of the norm, and a few for narrowing and adding up. */
export function float32Error(terms: number): number {
  return (2 * terms + 16) * 2 ** -24;
}

function workspaceFor(rows: number, slots: number, cols: number, width: number, denseCols: number) {
  return scratch(centresKernel, {
    tile: [Float64Array, rows * slots],
    ends: [Int32Array, rows],
    source: [Float64Array, Math.max(rows * denseCols, cols)],
    origin: [Float64Array, cols],
    panel: [Float32Array, Math.max(8 * roundUpToFour(denseCols), width)],
    centres: [Float32Array, width * cols],
    norms: [Float32Array, width],
    rowNorms: [Float32Array, rows],
    scores: [Float32Array, rows * width],
    list: [Int32Array, rows],
    labels: [Int32Array, rows],
    uppers: [Float32Array, rows],
    margins: [Float32Array, rows],
    weights: [Float32Array, rows],
    costs: [Float32Array, rows],
    lowered: [Float32Array, rows],
  });
}

export abstract class Tiles {
  /** The most rows in a tile, and the kernel's memory. Both are set by `aimAt`, and last until anyone's next one. */
  capacity = 0;
  declare space: ReturnType<typeof workspaceFor>;
  /** The number of centres, padded to a multiple of four. */
  width = 0;
  /** A score is within this share of |x|² + |c|² from the true squared distance. */
  readonly error: number;
  protected shrink = 1;
  readonly set: PointSet;
  /** In the longest row. */
  protected readonly slots: number;

  constructor(set: PointSet, error: number, slots: number) {
    this.set = set;
    this.error = error;
    this.slots = slots;
  }

  /** With `lowerBounds`, the error is taken off every score in advance. */
  aimAt(centres: Matrix = matrix(0, this.set.X.cols), lowerBounds = false): void {
    const { X, origin } = this.set;
    this.width = roundUpToFour(centres.rows);
    this.capacity = Math.min(MAX_TILE_ROWS, 8 * Math.ceil(TILE_FLOATS / 8 / (2 * this.slots + this.width + 1)));
    this.shrink = lowerBounds ? 1 - this.error : 1;
    this.space = workspaceFor(this.capacity, this.slots, X.cols, this.width, isSparse(X) ? 0 : X.cols);
    this.space.origin.set(origin);
    if (this.width > centres.rows) this.space.centres.fill(0);
    for (let centre = 0; centre < centres.rows; centre++) {
      this.space.source.set(rowOf(centres, centre));
      const norm = this.place(centre);
      // Minus infinity makes every row a close call, for float64 to decide.
      this.space.norms[centre] = norm < MAX_NORM ? norm * this.shrink : -Infinity;
      if (norm < MAX_NORM) continue;
      this.space.source.set(origin);
      this.place(centre);
    }
  }

  /** Narrows the centre in `space.source` into `target`, `step` floats apart. Returns its scaled squared norm. */
  protected packLoadedCentre(target: Float32Array, start: number, step: number): number {
    const { X, scale } = this.set;
    const { kernel, source, origin } = this.space;
    return (
      kernel.packCentre(source.byteOffset, X.cols, origin.byteOffset, scale, addressOf(target, start), step) *
      scale *
      scale
    );
  }

  /** The position in `space.scores` of a tile's row and a centre. */
  scoreAt(row: number, centre: number): number {
    return (row & ~7) * this.width + centre * 8 + (row & 7);
  }

  /** Copies the rows that `narrow` has just made into `narrowed`, which holds every row's slots. */
  save(narrowed: Float64Array, start: number, end: number): void {
    narrowed.set(this.space.tile.subarray(0, this.slotOf(end) - this.slotOf(start)), this.slotOf(start));
  }

  /** Fills the tile with a range of saved rows. */
  load(narrowed: Float64Array, start: number, end: number): void {
    this.space.tile.set(narrowed.subarray(this.slotOf(start), this.slotOf(end)));
  }

  /** Fills the tile with the listed rows, which rise. */
  gather(narrowed: Float64Array, rows: Int32Array): void {
    if (isRange(rows)) this.load(narrowed, rows[0], rows[0] + rows.length);
    else this.gatherScattered(narrowed, rows);
  }

  /** Fills the tile from the float64 rows, and returns the sum of their squared distances from the origin. */
  abstract narrow(start: number, end: number): number;
  /** Fills `space.scores` and `space.rowNorms` for the tile's first `rows` rows. */
  abstract score(rows: number): void;
  protected abstract gatherScattered(narrowed: Float64Array, rows: Int32Array): void;
  /** Where a row starts among the slots of all the rows. */
  abstract slotOf(row: number): number;
  /** Puts the centre in `space.source` in its place, and returns its scaled squared norm. */
  protected abstract place(centre: number): number;
}
