/**
 * A kernel K(x, z) is a dot product in a space of features that is never built.
 *
 *   linear   x·z                       rbf       exp(-gamma |x - z|²)
 *   poly     (gamma x·z + coef0)^degree   sigmoid   tanh(gamma x·z + coef0)
 */
import { DataError } from "../../../data/errors.js";
import { sum } from "../../../data/vector.js";
import type { Moments } from "../moments.js";

export const KERNEL_NAMES = ["rbf", "linear", "poly", "sigmoid"] as const;
export const MAX_DEGREE = 100;

/** Must be symmetric, and must not change or keep its arguments. */
export type SvmKernelFunction = (a: Float64Array, b: Float64Array) => number;

export interface SvmKernel {
  readonly type: (typeof KERNEL_NAMES)[number] | SvmKernelFunction;
  readonly gamma: number;
  readonly degree: number;
  readonly coef0: number;
}

export interface KernelOptions extends Omit<SvmKernel, "type" | "gamma"> {
  readonly kernel: SvmKernel["type"];
  readonly gamma: number | "scale" | "auto";
}

/** A spread below this share of the mean is the rounding error of constant data. */
const ROUNDING = 1e-14;

/** Of the `width` columns, those that have no moments are all zeros. */
export function resolveKernel(
  { kernel, gamma, degree, coef0 }: KernelOptions,
  moments: Moments,
  width: number,
): SvmKernel {
  const value = gamma === "scale" ? scaledGamma(moments, width) : gamma === "auto" ? 1 / width : gamma;
  if (!(value > 0 && value < Infinity)) throw overflowError();
  return { type: kernel, gamma: value, degree, coef0 };
}

/** 1 / (columns × the variance of all cells). */
function scaledGamma({ means, variances }: Moments, width: number): number {
  const overall = sum(means) / width;
  const spread = sum(variances.map((within, column) => within + (means[column] - overall) ** 2));
  const variance = (spread + (width - means.length) * overall * overall) / width;
  return Math.sqrt(variance) <= ROUNDING * Math.abs(overall) ? 1 : 1 / (width * variance);
}

/** Whether moving all points together leaves the machine as it was. With x·z it changes only the intercept. */
export function ignoresOrigin({ type }: SvmKernel): boolean {
  return type === "rbf" || type === "linear";
}

export function overflowError(): DataError {
  return new DataError("The SVM's arithmetic overflowed. Scale the features, or lower C.");
}
