/** PAM's start: the most central row, and then, again and again, the row that lowers the cost most. */
import type { RowDistances } from "../../compute/geometry/row-distances.js";
import { argMax, sum } from "../../data/vector.js";

/** Ties go to the lowest row. */
export function build(distances: RowDistances, count: number, candidates: Int32Array): Int32Array {
  const { rows } = distances;
  const medoids = new Int32Array(count);
  medoids[0] = candidates[argMax(Float64Array.from(candidates, (row) => -sum(distances.from(row))))];
  const nearest = distances.from(medoids[0]).slice();
  // A row's gain only shrinks as medoids are added, so it is worked out again only if its old one could still win.
  const gains = new Float64Array(rows).fill(-Infinity);
  for (const row of candidates) gains[row] = Infinity;
  for (let chosen = 1; chosen < count; chosen++) {
    gains[medoids[chosen - 1]] = -Infinity;
    let best = argMax(gains);
    gains[best] = gainOf(distances.from(best), nearest);
    for (let row = 0; row < rows; row++) {
      if (gains[row] < gains[best]) continue;
      gains[row] = gainOf(distances.from(row), nearest);
      if (gains[row] > gains[best] || (gains[row] === gains[best] && row < best)) best = row;
    }
    medoids[chosen] = best;
    for (const [row, distance] of distances.from(best).entries()) nearest[row] = Math.min(nearest[row], distance);
  }
  return medoids;
}

function gainOf(toCandidate: Float64Array, nearest: Float64Array): number {
  let gain = 0;
  for (let row = 0; row < nearest.length; row++)
    if (toCandidate[row] < nearest[row]) gain += nearest[row] - toCandidate[row];
  return gain;
}
