// Compiles each AssemblyScript file to a TypeScript module that holds its bytes and its functions' types.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const SOURCES = "src/compute/kernels/assembly";
const OUTPUT = "src/compute/kernels/generated";
const FLAGS = ["-O3", "--noAssert", "--runtime", "stub", "--importMemory", "--enable", "simd", "--use", "abort="];

const typeScriptFiles = (folder) => readdirSync(folder).filter((name) => name.endsWith(".ts"));

export async function buildKernels() {
  mkdirSync(OUTPUT, { recursive: true });
  const files = typeScriptFiles(SOURCES);
  for (const stale of typeScriptFiles(OUTPUT)) if (!files.includes(stale)) rmSync(`${OUTPUT}/${stale}`);
  const shared = typeScriptFiles(`${SOURCES}/shared`).map((name) => readFileSync(`${SOURCES}/shared/${name}`));
  for (const file of files) {
    const source = readFileSync(`${SOURCES}/${file}`, "utf8");
    const siblings = [...source.matchAll(/from "\.\/([\w-]+)"/g)].map(([, name]) =>
      readFileSync(`${SOURCES}/${name}.ts`),
    );
    const stamp = `// Generated from ${createHash("sha1").update([FLAGS, moduleText, shared, siblings, source].join()).digest("hex")}\n`;
    const target = `${OUTPUT}/${file}`;
    if (existsSync(target) && readFileSync(target, "utf8").startsWith(stamp)) continue;
    writeFileSync(target, stamp + moduleText(file, source, await compile(file)));
  }
}

async function compile(file) {
  const { main } = await import("assemblyscript/asc");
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

/** Of the functions that a kernel exports: its own, and those that it passes on from other files. */
function signaturesIn(source) {
  const own = [...source.matchAll(/export function (\w+\([^)]*\): \w+)/g)].map(([, signature]) => signature);
  const passedOn = [...source.matchAll(/export \{([^}]+)\} from "(.+)"/g)].flatMap(([, names, path]) =>
    signaturesIn(readFileSync(`${SOURCES}/${path}.ts`, "utf8")).filter((signature) =>
      names.match(/\w+/g).includes(signature.split("(")[0]),
    ),
  );
  return [...own, ...passedOn];
}

function moduleText(file, source, bytes) {
  const name = file.replace(".ts", "").replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const signatures = signaturesIn(source).map((signature) =>
    signature.replace(/: (usize|[iuf]32|f64|bool)\b/g, ": number"),
  );
  return `import { defineKernel } from "../kernel.js";

export interface Functions {
  ${signatures.join(";\n  ")};
}

export const ${name}Kernel = /* @__PURE__ */ defineKernel<Functions>("${Buffer.from(bytes).toString("base64")}");
`;
}
