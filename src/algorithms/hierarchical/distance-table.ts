/** The table of the textbooks: a distance for each pair of clusters, rewritten after each merge. */
import { checkDistances, type RowDistances } from "../../compute/geometry/row-distances.js";
import { LimitError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { indices } from "../../data/vector.js";
import { Triangle } from "./fast/triangle.js";
import { type Clusters, type Linkage, mergedDistance } from "./linkages.js";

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

const UNKNOWN = -1;

export class DistanceTable implements Clusters {
  /** The clusters that are left, in rising order. */
  left: Int32Array;
  readonly #table: Triangle;
  readonly #sizes: Float64Array;
  readonly #linkage: Linkage;
  /** Each cluster's nearest, the lowest in a tie, and the distance to it. It is forgotten when a merge may change it. */
  readonly #nearest: Int32Array;
  readonly #least: Float64Array;
  /** Room for two clusters' distances to those that are left. */
  readonly #fromKept: Float64Array;
  readonly #fromGone: Float64Array;

  constructor(distances: RowDistances, linkage: Linkage) {
    const { rows } = distances;
    this.left = indices(rows);
    this.#table = new Triangle(rows);
    this.#sizes = new Float64Array(rows).fill(1);
    this.#linkage = linkage;
    this.#nearest = new Int32Array(rows);
    this.#least = new Float64Array(rows).fill(Infinity);
    this.#fromKept = new Float64Array(rows);
    this.#fromGone = new Float64Array(rows);
    for (let row = 1; row < rows; row++) this.#add(row, checkDistances(distances.from(row, row)));
  }

  distance(a: number, b: number): number {
    return a === b ? 0 : this.#table.get(a, b);
  }

  nearest(cluster: number, favourite?: number): number {
    if (this.#nearest[cluster] === UNKNOWN) {
      this.#table.read(cluster, this.left, this.#fromKept);
      this.#findNearest(cluster, this.left, this.#fromKept);
    }
    const isTied = favourite !== undefined && this.distance(cluster, favourite) === this.#least[cluster];
    return isTied ? favourite : this.#nearest[cluster];
  }

  merge(gone: number, kept: number): void {
    const place = this.left.indexOf(gone);
    const left = this.left.copyWithin(place, place + 1).subarray(0, -1);
    const linkage = this.#linkage;
    const between = this.distance(gone, kept);
    const sizes = this.#sizes;
    const nearest = this.#nearest;
    const least = this.#least;
    const fromGone = this.#fromGone;
    const fromKept = this.#fromKept;
    this.#table.read(gone, left, fromGone);
    this.#table.read(kept, left, fromKept);
    for (let at = 0; at < left.length; at++) {
      const other = left[at];
      fromKept[at] = mergedDistance(
        linkage,
        fromGone[at],
        fromKept[at],
        between,
        sizes[gone],
        sizes[kept],
        sizes[other],
      );
      if (nearest[other] === gone || nearest[other] === kept || fromKept[at] <= least[other]) nearest[other] = UNKNOWN;
    }
    this.#table.write(kept, left, fromKept);
    this.#findNearest(kept, left, fromKept);
    sizes[kept] += sizes[gone];
    this.left = left;
  }

  #add(row: number, toLower: Float64Array): void {
    const lower = this.left.subarray(0, row);
    const least = this.#least;
    this.#table.write(row, lower, toLower);
    this.#findNearest(row, lower, toLower);
    for (let other = 0; other < row; other++) {
      if (toLower[other] >= least[other]) continue;
      least[other] = toLower[other];
      this.#nearest[other] = row;
    }
  }

  #findNearest(cluster: number, others: Int32Array, distances: Float64Array): void {
    let nearest = others[0] === cluster ? others[others.length > 1 ? 1 : 0] : others[0];
    let least = Infinity;
    for (let at = 0; at < others.length; at++) {
      if (distances[at] < least && others[at] !== cluster) {
        least = distances[at];
        nearest = others[at];
      }
    }
    this.#nearest[cluster] = nearest;
    this.#least[cluster] = least;
  }
}
