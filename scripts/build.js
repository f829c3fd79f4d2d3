// Node loads the few bundled files in dist/. Bundlers get dist/modules/, from tsc, which they can shake file by file.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildCommand } from "./build-command.js";
import { buildCommonJs } from "./build-commonjs.js";
import { buildKernels } from "./build-kernels.js";

/** Loaded only when needed. The other dependencies are bundled, since finding their many small files slows every start. */
const EXTERNAL = [
  "@observablehq/plot",
  "d3-hierarchy",
  "linkedom",
  "hucre",
  "@zip.js/zip.js",
  "hyparquet",
  "hyparquet-compressors",
  "@uwdata/flechette",
  "bullmq",
  "ioredis",
  "@colors/colors",
];

const FOR_NODE = {
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  inject: ["scripts/node-globals.js"],
  metafile: true,
  minifyWhitespace: true,
  lineLimit: 160,
};

const FOR_DIST = {
  ...FOR_NODE,
  outdir: "dist",
  external: [...EXTERNAL, "@exodus/bytes/encoding.js"],
  // The bundled CommonJS packages require only Node's own modules.
  banner: { js: "const require = (name) => process.getBuiltinModule(name);" },
};

await buildKernels();
rmSync("dist", { recursive: true, force: true });
const entries = readdirSync("src").filter((name) => name.endsWith(".ts") && name !== "cli.ts");
const library = await build({ ...FOR_DIST, entryPoints: entries.map((name) => `src/${name}`) });
const command = await buildCommand(FOR_DIST);
const metafile = {
  inputs: { ...library.metafile.inputs, ...command.metafile.inputs },
  outputs: { ...library.metafile.outputs, ...command.metafile.outputs },
};

// esbuild writes each top-level const as var, which V8 must reload in every loop instead of folding it in.
const ours = Object.keys(metafile.inputs).filter((path) => path.startsWith("src/"));
const constantsIn = (path) =>
  Array.from(readFileSync(path, "utf8").matchAll(/^(?:export )?const ([A-Z_]+) =/gm), ([, name]) => name);
const constants = new Set(ours.flatMap(constantsIn));
for (const path of Object.keys(metafile.outputs)) {
  const restore = (declaration, name) => (constants.has(name) ? declaration.replace("var", "const") : declaration);
  writeFileSync(path, readFileSync(path, "utf8").replace(/\bvar ([A-Z_]+)\d*=(?=-?\d)/g, restore));
}
chmodSync("dist/cli.js", 0o755);

const inputs = [...Object.keys(metafile.inputs), ...(await buildCommonJs(FOR_NODE))];

const packageOf = (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
const bundled = new Set(inputs.map(packageOf).filter(Boolean));
const notices = [...bundled].map((folder) => {
  const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.sort().join(`\n${"-".repeat(80)}\n`));
