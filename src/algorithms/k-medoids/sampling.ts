/** What keeps the time in proportion to the rows, when there are too many to try each as a medoid. */
import { groupBy } from "../../compute/grouping.js";
import { largest } from "../../compute/largest.js";
import type { Random } from "../../data/random.js";
import { gather, indices } from "../../data/vector.js";
import type { Assignment } from "./assignment.js";
import type { Settings } from "./options.js";

/** A sample has at least this many rows for each cluster, as CLARA's has. */
const ROWS_PER_CLUSTER = 2;
/** How many rows are tried against all the rows, and the fewest from one cluster. */
const CANDIDATES = 400;
const FEWEST_PER_CLUSTER = 5;

export function sampleSizeOf(rows: number, { sampleSize, nClusters }: Settings): number {
  return Math.min(rows, Math.max(sampleSize, ROWS_PER_CLUSTER * nClusters));
}

/** Rows in rising order, among them any that `init` lists, and `init` as positions in the sample. */
export function sampleOf(rows: number, options: Settings, random: Random) {
  const { init } = options;
  const size = sampleSizeOf(rows, options);
  const drawn = random.shuffle(indices(rows), size).subarray(0, size);
  const listed = Array.isArray(init) ? init : [];
  const sample = Int32Array.from(new Set([...listed, ...drawn]))
    .slice(0, size)
    .sort();
  return { sample, init: Array.isArray(init) ? init.map((row) => sample.indexOf(row)) : init };
}

/** The rows that are nearest to each medoid, where a better one is likeliest to be. */
export function rowsAroundMedoids({ medoids, labels, nearest }: Assignment): Int32Array {
  const { order, starts } = groupBy(labels, medoids.length);
  const each = Math.max(FEWEST_PER_CLUSTER, Math.floor(CANDIDATES / medoids.length));
  const around = Array.from(medoids, (_, cluster) => {
    // A copy of the medoid would change nothing.
    const members = order.subarray(starts[cluster], starts[cluster + 1]).filter((row) => nearest[row] > 0);
    const nearness = gather(nearest, members).map((distance) => -distance);
    return largest(nearness, each).map((at) => members[at]);
  });
  return Int32Array.from([...medoids, ...around.flat()]);
}
