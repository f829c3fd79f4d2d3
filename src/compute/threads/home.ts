/** Arrays that the kernels of all a team's threads read and write in place. */
import type { Kernel } from "../kernels/kernel.js";
import { bytesFor, inShared, type Layout, pagesFor, scratch, type Workspace } from "../kernels/workspace.js";
import type { Team } from "./team.js";

/** A memory that each thread lays out alike or, where there is only one thread, its workspace. It can be a task's input. */
export type Home<Functions, L extends Layout> =
  { readonly memory: WebAssembly.Memory } | { readonly space: Workspace<Functions, L> };

/** The arrays are not zeroed. A team of one has them in `scratch`. */
export function homeFor<F, const L extends Layout>(
  team: Team,
  kernel: Kernel<F>,
  layout: Parameters<typeof scratch<F, L>>[1],
): Home<F, L> {
  const memory = team.kernelMemory(pagesFor(bytesFor(layout)));
  return memory ? { memory } : { space: scratch<F, L>(kernel, layout) };
}

/** This thread's view of the arrays. */
export function spaceIn<F, const L extends Layout>(home: Home<F, L>, kernel: Kernel<F>, layout: L): Workspace<F, L> {
  return "space" in home ? home.space : inShared(kernel, layout, home.memory);
}
