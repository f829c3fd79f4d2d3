/**
 * The silhouette (Rousseeuw, 1987) asks how well each row sits in its cluster. With a its mean distance to the rest of
 * its own cluster, and b its mean distance to the nearest other cluster, it is (b - a) / max(a, b): near 1 deep inside
 * a cluster, 0 on a border, and negative in the wrong one. Time grows with rows², but memory only with rows.
 */
import * as v from "valibot";
import { distanceTable } from "../compute/centres/distance-table.js";
import { checkSquares } from "../compute/centres/point-set.js";
import { type Metric, metricOption, metricTraits } from "../compute/geometry/metrics.js";
import { cellCount, type Points, takePoints } from "../compute/geometry/points.js";
import { keyFunction, keyToDistance, measurable, pointsOf, type Space, spaceOf } from "../compute/geometry/space.js";
import { directions, unitRows } from "../compute/geometry/unit-rows.js";
import { groupBy } from "../compute/grouping.js";
import { COST } from "../compute/threads/costs.js";
import { byRows } from "../compute/threads/share.js";
import { rowTask } from "../compute/threads/team.js";
import { DataError } from "../data/errors.js";
import type { Features } from "../data/frame.js";
import { checkLength, trainingRows } from "../data/input.js";
import { encodeLabels, type Labels } from "../data/labels.js";
import { type Given, integer, option, parseOptions, seedOption } from "../data/options.js";
import { Random } from "../data/random.js";
import { allFinite, argMax, gather, indices, mean } from "../data/vector.js";

const silhouetteOptions = () => ({ metric: metricOption() });
const scoreOptions = () => ({
  ...silhouetteOptions(),
  sampleSize: option("Scores this many rows, drawn at random, against each other.", integer({ min: 3 })),
  seed: seedOption(),
});

export type SilhouetteOptions = Given<ReturnType<typeof silhouetteOptions>>;
export type SilhouetteScoreOptions = Given<ReturnType<typeof scoreOptions>>;

/** The rows' mean silhouette. */
export function silhouetteScore(X: Features, labels: Labels, options?: SilhouetteScoreOptions): number {
  const kind = "silhouetteScore";
  const { metric, sampleSize = Infinity, seed } = parseOptions(kind, v.strictObject(scoreOptions()), options);
  const { space, rows, codes } = admit(kind, X, labels, metric);
  if (sampleSize >= rows.rows) return mean(silhouettes(space, rows, codes));
  const sample = silhouetteSample(rows.rows, sampleSize, seed);
  return mean(silhouettes(space, takePoints(rows, sample), gather(codes, sample)));
}

/** Each row's silhouette. A row that is alone in its cluster has 0. */
export function silhouetteSamples(X: Features, labels: Labels, options?: SilhouetteOptions): Float64Array {
  const kind = "silhouetteSamples";
  const { metric } = parseOptions(kind, v.strictObject(silhouetteOptions()), options);
  const { space, rows, codes } = admit(kind, X, labels, metric);
  return silhouettes(space, rows, codes);
}

export function silhouetteSample(rows: number, sampleSize: number, seed: number): Int32Array {
  return Random.seeded(seed, "silhouette").shuffle(indices(rows), sampleSize).slice(0, sampleSize).sort();
}

function admit(kind: string, X: Features, labels: Labels, metric: Metric) {
  const rows = measurable(metric, trainingRows(X, { kind, traits: metricTraits({ metric }), narrowing: {} }));
  const { codes } = encodeLabels(labels);
  checkLength("labels", codes.length, rows.rows);
  return { space: spaceOf(metric, rows), rows, codes };
}

interface Grouped {
  readonly space: Space;
  /** Sorted by cluster, so that a pass over the rows meets one cluster after another. */
  readonly X: Points;
  /** Where each cluster starts, and where the last one ends. */
  readonly starts: Int32Array;
  readonly scores: Float64Array;
}

const CHUNK_ROWS = 128;

