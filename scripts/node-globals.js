// Injected into the bundles for Node. Jest's imitation of a browser hides these globals or swaps in others.
const builtIn = (name) => globalThis.process?.getBuiltinModule?.(name) ?? globalThis;

export const { setTimeout, clearTimeout, setImmediate } = builtIn("node:timers");
export const TextEncoder = globalThis.TextEncoder ?? builtIn("node:util").TextEncoder;
export const TextDecoder = globalThis.TextDecoder ?? builtIn("node:util").TextDecoder;
export const structuredClone =
  globalThis.structuredClone ?? ((value) => builtIn("node:v8").deserialize(builtIn("node:v8").serialize(value)));
