/**
 * Keeps what V8 compiled during a command for the next run of that command, since compiling is a quarter of a short one.
 * Node's own cache needs Node 22, and lacks the functions that are compiled only when called.
 */
import type { Script } from "node:vm";

const [fs, os, vm] = [
  process.getBuiltinModule("node:fs"),
  process.getBuiltinModule("node:os"),
  process.getBuiltinModule("node:vm"),
];

/** The value of a script, whose file is named by its contents. The cache holds one for each `piece` and command. */
export function runCached(file: URL, piece: string): unknown {
  const path = quietly(() => cachePath(piece));
  // V8 refuses what another version of it compiled, but of the source it checks only the length.
  const label = Buffer.from(`${file} ${fs.statSync(file).mtimeMs}`);
  const cachedData = path === undefined ? undefined : quietly(() => readCache(path, label));
  const script = new vm.Script(fs.readFileSync(file, "utf8"), { filename: file.href, cachedData });
  if (path && (!cachedData || script.cachedDataRejected))
    process.once("beforeExit", () => process.exitCode || quietly(() => writeCache(path, label, script)));
  return script.runInThisContext();
}

function cachePath(piece: string): string | undefined {
  const { env, argv } = process;
  if (env.NODE_DISABLE_COMPILE_CACHE || !/^[a-z]+$/.test(argv[2] ?? "")) return undefined;
  return `${env.XDG_CACHE_HOME || `${os.homedir()}/.cache`}/orebody/${argv[2]}-${piece}`;
}

function readCache(path: string, label: Buffer): Buffer | undefined {
  // It is code, so another user's will not do, as under sudo.
  if (process.getuid && fs.statSync(path).uid !== process.getuid()) return undefined;
  const bytes = fs.readFileSync(path);
  return label.equals(bytes.subarray(-label.length)) ? bytes.subarray(0, -label.length) : undefined;
}

/** Whole or not at all, since other runs may be reading it. */
function writeCache(path: string, label: Buffer, script: Script): void {
  const draft = `${path}.${process.pid}`;
  fs.mkdirSync(path.slice(0, path.lastIndexOf("/")), { recursive: true, mode: 0o700 });
  try {
    fs.writeFileSync(draft, Buffer.concat([script.createCachedData(), label]), { flag: "wx", mode: 0o600 });
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** A cache that is missing or cannot be written costs only time. */
function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
