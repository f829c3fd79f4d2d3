/** Rows against centres, a tile of rows at a time. Low precision rules centres out, and float64 decides what is left. */
import { type Matrix, rowOf } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import { roundUpToFour } from "../linalg/multiply.js";
import { exactDistances } from "./exact-distances.js";
import type { PointSet } from "./point-set.js";
import type { RowForm } from "./row-forms.js";
import { tileSpace } from "./tile-space.js";

/** A tile's rows and scores take about this many floats, so that they stay in the nearer caches. */
const TILE_FLOATS = 16_384;
const MAX_TILE_ROWS = 1024;
/** A centre with a larger squared norm could overflow float32. */
const MAX_NORM = 1e36;

export type Tiles = ReturnType<typeof tilesOf>;

/**
 * It lasts until the centres move, or this thread makes other tiles. Squared norms are multiplied by `shrink`, which
 * by default takes the error off every score in advance, as `findNearest` needs.
 */
export function tilesOf({ X, origin }: PointSet, form: RowForm, centres: Matrix, shrink = 1 - form.error) {
  const width = roundUpToFour(centres.rows);
  const capacity = Math.min(MAX_TILE_ROWS, 8 * Math.ceil(TILE_FLOATS / 8 / (2 * form.slots + width + 1)));
  const space = tileSpace(capacity, form.slots, X.cols, width, isSparse(X) ? 0 : X.cols);
  const { kernel, source, norms, scores, labels, uppers, list: doubts } = space;
  space.origin.set(origin);
  if (width > centres.rows) space.centres.fill(0);
  for (let centre = 0; centre < centres.rows; centre++) {
    source.set(rowOf(centres, centre));
    const norm = form.place(space, centre);
    // Minus infinity makes every row a close call, for float64 to decide.
    norms[centre] = norm < MAX_NORM ? norm * shrink : -Infinity;
    if (norm < MAX_NORM) continue;
    source.set(origin);
    form.place(space, centre);
  }
  const exact = exactDistances(X, centres);
  /** The position in `scores` of a tile's row and a centre. */
  const scoreAt = (at: number, centre: number) => (at & ~7) * width + centre * 8 + (at & 7);

  /**
   * For the tile's first rows, fills `labels` with the nearest centre, the first in a tie, and `margins` with how much
   * farther all others are at least, in scaled units. `rowAt` says which row is at a position in the tile.
   */
  function findNearest(rows: number, rowAt: (at: number) => number): void {
    form.score(space, rows, shrink);
    const count = kernel.nearestTwo(rows, centres.rows, width, (2 * form.error) / Math.max(shrink, 0));
    for (let doubt = 0; doubt < count; doubt++) {
      const at = doubts[doubt];
      labels[at] = 0;
      for (let centre = 0, least = Infinity; centre < centres.rows; centre++) {
        const distance = scores[scoreAt(at, centre)] > uppers[at] ? Infinity : exact(rowAt(at), centre);
        if (distance < least) [least, labels[at]] = [distance, centre];
      }
    }
  }

  return { capacity, width, space, exact, scoreAt, findNearest };
}
