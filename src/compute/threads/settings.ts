import * as v from "valibot";
import { described, flag, integer, parseOptions } from "../../data/options.js";
import { schemaOfA } from "../../data/realms.js";
import { cpuQuota } from "./cpu-quota.js";

export interface Configuration {
  /** The most threads that a call may use, the caller's included. The default is one per core, within any CPU quota. */
  readonly threads?: number;
  /** Where `orebody-worker.js` is, for a bundled program. By default it is beside the library. */
  readonly workerUrl?: string | URL;
  /** For tests: sends every job to the workers, however small, and fails if they cannot start. */
  readonly forceThreads?: boolean;
}

const MAX_THREADS = 256;
let current: Configuration = {};
let quota: number | undefined;

/** Changes the given settings for all later calls. They affect speed, never results. */
export function configure(changes: Configuration): void {
  const schema = v.strictObject({
    threads: v.optional(integer({ min: 1, max: MAX_THREADS })),
    workerUrl: v.optional(described(v.union([v.string(), schemaOfA(URL)]), "a URL")),
    forceThreads: v.optional(flag()),
  });
  current = { ...current, ...parseOptions("configure", schema, changes) };
}

export function configuration(): Configuration {
  return current;
}

/** Node's own modules, with no import that a browser's bundler would have to resolve. */
export function nodeModules() {
  const process = globalThis.process;
  if (typeof process?.getBuiltinModule !== "function") return undefined;
  return {
    threads: process.getBuiltinModule("node:worker_threads"),
    os: process.getBuiltinModule("node:os"),
    fs: process.getBuiltinModule("node:fs"),
  };
}

export function threadCount(): number {
  if (current.threads) return current.threads;
  quota ??= cpuQuota(readIfAble);
  return Math.min(nodeModules()?.os.availableParallelism() ?? 1, quota);
}

function readIfAble(path: string): string | undefined {
  try {
    return nodeModules()?.fs.readFileSync(path, "utf8");
  } catch {
    return undefined; // Not Linux, no such group, or no permission.
  }
}

/** One of the built worker files, or undefined in a browser or a bundle that left it behind. */
export function workerFile(name: `orebody-${string}.js`): URL | undefined {
  const base = current.workerUrl ?? import.meta.url;
  if (!String(base).startsWith("file:")) return undefined;
  const url = new URL(name, base);
  return nodeModules()?.fs.existsSync(url) ? url : undefined;
}