/** These distances come from dot products, a table at a time. Any other is measured pair by pair. */
const hasTable = ({ metric, norm }: Space) => norm !== undefined && (metric === "euclidean" || metric === "cosine");

function silhouettes(space: Space, source: Points, codes: Int32Array): Float64Array {
  const { rows } = source;
  const { order, starts: allStarts } = groupBy(codes, codes[argMax(codes)] + 1);
  const starts = allStarts.filter((start, code) => start !== allStarts[code - 1]); // A sample may miss a cluster.
  const clusters = starts.length - 1;
  if (clusters < 2 || clusters === rows) {
    const found = `${clusters} in the ${rows} rows that it scores`;
    throw new DataError(`The silhouette needs at least 2 clusters, and fewer clusters than rows. There are ${found}.`);
  }
  const X = (hasTable(space) ? forTable : pointsOf)(space, takePoints(source, order));
  const cellMs = hasTable(space) ? COST.silhouetteCell : COST.measuredCell;
  const ms = typeof space.metric === "function" ? 0 : rows * (cellCount(X) * cellMs + rows * COST.silhouettePair);
  const plan = { rows, chunkRows: CHUNK_ROWS, ms, outputs: { scores: [Float64Array, rows] } } as const;
  const { scores } = byRows(silhouetteTask, { space, X, starts }, plan);
  const inOrder = new Float64Array(rows);
  for (let at = 0; at < rows; at++) inOrder[order[at]] = scores[at];
  return inOrder;
}

export const silhouetteTask = /* @__PURE__ */ rowTask(
  "silhouette",
  ({ space, X, starts, scores }: Grouped) =>
    (start, end) => {
      const sumsTo = (hasTable(space) ? tableSums : pairSums)(space, X, start, end);
      const own = new Float64Array(end - start);
      const nearestOther = new Float64Array(end - start).fill(Infinity);
      for (let cluster = 0; cluster < starts.length - 1; cluster++) {
        const [first, last] = [starts[cluster], starts[cluster + 1]];
        const sums = sumsTo(first, last);
        for (let at = 0; at < own.length; at++) {
          if (start + at >= first && start + at < last) own[at] = sums[at] / (last - first - 1);
          else nearestOther[at] = Math.min(nearestOther[at], sums[at] / (last - first));
        }
      }
      // 0 / 0 arises for a row that is alone, or that coincides with all the others.
      for (const [at, a] of own.entries())
        scores[start + at] = (nearestOther[at] - a) / Math.max(a, nearestOther[at]) || 0;
    },
);

/** For each row from `start` to `end`, the sum of its distances to the other rows from `first` to `last`. */
function pairSums(space: Space, X: Points, start: number, end: number) {
  const [key, distanceOf] = [keyFunction(space, X, X), keyToDistance(space)];
  return (first: number, last: number) => {
    const sums = new Float64Array(end - start);
    for (let row = start; row < end; row++) {
      for (let other = first; other < last; other++)
        if (other !== row) sums[row - start] += distanceOf(key(row, other));
    }
    if (allFinite(sums)) return sums;
    throw new DataError("The distances are too large for the silhouette to add up. Scale them down.");
  };
}

function forTable({ metric }: Space, rows: Points): Points {
  if (metric !== "cosine") return rows;
  const unit = unitRows(rows);
  return unit.blanks.length > 0 ? directions(unit) : unit.X;
}

function tableSums({ metric }: Space, X: Points, start: number, end: number) {
  const distances = distanceTable(
    X,
    takePoints(
      X,
      indices(end - start).map((at) => start + at),
    ),
    metric === "cosine",
  );
  const { sums } = distances;
  return (first: number, last: number) => {
    sums.fill(0);
    for (let from = first; from < last; from += distances.capacity) {
      const to = Math.min(from + distances.capacity, last);
      checkSquares(distances.fill(from, to), "the silhouette");
      distances.addRows(to - from);
    }
    return sums;
  };
}
