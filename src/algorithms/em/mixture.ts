/** A mixture's parameters, and the form in which its densities are computed. */
import { cholesky, invertLower } from "../../compute/linalg/cholesky.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { allFinite } from "../../data/vector.js";

export const COVARIANCE_TYPES = ["full", "tied", "diag", "spherical"] as const;
export type CovarianceType = (typeof COVARIANCE_TYPES)[number];

export interface Mixture {
  readonly covarianceType: CovarianceType;
  readonly weights: Float64Array;
  readonly means: Matrix;
  /** A row for each component, or one for all if tied: a whole matrix, its diagonal, or a single variance. */
  readonly spreads: Matrix;
}

/** log(weight × N(x)) = peak - |F (x - mean)|² / 2, where F is the inverse of the covariance's Cholesky factor. */
export interface Densities {
  readonly isDiagonal: boolean;
  readonly means: Matrix;
  /** Each row is an F: its diagonal, or all of it padded to an even size. */
  readonly factors: Matrix;
  readonly peaks: Float64Array;
}

export function isDiagonal(type: CovarianceType): boolean {
  return type === "diag" || type === "spherical";
}

export function spreadShape(type: CovarianceType, components: number, cols: number): [rows: number, cols: number] {
  return [type === "tied" ? 1 : components, type === "spherical" ? 1 : type === "diag" ? cols : cols * cols];
}

/** The numbers that the fit is free to choose. */
export function parameterCount({ covarianceType, means, spreads }: Mixture): number {
  const each = isDiagonal(covarianceType) ? spreads.cols : (means.cols * (means.cols + 1)) / 2;
  return means.rows - 1 + means.data.length + spreads.rows * each;
}

/** One component's variance in each column. */
export function variancesOf({ covarianceType, means, spreads }: Mixture, component: number): Float64Array {
  const spread = rowOf(spreads, component % spreads.rows);
  const step = covarianceType === "spherical" ? 0 : covarianceType === "diag" ? 1 : means.cols + 1;
  return new Float64Array(means.cols).map((_, column) => spread[column * step]);
}

/** One component's covariance, as a full matrix of its own. */
export function covarianceOf(mixture: Mixture, component: number): Matrix {
  const { covarianceType, spreads } = mixture;
  const { cols } = mixture.means;
  if (!isDiagonal(covarianceType)) return matrix(cols, cols, rowOf(spreads, component % spreads.rows).slice());
  const full = matrix(cols, cols);
  for (const [column, variance] of variancesOf(mixture, component).entries()) full.data[column * (cols + 1)] = variance;
  return full;
}

export function covariancesOf(mixture: Mixture): Matrix[] {
  return Array.from(mixture.weights, (_, component) => covarianceOf(mixture, component));
}

export function blankDensities(type: CovarianceType, means: Matrix): Densities {
  const factors = matrix(means.rows, isDiagonal(type) ? means.cols : evenUp(means.cols) ** 2);
  return { isDiagonal: isDiagonal(type), means, factors, peaks: new Float64Array(means.rows) };
}

/** Fᵢⱼ is at i × stride + j. A diagonal F has a stride of 0. */
export function strideOf({ isDiagonal, means }: Densities): number {
  return isDiagonal ? 0 : evenUp(means.cols);
}

function evenUp(size: number): number {
  return size + (size % 2);
}

/** Undefined unless every covariance is positive definite. */
export function densitiesOf(mixture: Mixture): Densities | undefined {
  const { covarianceType, weights, means, spreads } = mixture;
  const densities = blankDensities(covarianceType, means);
  const { factors, peaks } = densities;
  const stride = strideOf(densities);
  for (const [component, weight] of weights.entries()) {
    const factor = rowOf(factors, component);
    if (component >= spreads.rows) factor.set(rowOf(factors, 0));
    else if (stride === 0) factor.set(variancesOf(mixture, component).map((variance) => 1 / Math.sqrt(variance)));
    else {
      const lower = cholesky(covarianceOf(mixture, component));
      if (!lower) return undefined;
      const inverse = invertLower(lower);
      for (let row = 0; row < means.cols; row++) factor.set(rowOf(inverse, row), row * stride);
    }
    // The product of F's diagonal is 1 / √det(covariance).
    peaks[component] = Math.log(weight) - (means.cols * Math.log(2 * Math.PI)) / 2;
    for (let at = 0; at < means.cols; at++) peaks[component] += Math.log(factor[at * stride + at]);
  }
  return allFinite(peaks) && allFinite(factors.data) ? densities : undefined;
}
