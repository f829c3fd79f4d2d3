/**
 * What a model keeps in kernel memory between predictions. Each WebAssembly memory reserves gigabytes of addresses,
 * so a process can have only some thousands, and a program may hold many more models than that.
 */
import { resident, reusedMemory } from "./workspace.js";

/** This many numbers are laid out again in microseconds, where a new memory takes a tenth of a millisecond. */
const SMALL_CELLS = 2048;
/** Well below the 13,000 memories that fit in Node's address space. */
const MAX_RESIDENTS = 2048;

const common = /* @__PURE__ */ reusedMemory();
let inCommon: { owner: object; built: unknown } | undefined;
let residents = new WeakMap<object, unknown>();
let residentCount = 0;

/**
 * Builds on first use, and again if the memory has been taken back since; so ask anew in each call. Small things take
 * turns in one memory, which is not zeroed. Larger ones get their own, and all give it up once there are too many.
 */
export function kept<T>(cells: number, build: (allocate: typeof resident) => T): () => T {
  if (cells <= SMALL_CELLS) {
    return () => {
      if (inCommon?.owner !== build) {
        inCommon = undefined; // A build that fails has still overwritten the last.
        inCommon = { owner: build, built: build(common) };
      }
      return inCommon.built as T;
    };
  }
  return () => {
    const found = residents.get(build);
    if (found) return found as T;
    if (++residentCount > MAX_RESIDENTS) [residents, residentCount] = [new WeakMap(), 1];
    const built = build(resident);
    residents.set(build, built);
    return built;
  };
}
