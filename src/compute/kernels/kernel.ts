/** A kernel's bytes, and how they come to run: compiled where that is allowed, and interpreted where it is not. */
import { fromBase64 } from "@exodus/bytes/base64.js";
import { interpret } from "./interpreter/interpret.js";

export const PAGE_BYTES = 65_536;

export interface Instance<Functions = unknown> {
  readonly functions: Functions;
  readonly buffer: ArrayBuffer;
}

/** What the build makes of a file in `assembly/`. Each call makes an instance, in so many new pages or a shared memory. */
export type Kernel<Functions> = (pages: number | WebAssembly.Memory) => Instance<Functions>;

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
    return compiled(bytes);
  } catch {
    return interpreted(bytes); // Compiling is forbidden here, or there is no WebAssembly, or none with SIMD.
  }
}

function compiled(bytes: Uint8Array<ArrayBuffer>): Kernel<unknown> {
  const own = new WebAssembly.Module(bytes);
  let shared: WebAssembly.Module | undefined;
  const instance = (module: WebAssembly.Module, memory: WebAssembly.Memory) => ({
    functions: new WebAssembly.Instance(module, { env: { memory } }).exports,
    buffer: memory.buffer,
  });
  return (pages) => {
    if (typeof pages === "number") return instance(own, new WebAssembly.Memory({ initial: pages }));
    shared ??= new WebAssembly.Module(forSharedMemory(bytes));
    return instance(shared, pages);
  };
}

/** A module must say whether its memory is shared. These import sections ask for `env.memory`: private, and shared. */
const PRIVATE_IMPORT = "\x02\x0f\x01\x03env\x06memory\x02\x00\x00";
const SHARED_IMPORT = "\x02\x12\x01\x03env\x06memory\x02\x03\x00\x80\x80\x04";

function forSharedMemory(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const text = String.fromCharCode(...bytes).replace(PRIVATE_IMPORT, SHARED_IMPORT);
  return Uint8Array.from(text, (letter) => letter.charCodeAt(0));
}

function interpreted(bytes: Uint8Array): Kernel<unknown> {
  let instantiate: ReturnType<typeof interpret> | undefined;
  return (pages) => {
    instantiate ??= interpret(bytes);
    const buffer = typeof pages === "number" ? new ArrayBuffer(pages * PAGE_BYTES) : pages.buffer;
    return { functions: instantiate(buffer), buffer };
  };
}
