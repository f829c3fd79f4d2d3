/** A component with no spread in some direction earns a likelihood that only the variance floor limits. */
import { cholesky, invertLower } from "../../compute/linalg/cholesky.js";
import { rowProducts } from "../../compute/linalg/multiply.js";
import { addMultiple, squaredGap } from "../../compute/linalg/rows.js";
import { matrix, rowOf } from "../../data/matrix.js";
import { densitiesOf, type Mixture, strideOf } from "./mixture.js";
import type { GaussianMixtureModel } from "./model.js";

/**
 * Whether some component has too few rows, is a fragment, is flatter than another, or is a mere point. A direction in which all are
 * flat does not count, since a constant or a derived column causes that whatever their number.
 */
export function isCollapsed({ state, sizes }: GaussianMixtureModel, floors: Float64Array): boolean {
  const { covarianceType, means } = state;
  const fewestRows = { full: means.cols + 1, tied: 0, diag: 2, spherical: 2 }[covarianceType];
  if (sizes.some((size) => size < fewestRows) || hasFragment(state, sizes)) return true;
  const densities = densitiesOf(state);
  if (!densities) return true;
  // trace(covariance⁻¹ × floor), to which a direction adds 1 if the floor is all its variance, and else next to nothing.
  const width = strideOf(densities) || means.cols;
  const flat = Array.from(sizes, (_, component) =>
    rowOf(densities.factors, component).reduce((total, value, at) => total + value ** 2 * (floors[at % width] ?? 0), 0),
  );
  return Math.max(...flat) > Math.min(...flat, means.cols - 1) + 1 / 2;
}

/** Up to this many rows more than columns, a sample covariance is so often near singular that its inverse has no mean. */
const FEW_SPARE_ROWS = 2;
/** In standard deviations. The means of two pieces of one cluster lie nearer than this. */
const APART = 5;

/**
 * Some few rows of any cluster lie close or in line by chance, and a component on them alone can pay for itself. So a
 * full covariance on few rows is believed only if it lies apart from the others, measured by their pooled covariance.
 */
function hasFragment({ covarianceType, weights, means, spreads }: Mixture, sizes: Int32Array): boolean {
  const { cols } = means;
  if (covarianceType !== "full") return false;
  const pooled = matrix(cols, cols);
  for (const [at, weight] of weights.entries()) addMultiple(pooled.data, weight, rowOf(spreads, at));
  const lower = cholesky(pooled);
  if (!lower) return false;
  const { data } = rowProducts(means, invertLower(lower));
  const areNear = (a: number, b: number) => a !== b && squaredGap(data, a * cols, data, b * cols, cols) < APART ** 2;
  return sizes.some((size, at) => size <= cols + FEW_SPARE_ROWS && sizes.some((_, other) => areNear(at, other)));
}
