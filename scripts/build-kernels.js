// Compiles each AssemblyScript file to a TypeScript module that holds its bytes and its functions' types.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const SOURCES = "src/compute/kernels/assembly";
const OUTPUT = "src/compute/kernels/generated";
const FLAGS = ["-O3", "--noAssert", "--runtime", "stub", "--importMemory", "--enable", "simd", "--use", "abort="];

const typeScriptFiles = (folder) => readdirSync(folder).filter((name) => name.endsWith(".ts"));

export async function buildKernels() {
  mkdirSync(OUTPUT, { recursive: true });
  const files = typeScriptFiles(SOURCES);
  for (const stale of typeScriptFiles(OUTPUT)) if (!files.includes(stale)) rmSync(`${OUTPUT}/${stale}`);
  for (const file of files) {
    const sources = sourcesOf(`${SOURCES}/${file}`).join("\n");
    const stamp = `// Generated from ${createHash("sha1").update([FLAGS, compile, moduleText, sources].join()).digest("hex")}\n`;
    const target = `${OUTPUT}/${file}`;
    if (existsSync(target) && readFileSync(target, "utf8").startsWith(stamp)) continue;
    writeFileSync(target, stamp + moduleText(file, sources, await compile(file)));
  }
}

/** A file's text, and then that of all that it imports or re-exports. */
function sourcesOf(path) {
  const source = readFileSync(path, "utf8");
  const others = [...source.matchAll(/from "(\.[^"]+)"/g)].map(([, name]) => join(dirname(path), `${name}.ts`));
  return [source, ...others.flatMap(sourcesOf)];
}

async function compile(file) {
  const { main } = await import("assemblyscript/asc");
  const { default: binaryen } = await import("assemblyscript/binaryen");
  // It runs before constants are folded, and so would turn loops that were inlined for each value of a flag back into one.
  binaryen.addPassToSkip("code-folding");
  let bytes;
  const { error } = await main([`${SOURCES}/${file}`, "--outFile", "kernel.wasm", ...FLAGS], {
    stderr: process.stderr,
    writeFile: (_, contents) => {
      bytes = contents;
    },
  });
  if (error) throw error;
  return bytes;
}

function moduleText(file, sources, bytes) {
  const name = file.replace(".ts", "").replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const signatures = WebAssembly.Module.exports(new WebAssembly.Module(bytes)).flatMap(({ name, kind }) => {
    if (kind === "global") return `${name}: { value: number }`;
    if (kind !== "function") return [];
    const [, signature] = sources.match(new RegExp(`export function (${name}\\([^)]*\\): \\w+)`));
    return signature.replace(/: (usize|[iuf]32|f64|bool)\b/g, ": number");
  });
  return `import { defineKernel } from "../kernel.js";

export interface Functions {
  ${signatures.join(";\n  ")};
}

export const ${name}Kernel = /* @__PURE__ */ defineKernel<Functions>("${Buffer.from(bytes).toString("base64")}");
`;
}
