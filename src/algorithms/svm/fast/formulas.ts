/** Turns distances or dot products into kernel values, by the SIMD twins of the formulas in kernels.ts. */

import type { Floats } from "../../../compute/geometry/points.js";
import type { Functions } from "../../../compute/kernels/generated/similarity.js";
import type { resident } from "../../../compute/kernels/workspace.js";
import type { Team } from "../../../compute/threads/team.js";
import { KERNELS, type KernelName, type SvmKernel } from "../kernels.js";

export type NamedKernel = Omit<SvmKernel, "type"> & { readonly type: KernelName };

export interface Room {
  /** The most points that will be selected at once. */
  readonly capacity: number;
  readonly allocate: typeof resident;
  /** Allows float32, if `hasFloat32Twin`. */
  readonly narrow?: boolean;
  /** Threads that have nothing else to do. */
  readonly team?: Team;
}

/** Every name must be here. With `null`, its plain formula runs. */
const TWINS: Record<KernelName, ((simd: Functions, kernel: SvmKernel) => void) | null> = {
  rbf: (simd, { gamma }) => simd.decay(gamma),
  linear: () => {},
  poly: (simd, { gamma, coef0, degree }) => simd.power(gamma, coef0, degree),
  sigmoid: (simd, { gamma, coef0 }) => simd.squash(gamma, coef0),
};

export function hasFloat32Twin({ type }: SvmKernel): boolean {
  return type === "rbf" && TWINS.rbf !== null;
}

/** In place, from `start`, which begins a panel. */
export function applyFormula(
  kernel: NamedKernel,
  { kernel: simd, out }: { readonly kernel: Functions; readonly out: Floats },
  start: number,
  end: number,
): void {
  const [bytes, twin] = [out.BYTES_PER_ELEMENT, TWINS[kernel.type]];
  simd.useRange(start * bytes, end * bytes);
  if (bytes === Float32Array.BYTES_PER_ELEMENT) simd.halve32();
  else if (twin) twin(simd, kernel);
  else for (let at = start; at < end; at++) out[at] = KERNELS[kernel.type].formula(out[at], kernel);
}
