// For Jest and other loaders that cannot require an ES module. Node itself can, and takes the one copy in dist/.
import { mkdirSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";

const FOLDER = "dist/commonjs";
const ENTRIES = ["index", "node", "report", "queue"];
const PEERS = ["bullmq", "ioredis"];

/** Returns the paths of what it bundled: every dependency, since many are published only as ES modules. */
export async function buildCommonJs(options) {
  // The entries must share their classes, and esbuild splits only ES modules, so each piece is converted afterwards.
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: ENTRIES.map((name) => `src/${name}.ts`),
    outdir: FOLDER,
    external: PEERS,
    write: false,
  });
  mkdirSync(FOLDER, { recursive: true });
  await Promise.all(outputFiles.map(async ({ path, text }) => writeFileSync(path, await toCommonJs(text))));
  writeFileSync(`${FOLDER}/package.json`, '{ "type": "commonjs" }\n');

  // The types are declared once, as CommonJS, which either kind of program can import.
  for (const name of ENTRIES) writeFileSync(`dist/${name}.d.ts`, `export * from "./commonjs/types/${name}.js";\n`);
  return Object.keys(metafile.inputs);
}

async function toCommonJs(text) {
  // The worker threads are the ones in dist/, which Node loads itself.
  const url = 'const distUrl = new URL("..", require("node:url").pathToFileURL(__filename).href).href;';
  const { code } = await transform(text, {
    format: "cjs",
    platform: "node",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "distUrl" },
    banner: `"use strict";${text.includes("import.meta.url") ? url : ""}`,
    minifyWhitespace: true,
    lineLimit: 160,
  });
  return code;
}
