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

/** Where a cluster's distances to the lower ones start. */
const startOf = (cluster: number) => (cluster * (cluster - 1)) >>> 1;

export class DistanceTable implements Clusters {
  /** The clusters that are left, in rising order. */
  left: Int32Array;
  readonly #cells: Float64Array;
  readonly #sizes: Float64Array;
  readonly #rule: LinkageRule;

  constructor(distances: RowDistances, linkage: Linkage) {
    const { rows } = distances;
    this.#cells = allocating(startOf(rows), () => new Float64Array(startOf(rows)));
    for (let row = 1; row < rows; row++) this.#cells.set(checkDistances(distances.from(row, row)), startOf(row));
    this.left = indices(rows);
    this.#sizes = new Float64Array(rows).fill(1);
    this.#rule = LINKAGES[linkage];
  }

  distance(a: number, b: number): number {
    return a === b ? 0 : this.#cells[cellOf(a, b)];
  }

  nearest(cluster: number, favourite?: number): number {
    const [cells, left] = [this.#cells, this.left];
    let nearest = favourite ?? left[left[0] === cluster ? 1 : 0];
    let least = cells[cellOf(cluster, nearest)];
    for (let at = 0; at < left.length; at++) {
      const other = left[at];
      if (other === cluster) continue;
      const distance = cells[cellOf(cluster, other)];
      if (distance < least) {
        least = distance;
        nearest = other;
      }
    }
    return nearest;
  }

  merge(gone: number, kept: number): void {
    const [cells, sizes, { merged }] = [this.#cells, this.#sizes, this.#rule];
    const place = this.left.indexOf(gone);
    const left = this.left.copyWithin(place, place + 1).subarray(0, -1);
    const between = this.distance(gone, kept);
    for (let at = 0; at < left.length; at++) {
      const other = left[at];
      if (other === kept) continue;
      const cell = cellOf(kept, other);
      cells[cell] = merged(cells[cellOf(gone, other)], cells[cell], between, sizes[gone], sizes[kept], sizes[other]);
    }
    sizes[kept] += sizes[gone];
    this.left = left;
  }
}

function cellOf(a: number, b: number): number {
  return a > b ? startOf(a) + b : startOf(b) + a;
}
