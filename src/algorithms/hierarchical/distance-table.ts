/** The table of the textbooks: a distance for each pair of clusters, rewritten after each merge. */
import { checkDistances, type RowDistances } from "../../compute/geometry/row-distances.js";
import { LimitError } from "../../data/errors.js";
import { allocating } from "../../data/exhaustion.js";
import { say, setting } from "../../data/message.js";
import { indices } from "../../data/vector.js";
import { type Clusters, LINKAGES, type Linkage, type LinkageRule } from "./linkages.js";

/** Their table takes 1.6 GB. */
const MAX_ROWS = 20_000;

export function checkTableFits(linkage: Linkage, rows: number): void {
  if (rows <= MAX_ROWS) return;
  const [most, given] = [MAX_ROWS, rows].map((count) => count.toLocaleString("en"));
  const problem = `The ${linkage} linkage keeps a distance for each pair of rows, so it takes at most ${most} rows, not ${given}`;
  throw new LimitError(
    say`${problem}. Use a sample, or ${setting("linkage", "ward")} or ${setting("linkage", "single")}, which have no limit.`,
  );
}

/**
 * The lower triangle is stored in bands of four rows, column by column. Half of a cluster's distances lie down a
 * column, and in plain rows each of those would be a separate trip to memory.
 */
const BAND = 4;

function cellOf(a: number, b: number): number {
  const row = Math.max(a, b);
  const band = row >> 2;
  return 8 * band * (band + 1) + BAND * (a + b - row) + (row & 3);
}

const UNKNOWN = -1;

export class DistanceTable implements Clusters {
  /** The clusters that are left, in rising order. */
  left: Int32Array;
  readonly #cells: Float64Array;
  readonly #sizes: Float64Array;
  readonly #rule: LinkageRule;
  /** Each cluster's nearest, the lowest in a tie, and the distance to it. It is forgotten when that one merges. */
  readonly #nearest: Int32Array;
  readonly #least: Float64Array;

  constructor(distances: RowDistances, linkage: Linkage) {
    const { rows } = distances;
    const count = cellOf(rows + BAND, 0);
    this.#cells = allocating(count, () => new Float64Array(count));
    this.left = indices(rows);
    this.#sizes = new Float64Array(rows).fill(1);
    this.#rule = LINKAGES[linkage];
    this.#nearest = new Int32Array(rows);
    this.#least = new Float64Array(rows).fill(Infinity);
    for (let row = 1; row < rows; row++) this.#fill(row, checkDistances(distances.from(row, row)));
  }

  #fill(row: number, toLower: Float64Array): void {
    const [cells, nearest, least] = [this.#cells, this.#nearest, this.#least];
    for (let other = 0, cell = cellOf(row, 0); other < row; other++, cell += BAND) {
      const distance = toLower[other];
      cells[cell] = distance;
      if (distance < least[other]) {
        least[other] = distance;
        nearest[other] = row;
      }
      if (distance < least[row]) {
        least[row] = distance;
        nearest[row] = other;
      }
    }
  }

  distance(a: number, b: number): number {
    return a === b ? 0 : this.#cells[cellOf(a, b)];
  }

  nearest(cluster: number, favourite?: number): number {
    if (this.#nearest[cluster] === UNKNOWN) this.#search(cluster);
    const isTied = favourite !== undefined && this.distance(cluster, favourite) === this.#least[cluster];
    return isTied ? favourite : this.#nearest[cluster];
  }

  #search(cluster: number): void {
    const [cells, left] = [this.#cells, this.left];
    let nearest = left[left[0] === cluster ? 1 : 0];
    let least = Infinity;
    for (let at = 0; at < left.length; at++) {
      const other = left[at];
      const distance = cells[cellOf(cluster, other)];
      if (distance < least && other !== cluster) {
        least = distance;
        nearest = other;
      }
    }
    this.#nearest[cluster] = nearest;
    this.#least[cluster] = least;
  }

  merge(gone: number, kept: number): void {
    const [cells, sizes, nearest, least, { merged }] = [
      this.#cells,
      this.#sizes,
      this.#nearest,
      this.#least,
      this.#rule,
    ];
    const place = this.left.indexOf(gone);
    const left = this.left.copyWithin(place, place + 1).subarray(0, -1);
    const between = this.distance(gone, kept);
    [nearest[kept], least[kept]] = [UNKNOWN, Infinity];
    for (let at = 0; at < left.length; at++) {
      const other = left[at];
      if (other === kept) continue;
      const cell = cellOf(kept, other);
      const distance = merged(cells[cellOf(gone, other)], cells[cell], between, sizes[gone], sizes[kept], sizes[other]);
      cells[cell] = distance;
      if (nearest[other] === gone || nearest[other] === kept || distance <= least[other]) nearest[other] = UNKNOWN;
      if (distance < least[kept]) {
        least[kept] = distance;
        nearest[kept] = other;
      }
    }
    sizes[kept] += sizes[gone];
    this.left = left;
  }
}
