/** Finding an origin within the columns that lie far from 0, where products would cancel their digits. */

import type { Points } from "../../compute/geometry/points.js";
import { weightedSums } from "../../compute/linalg/sparse-scatter.js";
import { columnMoments } from "../../compute/moments.js";
import { isSparse } from "../../data/sparse.js";
import { sum } from "../../data/vector.js";

export type Moments = ReturnType<typeof columnMoments>;

/** Each column's weighted mean and variance. Sparse rows take two passes, so that a large mean cancels no digits. */
export function momentsOf(points: Points, weights?: Float64Array): Moments {
  if (!isSparse(points)) return columnMoments(points, weights);
  const { rows, cols, indptr, indices, values } = points;
  const total = weights ? sum(weights) : rows;
  const shares = weights?.map((weight) => weight / total) ?? new Float64Array(rows).fill(1 / total);
  const means = weightedSums(points, shares);
  const [variances, storedShares] = [new Float64Array(cols), new Float64Array(cols)];
  for (let row = 0; row < rows; row++) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      const deviation = values[at] - means[indices[at]];
      variances[indices[at]] += shares[row] * deviation * deviation;
      storedShares[indices[at]] += shares[row];
    }
  }
  const whole = sum(shares); // Summed like the stored shares, so that a full column is left with exactly no zeros.
  for (let column = 0; column < cols; column++) {
    variances[column] += (whole - storedShares[column]) * means[column] * means[column];
  }
  return { means, variances };
}

/**
 * The mean in columns where it is over `deviations` standard deviations from 0, and 0 elsewhere; undefined if there
 * are none. Such columns have few zeros, so moving the origin there keeps sparse rows sparse.
 */
export function distantOrigin({ means, variances }: Moments, deviations: number): Float64Array | undefined {
  const origin = means.map((mean, column) => (Math.abs(mean) > deviations * Math.sqrt(variances[column]) ? mean : 0));
  return origin.some((value) => value !== 0) ? origin : undefined;
}
