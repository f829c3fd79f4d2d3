// The package as users get it. Installing needs the npm registry, and the git URL installs what is committed.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { build as viteBuild } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { npmInstall, pack, run } from "./support.js";

const root = mkdtempSync(join(tmpdir(), "orebody-package-"));
afterAll(() => rmSync(root, { recursive: true }));

function install(name, source) {
  const folder = join(root, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ name, private: true, type: "module" }));
  npmInstall(folder, source);
  return folder;
}

const FIT = `
const X = Array.from({ length: 300 }, (_, row) => [row % 3, (row % 3) * 2 + (row % 7) / 70]);
const model = loadModel(JSON.stringify(randomForest({ nEstimators: 8 }).fit(X, X.map(([label]) => label))));
console.log(model.predict([[2, 4]])[0]);`;

const folders = {};
beforeAll(() => {
  folders.tarball = install("from-tarball", pack(root));
  folders.git = install(
    "from-git",
    `git+${pathToFileURL(resolve("."))}#${run(".", "git", "rev-parse", "HEAD").trim()}`,
  );
});

function runProgram(folder, name, text) {
  writeFileSync(join(folder, name), text);
  return run(folder, process.execPath, name).trim();
}

describe.each(["tarball", "git"])("installed from %s", (source) => {
  test("it can be imported, with working threads", () => {
    const program = `import { configure, loadModel, randomForest, threadStats } from "orebody";
      configure({ threads: 2, forceThreads: true });${FIT}
      console.log(threadStats().chunksRunByWorkers > 0);`;
    expect(runProgram(folders[source], "imported.js", program)).toBe("2\ntrue");
  });

  test("it can be required, and that is the same copy as is imported", () => {
    const program = `const { loadModel, randomForest } = require("orebody");\nrequire("orebody/node");${FIT}
      import("orebody").then((imported) => console.log(imported.loadModel === loadModel));`;
    expect(runProgram(folders[source], "required.cjs", program)).toBe("2\ntrue");
  });

  test("its command works, reports too, and names the packages that a queue needs", () => {
    const orebody = (...args) => run(folders[source], "npx", "--no-install", "orebody", ...args);
    const { cv } = JSON.parse(
      orebody("train", "node_modules/orebody/samples/iris.csv", "--json", "--report", "iris.html"),
    );
    expect(cv.mean).toBeGreaterThan(0.9);
    expect(readFileSync(join(folders[source], "iris.html"), "utf8")).toContain("<svg");
    expect(() => orebody("worker", "--queue", "redis://127.0.0.1:1")).toThrow(/bullmq/);
  });
});

test("publint finds no fault", () => {
  expect(run(".", "npx", "publint", "--strict", "--pack", "false")).toMatch(/All good/);
});

test("its types give labels back as they went in, and forbid predicting before fitting", () => {
  const program = `import { autoPipeline, c45, crossValidate, loadModel, svm } from "orebody";
    import { readTable } from "orebody/node";
    const table = await readTable("loans.csv");
    export const mean: number = crossValidate(autoPipeline(svm({ C: 2 })), table, table.column("y")).mean;
    export const labels: string[] = c45().fit([[1]], ["a"]).predict([{ age: null }]);
    export const shares: Float64Array = loadModel("{}").predictProba([{ age: 1 }]).data;
    // @ts-expect-error
    c45().predict([[1]]);`;
  writeFileSync(join(folders.tarball, "typed.ts"), program);
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022", "typed.ts"];
  expect(run(folders.tarball, resolve("node_modules/.bin/tsc"), ...flags)).toBe("");
});

describe("bundled", () => {
  const entry = (text) => {
    writeFileSync(join(folders.tarball, "entry.js"), text);
    return join(folders.tarball, "entry.js");
  };
  const PROGRAM = `import { loadModel, randomForest } from "orebody";${FIT}`;

  test.each(["esm", "cjs"])("by esbuild as %s, it runs away from its package", async (format) => {
    const outfile = join(root, `bundle.${format === "esm" ? "mjs" : "cjs"}`);
    await build({ entryPoints: [entry(PROGRAM)], outfile, bundle: true, platform: "node", format, logLevel: "error" });
    expect(run(root, process.execPath, outfile).trim()).toBe("2");
  });

  test("by Vite, it runs", async () => {
    const lib = { entry: entry(PROGRAM), formats: ["es"], fileName: () => "vite.mjs" };
    await viteBuild({
      root: folders.tarball,
      configFile: false,
      logLevel: "error",
      build: { lib, outDir: join(root, "vite") },
    });
    expect(run(root, process.execPath, "vite/vite.mjs").trim()).toBe("2");
  });

  test("for a browser, it keeps only the algorithm used", async () => {
    const { metafile } = await build({
      entryPoints: [entry('export { kMeans } from "orebody";')],
      bundle: true,
      format: "esm",
      write: false,
      metafile: true,
    });
    const kept = Object.entries(Object.values(metafile.outputs)[0].inputs).filter(
      ([, { bytesInOutput }]) => bytesInOutput > 0,
    );
    expect(new Set(kept.flatMap(([path]) => /algorithms\/([^/]+)/.exec(path)?.[1] ?? []))).toEqual(
      new Set(["k-means"]),
    );
  });
});
