/** Each row's nearest centre, the first in a tie. Low precision rules centres out, and float64 decides what is left. */
import type { Matrix } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import { DenseTiles } from "./dense-tiles.js";
import { exactDistances, type SquaredDistance } from "./exact-distances.js";
import type { PointSet } from "./point-set.js";
import { SparseTiles } from "./sparse-tiles.js";
import type { Tiles } from "./tiles.js";

export function tilesOf(set: PointSet): Tiles {
  return isSparse(set.X) ? new SparseTiles(set, set.X) : new DenseTiles(set, set.X);
}

/** It lasts until the centres move, or the tiles are aimed again. */
export class CentreSearch {
  readonly exact: SquaredDistance;
  readonly tiles: Tiles;
  readonly #count: number;

  constructor(tiles: Tiles, centres: Matrix) {
    this.exact = exactDistances(tiles.set.X, centres);
    this.tiles = tiles;
    this.#count = centres.rows;
    tiles.aimAt(centres, true);
  }

  /**
   * For the tile's first `rows` rows, fills `tiles.space.labels`, and `tiles.space.margins` with how much farther all
   * other centres are at least, in scaled units. `rowAt` says which row is at a position in the tile.
   */
  scan(rows: number, rowAt: (at: number) => number): void {
    const { error, width, space } = this.tiles;
    const { kernel, scores, rowNorms, norms, labels, uppers, margins, list: doubts } = space;
    this.tiles.score(rows);
    const count = kernel.nearestTwo(
      scores.byteOffset,
      rows,
      this.#count,
      width,
      rowNorms.byteOffset,
      norms.byteOffset,
      (2 * error) / Math.max(1 - error, 0),
      labels.byteOffset,
      uppers.byteOffset,
      margins.byteOffset,
      doubts.byteOffset,
    );
    for (let doubt = 0; doubt < count; doubt++)
      labels[doubts[doubt]] = this.#decide(doubts[doubt], rowAt(doubts[doubt]));
  }

  /** Settles a close call for `row`, which is at position `at` in the scanned tile. */
  #decide(at: number, row: number): number {
    const { scores, uppers } = this.tiles.space;
    let nearest = 0;
    let least = Infinity;
    for (let centre = 0; centre < this.#count; centre++) {
      if (scores[this.tiles.scoreAt(at, centre)] > uppers[at]) continue;
      const distance = this.exact(row, centre);
      if (distance < least) {
        least = distance;
        nearest = centre;
      }
    }
    return nearest;
  }
}
