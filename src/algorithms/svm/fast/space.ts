import type { Points } from "../../../compute/geometry/points.js";
import { smoKernel } from "../../../compute/kernels/generated/smo.js";
import type { SvmKernel } from "../kernels.js";
import { kernelValues, type Room } from "./kernel-values.js";

/** The scans read four rows at a time. */
export const PADDING = 3;

export type SolverSpace = ReturnType<typeof solverSpace>;

/** The memory in which one thread solves its problems, one after another. */
export function solverSpace(kernel: SvmKernel, points: Points, room: Room, cacheBytes: number) {
  const { capacity, allocate, narrow } = room;
  const type = narrow ? Float32Array : Float64Array;
  const affordable = Math.floor(cacheBytes / type.BYTES_PER_ELEMENT);
  const padded = [Float64Array, capacity + PADDING] as const;
  const arrays = allocate(smoKernel, {
    extremes: [Float64Array, 2],
    residuals: padded,
    riseOffsets: padded,
    fallOffsets: padded,
    diagonal: padded,
    kept: [Int32Array, capacity],
    cache: [type, Math.max(2 * capacity, Math.min(capacity ** 2, affordable))],
  });
  // Read once, since a typed array's getters are slow beside a step on a few rows.
  const address = {
    extremes: arrays.extremes.byteOffset,
    residuals: arrays.residuals.byteOffset,
    riseOffsets: arrays.riseOffsets.byteOffset,
    fallOffsets: arrays.fallOffsets.byteOffset,
    diagonal: arrays.diagonal.byteOffset,
  };
  return { ...arrays, address, points, values: kernelValues(kernel, points, room), wide: Number(!narrow) };
}
