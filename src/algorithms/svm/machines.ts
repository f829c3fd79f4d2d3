/** Fitted two-sided machines over shared support vectors. */
import { addRow, type Points } from "../../compute/geometry/points.js";
import { distantOrigin, momentsOf, moveOrigin } from "../../compute/linalg/origin.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import type { SvmKernel } from "./kernels.js";

export interface Machine {
  /** Rows of the support vectors, and β for each. */
  readonly support: Int32Array;
  readonly dualCoef: Float64Array;
  readonly intercept: number;
  /** |w|² in the kernel's space. */
  readonly squaredNorm: number;
  readonly nIter: number;
  readonly converged: boolean;
}

export interface MachineSet {
  readonly kernel: SvmKernel;
  readonly supportVectors: Points;
  /** The training row of each support vector. */
  readonly support: Int32Array;
  readonly machines: readonly Machine[];
}

/** Beyond this many deviations from 0, a column's mean would cancel digits of w that matter. */
const DISTANT = 100;

/** Each machine's w = Σ β z, for the linear kernel. Since Σ β = 0, z may be measured from anywhere. */
export function weightsOf({ supportVectors, machines }: MachineSet): Matrix {
  const vectors = moveOrigin(supportVectors, distantOrigin(momentsOf(supportVectors), DISTANT));
  const weights = matrix(machines.length, vectors.cols);
  for (const [row, { support, dualCoef }] of machines.entries()) {
    const total = rowOf(weights, row);
    for (let at = 0; at < support.length; at++) addRow(vectors, support[at], dualCoef[at], total);
  }
  return weights;
}
