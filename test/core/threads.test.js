// The pool, with tasks made for the purpose: bundled into a folder with a worker file of their own.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "orebody-threads-"));
let lib;

beforeAll(async () => {
  const entryPoints = {
    "orebody-supervisor": "src/orebody-supervisor.ts",
    "orebody-worker": "test/core/pool-probe.js",
  };
  await build({ entryPoints, outdir: folder, bundle: true, format: "esm", platform: "node" });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  lib = await import(pathToFileURL(join(folder, "orebody-worker.js")));
});
beforeEach(() => lib.configure({ threads: 3, forceThreads: true }));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (input, chunks) => lib.withTeam(1, (team) => team.byJobs(lib.probe, input)(chunks));

test("runs every chunk exactly once a round, over many rounds", () => {
  const counts = lib.withTeam(1, (team) => {
    const shared = team.allocate(Int32Array, 7);
    const runRound = team.byJobs(lib.probe, { counts: shared });
    for (let round = 0; round < 2000; round++) runRound(7, { phase: round % 2 });
    return team.keep(shared);
  });
  expect([...counts]).toEqual(Array(7).fill(1000));
  expect(lib.threadStats().chunksRunByWorkers).toBeGreaterThanOrEqual(2000);
});

test("returns results in chunk order", () => {
  expect(run({ values: Float64Array.of(3, 1, 4, 1, 5) }, 5)).toEqual([3, 1, 4, 1, 5]);
});

test("zeroes memory that it reuses", () => {
  lib.withTeam(1, (team) => team.allocate(Int32Array, 5).fill(9));
  expect(lib.withTeam(1, (team) => [...team.allocate(Int32Array, 5)])).toEqual([0, 0, 0, 0, 0]);
});

test("rethrows a worker's error with its class and place", () => {
  expect(() => run({ fail: true }, 1)).toThrow(lib.DataError);
  expect(() => run({ fail: true }, 1)).toThrow(expect.objectContaining({ message: "bad chunk", row: 0 }));
});

test("reports a worker's death, and works again afterwards", () => {
  expect(() => run({ die: true }, 1)).toThrow(/worker thread stopped/);
  expect(run({ values: Float64Array.of(2) }, 1)).toEqual([2]);
});

test("does the work on the caller when the worker file is lost", () => {
  lib.configure({ threads: 2, forceThreads: false, workerUrl: pathToFileURL(join(folder, "lost/worker.js")) });
  const before = lib.threadStats();
  expect(lib.withTeam(1e6, (team) => team.byJobs(lib.probe, { values: Float64Array.of(8) })(1))).toEqual([8]);
  expect(lib.threadStats()).toEqual(before);
});
