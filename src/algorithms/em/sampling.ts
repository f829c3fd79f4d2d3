import { matrix, rowOf } from "../../data/matrix.js";
import type { Random } from "../../data/random.js";
import { sum } from "../../data/vector.js";
import { type Densities, strideOf } from "./mixture.js";

/** F turns a component's rows into standard normal ones, so solving F (x - mean) = z for such a z gives a row. */
export function drawRows(weights: Float64Array, densities: Densities, count: number, random: Random) {
  const { means, factors } = densities;
  const { cols } = means;
  const stride = strideOf(densities);
  const points = matrix(count, cols);
  const cumulative = weights.map((_, at) => sum(weights.subarray(0, at + 1)));
  const labels = new Int32Array(count).map(() => random.byWeight(cumulative));
  const gap = new Float64Array(cols);
  for (let row = 0; row < count; row++) {
    const factor = rowOf(factors, labels[row]);
    for (let i = 0; i < cols; i++) {
      let rest = random.normal();
      for (let j = 0; stride > 0 && j < i; j++) rest -= factor[i * stride + j] * gap[j];
      gap[i] = rest / factor[i * stride + i];
      points.data[row * cols + i] = means.data[labels[row] * cols + i] + gap[i];
    }
  }
  return { points, labels };
}
