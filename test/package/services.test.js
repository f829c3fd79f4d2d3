// Where services run. The project in service/ pins the tools, and has the packed library installed into a copy of it.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { loadModel } from "orebody";
import { readTable } from "orebody/node";
import { afterAll, beforeAll, expect, test } from "vitest";
import { answersOf } from "./service/answers.js";
import { npmInstall, pack } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "orebody-service-"));
afterAll(() => rmSync(folder, { recursive: true }));
const write = (name, text) => writeFileSync(join(folder, name), text);

const fixtures = readdirSync("test/fixtures/models", { recursive: true })
  .filter((name) => name.endsWith(".json"))
  .map((name) => JSON.parse(readFileSync(`test/fixtures/models/${name}`, "utf8")));

let tarball;
beforeAll(async () => {
  cpSync("test/package/service", folder, { recursive: true });
  cpSync("test/io/staff.xlsx", join(folder, "staff.xlsx"));
  write("staff.json", JSON.stringify((await readTable("test/io/staff.xlsx")).columns));
  write("fixtures.json", JSON.stringify(fixtures));
  tarball = pack(folder);
  npmInstall(folder, tarball);
});

/** Returns the standard output. A failure shows all that the tool said. */
function succeed(command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 26 });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}
const tool = (name) => join(folder, "node_modules/.bin", name);

// From 2025-06-01 a Worker may compile while it starts. Later dates also have Node's modules.
test.each([
  { date: "2024-09-23", compiled: false },
  { date: "2025-06-01", compiled: true },
  { date: "2026-12-01", compiled: true },
])("every kind of model answers on workerd, dated $date", async ({ date, compiled }) => {
  const conditions = ["workerd", "worker", "browser"]; // As Wrangler bundles.
  const [entry, outfile] = [join(folder, "worker.js"), join(folder, "bundle.js")];
  await build({ entryPoints: [entry], outfile, bundle: true, format: "esm", conditions, keepNames: true });
  write(
    "config.capnp",
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      modules = [(name = "bundle.js", esModule = embed "bundle.js")], compatibilityDate = "${date}"))]);`,
  );
  // Another V8 may round a logarithm's last bit the other way.
  const close = (value) => (Number.isFinite(value) ? expect.closeTo(value, 9) : JSON.parse(JSON.stringify(value)));
  const answers = fixtures.map((fixture) => answersOf(loadModel, fixture).map((values) => values.map(close)));
  expect(JSON.parse(succeed(tool("workerd"), "test", "config.capnp"))).toEqual({ answers, compiled });
});

test.each([
  ["required.spec.cjs", "node", []],
  ["required.spec.cjs", "jsdom", []],
  ["imported.spec.mjs", "node", ["--experimental-vm-modules"]],
  ["imported.spec.mjs", "jsdom", ["--experimental-vm-modules"]],
])("Jest passes %s in its %s environment", (file, environment, flags) => {
  const report = succeed(process.execPath, ...flags, tool("jest"), file, `--env=${environment}`, "--json");
  expect(JSON.parse(report).numPassedTests).toBeGreaterThan(0);
});

test.each([
  ["5", "commonjs"],
  ["5", "node16"],
  ["7", "nodenext"],
])("a CommonJS project compiles with TypeScript %s as %s, and runs", (version, module) => {
  // Only the quick compiler checks the declarations themselves.
  const tsc = version === "5" ? [tool("tsc"), "--skipLibCheck"] : [resolve("node_modules/.bin/tsc")];
  succeed(...tsc, "--strict", "--module", module, "--target", "es2022", "--types", "node", "program.ts");
  expect(readFileSync(join(folder, "program.js"), "utf8")).toContain('require("orebody/queue")');
  expect(succeed(process.execPath, "program.js")).toBe("a true function\n");
});

test("every entry has types of the right kind under every resolution", () => {
  expect(succeed(tool("attw"), tarball, "--no-definitely-typed")).toMatch(/No problems found/);
});
