/** A kernel's bytes, and how they come to run: compiled where that is allowed, and interpreted where it is not. */
import { fromBase64 } from "@exodus/bytes/base64.js";
import { interpret } from "./interpreter/interpret.js";

export const PAGE_BYTES = 65_536;

export interface Instance<Functions = unknown> {
  readonly functions: Functions;
  readonly buffer: ArrayBuffer;
}

/** What the build makes of a file in `assembly/`. Each call makes an instance with a memory of its own. */
export type Kernel<Functions> = (pages: number) => Instance<Functions>;

export function defineKernel<Functions>(base64: string): Kernel<Functions> {
  // Cloudflare Workers may compile only while they start. Elsewhere it waits for the first use.
  let kernel = globalThis.navigator?.userAgent === "Cloudflare-Workers" ? prepare(base64) : undefined;
  return (pages) => {
    kernel ??= prepare(base64);
    return kernel(pages) as Instance<Functions>;
  };
}

function prepare(base64: string): Kernel<unknown> {
  const bytes = fromBase64(base64);
  try {
    return compiled(new WebAssembly.Module(bytes));
  } catch {
    return interpreted(bytes); // Compiling is forbidden here, or there is no WebAssembly, or none with SIMD.
  }
}

function compiled(module: WebAssembly.Module): Kernel<unknown> {
  return (pages) => {
    const memory = new WebAssembly.Memory({ initial: pages });
    return { functions: new WebAssembly.Instance(module, { env: { memory } }).exports, buffer: memory.buffer };
  };
}

function interpreted(bytes: Uint8Array): Kernel<unknown> {
  let instantiate: ReturnType<typeof interpret> | undefined;
  return (pages) => {
    instantiate ??= interpret(bytes);
    const buffer = new ArrayBuffer(pages * PAGE_BYTES);
    return { functions: instantiate(buffer), buffer };
  };
}
