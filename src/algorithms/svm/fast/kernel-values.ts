/** The kernel between one row and many points: the whole cost of predicting, and most of the cost of fitting. */

import { denseRows, type Floats, type Points, squaredRowNorm } from "../../../compute/geometry/points.js";
import { asCallback } from "../../../data/callbacks.js";
import { OptionError, quote } from "../../../data/errors.js";
import { type Matrix, rowOf } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { KERNELS, type SvmKernel, type SvmKernelFunction } from "../kernels.js";
import { denseComparer } from "./dense-comparer.js";
import { applyFormula, type Room } from "./formulas.js";
import { sparseComparer } from "./sparse-comparer.js";

/** Results hold a value for each selected point, and are overwritten by the next call. */
export interface KernelValues {
  select(members: Int32Array): void;
  /** K(source[row], z). Sparse points need a sparse source. */
  against(source: Points, row: number): Floats;
  /** K(z, z). */
  diagonal(): Floats;
}

export function kernelValues({ type, ...rest }: SvmKernel, points: Points, room: Room): KernelValues {
  if (typeof type === "function") return userValues(type, points as Matrix);
  const kernel = { type, ...rest };
  const comparer = isSparse(points) ? sparseComparer(kernel, points, room) : denseComparer(kernel, points, room);
  let selected: Int32Array = new Int32Array(0);
  let out: Floats = comparer.space.out;
  return {
    select(members) {
      selected = members;
      out = comparer.space.out.subarray(0, members.length);
      comparer.select(members);
    },
    against(source, row) {
      comparer.fill(source, row, selected);
      return out;
    },
    diagonal() {
      const byDistance = KERNELS[type].of === "distance";
      for (let at = 0; at < out.length; at++) out[at] = byDistance ? 0 : squaredRowNorm(points, selected[at]);
      applyFormula(kernel, comparer.space, 0, out.length);
      return out;
    },
  };
}

function userValues(given: SvmKernelFunction, points: Matrix): KernelValues {
  const kernel = asCallback(given);
  let selected: Float64Array[] = [];
  const checked = (value: number) => {
    if (Number.isFinite(value)) return value;
    throw new OptionError(`The kernel function returned ${quote(value)}. It must give a finite number.`, "kernel");
  };
  return {
    select(members) {
      selected = Array.from(members, (row) => rowOf(points, row));
    },
    against(source, row) {
      const query = denseRows(source, [row]).data;
      return new Float64Array(selected.map((point) => checked(kernel(query, point))));
    },
    diagonal: () => new Float64Array(selected.map((point) => checked(kernel(point, point)))),
  };
}
