/**
 * What every linear model minimises, over one or more hyperplanes:
 *
 *   Σ cost × loss(w·x + b)  +  Σ ridge × w² / 2  +  Σ lasso × |w|
 *
 * The weights lie plane after plane, and each plane's last is for the constant column that makes its intercept.
 * Nothing in this folder but the model knows of classes.
 */
import { DataError } from "../../data/errors.js";
import type { Tile } from "./fast/passes.js";
import type { LinearRows } from "./fast/rows.js";

/** A convex price on each row's scores. */
export interface Loss {
  /** How many scores a row has. */
  readonly planes: number;
  /** Returns these rows' loss, writes its slopes over their scores, and notes its `curvatures`. */
  differentiate(scores: Tile): number;
  /** For each plane, a row's second derivative h at the scores last seen. */
  readonly curvatures: Float64Array;
  /** Only differences between a row's scores count, so that its second derivatives are diag(h) - h hᵀ / Σ h. */
  readonly isRelative?: boolean;
  /** For a loss with a corner: whether some row stops curving between these scores. */
  flattens?(from: Float64Array, to: Float64Array): boolean;
}

export type Curved = Pick<Loss, "planes" | "curvatures" | "isRelative">;

/** A strength for each weight. */
export interface Penalty {
  readonly ridges: Float64Array;
  readonly lassos?: Float64Array;
}

export interface LinearProblem extends Penalty {
  readonly rows: LinearRows;
  readonly loss: Loss;
}

/** The loss, as a quadratic in the weights. It follows them as they move. */
export interface Quadratic {
  readonly curvatures: Float64Array;
  slope(at: number): number;
  slopes(): Float64Array;
  move(at: number, by: number): void;
  /** The second derivatives among some weights, times a vector over those. */
  times(among: Int32Array, vector: Float64Array): Float64Array;
}

export interface Descent extends Required<Penalty> {
  readonly quadratic: Quadratic;
  /** Changed in place. */
  readonly weights: Float64Array;
}

export interface LinearSolution {
  readonly weights: Float64Array;
  readonly nIter: number;
  readonly converged: boolean;
}

export interface LinearStop {
  readonly tol: number;
  readonly maxIter: number;
}

export type RoundWatcher = (method: "Newton step" | "Dual sweep", round: number, weights: Float64Array) => void;

/** The same strengths for every weight, and none for the intercepts. */
export function sparingIntercepts(
  { cols, constant }: LinearRows,
  planes: number,
  ridge: number,
  lasso: number,
): Penalty {
  const spread = (strength: number, last: number) => {
    const strengths = new Float64Array(planes * (cols + 1)).fill(strength);
    for (let at = cols; at < strengths.length; at += cols + 1) strengths[at] = last;
    return strengths;
  };
  // The weight of a constant of 0 must be held somewhere.
  return { ridges: spread(ridge, Number(constant === 0)), lassos: lasso > 0 ? spread(lasso, 0) : undefined };
}

export function penaltyOf({ ridges, lassos }: Penalty, weights: Float64Array): number {
  let total = 0;
  for (let at = 0; at < weights.length; at++) {
    total += (ridges[at] * weights[at] * weights[at]) / 2 + (lassos ? lassos[at] * Math.abs(weights[at]) : 0);
  }
  return total;
}

/** Multiplies changes in some rows' scores by the loss's second derivatives, which gives the changes in its slopes. */
export function bend({ curvatures, planes, isRelative }: Curved, { values, start, count }: Tile): void {
  const rows = curvatures.length / planes;
  for (let row = 0; row < count; row++) {
    let moved = 0;
    let total = 0;
    for (let plane = 0; isRelative && plane < planes; plane++) {
      const curvature = curvatures[plane * rows + start + row];
      moved += curvature * values[plane * count + row];
      total += curvature;
    }
    const mean = total > 0 ? moved / total : 0;
    for (let plane = 0, at = row; plane < planes; plane++, at += count) {
      values[at] = curvatures[plane * rows + start + row] * (values[at] - mean);
    }
  }
}

/** The diagonal of one plane's second derivatives, by row. */
export function ownCurvatures({ curvatures, planes, isRelative }: Curved): Float64Array[] {
  const rows = curvatures.length / planes;
  const each = Array.from({ length: planes }, (_, plane) => curvatures.subarray(plane * rows, (plane + 1) * rows));
  if (!isRelative) return each;
  const totals = new Float64Array(rows);
  for (const plane of each) for (let row = 0; row < rows; row++) totals[row] += plane[row];
  return each.map((plane) => {
    const own = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      if (plane[row] > 0) own[row] = plane[row] * Math.max(1 - plane[row] / totals[row], Number.EPSILON);
    }
    return own;
  });
}

/** max(value, 0), without a branch that the processor would guess wrong half the time. */
export function positivePart(value: number): number {
  return (value + Math.abs(value)) / 2;
}

export function overflowError(): DataError {
  return new DataError("The model's arithmetic overflowed. Scale the features, or lower C if it has one.");
}
