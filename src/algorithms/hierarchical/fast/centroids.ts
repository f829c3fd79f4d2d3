/** Ward's distance needs only each cluster's size and centroid, so it needs no table of distances. */
import { boxOf, denseKey, SQUARED } from "../../../compute/geometry/norms.js";
import type { Points } from "../../../compute/geometry/points.js";
import type { Space } from "../../../compute/geometry/space.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { indices } from "../../../data/vector.js";
import type { Clusters, Linkage } from "../linkages.js";
import { isUsual } from "./assumed.js";
import { BoxTree } from "./box-tree.js";

/** Up to here Ward's linkage uses the textbook's table (4 MB), where equal distances round as they do in SciPy. */
const TABLE_ROWS = 1000;

/** Undefined where the table serves. */
export function centroidClusters({ unit }: Space, points: Points, linkage: Linkage): Clusters | undefined {
  if ((points.rows <= TABLE_ROWS && unit === 1) || !isUsual(linkage, "ward")) return undefined;
  const centroids = nearOrigin(points as Matrix);
  const { rows, cols, data } = centroids;
  const sizes = new Float64Array(rows).fill(1);
  const tree = new BoxTree("ward", SQUARED, centroids, 1);
  // The kernel works out the same, to the bit.
  const keyOf = (a: number, b: number) =>
    denseKey(SQUARED, data, a * cols, data, b * cols, cols) * ((2 * sizes[a] * sizes[b]) / (sizes[a] + sizes[b]));
  return {
    distance: (a, b) => Math.sqrt(keyOf(a, b)) * unit,
    nearest(cluster, favourite) {
      const toBeat = favourite === undefined ? Infinity : keyOf(cluster, favourite);
      const nearer = tree.nearest(cluster, toBeat);
      return nearer < 0 && favourite !== undefined ? favourite : nearer;
    },
    merge(gone, kept) {
      sizes[kept] += sizes[gone];
      const share = sizes[gone] / sizes[kept];
      // In this form the centroid of copies is exactly their value.
      for (let column = 0; column < cols; column++)
        data[kept * cols + column] += share * (data[gone * cols + column] - data[kept * cols + column]);
      tree.merge(gone, kept, sizes[kept]);
    },
  };
}

/**
 * A copy in which centroids keep their digits. A column is moved if all its values are within a factor of two, when
 * subtracting is exact (Sterbenz's lemma), so no distance between rows changes.
 */
function nearOrigin(points: Matrix): Matrix {
  const { rows, cols } = points;
  const box = boxOf(points, indices(rows));
  const data = points.data.slice();
  for (let column = 0; column < cols; column++) {
    const [low, high] = [box[column], box[cols + column]];
    if (high - low > Math.min(Math.abs(low), Math.abs(high))) continue;
    for (let at = column; at < data.length; at += cols) data[at] -= low;
  }
  return matrix(rows, cols, data);
}
