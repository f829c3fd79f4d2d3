import { columnMoments } from "../../compute/moments.js";
import { DataError, quote } from "../../data/errors.js";
import type { Frame } from "../../data/frame.js";
import { columnOf } from "../../data/matrix.js";
import { columnAt } from "../../data/schema.js";
import { mean } from "../../data/vector.js";
import { checkCovarianceSize } from "./covariance-size.js";
import { flagGap } from "./flags.js";
import type { Settings } from "./options.js";

export interface Problem {
  readonly points: Frame;
  readonly settings: Settings;
  /** What is added to each column's variance in every component. */
  readonly floors: Float64Array;
  /** The least variance of each column that is a flag, and 0 for the others. */
  readonly flagVariances: Float64Array;
}

/** Outside these, variances and their inverses overflow or lose their digits. */
const [LEAST_VARIANCE, MOST_VARIANCE] = [1e-250, 1e250];

export function problemOf(points: Frame, settings: Settings): Problem {
  const { nComponents, covarianceType, regCovar, flagVariance } = settings;
  if (points.rows < nComponents) {
    throw new DataError(
      `gaussianMixture has ${points.rows} rows, too few for ${nComponents} components. Lower nComponents.`,
    );
  }
  checkCovarianceSize(covarianceType, nComponents, points.rows, points.cols);
  const { variances } = columnMoments(points);
  for (const [column, variance] of variances.entries()) checkVariance(points, column, variance);
  const flagVariances = variances.map((variance, column) => flagVariance * flagGap(points, column, variance) ** 2);
  const scales = covarianceType === "spherical" ? variances.fill(mean(variances)) : variances;
  return { points, settings, floors: scales.map((variance) => regCovar * (variance || 1)), flagVariances };
}

function checkVariance(points: Frame, column: number, variance: number): void {
  if (variance >= LEAST_VARIANCE && variance <= MOST_VARIANCE) return;
  if (columnOf(points, column).every((value) => value === points.data[column])) return;
  const { name } = columnAt(points.schema, column);
  const size = variance < LEAST_VARIANCE ? "small" : "large";
  throw new DataError(`Column ${quote(name)} is too ${size} for gaussianMixture to square. Scale it first.`, {
    column: name,
  });
}
