/**
 * Memory for the SIMD kernels. A kernel sees only its own WebAssembly memory, so callers lay typed arrays out in it,
 * copy tiles in, and pass each array's `byteOffset`. Or the kernel declares `export let tile: usize`, and is told where
 * the array of that name lies. There is no allocator, and so nothing to free.
 */
import { callbackDepth } from "../../data/callbacks.js";
import { LimitError } from "../../data/errors.js";
import { asLimitError } from "../../data/exhaustion.js";
import type { ArrayType } from "../typed-array.js";
import { type Instance, type Kernel, PAGE_BYTES } from "./kernel.js";

export type Layout = Record<string, readonly [type: ArrayType, length: number]>;

export type Workspace<Functions, L extends Layout> = { readonly kernel: Functions } & {
  readonly [Name in keyof L]: L[Name][0]["prototype"];
};

type Address = { value: number };
/** The arrays that a kernel knows by name. A layout that lacks one does not compile. */
type Named<Functions> = { [Name in keyof Functions as Functions[Name] extends Address ? Name : never]: unknown };

/** Addresses stay positive 32-bit integers. */
const MAX_BYTES = 2 ** 31 - PAGE_BYTES;
/** Arrays start on a cache line, and have that much slack after them for a vector that reads past the end. */
const ALIGNMENT = 64;
/** The sizes of scratch memory that are kept for the next call. */
const MIN_KEPT_BYTES = 2 ** 20;
const MAX_KEPT_BYTES = 32 * 2 ** 20;

const reused: (typeof resident)[] = [];

/**
 * Arrays in this thread's reused memory: not zeroed, and valid until the next `scratch` for the same kernel. One that
 * is made inside a callback (see `asCallback`) does not count.
 */
export const scratch: typeof resident = (kernel, layout) => {
  const depth = callbackDepth();
  reused[depth] ??= reusedMemory();
  return reused[depth](kernel, layout);
};

/** An allocator like `scratch`, with memories that no other disturbs. */
export function reusedMemory(): typeof resident {
  const instances = new WeakMap<object, Instance>();
  return (kernel, layout) => {
    const bytes = bytesFor(layout);
    const last = instances.get(kernel);
    if (last && last.buffer.byteLength >= bytes) return layOut(last, layout);
    if (bytes > MAX_KEPT_BYTES) return resident(kernel, layout);
    const instance = allocate(kernel, 2 ** Math.ceil(Math.log2(Math.max(bytes, MIN_KEPT_BYTES))));
    instances.set(kernel, instance);
    return layOut(instance, layout);
  };
}

/** Zeroed arrays in a memory of their own, for data that stays through many calls. It costs about 0.1 ms to make. */
export function resident<F, const L extends Layout>(kernel: Kernel<F>, layout: L & NoInfer<Named<F>>): Workspace<F, L> {
  return layOut(allocate(kernel, bytesFor(layout)), layout);
}

/** Arrays in a memory from `team.kernelMemory`, which every thread lays out alike. They are not zeroed. */
export function inShared<F, const L extends Layout>(kernel: Kernel<F>, layout: L, memory: WebAssembly.Memory) {
  return layOut<F, L>(kernel(memory), layout);
}

function allocate(kernel: Kernel<unknown>, bytes: number): Instance {
  try {
    return instantiate(kernel, bytes);
  } catch (error) {
    const remedy = "Free some, or lift any limit on virtual memory (ulimit -v): it reserves 10 GB of addresses";
    throw asLimitError(error, `A WebAssembly workspace of ${Math.ceil(bytes / 2 ** 20)} MB`, remedy);
  }
}

/** A memory never grows: that would detach a buffer, after which V8 checks every typed array access in the process. */
function instantiate(kernel: Kernel<unknown>, bytes: number): Instance {
  return kernel(pagesFor(bytes));
}

export function pagesFor(bytes: number): number {
  if (bytes > MAX_BYTES) throw new LimitError("This needs over 2 GB of kernel memory. Use fewer rows or columns.");
  return Math.floor(bytes / PAGE_BYTES) + 1;
}

function layOut<F, L extends Layout>({ functions, buffer }: Instance, layout: L): Workspace<F, L> {
  const workspace: Record<string, unknown> = { kernel: functions };
  let offset = 0;
  for (const name in layout) {
    const [type, length] = layout[name];
    workspace[name] = new type(buffer, offset, length);
    const address = (functions as Record<string, Address | (() => void)>)[name];
    if (typeof address === "object") address.value = offset;
    offset += spaceFor(layout[name]);
  }
  return workspace as Workspace<F, L>;
}

export function bytesFor(layout: Layout): number {
  return Object.values(layout).reduce((bytes, array) => bytes + spaceFor(array), 0);
}

function spaceFor([type, length]: Layout[string]): number {
  return (Math.ceil((length * type.BYTES_PER_ELEMENT) / ALIGNMENT) + 1) * ALIGNMENT;
}
