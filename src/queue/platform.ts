/**
 * What a caller and a worker must share for their results to be the same to the bit. JavaScript leaves the last bits
 * of exp, log and the like to the runtime, so runtimes are compared by what they compute, and not by their names.
 */
import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { serialize } from "node:v8";
import { QueueError } from "./failures.js";

export interface Platform {
  /** Of orebody. */
  readonly release: string;
  /** For messages. */
  readonly runtime: string;
  /** A hash of the runtime's answers to some sums, as it serialises them. */
  readonly fingerprint: string;
}

/** Enough to notice a function that rounds one answer in a thousand differently, in a few milliseconds. */
const PROBES = 8192;

export function thisPlatform(): Platform {
  const { bun, deno, node } = process.versions;
  const name = bun ? `Bun ${bun}` : deno ? `Deno ${deno}` : `Node ${node}`;
  const { version } = createRequire(import.meta.url)("orebody/package.json");
  return { release: version, runtime: `${name} (${process.arch})`, fingerprint: fingerprint() };
}

function fingerprint(): string {
  const { exp, log, log2, log10, log1p, sin, cos, hypot } = Math;
  const functions = [exp, log, log2, log10, log1p, sin, cos, (x: number) => hypot(x, 1), (x: number) => x ** (x / 7)];
  const probes = Float64Array.from({ length: PROBES }, (_, at) => (at + 1) / 397);
  const answers = functions.map((compute) => probes.map((x) => compute(x)));
  return answers.reduce((hash, values) => hash.update(serialize(values)), createHash("sha256")).digest("hex");
}

export function checkAlike(worker: Platform, caller: Platform): void {
  if (worker.release !== caller.release) {
    const releases = `A worker runs orebody ${worker.release} and the caller ${caller.release}`;
    throw new QueueError(`${releases}, so their results could differ. Install the same release everywhere.`);
  }
  if (worker.fingerprint !== caller.fingerprint) {
    const runtimes = `A worker runs on ${worker.runtime} and the caller on ${caller.runtime}`;
    const remedy = "Use the same runtime and kind of processor everywhere.";
    throw new QueueError(`${runtimes}. These runtimes round or store numbers differently. ${remedy}`);
  }
}
