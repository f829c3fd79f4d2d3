/** The table of the textbooks: a distance for each pair of clusters, rewritten after each merge. */
import type { Points } from "../../compute/geometry/points.js";
import type { Space } from "../../compute/geometry/space.js";
import { LimitError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { TableRows } from "./fast/table-rows.js";
import { type Clusters, type Linkage, mergedDistance } from "./linkages.js";

/** Their table may take 1.6 GB. */
const MAX_ROWS = 20_000;

function checkTableFits(linkage: Linkage, rows: number): void {
  if (rows <= MAX_ROWS) return;
  const [most, given] = [MAX_ROWS, rows].map((count) => count.toLocaleString("en"));
  const problem = `The ${linkage} linkage keeps a distance for each pair of rows, so it takes at most ${most} rows, not ${given}`;
  throw new LimitError(
    say`${problem}. Use a sample, or ${setting("linkage", "ward")} or ${setting("linkage", "single")}, which have no limit.`,
  );
}

export class DistanceTable implements Clusters {
  readonly #rows: TableRows;
  readonly #linkage: Linkage;

  /** It lasts until the next is made. */
  constructor(space: Space, points: Points, linkage: Linkage) {
    checkTableFits(linkage, points.rows);
    this.#rows = new TableRows(space, points);
    this.#linkage = linkage;
  }

  distance(a: number, b: number): number {
    return a === b ? 0 : this.#rows.of(a)[b];
  }

  nearest(cluster: number, favourite?: number): number {
    let rival = favourite ?? this.#rows.lowest;
    while (rival === cluster || this.#rows.sizes[rival] === 0) rival++;
    return this.#rows.nearest(cluster, rival);
  }

  merge(gone: number, kept: number): void {
    if (!this.#rows.mergeQuickly(this.#linkage, gone, kept)) this.#rewrite(gone, kept);
    this.#rows.join(gone, kept);
  }

  #rewrite(gone: number, kept: number): void {
    const linkage = this.#linkage;
    const { sizes, lowest } = this.#rows;
    const fromGone = this.#rows.of(gone);
    const fromKept = this.#rows.of(kept);
    const between = fromKept[gone];
    for (let other = lowest; other < sizes.length; other++) {
      if (sizes[other] === 0) continue;
      fromKept[other] = mergedDistance(
        linkage,
        fromGone[other],
        fromKept[other],
        between,
        sizes[gone],
        sizes[kept],
        sizes[other],
      );
    }
  }
}
