/** All that mini-batch k-means remembers of the rows that it has seen, and the ways in which a batch changes that. */

import { FIGURES } from "../../compute/centres/layout.js";
import { pointSet } from "../../compute/centres/point-set.js";
import { tally, WEIGHT } from "../../compute/centres/tally.js";
import { passingTiles } from "../../compute/centres/tiles.js";
import type { Points } from "../../compute/geometry/points.js";
import { normalise } from "../../compute/geometry/unit-rows.js";
import { squaredGap, squaredNorm, stackRows } from "../../compute/linalg/rows.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { isSparse, toSparse } from "../../data/sparse.js";
import { sum } from "../../data/vector.js";
import { nearestCentres } from "./fast/queries.js";
import { cluster } from "./k-means.js";
import type { Grouping } from "./model.js";
import type { Settings } from "./options.js";
import { inertiaOf, type MetricRows, settleBlanks, withRows } from "./rows.js";

/** The inertia is of every row seen, about the centre that it went into. The labels are the latest rows'. */
export interface Summary extends Grouping {
  /** The weight that each centre stands for. Under the cosine metric, the length of its rows' sum. */
  readonly masses: Float64Array;
}

/** These rows alone, about centres that stay where they are. */
export function summarise(data: MetricRows, centers: Matrix): Summary {
  const { weights, metric } = data;
  const { labels, squares } = nearestCentres(data, centers, { measured: true });
  const masses = new Float64Array(centers.rows);
  let total = 0;
  for (let row = 0; row < labels.length; row++) {
    const weight = weights ? weights[row] : 1;
    masses[labels[row]] += metric === "cosine" ? weight * (1 - squares[row] / 2) : weight;
    total += weight * squares[row];
  }
  return { centers, masses: masses.map((mass) => Math.max(mass, 0)), inertia: inertiaOf(data, total), labels };
}

/** Makes each centre the mean of all that it stood for and the batch's rows nearest to it. */
export function absorb(before: Summary, batch: MetricRows): Summary {
  const { rows: clusters, cols } = before.centers;
  const { labels, squares } = nearestCentres(batch, before.centers, { measured: true });
  const set = pointSet(batch.X);
  const lines = matrix(clusters, cols + FIGURES);
  const { space } = passingTiles(set, clusters);
  tally(space, { ...set, weights: batch.weights }, [{ rows: 0, joined: labels }], lines.data);
  const centers = matrix(clusters, cols, before.centers.data.slice());
  const masses = before.masses.slice();
  let added = sum(batch.weights?.map((weight, row) => weight * squares[row]) ?? squares);
  for (let cluster = 0; cluster < clusters; cluster++) {
    const [line, centre, old] = [rowOf(lines, cluster), rowOf(centers, cluster), rowOf(before.centers, cluster)];
    if (line[cols + WEIGHT] === 0) continue;
    masses[cluster] += line[cols + WEIGHT];
    pullTowards(centre, line, set.origin, masses[cluster]);
    if (batch.metric === "cosine") {
      masses[cluster] *= Math.sqrt(squaredNorm(centre, 0, cols));
      if (!normalise(centre, 0, cols)) centre.set(old);
    }
    added -= masses[cluster] * squaredGap(centre, 0, old, 0, cols); // What moving to the mean saves.
  }
  return { centers, masses, inertia: before.inertia + inertiaOf(batch, Math.max(added, 0)), labels };
}

/** Moves a centre to the mean of its old rows and those tallied in `line`, which together weigh `mass`. */
function pullTowards(centre: Float64Array, line: Float64Array, origin: Float64Array, mass: number): void {
  const gained = line[centre.length + WEIGHT];
  for (let at = 0; at < centre.length; at++) centre[at] += (line[at] - gained * (centre[at] - origin[at])) / mass;
}

/** Clusters the batch together with the old centres, each a row of its mass. Centres can then merge and move away. */
export function regroup(before: Summary, batch: MetricRows, settings: Settings): Summary {
  const { rows: clusters } = before.centers;
  const weights = new Float64Array(clusters + batch.X.rows).fill(1);
  weights.set(before.masses);
  if (batch.weights) weights.set(batch.weights, clusters);
  const both = withRows(batch, stack(before.centers, batch.X), weights);
  const { centers, masses, inertia, labels } = summarise(both, cluster(both, settings).centers);
  const total = before.inertia + inertia + batch.blankWeight;
  return { centers, masses, inertia: total, labels: settleBlanks(batch, labels.slice(clusters)) };
}

function stack(centres: Matrix, X: Points): Points {
  if (!isSparse(X)) return stackRows(centres, X);
  const rows = centres.rows + X.rows;
  const top = toSparse(centres);
  const count = top.values.length + X.values.length;
  const lowerEnds = X.indptr.subarray(1).map((end) => end + top.values.length);
  return {
    rows,
    cols: X.cols,
    indptr: join(new Int32Array(rows + 1), top.indptr, lowerEnds),
    indices: join(new Int32Array(count), top.indices, X.indices),
    values: join(new Float64Array(count), top.values, X.values),
  };
}

function join<A extends Float64Array | Int32Array>(target: A, first: ArrayLike<number>, second: ArrayLike<number>): A {
  target.set(first);
  target.set(second, first.length);
  return target;
}
