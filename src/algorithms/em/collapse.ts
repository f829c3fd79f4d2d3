/** A component with no spread in some direction earns a likelihood that only the variance floor limits. */
import { cholesky, invertLower } from "../../compute/linalg/cholesky.js";
import { dot } from "../../compute/linalg/rows.js";
import { covarianceOf, densitiesOf, isDiagonal, type Mixture, variancesOf } from "./mixture.js";
import type { GaussianMixtureModel } from "./model.js";

/**
 * Whether some component has too few rows, is a sliver, is flatter than another, or is a mere point. A direction in which all are
 * flat does not count, since a constant or a derived column causes that whatever their number.
 */
export function isCollapsed(
  { state, covarianceType, sizes, means }: GaussianMixtureModel,
  floors: Float64Array,
): boolean {
  const fewestRows = { full: means.cols + 1, tied: 0, diag: 2, spherical: 2 }[covarianceType];
  if (sizes.some((size) => size < fewestRows) || hasSliver(state, sizes)) return true;
  const flat = Array.from({ length: state.spreads.rows }, (_, component) =>
    flatDirections(state, component, floors),
  ).sort((a, b) => a - b);
  const [least, most] = [flat[0], flat[flat.length - 1]];
  return most > least + 1 / 2 || most > means.cols - 1 / 2;
}

/** Up to this many rows more than columns, a sample covariance is so often near singular that its inverse has no mean. */
const FEW_SPARE_ROWS = 2;
/** A sliver takes up less than this share of the volume of the typical row's component. */
const SLIVER_VOLUME = 0.01;

/** Some few rows of any cluster lie nearly in line by chance, and a component on them alone can pay for itself. */
function hasSliver(mixture: Mixture, sizes: Int32Array): boolean {
  const { covarianceType, weights, means } = mixture;
  const densities = covarianceType === "full" && densitiesOf(mixture);
  if (!densities) return false;
  const logVolumes = densities.peaks.map((peak, at) => Math.log(weights[at]) - peak);
  const thin = dot(weights, logVolumes) + Math.log(SLIVER_VOLUME);
  return sizes.some((size, at) => size <= means.cols + FEW_SPARE_ROWS && logVolumes[at] < thin);
}

/** trace(covariance⁻¹ × floor), to which a direction adds 1 if the floor is all its variance, and else next to nothing. */
function flatDirections(mixture: Mixture, component: number, floors: Float64Array): number {
  if (isDiagonal(mixture.covarianceType)) {
    return variancesOf(mixture, component).reduce((total, variance, column) => total + floors[column] / variance, 0);
  }
  const lower = cholesky(covarianceOf(mixture, component));
  if (!lower) return floors.length;
  return invertLower(lower).data.reduce((total, value, at) => total + value ** 2 * floors[at % floors.length], 0);
}
