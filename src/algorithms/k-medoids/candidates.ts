import type { Points } from "../../compute/geometry/points.js";
import { isSparse } from "../../data/sparse.js";
import { indices } from "../../data/vector.js";

/**
 * The rows that may be medoids. Gower's distance skips missing values, so a nearly empty row is close to all others and
 * would win. Those with more missing values than the median row are barred, as far as `count` clusters allow.
 */
export function candidatesAmong(points: Points, count: number): Int32Array {
  const { rows, cols } = points;
  if (isSparse(points)) return indices(rows);
  const missing = new Int32Array(rows);
  for (let at = 0; at < rows * cols; at++) if (Number.isNaN(points.data[at])) missing[Math.floor(at / cols)]++;
  const most = missing.toSorted()[Math.max(rows >> 1, count - 1)];
  return indices(rows).filter((row) => missing[row] <= most);
}
