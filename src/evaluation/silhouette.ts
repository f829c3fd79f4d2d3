/**
 * The silhouette (Rousseeuw, 1987) asks how well each row sits in its cluster. With a its mean distance to the rest of
 * its own cluster, and b its mean distance to the nearest other cluster, it is (b - a) / max(a, b): near 1 deep inside
 * a cluster, 0 on a border, and negative in the wrong one. Time grows with rows², but memory only with rows.
 */
import * as v from "valibot";
import { distanceTable } from "../compute/centres/distance-table.js";
import { checkSquares } from "../compute/centres/point-set.js";
import { unitRows } from "../compute/centres/unit-rows.js";
import { groupBy } from "../compute/grouping.js";
import { cellCount, type Points, takePoints } from "../compute/points.js";
import { chunkBounds, type Task, withTeam } from "../compute/threads/team.js";
import { DataError } from "../data/errors.js";
import type { Features } from "../data/frame.js";
import { checkLength, trainingRows } from "../data/input.js";
import { encodeLabels, type Labels } from "../data/labels.js";
import { choice, integer, parseOptions, seedOption } from "../data/options.js";
import { Random } from "../data/random.js";
import { argMax, gather, indices, mean, sum } from "../data/vector.js";

export interface SilhouetteOptions {
  readonly metric?: "euclidean" | "cosine";
}

export interface SilhouetteScoreOptions extends SilhouetteOptions {
  /** Scores this many rows, drawn at random, against each other. */
  readonly sampleSize?: number;
  readonly seed?: number;
}

/** The rows' mean silhouette. */
export function silhouetteScore(X: Features, labels: Labels, options?: SilhouetteScoreOptions): number {
  const kind = "silhouetteScore";
  const entries = { metric: metricOption(), sampleSize: v.optional(integer({ min: 3 })), seed: seedOption() };
  const { metric, sampleSize = Infinity, seed } = parseOptions(kind, v.strictObject(entries), options);
  const { rows, codes } = admit(kind, X, labels);
  if (sampleSize >= rows.rows) return mean(silhouettes(rows, codes, metric));
  const sample = silhouetteSample(rows.rows, sampleSize, seed);
  return mean(silhouettes(takePoints(rows, sample), gather(codes, sample), metric));
}

/** Each row's silhouette. A row that is alone in its cluster has 0. */
export function silhouetteSamples(X: Features, labels: Labels, options?: SilhouetteOptions): Float64Array {
  const kind = "silhouetteSamples";
  const { metric } = parseOptions(kind, v.strictObject({ metric: metricOption() }), options);
  const { rows, codes } = admit(kind, X, labels);
  return silhouettes(rows, codes, metric);
}

export function silhouetteSample(rows: number, sampleSize: number, seed: number): Int32Array {
  return Random.seeded(seed, "silhouette").shuffle(indices(rows), sampleSize).slice(0, sampleSize).sort();
}

function metricOption() {
  return v.optional(choice(["euclidean", "cosine"]), "euclidean");
}

function admit(kind: string, X: Features, labels: Labels): { rows: Points; codes: Int32Array } {
  const rows = trainingRows(X, { kind, traits: { sparse: true }, narrowing: {} });
  const { codes } = encodeLabels(labels);
  checkLength("labels", codes.length, rows.rows);
  return { rows, codes };
}

interface Grouped {
  /** Sorted by cluster, so that a pass over the rows meets one cluster after another. */
  readonly X: Points;
  /** Where each cluster starts, and where the last one ends. */
  readonly starts: Int32Array;
  readonly cosine: boolean;
  readonly scores: Float64Array;
}

const CHUNK_ROWS = 128;

function silhouettes(source: Points, codes: Int32Array, metric: "euclidean" | "cosine"): Float64Array {
  const { rows } = source;
  const { order, starts: allStarts } = groupBy(codes, codes[argMax(codes)] + 1);
  const starts = allStarts.filter((start, code) => start !== allStarts[code - 1]); // A sample may miss a cluster.
  const clusters = starts.length - 1;
  if (clusters < 2 || clusters === rows) {
    const found = `${clusters} in the ${rows} rows that it scores`;
    throw new DataError(`The silhouette needs at least 2 clusters, and fewer clusters than rows. There are ${found}.`);
  }
  const sorted = takePoints(source, order);
  const cosine = metric === "cosine";
  const X = cosine ? unitRows(sorted).X : sorted;
  return withTeam((rows * (cellCount(X) + 20 * rows)) / 1e7, (team) => {
    const scores = team.allocate(Float64Array, rows);
    const squares = team.prepare(silhouetteTask, { X, starts, cosine, scores })(Math.ceil(rows / CHUNK_ROWS));
    checkSquares(sum(squares), "the silhouette");
    const inOrder = new Float64Array(rows);
    for (let at = 0; at < rows; at++) inOrder[order[at]] = scores[at];
    return inOrder;
  });
}

export const silhouetteTask: Task<Grouped, number> = {
  name: "silhouette",
  start: (grouped) => (chunk) => scoreRows(grouped, ...chunkBounds(chunk, CHUNK_ROWS, grouped.X.rows)),
};

/** Fills a range of `scores`, and returns a sum of squares by which to tell an overflow. */
function scoreRows({ X, starts, cosine, scores }: Grouped, start: number, end: number): number {
  const targets = indices(end - start).map((at) => start + at);
  const distances = distanceTable(X, takePoints(X, targets), cosine);
  const { sums, table } = distances.space;
  const own = new Float64Array(targets.length);
  const nearestOther = new Float64Array(targets.length).fill(Infinity);
  let squares = 0;
  for (let cluster = 0; cluster < starts.length - 1; cluster++) {
    const [first, last] = [starts[cluster], starts[cluster + 1]];
    sums.fill(0);
    for (let from = first; from < last; from += distances.capacity) {
      const to = Math.min(from + distances.capacity, last);
      squares += distances.fill(from, to);
      for (let row = Math.max(from, start); row < Math.min(to, end); row++) {
        table[(row - from) * distances.width + row - start] = 0; // Even a row of zeros is no distance from itself.
      }
      distances.addRows(to - from);
    }
    for (let at = 0; at < targets.length; at++) {
      if (targets[at] >= first && targets[at] < last) own[at] = sums[at] / (last - first - 1);
      else nearestOther[at] = Math.min(nearestOther[at], sums[at] / (last - first));
    }
  }
  // 0 / 0 arises for a row that is alone, or that coincides with all the others.
  for (const [at, row] of targets.entries()) {
    scores[row] = (nearestOther[at] - own[at]) / Math.max(own[at], nearestOther[at]) || 0;
  }
  return squares;
}
