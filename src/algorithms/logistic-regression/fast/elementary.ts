/** Many exponentials and logarithms at once. One by one, they would take longer than the rest of a pass. */
import { rowAlgebraKernel } from "../../../compute/kernels/generated/row-algebra.js";
import { scratch } from "../../../compute/kernels/workspace.js";

/** Room for `count` powers, none of them positive, which `exponentiate` turns to e^power. It lasts until the next call. */
export function exponentials(count: number): { powers: Float64Array; exponentiate(): void } {
  const { kernel, powers } = scratch(rowAlgebraKernel, { powers: [Float64Array, count] });
  return { powers, exponentiate: () => kernel.exponentiate(powers.byteOffset, count) };
}

const NEAR_OVERFLOW = 1e280;

/** Σ weight × log(value), for modest values of at least 1. A run of equal weights needs only the log of its product. */
export function weightedLogs(values: Float64Array, weights: Float64Array, start: number, count: number): number {
  let total = 0;
  let product = 1;
  for (let at = 0; at < count; at++) {
    product *= values[at];
    if (at + 1 < count && weights[start + at + 1] === weights[start + at] && product < NEAR_OVERFLOW) continue;
    total += weights[start + at] * Math.log(product);
    product = 1;
  }
  return total;
}
