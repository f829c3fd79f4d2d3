// The command has files of its own, as few as may be, since Node takes about a millisecond to find and link each.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { build } from "esbuild";

const ENTRY = resolve("src/cli.ts");
const PROGRAM = resolve("src/cli/program.ts");
const COMMANDS = resolve("src/cli/commands/index.ts");
const IMPORTS = /\bimport\s*{([^}]*)}\s*from\s*"([^"]+)";/g;
const EXPORTS = /\bexport\s*{([^}]*)};/;

export async function buildCommand(options) {
  const command = { ...options, entryPoints: [ENTRY], inject: [] };
  const { metafile } = await build({ ...command, write: false });
  const later = Object.values(metafile.outputs).flatMap(({ entryPoint }) => (entryPoint ? resolve(entryPoint) : []));
  // esbuild makes a file for each set of entries that share code. So whatever is imported later is made to import all
  // that comes before it, which leaves the program in one piece and the commands that learn in another.
  const withEarlier = ({ path }) => {
    if (!later.includes(path) || path === ENTRY || path === PROGRAM) return undefined;
    const earlier = path === COMMANDS || path.startsWith(resolve("src/io")) ? PROGRAM : COMMANDS;
    return { contents: `${readFileSync(path, "utf8")}\nexport * from ${JSON.stringify(earlier)};`, loader: "ts" };
  };
  const setup = ({ onLoad }) => onLoad({ filter: /\.ts$/ }, withEarlier);
  return build({ ...command, plugins: [{ name: "with-earlier", setup }] });
}

/**
 * V8's cache is open only to scripts. So the body of each piece moves to one, as a function from its imports to its
 * exports. Those are passed by value, so no module may export a variable that it changes.
 */
export async function cachePieces(options, { outputs }) {
  await build({ ...options, entryPoints: ["src/cli/code-cache.ts"], inject: [] });
  for (const [piece, source] of Object.entries({ program: PROGRAM, commands: COMMANDS })) {
    const path = Object.keys(outputs).find((path) =>
      Object.keys(outputs[path].inputs).some((input) => resolve(input) === source),
    );
    const code = readFileSync(path, "utf8").replace(IMPORTS, asBuiltIn);
    const imports = code.match(IMPORTS) ?? [];
    const [, exported] = code.match(EXPORTS);
    const taken = [...code.matchAll(IMPORTS)].flatMap(([, list]) => namesIn(list).map((names) => names.at(-1)));
    const [inner, outer] = [0, -1].map((at) => namesIn(exported).map((names) => names.at(at)));
    const body = code
      .replace(IMPORTS, "")
      .replace(EXPORTS, "")
      .replaceAll("import.meta.url", "$url")
      .replace(/\bimport\((?=\s*")/g, "$import(");
    const script = path.replace(/js$/, "body.js");
    writeFileSync(script, `(function($url,$import,${taken}){"use strict";${body}\nreturn[${inner}]})`);
    const run = `runCached(new URL("./${basename(script)}",import.meta.url),"${piece}")`;
    const call = `export const[${outer}]=${run}(import.meta.url,(name)=>import(name),${taken});`;
    writeFileSync(path, ['import{runCached}from"./code-cache.js";', ...imports, call].join("\n"));
  }
}

/** Importing one of Node's own modules would load all that any of its exports needs. */
function asBuiltIn(statement, list, from) {
  if (!from.startsWith("node:")) return statement;
  return `const{${namesIn(list).map((names) => names.join(":"))}}=process.getBuiltinModule("${from}");`;
}

/** Of "a, b as c": [["a"], ["b", "c"]]. */
function namesIn(list) {
  return list.split(",").map((item) => item.trim().split(/\s+as\s+/));
}
